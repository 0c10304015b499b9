"""A paper's equations as rules that put equals for equals, and the forms that a step takes under them."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from stepcheck.check.papers.context import Premise, is_name
from stepcheck.terms import BINDERS, WHOLE, CaptureError, Kind, Term, bind, node, opened, parts, shape
from stepcheck.tex.binders import SQUARED
from stepcheck.tex.replacing import TWO, instantiated, is_square

MOST_SIZE = 1_500
MOST_FORMS = 120
_ARITHMETIC = ("add", "mul", "neg", "div", "pow", "number", "decimal", "scalar", "zeros", "eye")
_OPAQUE = ("variable", "apply", "E", "Var", "Cov", "P", "derivative", "gradient", "pdf", "pmf")
DERIVATIVES = ("derivative", "gradient", "partial")
_VARYING = (*DERIVATIVES, "integral", "limit", "sum", "series", "prod")


@dataclass(frozen=True)
class Rule:
    left: Term
    right: Term
    premise: Premise
    restricted: frozenset[Term] = frozenset()  # as x is by "f(x) = x^2 for x > 0", which says nothing of f(-2)

    @cached_property
    def parameters(self) -> frozenset[Term]:
        """Indices, and arguments that the right side uses: `f(0) = 1` and `f(x) = 0` say nothing of f elsewhere."""
        found = set()
        for part in self.left.subterms():
            arguments = part.args[1:] if part.op == "apply" else part.args[:1] if part.op in DERIVATIVES else ()
            for argument in [each.args[0] if each.op == "code" else each for each in arguments]:
                name = argument.args[0] if argument.op == "shaped" or is_square(argument) else argument
                is_index = name.kind in WHOLE and name.op == "variable" and name.data.name in ("i", "j", "k")
                if name.op == "variable" and (is_index or name in self.right.free - self.restricted):
                    found.add(argument)
        return frozenset(found)

    @property
    def is_definition(self) -> bool:
        return is_name(self.left)

    @property
    def is_recurrence(self) -> bool:
        return self.is_definition and bool(self.parameters) and self._heads <= self.right.free

    def applied(self, term: Term, bound: tuple[Term, ...] = ()) -> Term:
        """At every place at once. A variable of the right side is captured by a binder of its name, as on paper."""
        values: dict[Term, Term] = {}
        if term.op == self.left.op and self._matches(self.left, term, values):
            captured = {old: new for new in bound for old in _namesakes(new, self.right) if old not in values}
            return instantiated(self.right, captured | values)
        if term.size < self.left.size or not self._heads <= term.free:
            return term
        if term.op not in BINDERS:
            term = term.with_args(tuple(self.applied(arg, bound) for arg in term.args))
            return self._within(term) if term.op == self.left.op and term.op in ("add", "mul") else term
        if term.op in ("filter", "partial"):
            return term
        variable, body = opened(term, self.left, self.right, *bound)
        domain = term.args[0] if term.op in DERIVATIVES else self.applied(term.args[0], bound)
        return bind(term.op, domain, variable, self.applied(body, (*bound, variable)), term.data.name)

    def _within(self, term: Term) -> Term:
        """A run of the factors of a longer product, or of the terms of a longer sum."""
        whole, run = parts(term, term.op), parts(self.left, term.op)
        for start in range(len(whole) - len(run) + 1):
            if whole[start : start + len(run)] == run:
                rest = [*whole[:start], self.right, *whole[start + len(run) :]]
                return node(term.op, *rest) if len(rest) > 1 else self.right
        return term

    @cached_property
    def _heads(self) -> frozenset[Term]:
        return self.left.free.difference(*[each.free for each in self.parameters])

    def _matches(self, pattern: Term, term: Term, values: dict[Term, Term]) -> bool:
        if pattern in self.parameters:
            fits = shape(pattern) == shape(term) and term.kind is not Kind.BOOL and not term.loose
            return fits and values.setdefault(pattern, term) is term
        is_alike = pattern.op == term.op and len(pattern.args) == len(term.args)
        if not is_alike or (pattern.data != term.data and pattern.op not in BINDERS):
            return False
        return all(self._matches(*pair, values) for pair in zip(pattern.args, term.args, strict=True))


def _namesakes(bound: Term, term: Term) -> Iterator[Term]:
    name = bound.data.name
    for free in sorted(term.free):
        if (
            not free.data.sort.parameters
            and not free.data.serial
            and (free.kind is Kind.MATRIX) == (bound.kind is Kind.MATRIX)
        ):
            yield from (
                [free] if free.data.name == name else [node("pow", free, TWO)] * (free.data.name + SQUARED == name)
            )


def rules_of(premises: Sequence[Premise]) -> list[Rule]:
    """Each equation from left to right, and backwards too if only its right side is one thing."""
    rules = []
    for premise in premises:
        if premise.statement.op == "eq" and premise.statement.args[0].kind is not Kind.INFINITE:
            left, right = premise.statement.args
            backwards = not is_name(left) and right.op not in _ARITHMETIC and left.op in _ARITHMETIC
            for old, new in [(left, right), *[(right, left)] * (backwards or (premise.is_cited and not is_name(left)))]:
                if old.free and old not in new.subterms():
                    rules.append(Rule(old, new, premise, _restricted_beside(premise, premises)))
    return rules


def _restricted_beside(equation: Premise, premises: Sequence[Premise]) -> frozenset[Term]:
    """The variables of the conditions that stand on the equation's own line."""
    beside = [each for each in premises if each.said and each.fact.line == equation.fact.line]
    return frozenset().union(*[each.statement.free for each in beside if each.statement.op != "eq"])


@dataclass(frozen=True)
class Form:
    claim: Term
    rules: tuple[Rule, ...] = ()

    def after(self, rule: Rule, side: int | None = None) -> Form | None:
        try:
            sides = [
                rule.applied(each) if side in (None, at) and at < 2 else each for at, each in enumerate(self.claim.args)
            ]
        except CaptureError:
            return None
        claim = self.claim.with_args(tuple(sides))
        return Form(claim, (*self.rules, rule)) if claim is not self.claim and claim.size < MOST_SIZE else None

    @property
    def is_balanced(self) -> bool:
        return len({side.free for side in self.claim.args[:2]}) == 1

    @cached_property
    def distance(self) -> int:
        """How many things stand on one side only."""
        left, right = (_things(side) for side in self.claim.args[:2])
        return len(left ^ right)


def _things(term: Term) -> set[Term]:
    found = {part for part in term.subterms() if part.op in _OPAQUE and not part.loose}
    return found | term.free


def forms(start: Form, rules: Sequence[Rule]) -> Iterator[Form]:
    """The claim itself, and then those whose sides are most alike for the fewest rewrites."""
    order = count()
    pending = [(0.0, next(order), start)]
    seen = {start.claim}
    while pending:
        form = heapq.heappop(pending)[2]
        yield form
        for rule in rules if len(seen) < MOST_FORMS else ():
            side = 0 if rule.is_recurrence else None
            new = None if rule in form.rules or _is_special_case(rule, form) else form.after(rule, side)
            if new and new.claim not in seen:
                seen.add(new.claim)
                cost = new.distance + sum(0.1 if each.premise.is_cited else 0.6 for each in new.rules)
                heapq.heappush(pending, (cost, next(order), new))


def _is_special_case(rule: Rule, form: Form) -> bool:
    """After `n = 1`, a step with n on both sides is still about every n."""
    is_value = rule.left.op == "variable" and not rule.right.free and not rule.premise.is_cited
    return is_value and all(rule.left in side.free for side in form.claim.args[:2])


def unfolded(form: Form, rules: Sequence[Rule]) -> Form:
    """With every rule applied that can be, each once, but none that brings back a name that is gone."""
    while True:
        gone = {each for rule in form.rules if rule.is_definition for each in rule.left.free - rule.right.free}
        onward = [
            rule for rule in rules if rule not in form.rules and gone.isdisjoint(rule.right.free - rule.left.free)
        ]
        if not (new := next(filter(None, map(form.after, onward)), None)):
            return form
        form = new


def dependences(form: Form, rules: Sequence[Rule]) -> Form:
    """With each name unfolded that hides the variable of a derivative, integral, limit, sum or product around it."""
    for _ in rules:
        varied = [part for part in form.claim.subterms() if part.op in _VARYING]
        hiding = (
            form.after(rule)
            for rule in rules
            if rule.is_definition and not (rule.parameters or rule in form.rules or rule.premise.is_model)
            if any(rule.left.free <= each.args[1].free and _hides(rule, each) for each in varied)
        )
        if not (new := next(filter(None, hiding), None)):
            break
        form = new
    return form


def _hides(rule: Rule, binder: Term) -> bool:
    return any(free.data.name == binder.data.name.removesuffix(SQUARED) for free in rule.right.free - rule.left.free)


def lacks_its_variable(claim: Term) -> bool:
    """Whether something is differentiated that does not show how it depends on the variable, as in dy/dx."""
    varied = [opened(part) for part in claim.subterms() if part.op in DERIVATIVES]
    return any(variable not in body.free and (body.free or body.loose) for variable, body in varied)
