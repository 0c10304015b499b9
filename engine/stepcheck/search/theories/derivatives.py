"""Differentiation. The form of a function picks a law, which says both that the derivative exists and what it is."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.kernel import Theorem, body_congruence, transitivity
from stepcheck.search.context import Context
from stepcheck.search.instances import local_instances
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import attempt, early_simplifier, prover, simplifier
from stepcheck.search.rewriting import back, by_algebra
from stepcheck.search.theories.building import in_two
from stepcheck.search.theories.nearby import neighbourhood, throughout
from stepcheck.terms import (
    BINDERS,
    OVER_OUTCOMES,
    SCALAR,
    TRUE,
    Term,
    conjunction,
    equal,
    function,
    less,
    parts,
    substitute,
)

Choice = tuple[str, dict[str, Term]]  # the law derivative_NAME, and values for its variables


@early_simplifier("derivative")
def _derivative(ctx: Context, term: Term) -> Theorem | None:
    regrouped = _in_two_parts(ctx, term)
    law = _by_form(ctx, regrouped.right, "")
    return law and transitivity(regrouped, law)


@prover("differentiable")
def _differentiable(ctx: Context, goal: Term) -> Theorem | None:
    regrouped = _in_two_parts(ctx, goal)
    return back(regrouped, _by_form(ctx, regrouped.right, " exists")) or _locally(ctx, goal, " exists")


@simplifier("derivative")
def _derivative_locally(ctx: Context, term: Term) -> Theorem | None:
    return _locally(ctx, term, "")


def _in_two_parts(ctx: Context, binder: Term) -> Theorem:
    """A sum or product of any length, as one of two."""
    inner, bound, body = ctx.enter(binder)
    form = body
    if body.op in ("add", "mul") and len(body.args) > 2 and bound in body.free:
        ordered = sorted(body.args, key=lambda part: bound in part.free)
        middle = sum(bound not in part.free for part in ordered) or len(ordered) // 2
        form = in_two(body.op, ordered, middle)
    return body_congruence(binder, bound, by_algebra(inner, body, form))


def _by_form(ctx: Context, binder: Term, suffix: str) -> Theorem | None:
    """The derivative's value, or with the suffix " exists" that it has one."""
    inner, bound, body = ctx.enter(binder)
    for name, values in _choices(inner, bound, body) if body.kind in SCALAR else ():
        law = attempt(ctx.law, f"derivative_{name}{suffix}", x=binder.args[0], **values)
        if law and binder in (law.statement, law.left):
            return law
    return None


def _choices(inner: Context, bound: Term, body: Term) -> Iterator[Choice]:
    def of(part: Term) -> Term:
        return function(bound, part)

    op, args = body.op, body.args
    varying = [place for place, arg in enumerate(args) if bound in arg.free]
    if bound not in body.free:
        yield "constant", {"c": body}
    elif body is bound:
        yield "identity", {}
    elif op in ("add", "mul") or (op == "pow" and len(varying) == 2):
        yield op, {"f": of(args[0]), "g": of(args[1])}
    elif op == "if" and 0 not in varying:
        yield op, {"chosen": args[0], "f": of(args[1]), "g": of(args[2])}
    elif op in ("sum", "prod") and varying == [1]:
        _, index, each = inner.enter(body)
        for name in ("prod_nonzero", "prod") if op == "prod" else ("sum",):
            yield name, {"S": args[0], "w": function(index, of(each))}
    elif len(varying) == 1 and not (argument := args[varying[0]]).loose and _is_pointwise(body, varying[0]):
        if argument is not bound:
            outer = body.with_args(tuple(bound if arg is argument else arg for arg in args))
            yield "chain", {"f": of(argument), "g": of(outer)}
        elif op != "pow":
            yield op, {}
        elif varying == [1]:
            yield "exponential", {"a": args[0]}
        else:
            yield from (("power", {"a": args[1]}), ("natural_power", {"n": args[1]}))


def _is_pointwise(term: Term, place: int) -> bool:
    """Whether the term is a function of the number at that place."""
    return term.args[place].kind in SCALAR and term.op not in OVER_OUTCOMES and (term.op not in BINDERS or not place)


def _locally(ctx: Context, binder: Term, suffix: str) -> Theorem | None:
    """By another formula that the function has near the point."""
    _, bound, body = ctx.enter(binder)
    for region, formula in _local_formulas(ctx, binder) if body.kind in SCALAR else ():
        values = {"p": function(bound, region), "f": function(bound, body), "g": function(bound, formula.right)}
        agree = throughout(ctx, binder, region, formula)
        if law := attempt(ctx.law, f"derivative_local{suffix}", agree, x=binder.args[0], **values):
            return law
    return None


def _local_formulas(ctx: Context, binder: Term) -> Iterator[tuple[Term, Theorem]]:
    """Regions with an equation for the body: abs(x) simplifies where x > 0, and a hypothesis may spell out f(x)."""
    inner, bound, body = ctx.enter(binder)
    if (region := neighbourhood(ctx, binder)) is not TRUE:
        simpler = inner.assuming(region).simplify(body)
        only_shifted = body.args == (bound,) and any(atom.op == body.op for atom in atoms(simpler.right))  # digamma
        if not only_shifted and simpler.right is not inner.normal(body):
            yield region, simpler
    for law, values in local_instances(inner, body) if body.op == "apply" and body.args[1:] == (bound,) else ():
        stated = substitute(law.conclusion, values)
        if stated.op == "eq" and stated.args[0] is body and body.args[0] not in stated.args[1].free:
            region = conjunction(*[_interior(substitute(each, values), bound) for each in law.conditions])
            if formula := attempt(inner.assuming(region).apply, law, values):
                yield region, formula


def _interior(condition: Term, bound: Term) -> Term:
    if bound not in condition.free:
        return TRUE
    return less(*condition.args) if condition.op == "le" else condition


@early_simplifier("if")
def _same_either_way(ctx: Context, term: Term) -> Theorem | None:
    """(z[j] if i = j else z[i]) is z[i]: what a family comes to when a component is varied and put back."""
    condition, then, otherwise = term.args
    alike = then.op == otherwise.op and then.op in ("apply", "if") and not then.free.isdisjoint(otherwise.free)
    if alike and all(part.op == "eq" for part in parts(condition, "and")):
        return ctx.obvious(equal(term, otherwise))
    return None


@prover("smooth")
def _smooth_by_name(ctx: Context, goal: Term) -> Theorem | None:
    """The function that sends x to f(x) is f."""
    body = goal.args[0].args[-1] if goal.args[0].op == "lambda" else goal
    if body.op == "apply" and len(body.args) == 2 and body.args[1].op == "bound":
        return ctx.law("smooth_itself", f=body.args[0])
    return None
