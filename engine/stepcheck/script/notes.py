"""What follows a step: `by`, `@label` and `expect`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stepcheck.script import domains
from stepcheck.script.context import Context, Definition, Family, Meaning
from stepcheck.script.declarations import indices
from stepcheck.script.errors import ScriptError, Syntax, collected, nearest, span_of
from stepcheck.script.model import Hint, Problem, Step
from stepcheck.script.names import as_function, callable_named, lambda_of
from stepcheck.script.plurals import counted
from stepcheck.script.scope import Scope
from stepcheck.terms import SCALAR, Kind, Term, sort_of, variable


@dataclass(frozen=True)
class Citable:
    """Something that `by` can name."""

    variables: Scope[Meaning] | None = None  # for a result, the names in its statement
    is_open: bool = False  # a result before its `qed`


@dataclass
class Citations:
    """The labels and results of a file so far, and the hints that named none of them when they were read."""

    known: set[str] = field(default_factory=set)
    unresolved: list[Hint] = field(default_factory=list)

    def too_early(self) -> list[Problem]:
        help = "only what comes earlier can be cited; move it up"
        later = [hint for hint in self.unresolved if hint.text in self.known]
        return [Problem(hint.span, f"`{hint.text}` is cited before it is stated", help) for hint in later]


@dataclass(frozen=True)
class NoteReader:
    context: Context
    facts: Scope[Citable]
    citations: Citations

    def annotated(self, step: Step, notes: Sequence[Syntax]) -> Step:
        for note in notes:
            with collected(self.context.reading.problems):
                step = self._with(step, note)
        if step.label:
            self.citations.known.add(step.label)
        return step

    def _with(self, step: Step, note: Syntax) -> Step:
        if note.data == "by":
            cited = [each for each in note.children if each.children != ["admit"] or each.children[0].type != "NAME"]
            admitted = step.admitted or len(cited) < len(note.children)
            return replace(step, hints=(*step.hints, *map(self._hint, cited)), admitted=admitted)
        word = note.children[0].value
        if step.label if note.data == "label" else step.expect:
            raise ScriptError(note, f"this step already has its `{note.data}`", "remove one of them")
        if note.data == "label":
            return replace(step, label=word)
        if word not in ("refuted", "conditional"):
            raise ScriptError(note.children[0], f"`{word}` cannot be expected", "write `refuted` or `conditional`")
        return replace(step, expect=word)

    def _hint(self, tree: Syntax) -> Hint:
        name, *values = tree.children
        if name.type == "STRING":
            if values:
                raise ScriptError(values[0], "words for the reader take no values", "cite the result by its name")
            return Hint(span_of(tree), name.value, is_prose=True)
        cited = self.facts.get(name.value)
        if cited and cited.is_open:
            help = "a result can be cited only after its `qed`; in an induction, cite `ih`"
            raise ScriptError(name, f"`{name}` is cited in its own proof", help)
        if name == "ih" and cited is None and name.value not in self.citations.known:
            raise ScriptError(name, "there is no induction hypothesis here", "`ih` exists only after `step`")
        variables = cited.variables if cited else None
        hint = Hint(span_of(tree), name.value, values=tuple(self._value(each, variables) for each in values))
        if not (cited or name.value in self.citations.known or self.context.scope.get(name.value)):
            self.citations.unresolved.append(hint)
        return hint

    def _value(self, tree: Syntax, variables: Scope[Meaning] | None) -> tuple[Term, Term]:
        head, written, side = tree.children
        name = head.children[0]
        target = variables.get(name.value) if variables else None
        if isinstance(target, Definition):
            raise ScriptError(name, f"`{name}` is a definition, so it cannot be given a value")
        if isinstance(target, Family):
            target = target.variable
        if not isinstance(target, Term):
            if variables and (close := nearest(name.value, variables.names())) and len(name) > 2:
                raise ScriptError(name, f"the result has no variable `{name}`", f"did you mean `{close}`?")
            return variable(name.value), self._written(head, written, side, None)
        target = target.args[0] if target.op == "shaped" else target
        value = self._written(head, written, side, target.kind)
        count = len(sort_of(target).parameters)
        if _arity(value) != count and not self.context.is_vague(target, value):
            help = f"write `{name}(x) := ...`, or give the name of a function" if count else f"write `{name} := ...`"
            raise ScriptError(tree, f"`{name}` takes {counted(count, 'argument')}", help)
        return target, value

    def _written(self, head: Syntax, tree: Syntax, side: str | None, kind: Kind | None) -> Term:
        """The value in `head := tree`, for a variable of that `kind` if it is known."""
        if side or kind is Kind.APPROACH:
            return domains.approach(self.context, tree, str(side or ""))
        if kind is Kind.INTERVAL:
            return domains.interval(self.context, tree)
        inner, bounds = indices(self.context, head)
        if not bounds and (function := callable_named(inner, tree)):
            return as_function(inner, function, tree)
        body = inner.term(tree)
        if kind:
            body = inner.checked(body, Kind.ELEMENT if kind in SCALAR else kind, tree)
        return lambda_of([bound.variable for bound in bounds], body)


def _arity(value: Term) -> int:
    if value.op == "lambda":
        return 1 + _arity(value.args[1])
    return len(sort_of(value).parameters) if value.op == "variable" else 0
