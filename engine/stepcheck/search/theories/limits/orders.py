"""Orders of growth as x -> oo: a function is a convergent ratio times a scale, a product of powers of x, log x and e.

Where leading terms cancel, L'Hôpital's rule finds the order of what is left from that of its derivative.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial, reduce

from stepcheck.kernel import factor
from stepcheck.search.polynomials import (
    as_power,
    collected,
    factors,
    is_arithmetic,
    monomials,
    product_of,
    tidy,
    top_atoms,
)
from stepcheck.search.registry import attempt, needed
from stepcheck.search.theories.limits.forms import Find, arguments, by_form, function_of, plus, raised, sign_of, times
from stepcheck.search.theories.limits.near import Limit, Near, finite
from stepcheck.search.theories.limits.paths import Path
from stepcheck.terms import (
    EULER,
    MINUS_ONE,
    ONE,
    ZERO,
    Kind,
    Term,
    add,
    bind,
    less,
    minus,
    mul,
    node,
    over,
    parts,
    power,
)


@dataclass(frozen=True)
class Order:
    """That the function is `ratio.body * scale` is only checked where the order is used."""

    scale: Term
    ratio: Limit


def _merged(*scales: Term) -> Term:
    return product_of({base: times for base, times in sorted(collected(mul(*scales)).items()) if base is not ONE})


def _logarithm(scale: Term) -> Term:
    logs = [times if base is EULER else mul(times, node("log", base)) for base, times in collected(scale).items()]
    return tidy(add(*logs))


def _may_vanish(limit: Limit) -> bool:
    """Whether the limit is 0, or a multiple of 0^k."""
    return ZERO in collected(limit.value)


@dataclass(frozen=True)
class Orders:
    near: Near
    find: Find

    def limit(self, body: Term) -> Limit:
        order = self.of(body)
        return self.near.restated(times(self.near, order.ratio, self._of_scale(order.scale)), body)

    def of(self, body: Term) -> Order:
        return needed(self.near.remember(("order", body), lambda: attempt(self._order, body)))

    def _limit(self, body: Term) -> Limit:
        return needed(self.find(self.near, body))

    def _of_scale(self, scale: Term) -> Limit:
        """By its logarithm, which compares its factors one level down."""
        near, powers = self.near, collected(scale)
        if len(powers) < 2:
            return needed(by_form(near, scale, self.find))
        small, large = sorted(powers, key=lambda base: -base.size)[:2]
        if len(powers) == 2 and small is node("log", large) and tidy(add(*powers.values())) is ZERO:
            top = small if needed(sign_of(near.ctx, powers[small])) > 0 else large
            quotient = near.limit("limit_slow_log" if top is small else "diverges_over_log", self._limit(large))
            return near.restated(raised(near, quotient, powers[top]), scale)
        return near.restated(self._limit(power(EULER, _logarithm(scale))), scale)

    def _scaled(self, ratio: Limit, order: Order) -> Order:
        return Order(order.scale, times(self.near, ratio, order.ratio))

    def _exact(self, scale: Term) -> Order:
        return Order(scale, self._limit(ONE))

    def _ratio(self, body: Term, order: Order) -> Limit:
        return self.near.restated(order.ratio, body if order.scale is ONE else over(body, order.scale))

    def _order(self, body: Term) -> Order:
        near = self.near
        if body is near.x:
            return self._exact(body)
        plain = attempt(by_form, near, body, self.find)
        if plain and not plain.sign and not (near.varies(body) and _may_vanish(plain)):
            return Order(ONE, plain)
        match body.op:
            case "mul":
                orders = list(map(self.of, parts(body, "mul")))
                ratio = reduce(partial(times, near), [each.ratio for each in orders])
                return Order(_merged(*[each.scale for each in orders]), ratio)
            case "add":
                return self._of_sum(body)
            case "pow":
                return self._of_power(*body.args)
            case "log" if (spread := self._spread(body)) is not body:
                return self.of(spread)
            case "log" if plain and plain.sign > 0:
                return self._exact(body)
            case "gamma" if self._limit(body.args[0]).sign > 0:
                return self._of_gamma(tidy(body.args[0]))
        if (simpler := near.signed(body).normal(body)) is not body and body.op != "log":
            return self.of(simpler)
        if plain and plain.value is ZERO:
            return self._vanishing(plain)
        return Order(ONE, finite(self._limit(body)))

    def _of_power(self, base: Term, exponent: Term) -> Order:
        if self.near.varies(exponent):
            needed(self.near.eventually(less(ZERO, base)))
            logarithm = exponent if base is EULER else mul(exponent, node("log", base))
            settled = self.find(self.near, logarithm)
            if settled and not settled.sign:
                return Order(ONE, self._limit(power(base, exponent)))
            return self._exact(_merged(power(EULER, self.near.inner.normal(logarithm))))
        order = self.of(base)
        ratio = finite(raised(self.near, self._ratio(base, order), exponent))
        if order.scale is not ONE and exponent.op == "number" and exponent.kind is Kind.REAL:
            signed = self.near.signed(order.scale, power(base, exponent))
            apart = signed.law("mul_pow", x=base, y=power(order.scale, MINUS_ONE), a=exponent)
            ratio = self.near.restated(ratio, apart.right, apart)
        return Order(_merged(power(order.scale, exponent)), ratio)

    def _of_gamma(self, argument: Term) -> Order:
        growing = add(*filter(self.near.varies, monomials(argument)))
        ratio = self.near.limit("limit_stirling", self._limit(growing), c=tidy(minus(argument, growing)))
        return self._scaled(ratio, self.of(ratio.body.args[1].args[0]))

    def _spread(self, term: Term) -> Term:
        """With each logarithm of a ratio times a scale written as a sum of two."""
        if term.op == "log" and self.near.varies(term):
            scale = self.of(term.args[0]).scale
            if scale is ONE or _logarithm(scale) is term:
                return term
            return add(node("log", over(term.args[0], scale)), _logarithm(scale))
        return term.with_args(tuple(map(self._spread, term.args))) if is_arithmetic(term) else term

    def _of_sum(self, body: Term) -> Order:
        near = self.near
        terms = [(each, self.find(near, each)) for each in parts(body, "add")]
        rough = [Order(ONE, limit) if limit and not limit.sign else None for _, limit in terms]
        if all(each and each.ratio.value is ZERO for each in rough):
            rough = [None] * len(terms)
        orders = [order or attempt(self.of, each) for order, (each, _) in zip(rough, terms, strict=True)]
        scales = [order.scale for order in orders if order]
        scale = reduce(self._larger, scales) if scales else ONE
        shares = [
            times(near, order.ratio, self._of_scale(_merged(over(order.scale, scale))))
            if order
            else self._limit(over(each, scale))
            for order, (each, _) in zip(orders, terms, strict=True)
        ]
        order = Order(scale, reduce(partial(plus, near), map(finite, shares)))
        return (order.ratio.value is ZERO and attempt(self._cancelled, body, order)) or order

    def _larger(self, first: Term, second: Term) -> Term:
        return second if self._of_scale(_merged(over(second, first))).sign else first

    def _cancelled(self, body: Term, rough: Order) -> Order:
        """The order of a sum whose leading terms cancel."""
        near = self.near
        for form in dict.fromkeys([body, self._spread(body)]):
            factored = mul(*map(self._levelled, factors(factor(form, near.signed(form).prove).right)))
            if body not in factored.subterms() and (found := attempt(self.of, factored)):
                return found
        if (small := self._of_scale(rough.scale)).sign:
            rest = self._vanishing(self._ratio(body, rough))
            return Order(_merged(rest.scale, rough.scale), rest.ratio)
        return self._vanishing(near.restated(times(near, rough.ratio, small), body))

    def _levelled(self, term: Term) -> Term:
        """A power of a sum, with the highest power of x taken out of the sum so that its derivative is no larger."""
        base, exponent = as_power(term)
        degrees = [collected(each).get(self.near.x, ZERO) for each in monomials(base)]
        if base.op != "add" or any(degree.op != "number" for degree in degrees):
            return term
        highest = power(self.near.x, max(degrees, key=lambda degree: degree.data))
        return power(mul(highest, tidy(over(base, highest))), exponent)

    def _vanishing(self, limit: Limit) -> Order:
        """The order of a function that tends to 0: by a slope, or else by L'Hôpital's rule."""
        near = self.near
        if slope := attempt(self._by_slope, limit.body):
            return slope
        if near.is_sequence:
            path = Path.of(near, self.find)
            real = Orders(path.far, self.find)
            order = real._vanishing(real._limit(path.outwards(limit.body)))
            return Order(path.inwards(order.scale), path.composed(order.ratio))
        scale = self.of(self._derivative(limit.body)).scale
        exponent = collected(scale).get(EULER)
        scale = _merged(over(scale, self.of(self._derivative(exponent)).scale) if exponent else mul(scale, near.x))
        slopes = [bind("derivative", near.x, near.x, each) for each in (limit.body, scale)]
        quotient = self._limit(over(*[self._derivative(each) for each in (limit.body, scale)]))
        known = near.restated(finite(quotient), over(*slopes))
        return Order(scale, near.limit("limit_hopital", limit, self._of_scale(scale), known, a=known.value))

    def _derivative(self, body: Term) -> Term:
        slope = bind("derivative", self.near.x, self.near.x, body)
        return self.near.signed(slope).normal(slope)

    def _by_slope(self, body: Term) -> Order | None:
        """g(u) - g(a) is of the order of u - a, where u tends to a and g has a slope there."""
        near = self.near
        varying = [each for each in top_atoms(body) if near.varies(each)]
        if len(varying) != 1 or len(inside := arguments(near, varying[0])) != 1:
            return None
        limit = finite(self._limit(inside[0]))
        step = self.of(minus(limit.body, limit.value))
        needed(sign_of(near.ctx, step.ratio.value))
        ratio = near.limit("limit_slope", limit, g=function_of(near, body, inside[0]))
        return None if ratio.value is ZERO else self._scaled(ratio, step)
