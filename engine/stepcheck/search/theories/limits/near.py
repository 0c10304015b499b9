"""One way of approach, what is known of a limit along it, and reasoning about what holds eventually."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

from stepcheck.kernel import (
    Theorem,
    assume,
    body_congruence,
    conjoin,
    conjuncts,
    convert,
    discharge,
    factor,
    generalize,
    identity,
    symmetry,
    transitivity,
)
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, factors, linear_in
from stepcheck.search.registry import Stuck, attempt, needed
from stepcheck.search.rewriting import bridge, cut, in_argument
from stepcheck.search.theories.building import MINUS_INFINITY, opposite, zero_of
from stepcheck.search.theories.nearby import critical, varying_parts
from stepcheck.terms import (
    INFINITY,
    MINUS_ONE,
    NATURALS,
    ONE,
    REALS,
    SCALAR,
    ZERO,
    Kind,
    Term,
    bind,
    function,
    instance,
    less,
    make,
    minus,
    mul,
    node,
    nonzero,
    variable,
)

_Result = TypeVar("_Result")
FAR = make("approach", (INFINITY,), "")
_FUNCTIONS = ("f", "g", "h", "p", "q")


@dataclass(frozen=True)
class Limit:
    """A finite limit has two proofs: that it exists, and of its value. An infinite one has one, that the body diverges
    once it is turned upwards."""

    body: Term
    value: Term
    proofs: tuple[Theorem, ...]

    @property
    def sign(self) -> int:
        """Of an infinite limit; 0 for a finite one."""
        return {INFINITY: 1, MINUS_INFINITY: -1}.get(self.value, 0)

    def upwards(self, term: Term) -> Term:
        """The term, negated if the limit is -oo."""
        return opposite(term) if self.sign < 0 else term


def finite(limit: Limit) -> Limit:
    if limit.sign:
        raise Stuck
    return limit


def swapped(term: Term, part: Term, value: Term) -> Term:
    """The term with a closed part replaced wherever it stands."""
    if term is part or not part.free <= term.free:
        return value if term is part else term
    return term.with_args(tuple(swapped(arg, part, value) for arg in term.args))


@dataclass(frozen=True)
class Near:
    """Theorems about `x` may assume any statement that holds eventually; `lifted` then discharges those."""

    ctx: Context
    approach: Term
    beneath: Context
    x: Term

    @staticmethod
    def along(ctx: Context, approach: Term) -> Near:
        beneath, x, _ = ctx.enter(bind("limit", approach, variable(""), ZERO))
        return Near(ctx, approach, beneath, x)

    @property
    def point(self) -> Term:
        return self.approach.args[0]

    @property
    def is_sequence(self) -> bool:
        return self.x.kind is Kind.NAT

    @property
    def is_two_sided(self) -> bool:
        return not self.approach.data and self.point.kind is not Kind.INFINITE

    def is_generic(self, body: Term) -> bool:
        """Whether the point is just any number, so that nothing is gained by looking at its sides."""
        return self.is_two_sided and self.point.op == "variable" and self.point not in body.free

    @property
    def region(self) -> Term:
        """What the approach itself says of the variable."""
        if self.point.kind is Kind.INFINITE:
            return less(ONE, self.x if self.point is INFINITY else opposite(self.x))
        if self.is_two_sided:
            return nonzero(minus(self.x, self.point))
        return less(ZERO, node("add", *self.ends))

    @property
    def ends(self) -> tuple[Term, Term]:
        """Two terms whose sum is the distance to a point that is approached from one side."""
        high, low = (self.x, self.point) if self.approach.data == "+" else (self.point, self.x)
        return high, opposite(low)

    @property
    def inner(self) -> Context:
        """Beneath the limit, knowing the region and what is assumed to hold eventually."""
        return self.ctx.remember(("near", self.approach), lambda: self.beneath.knowing(map(assume, self._stated())))

    def _stated(self) -> list[Term]:
        stated = [fact.statement for fact in self.ctx.facts if not fact.grounds]
        along = [each for each in stated if each.op == "eventually" and each.args[0] is self.approach]
        return [self.region, *[instance(each, self.x) for each in along]]

    def varies(self, term: Term) -> bool:
        return self.x in term.free

    def at(self, op: str, body: Term) -> Term:
        return bind(op, self.approach, self.x, body)

    def remember(self, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        return lasting(self.ctx, (self.approach, key), compute)

    def law(self, name: str, *known: Theorem, **values: Term) -> Theorem:
        """The library's law, in which f, g, h, p and q are given by their bodies."""
        for key, value in values.items():
            values[key] = function(self.x, value) if key in _FUNCTIONS and value.op != "lambda" else value
        return self.ctx.law(name, *known, L=self.approach, **values)

    def limit(self, name: str, *known: Limit | Theorem, **values: Term) -> Limit:
        """The limit that the law of that name concludes. The first two limits known are those of f and g."""
        limits = [each for each in known if isinstance(each, Limit)]
        for each, (body, value) in zip(limits, (("f", "a"), ("g", "b")), strict=False):
            values = {body: each.upwards(each.body), value: each.value, **values}
        proofs = [proof for each in known for proof in (each.proofs if isinstance(each, Limit) else [each])]
        law = self.law(name, *proofs, **values)
        if law.statement.op == "diverges":
            return Limit(instance(law.statement, self.x), INFINITY, (law,))
        return self.evaluated(self.law(f"{name} exists", *proofs, **values), law)

    def evaluated(self, exists: Theorem, equation: Theorem) -> Limit:
        equation = transitivity(equation, self.ctx.simplify(equation.right))
        return Limit(instance(equation.left, self.x), equation.right, (exists, equation))

    def eventually(self, statement: Term) -> Theorem | None:
        return self.ctx.prove(self.at("eventually", statement))

    def lifted(self, theorem: Theorem, *known: Theorem) -> Theorem:
        """⊢ eventually(p), from a proof of p whose assumptions about x each hold eventually."""
        assumed = sorted(filter(self.varies, theorem.hypotheses)) or [self.region]
        given = {instance(each.statement, self.x): each for each in known}
        holding = reduce(self._both, [given.get(each) or needed(self.eventually(each)) for each in assumed])
        premise = instance(holding.statement, self.x)
        for part in _leaves(assume(premise), assumed):
            theorem = cut(part, theorem)
        implied = generalize(self.x, NATURALS if self.is_sequence else REALS, discharge(premise, theorem))
        name = "sequence_implies" if self.is_sequence else "eventually_implies"
        return self.law(name, holding, implied, p=theorem.statement, q=premise)

    def _both(self, first: Theorem, second: Theorem) -> Theorem:
        p, q = (instance(each.statement, self.x) for each in (first, second))
        return self.law("eventually_and", first, second, p=p, q=q)

    def signed(self, *terms: Term) -> Context:
        """Knowing also the eventual sign of each value that the terms' formulas hang on."""
        found = [part for term in terms for part in varying_parts(term, self.x)]
        values = [value for part in found for value in critical(part)]
        values += [
            minus(*part.args) for part in found if part.op == "interval" and {end.kind for end in part.args} <= SCALAR
        ]
        signs = [self._eventual_sign(value) for value in dict.fromkeys(values) if self.varies(value)]
        return self.inner.knowing(assume(sign) for sign in sorted(set(filter(None, signs))))

    def _eventual_sign(self, value: Term) -> Term | None:
        """That the value is positive or negative, where this holds eventually but not throughout the region."""
        if value.op == "mul" and value.args[0] is MINUS_ONE:
            return self._eventual_sign(mul(*value.args[1:]))
        signs = less(ZERO, value), less(ZERO, opposite(value))
        if any(map(self.inner.prove, signs)):
            return None
        return next(filter(self.eventually, signs), None)

    def agreeing(self, first: Term, second: Term) -> Theorem:
        """⊢ first = second, eventually."""
        self.ctx.spend(2)
        return (
            identity(first, second, lambda _: None)
            or attempt(bridge, self.inner, first, second)
            or bridge(self.signed(first, second), first, second)
        )

    def restated(self, limit: Limit, body: Term, equation: Theorem | None = None) -> Limit:
        """The same limit for a body that is eventually equal."""
        if body is limit.body:
            return limit
        equation = equation or self.agreeing(limit.body, body)
        equation = in_argument(opposite(limit.body), 1, equation) if limit.sign < 0 else equation
        if any(map(self.varies, equation.hypotheses)):
            name = "diverges_local" if limit.sign else "limit_local"
            return Limit(body, limit.value, self.limit(name, limit, self.lifted(equation), g=equation.right).proofs)
        first, *rest = limit.proofs
        first = convert(body_congruence(first.statement, self.x, equation), first)
        rest = [transitivity(symmetry(body_congruence(each.left, self.x, equation)), each) for each in rest]
        return Limit(body, limit.value, (first, *rest))

    def turned(self, limit: Limit, body: Term) -> Limit:
        """An infinite limit of the opposite sign, for a body that is the negative of this one."""
        if limit.sign < 0:
            return self.restated(Limit(opposite(limit.body), INFINITY, limit.proofs), body)
        return Limit(body, MINUS_INFINITY, self.restated(limit, opposite(body)).proofs)


def lasting(ctx: Context, key: Hashable, compute: Callable[[], _Result]) -> _Result:
    """Like `ctx.remember`, but what was found with fewer facts is not looked for again."""
    tables: list[dict[Hashable, _Result]]
    tables = [layer.remember("lasting", dict) for layer in ctx.layers if layer.depth == ctx.depth]
    result = next((table[key] for table in tables if key in table), None) or ctx.remember(key, compute)
    if result:
        tables[0][key] = result
    return result


def _leaves(theorem: Theorem, wanted: list[Term]) -> list[Theorem]:
    """The conjuncts of a theorem, with those that are wanted put together again."""
    known = {each.statement: each for each in conjuncts(theorem)}

    def rebuilt(statement: Term) -> Theorem:
        return known.get(statement) or conjoin(*map(rebuilt, statement.args))

    return list(map(rebuilt, wanted))


def roots_in(term: Term, x: Term) -> list[Term]:
    """The zeros of the linear factors of the values whose signs the term's formula hangs on."""
    values = [value for part in varying_parts(term, x) for value in critical(part)]
    bases = [as_power(each)[0] for value in values for each in factors(factor(value, assume).right)]
    lines = filter(None, (linear_in(base, x) for base in bases))
    return list(dict.fromkeys(zero_of(*line) for line in lines))
