"""What is said of verdicts in the same words wherever they are shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from stepcheck.check.results import Fact, FileResult, StepResult, Verdict
from stepcheck.render.text import script_text
from stepcheck.render.written import unfolded
from stepcheck.script.model import Span, Step
from stepcheck.script.plurals import counted
from stepcheck.terms import Term

_WEAKER = {"eq": ("le", "ge"), "lt": ("le", "ne"), "gt": ("ge", "ne"), "iff": ("implies",)}


def in_library(fact: Fact) -> bool:
    return fact.source.startswith("library")


def statement_text(fact: Fact) -> str:
    """The library's own definitions are written out, since a user's script cannot name them."""
    return script_text(unfolded(fact.statement) if in_library(fact) else fact.statement)


def mentions(fact: Fact, words: Iterable[str]) -> bool:
    """Whether each word occurs in the fact's name, description or statement, in either case."""
    text = f"{fact.name} {fact.words} {statement_text(fact)}".casefold()
    return all(word.casefold() in text for word in words)


def from_sign(step: Step) -> Span:
    """The part of a step that is its own, since its left side may be the line before."""
    return Span(step.sign.line, step.sign.column, step.span.end_line, step.span.end_column)


def missing_hypotheses(result: StepResult) -> list[Term]:
    """The needs of a conditional step, or the rescue of a refuted one."""
    return [*result.needs, *filter(None, [result.rescue])]


def advised_repair(result: StepResult) -> Term | None:
    """A missing hypothesis explains a false step better than a weaker relation does."""
    return None if result.rescue and result.repair and _weakens(result.step.claim, result.repair) else result.repair


def _weakens(claim: Term, repair: Term) -> bool:
    while claim.op == repair.op and claim.op in ("all", "always") and claim.args[:-1] == repair.args[:-1]:
        claim, repair = claim.args[-1], repair.args[-1]
    return set(claim.args) == set(repair.args) and repair.op in _WEAKER.get(claim.op, ())


def status(file: FileResult) -> str:
    """For a status bar: the count of errors, or else of verdicts."""
    return counted(len(file.problems), "error") if file.problems else tally(file.steps)


def tally(results: Iterable[StepResult]) -> str:
    """Such as `5 steps: 4 proved, 1 refuted as expected`."""
    counts = Counter(
        ("unread" if each.step.unread else each.verdict, each.verdict == each.step.expect) for each in results
    )
    kinds = [
        f"{counts[verdict, expected]} {verdict}{' as expected' * expected}"
        for verdict in (*Verdict, "unread")
        for expected in (False, True)
        if counts[verdict, expected]
    ]
    return counted(counts.total(), "step") + (": " + ", ".join(kinds) if kinds else "")
