"""Derivatives of matrices, traces and determinants. A gradient is made of these, one for each entry."""

from __future__ import annotations

from stepcheck.kernel import Theorem, body_congruence, transitivity
from stepcheck.search.context import Context
from stepcheck.search.registry import Stuck, needed, prover, simplifier
from stepcheck.search.rewriting import back
from stepcheck.search.theories.building import in_two
from stepcheck.search.theories.matrices.facts import matrix_law
from stepcheck.search.theories.matrices.ring import by_ring
from stepcheck.search.theories.nearby import point_of
from stepcheck.terms import Kind, Term, function

# For each operator, the law matrix_derivative_NAME, and the law's letter for each argument.
_LAWS = {
    "matadd": ("add", "FG"), "scale": ("scale", "fF"), "matmul": ("product", "FH"), "transpose": ("transpose", "F"),
    "trace": ("trace", "Q"), "inv": ("inv", "Q"), "det": ("det", "Q"),
}  # fmt: skip


@simplifier("derivative")
def _derivative(ctx: Context, term: Term) -> Theorem:
    regrouped, law = _by_form(ctx, term, "")
    return transitivity(regrouped, law)


@prover("differentiable")
def _differentiable(ctx: Context, goal: Term) -> Theorem | None:
    return back(*_by_form(ctx, goal, " exists"))


def _by_form(ctx: Context, binder: Term, suffix: str) -> tuple[Theorem, Theorem]:
    """⊢ binder = the same over a sum or product of two parts; and the law for that."""
    if binder.args[1].kind is not Kind.MATRIX and binder.args[1].op not in ("trace", "det"):
        raise Stuck
    inner, bound, body = ctx.enter(binder)
    is_cut = body.op in ("matadd", "matmul") and bound in body.free
    form = in_two(body.op, body.args, len(body.args) // 2) if is_cut else body
    if bound not in body.free:
        name, values = "constant", {"C": body}
    elif form.op == "sum" and bound not in form.args[0].free:
        _, index, each = inner.enter(form)
        name, values = "sum", {"S": form.args[0], "W": function(index, function(bound, each))}
    else:
        name, names = needed(_LAWS.get(form.op))
        values = {key: function(bound, arg) for key, arg in zip(names, form.args, strict=False)}
    law = matrix_law(ctx, f"matrix_derivative_{name}{suffix}", x=binder.args[0], **values)
    regrouped = body_congruence(binder, bound, by_ring(inner, body, form))
    if regrouped.right not in (law.statement, law.left):
        raise Stuck
    return regrouped, law


@prover("eventually")
def _stays_invertible(ctx: Context, goal: Term) -> Theorem | None:
    if goal.args[1].op != "invertible":
        return None
    _, bound, body = ctx.enter(goal)
    law = matrix_law(ctx, "nearby_invertible", x=needed(point_of(goal)), Q=function(bound, body.args[0]))
    return law if law.statement is goal else None
