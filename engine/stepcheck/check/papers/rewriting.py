"""A paper's equations as rules that put equals for equals, and the forms that a step takes under them.

This is search, which substitution.py has the kernel check. Only `spelt_out` is trusted: it is a part of reading.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from stepcheck.check.papers.generality import DERIVATIVES, symbol_of
from stepcheck.check.papers.premises import Premise, is_name
from stepcheck.terms import BINDERS, TWO, CaptureError, Kind, Term, bind, node, opened, parts, shape, substitute
from stepcheck.tex.binders import SQUARED
from stepcheck.tex.replacing import instantiated

MOST_SIZE = 1_500
MOST_FORMS = 120
_ARITHMETIC = ("add", "mul", "neg", "div", "pow", "number", "decimal", "scalar", "zeros", "eye")
_OPAQUE = ("variable", "apply", "E", "Var", "Cov", "P", "derivative", "gradient", "pdf", "pmf")
_VARYING = (*DERIVATIVES, "integral", "limit", "sum", "series", "prod")
_Letter = tuple[str, bool]  # a variable's name, and whether it is a family


@dataclass(frozen=True, eq=False)
class Rule:
    left: Term
    right: Term
    premise: Premise
    parameters: frozenset[Term]
    range: tuple[Term, ...]
    through: tuple[Premise, ...] = ()  # the definitions by which its right side was spelt out
    depends: frozenset[_Letter] = frozenset()  # what the right side varies with, though the left does not show it

    @property
    def is_definition(self) -> bool:
        return is_name(self.left)

    @property
    def is_recurrence(self) -> bool:
        return self.is_definition and bool(self.parameters) and self.heads <= self.right.free

    @cached_property
    def heads(self) -> frozenset[Term]:
        return self.left.free.difference(map(symbol_of, self.parameters))

    def values_at(self, term: Term) -> dict[Term, Term] | None:
        """Of the parameters, if the term is an instance of the left side."""
        values: dict[Term, Term] = {}
        return values if self._matches(self.left, term, values) else None

    def _matches(self, pattern: Term, term: Term, values: dict[Term, Term]) -> bool:
        if pattern in self.parameters:
            sizes = shape(term)  # a core term may not show them
            fits = (pattern.kind is Kind.MATRIX) == (term.kind is Kind.MATRIX) and sizes in (None, shape(pattern))
            return fits and term.kind is not Kind.BOOL and not term.loose and values.setdefault(pattern, term) is term
        is_alike = pattern.op == term.op and len(pattern.args) == len(term.args)
        if not is_alike or (pattern.data != term.data and pattern.op not in BINDERS):
            return False
        return all(self._matches(*pair, values) for pair in zip(pattern.args, term.args, strict=True))


@dataclass
class _Application:
    """One rule at every place of a term at once."""

    rule: Rule
    captures: bool = False  # a binder takes the right side's variables of its own name, as it does on paper
    range: list[Term] = field(default_factory=list)  # the rule's own, at each of those places

    def on(self, term: Term, bound: tuple[Term, ...] = ()) -> Term:
        rule = self.rule
        if term.op == rule.left.op and (values := rule.values_at(term)) is not None:
            return self._instance(values, bound)
        if term.size < rule.left.size or not rule.heads <= term.free:
            return term
        if term.op not in BINDERS:
            term = term.with_args(tuple(self.on(arg, bound) for arg in term.args))
            return self._within(term, bound) if term.op == rule.left.op and term.op in ("add", "mul") else term
        if term.op == "filter" or (not self.captures and (term.op == "partial" or _moved_by(term) in rule.depends)):
            return term
        variable, body = opened(term, rule.left, rule.right, *bound)
        domain = term.args[0] if term.op in DERIVATIVES else self.on(term.args[0], bound)
        start = len(self.range)
        body = self.on(body, (*bound, variable))
        self.range[start:] = [_throughout(term, domain, variable, each) for each in self.range[start:]]
        return bind(term.op, domain, variable, body, term.data.name)

    def _instance(self, values: dict[Term, Term], bound: tuple[Term, ...]) -> Term:
        whole = node("and", self.rule.right, *self.rule.range)
        captured = {old: new for new in bound * self.captures for old in _namesakes(new, whole) if old not in values}
        right, *conditions = instantiated(whole, captured | values).args
        self.range += conditions
        return right

    def _within(self, term: Term, bound: tuple[Term, ...]) -> Term:
        """A run of the factors of a longer product, or of the terms of a longer sum."""
        whole, run = parts(term, term.op), parts(self.rule.left, term.op)
        for start in range(len(whole) - len(run) + 1):
            if whole[start : start + len(run)] == run:
                rest = [*whole[:start], self._instance({}, bound), *whole[start + len(run) :]]
                return node(term.op, *rest) if len(rest) > 1 else rest[0]
        return term


def _throughout(binder: Term, domain: Term, variable: Term, condition: Term) -> Term:
    """That the condition holds wherever the binder looks."""
    if variable not in condition.free:
        return condition
    if binder.op in (*DERIVATIVES, "at"):
        return substitute(condition, {variable: domain.args[0] if binder.op == "partial" else domain})
    return bind("eventually" if binder.op == "limit" else "all", domain, variable, condition, binder.data.name)


def _moved_by(binder: Term) -> _Letter | None:
    return (binder.data.name.removesuffix(SQUARED), binder.op == "partial") if binder.op in _VARYING else None


def _letter(variable: Term) -> _Letter:
    return variable.data.name, bool(variable.data.sort.parameters)


def _namesakes(bound: Term, term: Term) -> Iterator[Term]:
    for free in [each for each in sorted(term.free) if not each.data.serial]:
        is_alike = (free.kind is Kind.MATRIX) == (bound.kind is Kind.MATRIX)
        if is_alike and free.data.sort.parameters == bound.data.sort.parameters:
            yield from [free] * (free.data.name == bound.data.name)
            yield from [node("pow", free, TWO)] * (free.data.name + SQUARED == bound.data.name)


def rules_of(premises: Sequence[Premise]) -> list[Rule]:
    """Each equation from left to right, and backwards too if only its right side is one thing."""
    rules = []
    for premise in premises:
        if premise.statement.op == "eq" and premise.statement.args[0].kind is not Kind.INFINITE:
            left, right = premise.statement.args
            backwards = not is_name(left) and right.op not in _ARITHMETIC and left.op in _ARITHMETIC
            for old, new in [(left, right), *[(right, left)] * (backwards or (premise.is_cited and not is_name(left)))]:
                if old.free and old not in new.subterms():
                    parameters = premise.parameters.intersection(old.subterms())
                    rules.append(Rule(old, new, premise, parameters, premise.range))
    rules = list(_with_dependences(rules))
    return [each for rule in rules if (each := _spelt_out_rule(rule, rules))]


def _with_dependences(rules: Sequence[Rule]) -> Iterator[Rule]:
    """A parameter on which a name of the right side depends cannot be given another value."""
    uses: dict[Term, set[Term]] = {}
    for rule in [rule for rule in rules if rule.premise.defines]:
        uses.setdefault(_head(rule.left), set()).update(rule.right.free - rule.left.free)
    for rule in rules:
        hidden: set[Term] = set()
        pending = list(rule.right.free - rule.left.free)
        while pending:
            new = uses.get(pending.pop(), set()) - hidden - rule.heads
            hidden |= new
            pending += new
        parameters = frozenset(each for each in rule.parameters if symbol_of(each) not in hidden)
        depends = hidden | (rule.right.free - rule.left.free)
        yield replace(rule, parameters=parameters, depends=frozenset(map(_letter, depends)))


def _head(name: Term) -> Term:
    return _head(name.args[0]) if name.args else name


def _spelt_out_rule(rule: Rule, rules: Sequence[Rule]) -> Rule | None:
    form = spelt_out(Form(node("eq", rule.right, rule.right)), [each for each in rules if each is not rule])
    if form is None or not form.rules:
        return rule if form else None
    return replace(rule, right=form.claim.args[0], range=(*rule.range, *form.range), through=form.premises)


class Rewrite(NamedTuple):
    before: Term
    rule: Rule
    side: int | None
    after: Term

    @property
    def regrouped(self) -> Term:
        """`before`, with brackets round each run of terms or factors that the rule takes."""
        return _rewritten(self.before, _Application(replace(self.rule, right=self.rule.left)), self.side)


def _rewritten(claim: Term, application: _Application, side: int | None) -> Term:
    sides = [application.on(each) if side in (None, at) and at < 2 else each for at, each in enumerate(claim.args)]
    return claim.with_args(tuple(sides))


@dataclass(frozen=True)
class Form:
    claim: Term
    rules: tuple[Rule, ...] = ()
    range: tuple[Term, ...] = ()  # that each rule was used where it holds
    rewrites: tuple[Rewrite, ...] = ()  # since it was spelt out

    def after(self, rule: Rule, side: int | None = None, captures: bool = False) -> Form | None:
        if not rule.heads <= self.claim.free:
            return None
        application = _Application(rule, captures)
        try:
            claim = _rewritten(self.claim, application, side)
        except CaptureError:
            return None
        if claim is self.claim or claim.size >= MOST_SIZE:
            return None
        rewrites = () if captures else (*self.rewrites, Rewrite(self.claim, rule, side, claim))
        return Form(claim, (*self.rules, rule), tuple(dict.fromkeys([*self.range, *application.range])), rewrites)

    @property
    def premises(self) -> tuple[Premise, ...]:
        return tuple(dict.fromkeys(each for rule in self.rules for each in (rule.premise, *rule.through)))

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
    """With every rule applied that can be, each once."""
    while True:
        if not (new := next(filter(None, map(form.after, _onward(form, rules))), None)):
            return form
        form = new


def _onward(form: Form, rules: Iterable[Rule]) -> list[Rule]:
    """Those not yet used that bring back no name that is gone, as an inverse transformation would."""
    gone = {each for rule in form.rules if rule.is_definition for each in rule.left.free - rule.right.free}
    return [rule for rule in rules if rule not in form.rules and gone.isdisjoint(rule.right.free - rule.left.free)]


def spelt_out(form: Form, rules: Sequence[Rule]) -> Form | None:
    """With each name unfolded that hides the variable of a derivative, integral, limit, sum or product around it.

    None if one cannot be, for it would be taken for a constant.
    """
    while hiding := _onward(form, _hiding(form.claim, rules)):
        if not (new := next(filter(None, (form.after(rule, captures=True) for rule in hiding)), None)):
            return None
        form = new
    return form


def hides_a_variable(statement: Term, rules: Sequence[Rule]) -> bool:
    return any(rule.premise.statement is not statement for rule in _hiding(statement, rules))


def _hiding(term: Term, rules: Sequence[Rule]) -> Iterator[Rule]:
    varied = [(_moved_by(part), part.args[1]) for part in term.subterms() if part.op in _VARYING]
    varied += [(_letter(term.args[2]), term)] if term.op == "propto" else []
    for rule in [rule for rule in rules if rule.premise.defines and not rule.is_recurrence] if varied else ():
        if any(moved in rule.depends and rule.heads <= body.free for moved, body in varied):
            yield rule


def lacks_its_variable(claim: Term) -> bool:
    """Whether something is differentiated that does not show how it depends on the variable, as in dy/dx."""
    varied = [opened(part) for part in claim.subterms() if part.op in DERIVATIVES]
    return any(variable not in body.free and (body.free or body.loose) for variable, body in varied)
