"""One integral, opened for work: its integrand, its ends, and the laws that give it a value."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from stepcheck.kernel import Theorem, factor, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import collected, grouped, is_literal_power, negated, tidy
from stepcheck.search.registry import Stuck, attempt, needed
from stepcheck.search.rewriting import back, bridge, in_argument
from stepcheck.search.theories.building import MINUS_INFINITY
from stepcheck.search.theories.limits.near import Near
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.nearby import varying_parts
from stepcheck.terms import (
    EULER,
    INFINITY,
    MINUS_ONE,
    SCALAR,
    ZERO,
    Kind,
    Term,
    add,
    bind,
    function,
    instance,
    make,
    mul,
    node,
    number,
    over,
    power,
    variable,
)

_SHAPES = {(False, False): "finite", (False, True): "above", (True, False): "below", (True, True): "line"}


class Value(NamedTuple):
    exists: Theorem
    equation: Theorem  # the integral = something else


def shape_of(interval: Term) -> str:
    """Which ends are infinite, as the library's names have it."""
    low, high = interval.args
    return _SHAPES[low.kind is Kind.INFINITE, high.kind is Kind.INFINITE]


def weight(interval: Term) -> Term:
    """The integral whose sign is the interval's orientation."""
    x = variable("")
    return bind("integral", interval, x, power(EULER, mul(MINUS_ONE, power(x, number(2)))))


def forward(ctx: Context, interval: Term) -> Theorem | None:
    """That the interval runs forwards, and is not empty."""
    low, high = interval.args
    if low is INFINITY or high is MINUS_INFINITY:
        return None
    return attempt(ctx.law, f"forward_{shape_of(interval)}", a=low, b=high)


class Ends(NamedTuple):
    """The approaches to the ends of a forward interval, and the facts that no prover finds of them."""

    start: Near
    stop: Near
    facts: tuple[Theorem, ...]

    @staticmethod
    def of(ctx: Context, interval: Term) -> Ends:
        orientation, high = needed(forward(ctx, interval)), interval.args[1]
        start, stop = (
            Near.along(ctx, make("approach", (end,), "" if end.kind is Kind.INFINITE else side))
            for end, side in zip(interval.args, "+-", strict=True)
        )
        real = ctx.law("reals_near_infinity" if high is INFINITY else "reals_near_end", b=high)
        return Ends(start, stop, (orientation, real))


def _rationalised(powers: dict[Term, Term]) -> dict[Term, Term]:
    """Where a root of x is about, normal forms factor x - 1 into sums of roots. This multiplies those out again."""
    groups: dict[tuple[Term, Term | None], list[Term]] = defaultdict(list)
    for base, exponent in powers.items():
        has_root = base.op == "add" and any(
            is_literal_power(f) and f.args[1].kind is Kind.REAL for f in base.subterms()
        )
        groups[exponent, None if has_root else base].append(base)
    return collected(mul(*[power(tidy(mul(*bases)), exponent) for (exponent, _), bases in groups.items()]))


@dataclass(frozen=True)
class Integral:
    linear: Linear
    interval: Term
    x: Term
    body: Term

    @staticmethod
    def of(ctx: Context, term: Term) -> Integral:
        """From an integral of numbers between two ends, or the statement that it exists."""
        linear, body = Linear.of(ctx, term)
        if term.args[0].op != "interval" or body.kind not in SCALAR:
            raise Stuck
        return Integral(linear, term.args[0], needed(linear.bound), body)

    @property
    def ctx(self) -> Context:
        return self.linear.outer

    @property
    def inner(self) -> Context:
        return self.linear.inner

    @property
    def term(self) -> Term:
        return self.linear.at(self.body)

    @property
    def shape(self) -> str:
        return shape_of(self.interval)

    @property
    def applications(self) -> list[Term]:
        """The functions with no formula in the integrand, each at its arguments."""
        return [each for each in varying_parts(self.body, self.x) if each.op == "apply"]

    @property
    def arguments(self) -> list[Term]:
        """The varying arguments of those functions."""
        return list(dict.fromkeys(arg for each in self.applications for arg in each.args[1:] if self.varies(arg)))

    @property
    def is_arbitrary(self) -> bool:
        """Whether the integrand has a function with no formula."""
        return bool(self.applications)

    def varies(self, term: Term) -> bool:
        return self.x in term.free

    def across(self, interval: Term) -> Integral:
        return Integral.of(self.ctx, bind("integral", interval, self.x, self.body))

    def normal(self) -> Integral:
        return replace(self, body=self.inner.normal(self.body))

    def pieces(self) -> list[Integral]:
        """The integrals of the integrand's terms, less their constant factors."""
        return [replace(self, body=part) for _, part in grouped(self.body, self.varies)]

    def contains(self, point: Term) -> bool:
        return self.ctx.prove(node("member", point, self.interval)) is not None

    def slope(self, term: Term) -> Term:
        return self.inner.normal(bind("derivative", self.x, self.x, term))

    def powers(self) -> dict[Term, Term]:
        """The integrand's varying bases, up to sign, with their exponents; exponentials are taken to the base e."""
        body = self.body if self.body.op != "add" else factor(self.body, self.inner.prove).right
        powers: dict[Term, Term] = {}
        logarithms = []
        for base, exponent in _rationalised(collected(body)).items():
            if self.varies(base):
                base = negated(base) if negated(base) in powers else base
                powers[base] = tidy(add(powers.get(base, ZERO), exponent))
            elif self.varies(exponent):
                logarithms.append(exponent if base is EULER else mul(exponent, node("log", base)))
        return {**powers, EULER: tidy(add(*logarithms))} if logarithms else powers

    def by_degree(self, polynomial: Term) -> dict[Term, Term]:
        """The coefficient of each power of x, in a sum of such powers."""
        found: dict[Term, Term] = {}
        for scale, varying in grouped(polynomial, self.varies):
            powers = collected(varying)
            degree = powers.pop(self.x, ZERO)
            if powers or self.varies(degree):
                raise Stuck
            found[degree] = add(found[degree], scale) if degree in found else scale
        return found

    def by_law(self, name: str, *known: Theorem, **values: Term) -> Value:
        """What the law says of an integral over this interval whose integrand is a constant multiple of this one."""
        for key in values.keys() & {"f", "g", "h"}:
            values[key] = values[key] if values[key].op == "lambda" else function(self.x, values[key])
        values = {"D": self.interval, "a": self.interval.args[0], "b": self.interval.args[1], **values}
        equation = self.ctx.law(name, *known, **values)
        return self._adapted(Value(self.ctx.law(f"{name} exists", *known, **values), equation))

    def _adapted(self, value: Value) -> Value:
        """The value of this integral, from that of one whose integrand is equal but for a constant factor."""
        linear, stated = self.linear, instance(value.equation.left, self.x)
        if stated is self.body:
            return value
        same = attempt(bridge, self.inner, self.body, stated)
        if same is None:
            scale = self.inner.normal(over(self.body, stated))
            if self.varies(scale):
                raise Stuck
            same = bridge(self.inner, self.body, mul(scale, stated))
            exists, law = (linear.law(name, value.exists, c=scale, f=stated) for name in ("scale exists", "scale"))
            value = Value(exists, transitivity(law, in_argument(law.right, 1, value.equation)))
        exists = needed(back(linear.over(same, "integrable"), value.exists))
        return Value(exists, transitivity(linear.over(same), value.equation))
