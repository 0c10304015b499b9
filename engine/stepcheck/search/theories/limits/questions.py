"""What the search asks about limits, and the order in which the ways of answering are tried."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from stepcheck.kernel import Theorem, reflexivity, symmetry
from stepcheck.search.context import Context
from stepcheck.search.decide import by_laws
from stepcheck.search.instances import local_instances
from stepcheck.search.polynomials import is_arithmetic, linear_in, tidy, top_atoms
from stepcheck.search.registry import attempt, early_simplifier, needed, prover, simplifier
from stepcheck.search.rewriting import back, difference, in_argument
from stepcheck.search.theories.building import MINUS_INFINITY, opposite
from stepcheck.search.theories.limits.forms import by_form
from stepcheck.search.theories.limits.near import Limit, Near, swapped
from stepcheck.search.theories.limits.orders import Orders
from stepcheck.search.theories.limits.paths import Path, from_sides
from stepcheck.search.theories.using import stated
from stepcheck.terms import (
    INFINITY,
    MINUS_ONE,
    ONE,
    SCALAR,
    ZERO,
    Kind,
    Term,
    add,
    instance,
    less,
    mul,
    node,
    over,
    substitute,
)

SHARE = 0.7  # of the budget that is left, for one limit


def find(near: Near, body: Term) -> Limit | None:
    """The limit of the body, finite or not."""

    def compute() -> Limit | None:
        ways = (_by_form, _once_simplified, _indeterminate, _as_known, _squeezed)
        return next(filter(None, (attempt(way, near, body) for way in ways)), None)

    return near.remember(("limit", body), compute) if body.kind in SCALAR else None


def _by_form(near: Near, body: Term) -> Limit | None:
    return by_form(near, body, find)


def _once_simplified(near: Near, body: Term) -> Limit | None:
    """An atom such as abs(x) may have a simpler formula eventually."""
    if is_arithmetic(body):
        return None
    equation = near.signed(body).simplify(body)
    if equation.right is body or body.op in ("log", "pow", "gamma"):
        return None
    return near.restated(needed(find(near, equation.right)), body, symmetry(equation))


def _indeterminate(near: Near, body: Term) -> Limit | None:
    if near.is_two_sided:
        return None if near.is_generic(body) else from_sides(near, body, find)
    return Orders(near, find).limit(body) if near.point is INFINITY else Path.of(near, find).limit(body, find)


def _as_known(near: Near, body: Term) -> Limit | None:
    """A limit that the hypotheses, or another theory, say exists."""
    if is_arithmetic(body) and not any(stated(near.ctx, "converges", "diverges")):
        return None
    if exists := near.ctx.prove(near.at("converges", body)):
        return near.evaluated(exists, reflexivity(near.at("limit", body)))
    for value, upwards in ((INFINITY, body), (MINUS_INFINITY, opposite(body))):
        if proof := by_laws(near.ctx, near.at("diverges", upwards), 0):
            return Limit(body, value, (proof,))
    return None


def _squeezed(near: Near, body: Term) -> Limit | None:
    """Between two functions with one limit, which the hypotheses suggest."""
    unknown = [atom for atom in top_atoms(body) if near.varies(atom) and (atom is body or not find(near, atom))]
    if len(unknown) != 1:
        return None
    others = [swapped(body, unknown[0], each) for each in _bounds(near, unknown[0])]
    limits = [limit for each in others if (limit := find(near, each)) and not limit.sign]
    for low, high in permutations(limits, 2):
        if low.value is high.value and (found := attempt(near.limit, "limit_squeeze", low, high, h=body)):
            return found
    return None


def _bounds(near: Near, atom: Term) -> Iterator[Term]:
    if atom.op in ("floor", "ceil"):
        yield from (add(atom.args[0], shift) for shift in (MINUS_ONE, ONE))
    for law, values in [*local_instances(near.inner, atom), *local_instances(near.inner, node("abs", atom))]:
        if law.conclusion.op in ("le", "lt"):
            gap = tidy(difference(substitute(law.conclusion, values)))
            if line := linear_in(gap, atom):
                yield over(opposite(line[1]), line[0])
            elif line := linear_in(gap, node("abs", atom)):
                yield from (over(each, line[0]) for each in (line[1], opposite(line[1])))


def _asked(ctx: Context, binder: Term) -> tuple[Near, Limit]:
    near = Near.along(ctx, needed(binder.args[0] if binder.args[0].op == "approach" else None))
    return near, needed(ctx.engine.budget.within(SHARE, find, near, instance(binder, near.x)))


@early_simplifier("limit")
@simplifier("limit")
def _value(ctx: Context, term: Term) -> Theorem | None:
    _, limit = _asked(ctx, term)
    return None if limit.sign or limit.value is term else limit.proofs[1]


@prover("converges", "diverges")
def _existence(ctx: Context, goal: Term) -> Theorem | None:
    proof = _asked(ctx, goal)[1].proofs[0]
    return proof if proof.statement is goal else None


@prover("eventually")
def _eventually(ctx: Context, goal: Term) -> Theorem | None:
    if goal.args[0].op != "approach":
        return None
    near = Near.along(ctx, goal.args[0])
    statement = instance(goal, near.x)
    if statement is near.region:
        return _region(near)
    if proof := near.inner.prove(statement):
        return near.lifted(proof)
    is_sign = statement.op == "lt" and not near.varies(statement.args[0])
    if is_sign and (proof := attempt(_above, near, *statement.args)):
        return proof
    if proof := near.signed(statement.args[1] if is_sign else statement).prove(statement):
        return near.lifted(proof)
    return _on_both_sides(near, statement) if near.is_two_sided and not near.is_generic(statement) else None


def _region(near: Near) -> Theorem:
    if near.point.kind is Kind.INFINITE:
        return needed(_above(near, *near.region.args))
    if near.is_two_sided:
        return _on_both_sides(near, near.region)
    return near.law("approach_right" if near.approach.data == "+" else "approach_left", a=near.point)


def _on_both_sides(near: Near, statement: Term) -> Theorem:
    return near.law("eventually_sides", a=near.point, p=statement)


def _above(near: Near, bound: Term, body: Term) -> Theorem | None:
    """⊢ eventually(bound < body), by the limit of the body, or by that of its ratio to a scale."""
    limit = find(near, body)
    if limit and limit.value is not bound:
        name = "diverges_above" if limit.sign else "limit_above"
        return None if limit.sign < 0 else near.law(name, *limit.proofs, f=body, a=limit.value, c=bound)
    if bound is not ZERO or near.is_two_sided or limit is None:
        return None
    if near.point is not INFINITY:
        return Path.of(near, find).eventually(less(ZERO, body))
    order = Orders(near, find).of(body)
    ratio = near.law("limit_above", *order.ratio.proofs, f=order.ratio.body, a=order.ratio.value, c=ZERO)
    step = in_argument(less(ZERO, body), 1, near.agreeing(body, mul(order.ratio.body, order.scale)))
    positive = near.signed(order.scale).assuming(less(ZERO, order.ratio.body)).prove(step.right)
    return near.lifted(needed(back(step, positive)), ratio)
