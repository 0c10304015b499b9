"""Every approach comes down to x -> oo over the reals: a point's two sides apart, and each by a change of variable."""

from __future__ import annotations

from dataclasses import dataclass

from stepcheck.kernel import Theorem, assume, convert, reflexivity, transitivity
from stepcheck.search.registry import Stuck, needed
from stepcheck.search.rewriting import by_algebra, rewrite
from stepcheck.search.theories.building import opposite
from stepcheck.search.theories.limits.forms import Find
from stepcheck.search.theories.limits.near import FAR, Limit, Near
from stepcheck.terms import (
    INFINITY,
    MINUS_ONE,
    ZERO,
    Kind,
    Term,
    add,
    equal,
    function,
    instance,
    make,
    power,
    substitute,
)


def from_sides(near: Near, body: Term, find: Find) -> Limit | None:
    """A two-sided limit, where the limits from the left and from the right agree."""
    before, after = (Near.along(near.ctx, make("approach", (near.point,), side)) for side in "-+")
    right = needed(find(after, body))
    left = needed(find(before, body))
    if left.sign != right.sign:
        return None
    if left.sign:
        law = near.law("diverges_sides", *left.proofs, *right.proofs, f=left.upwards(body), a=near.point)
        return Limit(body, left.value, (law,))
    agreeing = transitivity(left.proofs[1], needed(near.ctx.prove(equal(left.value, right.value))))
    return near.limit("limit_sides", left.proofs[0], agreeing, *right.proofs, f=body, a=near.point, b=right.value)


@dataclass(frozen=True)
class Path:
    """The variable of `near` as a function of one that tends to oo."""

    near: Near
    far: Near
    position: Term  # the near variable in terms of the far one
    gauge: Limit  # the far variable in terms of the near one

    @staticmethod
    def of(near: Near, find: Find) -> Path:
        far = Near.along(near.ctx, FAR)
        if near.point.kind is Kind.INFINITE:
            position, gauge = (far.x, near.x) if near.point is INFINITY else (opposite(far.x), opposite(near.x))
        else:
            step = power(far.x, MINUS_ONE)
            step = step if near.approach.data == "+" else opposite(step)
            position, gauge = step if near.point is ZERO else add(near.point, step), power(add(*near.ends), MINUS_ONE)
        limit = needed(find(near, gauge))
        if limit.sign <= 0:  # the facts contradict each other
            raise Stuck
        return Path(near, far, position, limit)

    def outwards(self, term: Term) -> Term:
        return substitute(term, {self.near.x: self.position})

    def inwards(self, term: Term) -> Term:
        return substitute(term, {self.far.x: self.gauge.body})

    def _undone(self, term: Term) -> Theorem:
        """⊢ the term taken outwards and inwards again = the term."""
        near = self.near
        same = by_algebra(near.inner, self.inwards(self.position), near.x)
        return rewrite(
            near.inner,
            self.inwards(self.outwards(term)),
            lambda _, part: same if part is same.left else None if near.varies(part) else reflexivity(part),
        )

    def composed(self, limit: Limit) -> Limit:
        """A limit in the far variable, as one in the near variable."""
        name = "diverges_outer" if limit.sign else "limit_outer"
        outer = function(self.far.x, limit.upwards(limit.body))
        found = self.near.limit(name, self.gauge, *limit.proofs, g=outer, a=limit.value)
        return Limit(self.inwards(limit.body), limit.value, found.proofs)

    def limit(self, body: Term, find: Find) -> Limit:
        return self.near.restated(self.composed(needed(find(self.far, self.outwards(body)))), body, self._undone(body))

    def eventually(self, statement: Term) -> Theorem:
        outwards = self.outwards(statement)
        composed = self.near.law(
            "eventually_outer", *self.gauge.proofs, f=self.gauge.body, p=function(self.far.x, outwards)
        )
        there = instance(composed.statement, self.near.x)
        return self.near.lifted(convert(self._undone(statement), assume(there)), composed)
