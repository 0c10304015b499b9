"""Guessing the values at which a law speaks of a term.

Matching is modulo arithmetic and lenient: a match is a guess, which the caller checks by comparing normal forms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from stepcheck.search.polynomials import (
    collected,
    factors,
    grouped,
    is_arithmetic,
    linear_in,
    monomials,
    occurs,
    product_of,
    tidy,
)
from stepcheck.search.tidying import tidied
from stepcheck.terms import (
    BINDERS,
    MINUS_ONE,
    ONE,
    OVER_OUTCOMES,
    SCALAR,
    ZERO,
    CaptureError,
    Kind,
    Term,
    add,
    element_sort,
    function,
    instance,
    minus,
    mul,
    node,
    over,
    parts,
    power,
    shape,
    sort_of,
    substitute,
    variable,
)

Values = dict[Term, Term]
MOST_MATCHES = 6
_FIRST_SERIAL = 2 * 10**9  # of the variables that matching opens binders with


def matches(pattern: Term, term: Term, unknowns: frozenset[Term], values: Values | None = None) -> list[Values]:
    return [dict(each) for each in _matches(pattern, term, unknowns, *(values or {}).items())]


@lru_cache(maxsize=1 << 15)
def _matches(pattern: Term, term: Term, unknowns: frozenset[Term], *values: tuple[Term, Term]) -> tuple[Values, ...]:
    try:
        return tuple(islice(_Matcher(unknowns).match(pattern, term, dict(values)), MOST_MATCHES))
    except CaptureError:
        return ()


@dataclass(frozen=True)
class _Matcher:
    unknowns: frozenset[Term]
    bound: tuple[Term, ...] = ()
    over_outcomes: bool = False

    def varies(self, term: Term) -> bool:
        return (self.over_outcomes and term.random) or not term.free.isdisjoint(self.bound)

    def match(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        if not pattern.free.isdisjoint(values):
            pattern = substitute(pattern, values)
        if pattern.free.isdisjoint(self.unknowns):
            if _alike(pattern, term):
                yield values
        elif self._is_flexible(pattern):
            yield from self._assign(pattern, term, values)
        elif pattern.op in ("add", "mul", "pow") and term.kind in SCALAR:
            if pattern.op == term.op != "pow" and len(pattern.args) == len(term.args) and pattern.size > 6:
                yield from self._each(pattern.args, term.args, values)
            yield from self._arithmetic(pattern, term, values)
        elif pattern.op in ("and", "or"):
            yield from self._operands(parts(pattern, pattern.op), parts(term, pattern.op), values, pattern.op)
        elif pattern.op == "shaped" and term.kind is Kind.MATRIX:
            yield from self._matrix(pattern, term, values)
        elif pattern.op == term.op and len(pattern.args) == len(term.args):
            yield from self._structure(pattern, term, values)

    def _each(self, patterns: Sequence[Term], terms: Sequence[Term], values: Values) -> Iterator[Values]:
        if not patterns:
            yield values
            return
        for found in self.match(patterns[0], terms[0], values):
            yield from self._each(patterns[1:], terms[1:], found)

    def _structure(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        inner = replace(self, over_outcomes=True) if pattern.op in OVER_OUTCOMES else self
        if pattern.data != term.data:
            return
        if pattern.op in BINDERS:
            fresh = variable("", element_sort(term), _FIRST_SERIAL + len(self.bound))
            beneath = replace(inner, bound=(*self.bound, fresh))
            for found in inner.match(pattern.args[0], term.args[0], values):
                yield from beneath.match(instance(pattern, fresh), instance(term, fresh), found)
            return
        yield from inner._each(pattern.args, term.args, values)
        if pattern.op == "eq" and term.args[0].kind in SCALAR and ZERO in (pattern.args[0], term.args[0]):
            for left, right in (term.args, term.args[::-1]):
                yield from inner.match(minus(*pattern.args[::-1]), tidy(minus(right, left)), values)
        elif pattern.op == "eq":
            yield from inner._each(pattern.args, term.args[::-1], values)
        elif pattern.op in ("lt", "le") and term.args[0] is ZERO is not pattern.args[0]:
            yield from inner.match(minus(*pattern.args[::-1]), term.args[1], values)

    def _matrix(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        if sizes := shape(term):
            inner = term.args[0] if term.op == "shaped" and not self._is_flexible(pattern.args[0]) else term
            yield from self._each((*pattern.args[1:], pattern.args[0]), (*sizes, inner), values)

    def _is_flexible(self, pattern: Term) -> bool:
        """Whether it is an unknown, or an unknown function of distinct bound variables."""
        if pattern.op != "apply":
            return pattern in self.unknowns
        head, *arguments = pattern.args
        return head in self.unknowns and len(set(arguments) & set(self.bound)) == len(arguments)

    def _may_vary(self, pattern: Term) -> bool:
        return pattern.op == "apply" or (self.over_outcomes and pattern.random)

    def _assign(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        unknown, *arguments = pattern.args or (pattern,)
        sort = sort_of(unknown)
        if sort.parameters and not arguments:
            fits = term.op == "lambda" or (
                term.op == "variable" and len(sort_of(term).parameters) == len(sort.parameters)
            )
        else:
            fits = term.op != "lambda" and not (term.op == "variable" and sort_of(term).parameters)
        if not fits or not (term.kind in SCALAR if sort.kind in SCALAR else term.kind is sort.kind):
            return
        for argument in reversed(arguments):
            term = function(argument, term)
        if term.free.isdisjoint(self.bound) and not (self.over_outcomes and term.random and not sort.random):
            yield {**values, unknown: term}

    def _arithmetic(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        open_ones = pattern.free & self.unknowns
        if len(open_ones) == 1 and is_arithmetic(pattern):
            (unknown,) = open_ones
            if line := linear_in(tidy(pattern), unknown):
                if all(occurs(each, term) for each in factors(line[0]) if each.op == "indicator"):  # it may be 0
                    yield from self._assign(unknown, tidy(over(minus(term, line[1]), line[0])), values)
                return
        if pattern.op == "add":
            yield from self._sum(pattern, term, values)
            return
        wanted, present = collected(pattern), collected(term)
        if pattern.op == "pow" == term.op:
            yield from self._each(pattern.args, term.args, values)
            if not self.varies(term):
                return
        flexible = [base for base, exponent in wanted.items() if exponent is ONE and self._is_flexible(base)]
        rigid = [(base, exponent) for base, exponent in wanted.items() if base not in flexible]
        rigid.sort(key=lambda each: self._is_flexible(each[0]))
        for found, left in self._powers(rigid, present, values):
            rest = [power(base, exponent) for base, exponent in left.items()]
            yield from self._share(flexible, rest, found, mul)

    def _powers(
        self, wanted: list[tuple[Term, Term]], present: dict[Term, Term], values: Values
    ) -> Iterator[tuple[Values, dict[Term, Term]]]:
        """Match each wanted power with a present one, or with none; what is left over comes back too."""
        if not wanted:
            yield values, present
            return
        (base, exponent), later = wanted[0], wanted[1:]
        if base.op == "number" and exponent.op == "number":
            scaled = collected(
                tidy(
                    over(
                        product_of({b: e for b, e in present.items() if b.op == "number" and e.op == "number"}),
                        power(base, exponent),
                    )
                )
            )
            others = {b: e for b, e in present.items() if not (b.op == "number" and e.op == "number")}
            yield from self._powers(later, scaled | others, values)
            return
        for other, times in present.items():
            for found in self._each((base, exponent), (other, times), values):
                yield from self._powers(later, {b: e for b, e in present.items() if b is not other}, found)
        if not self.varies(power(base, exponent)) and (self.bound or self.over_outcomes):
            yield from self._powers(later, present, values)  # a constant factor stands outside the operator
        elif exponent.op != "number":
            absent = (base, ONE) if self._is_flexible(base) else (exponent, ZERO)
            for found in self.match(*absent, values):
                yield from self._powers(later, present, found)

    def _sum(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        wanted = monomials(pattern)
        known = [each for each in wanted if each.free.isdisjoint(self.unknowns)]
        if known:
            rest = add(*[each for each in wanted if each not in known])
            yield from self.match(rest, tidy(add(term, *[mul(MINUS_ONE, each) for each in known])), values)
            return
        present = monomials(term)
        if any(map(self.varies, present)):
            present = [mul(*[each for each in group if each is not ONE]) for group in grouped(term, self.varies)]
        yield from self._operands(wanted, present, values, "add")

    def _operands(self, wanted: list[Term], present: list[Term], values: Values, op: str) -> Iterator[Values]:
        def join(*terms: Term) -> Term:
            return add(*terms) if op == "add" else node(op, *terms) if len(terms) > 1 else terms[0]

        if len(wanted) == 1:
            yield from self.match(wanted[0], join(*present), values) if present or op == "add" else ()
            return
        rigid = next((each for each in wanted if not self._is_flexible(each)), None)
        if rigid is None and op == "add":
            yield from self._share(wanted, present, values, add)
            return
        first = rigid or wanted[0]
        later = [each for each in wanted if each is not first]
        for place, candidate in enumerate(present):
            for found in self.match(first, candidate, values):
                yield from self._operands(later, present[:place] + present[place + 1 :], found, op)

    def _share(
        self, flexible: list[Term], operands: list[Term], values: Values, join: Callable[..., Term]
    ) -> Iterator[Values]:
        """Share out the operands: those that vary among the patterns that may, and the others among the rest."""
        varying = [each for each in flexible if self._may_vary(each)]
        fixed = [each for each in flexible if not self._may_vary(each)]
        moving = [each for each in operands if self.varies(each)]
        still = [each for each in operands if not self.varies(each)]
        if not fixed and varying:
            moving, still = operands, []
        elif not fixed and (self.bound or self.over_outcomes):
            still = []  # a constant factor stands outside the operator
        if len(flexible) > 1 and len(operands) < 2:
            return
        for found in self._deal(varying, moving, values, join):
            yield from self._deal(fixed, still, found, join)

    def _deal(
        self, patterns: list[Term], operands: list[Term], values: Values, join: Callable[..., Term]
    ) -> Iterator[Values]:
        if len(patterns) == 1:
            yield from self.match(patterns[0], join(*operands), values)
        elif not patterns and not operands:
            yield values
        elif 1 < len(patterns) <= len(operands):
            for place, operand in enumerate(operands):
                for found in self.match(patterns[0], operand, values):
                    yield from self._deal(patterns[1:], operands[:place] + operands[place + 1 :], found, join)


def _alike(first: Term, second: Term) -> bool:
    """Whether two terms are the same but for arithmetic."""
    if first is second:
        return True
    if first.op != second.op and not (is_arithmetic(first) or is_arithmetic(second)):
        return False
    if (
        first.op == second.op
        and not is_arithmetic(first)
        and (not first.args or (first.free.isdisjoint(second.free) and first.free))
    ):
        return False
    return tidied(first).right is tidied(second).right
