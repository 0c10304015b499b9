"""Continuity, by the form of a function or else point by point; and what holds almost everywhere."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.kernel import Theorem, body_congruence
from stepcheck.search.context import Context
from stepcheck.search.registry import attempt, prover
from stepcheck.search.rewriting import back, by_algebra, in_argument
from stepcheck.search.theories.building import in_two
from stepcheck.search.theories.limits.near import roots_in
from stepcheck.terms import SCALAR, ZERO, Term, at_most, equal, function, less, minus, node, nonzero, sort_of

_BROKEN = ("indicator", "sign", "floor", "ceil")


@prover("continuous")
def _by_form(ctx: Context, goal: Term) -> Theorem | None:
    subject = goal.args[0]
    if subject.op != "lambda":
        return ctx.law("continuous_smooth", f=subject) if len(sort_of(subject).parameters) == 1 else None
    inner, bound, body = ctx.enter(subject)
    if body.op in ("add", "mul") and bound in body.free:
        first, rest = in_two(body.op, body.args).args
        law = ctx.law(f"continuous_{body.op}", f=function(bound, first), g=function(bound, rest))
        regrouped = body_congruence(subject, bound, by_algebra(inner, body, node(body.op, first, rest)))
        return back(in_argument(goal, 0, regrouped), law)
    for name, values in _laws(inner, bound, body):
        proof = attempt(ctx.law, f"continuous_{name}", **values)
        if proof and proof.statement is goal:
            return proof
    return None


def _laws(inner: Context, bound: Term, body: Term) -> Iterator[tuple[str, dict[str, Term]]]:
    """The laws continuous_NAME that may fit the body, with values for their variables."""
    if body.op == "lambda":
        if body.args[1].op == "apply" and len(body.args[1].args) == 3:
            yield from ((name, {"w": body.args[1].args[0]}) for name in ("surface", "flipped"))
    elif bound not in body.free:
        yield "constant", {"c": body}
    elif body is bound:
        yield "identity", {}
    elif body.op == "apply" and body.args[1:] == (bound,):
        yield "itself", {"f": body.args[0]}
    elif body.op == "apply" and len(body.args) == 3:
        yield "section", {"w": body.args[0], "f": function(bound, body.args[1]), "g": function(bound, body.args[2])}
    elif body.kind in SCALAR:
        if body.op == "pow" and bound not in body.args[1].free:
            yield "power", {"f": function(bound, body.args[0]), "n": body.args[1]}
        if _may_be_continuous(inner, body):
            yield "pointwise", {"f": function(bound, body)}


def _may_be_continuous(inner: Context, body: Term) -> bool:
    """A quick test that spares the search for a limit which does not exist."""
    if body.op in ("pow", "log", "gamma"):
        is_root = body.op == "pow" and inner.prove(less(ZERO, body.args[1]))
        return inner.prove(at_most(ZERO, body.args[0]) if is_root else nonzero(body.args[0])) is not None
    return body.op not in _BROKEN


@prover("almost", "eventually")
def _everywhere(ctx: Context, goal: Term) -> Theorem:
    _, bound, body = ctx.enter(goal)
    return ctx.law(f"{goal.op}_if_all", D=goal.args[0], L=goal.args[0], p=function(bound, body))


@prover("almost")
def _but_for_a_root(ctx: Context, goal: Term) -> Theorem | None:
    """Leave out, one by one, the points at which a side of a comparison is zero."""
    inner, bound, body = ctx.enter(goal)
    for root in roots_in(body, bound):
        is_left_out = equal(bound, root) in body.subterms()
        if not is_left_out and not inner.prove(nonzero(minus(bound, root))):
            return ctx.law("almost_but_one", D=goal.args[0], c=root, p=function(bound, body))
    return None
