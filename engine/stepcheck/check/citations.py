"""Names after `by` that stand for nothing, or for nothing proved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from stepcheck.check.scope import Scope
from stepcheck.script.errors import nearest
from stepcheck.script.model import Assume, Axiom, Problem, Result, Script, Step, steps_of, walk

# What the checker always tries. Naming one is only for the reader.
RULES = frozenset({"algebra", "arithmetic", "definition", "linearity", "independence", "induction", "cases"})


def unknown_names(script: Script, library: Iterable[str]) -> Iterator[Problem]:
    known = {*RULES, *library} if script.outside else set()
    for hint in script.outside:
        if hint.text not in known:
            own = [item.name for item in walk(script.items) if isinstance(item, Assume | Axiom | Result)]
            close = nearest(hint.text, filter(None, [*own, *[step.label for step in steps_of(script.items)]]))
            close = close or nearest(hint.text, known)
            help = f"did you mean `{close}`?" if close else f'for words to the reader, write `by "{hint.text}"`'
            yield Problem(hint.span, f"`{hint.text}` names no hypothesis, label, result or library fact", help)


def unproved_citation(step: Step, scope: Scope) -> str | None:
    """The first name after `by` that stands only for something that failed."""
    names = (hint.text for hint in step.hints if not hint.is_prose)
    return next((name for name in names if name in scope.unproved and name not in scope.named), None)
