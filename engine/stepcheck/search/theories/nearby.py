"""What holds near a point: strict inequalities carry over from the point, and the rest follows from those."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations

from stepcheck.kernel import Theorem, discharge, generalize, sign_claim
from stepcheck.search.context import Context
from stepcheck.search.registry import attempt, needed, prover, splitter
from stepcheck.search.rewriting import difference, is_comparison
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    REALS,
    SCALAR,
    TRUE,
    ZERO,
    Kind,
    Term,
    add,
    bind,
    function,
    instance,
    less,
    make,
    minus,
    mul,
    node,
    nonzero,
    opened,
    substitute,
)

_AT_A_POINT = ("derivative", "differentiable", "eventually")
_STRICT = {"le": "lt", "ge": "gt"}
_OVER_A_SET = ("sum", "prod", "all")


def point_of(binder: Term) -> Term | None:
    """Where a derivative is taken, or the number that is approached from both sides."""
    domain = binder.args[0]
    if binder.op != "eventually":
        return domain
    return domain.args[0] if (domain.op, domain.data) == ("approach", "") and domain.args[0].kind in SCALAR else None


def _near(point: Term, bound: Term, statement: Term) -> Term:
    return bind("eventually", make("approach", (point,), ""), bound, statement)


def neighbourhood(ctx: Context, binder: Term) -> Term:
    """Strict inequalities in the binder's variable that hold at its point and nearby, and keep its body regular."""
    point = needed(point_of(binder))
    inner, bound, body = ctx.enter(binder)

    def signs(ctx: Context, term: Term) -> Iterator[Term]:
        for part in varying_parts(term, bound):
            if part.op in _OVER_A_SET and bound not in part.args[0].free and part.args[0].kind is Kind.SET:
                beneath, index, summand = ctx.enter(part)
                yield from (bind("all", part.args[0], index, each) for each in signs(beneath, summand))
            for value in critical(part):
                candidates = less(ZERO, value), less(ZERO, mul(MINUS_ONE, value)), nonzero(value)
                holding = (each for each in candidates if ctx.prove(substitute(each, {bound: point})))
                if bound in value.free and (sign := next(holding, None)) and not ctx.prove(sign):
                    yield sign

    found = [each for each in dict.fromkeys(signs(inner, body)) if attempt(_stays, ctx, _near(point, bound, each))]
    return _in_pairs(found)


def _in_pairs(statements: Sequence[Term]) -> Term:
    return reduce(lambda first, second: node("and", first, second), statements) if statements else TRUE


def varying_parts(term: Term, bound: Term) -> Iterator[Term]:
    """The closed parts that hold the variable; the body of a derivative counts as it stands at its point."""
    for part in term.subterms():
        if bound in part.free and not part.loose:
            yield part
            if part.op in _AT_A_POINT and (point := point_of(part)):
                yield from varying_parts(instance(part, point), bound)


def critical(term: Term) -> list[Term]:
    """Values that must not change sign if the term is to keep one smooth formula."""
    match term.op:
        case "log" | "abs" | "sign" | "gamma" | "digamma":
            return [term.args[0]]
        case "pow" if term.args[1].op != "number" or term.args[1].kind is not Kind.NAT:
            return [term.args[0]]
        case "tan":
            return [node("cos", term.args[0])]
        case "asin" | "acos":
            return [minus(ONE, term.args[0]), add(ONE, term.args[0])]
        case "min" | "max":
            return [minus(a, b) for place, a in enumerate(term.args) for b in term.args[:place]]
        case "binom":
            return [add(minus(*term.args), ONE), add(term.args[0], ONE)]
        case "Normal":
            return [term.args[1]]
        case "Poisson" | "Exponential" | "Gamma" | "Beta":
            return list(term.args)
        case "Bernoulli" | "Binomial" | "Geometric":
            return [term.args[-1], minus(ONE, term.args[-1])]
    return [difference(term)] if is_comparison(term) else []


def throughout(ctx: Context, binder: Term, region: Term, proof: Theorem) -> Theorem:
    """⊢ all(region => p for y in real), from a proof of p beneath the binder that assumes the region."""
    inner, bound, _ = ctx.enter(binder)
    if region is TRUE:
        return generalize(bound, REALS, inner.obvious(node("implies", region, proof.statement), proof))
    return generalize(bound, REALS, discharge(region, proof))


def _stays(ctx: Context, goal: Term) -> Theorem:
    """A strict inequality by continuity, and finitely many of them one by one."""
    point = needed(point_of(goal))
    inner, bound, body = ctx.enter(goal)
    if body is TRUE:
        return ctx.law("nearby_true", x=point)
    if body.op == "and" and len(body.args) == 2:
        return ctx.law("nearby_and", x=point, p=function(bound, body.args[0]), q=function(bound, body.args[1]))
    if body.op == "all" and body.args[0].kind is Kind.SET and bound not in body.args[0].free:
        _, index, each = inner.enter(body)
        return ctx.law("nearby_all", x=point, S=body.args[0], r=function(index, function(bound, each)))
    value = needed(sign_claim(body))[0]
    name = needed({less(ZERO, value): "nearby_positive", nonzero(value): "nearby_nonzero"}.get(body))
    return ctx.law(name, x=point, f=function(bound, value))


@prover("eventually")
def _nearby(ctx: Context, goal: Term) -> Theorem | None:
    point = needed(point_of(goal))
    if proof := attempt(_stays, ctx, goal):
        return proof
    inner, bound, body = ctx.enter(goal)
    region = _in_pairs(body.args) if body.op == "and" else neighbourhood(ctx, goal)
    follows = throughout(ctx, goal, region, needed(inner.assuming(region).prove(body)))
    return ctx.law("nearby_implies", follows, x=point, p=function(bound, body), q=function(bound, region))


@splitter(*_AT_A_POINT)
def _side_of_a_break(ctx: Context, atom: Term) -> Iterator[Term]:
    """On which side of a break the point lies, where it is known not to be on it."""
    point = needed(point_of(atom))
    _, bound, body = ctx.enter(atom)
    for part in varying_parts(body, bound):
        for value in critical(part) if part.op != "pow" else ():
            there = substitute(value, {bound: point})
            if ctx.prove(nonzero(there)):
                yield less(ZERO, there)


def off_the_breaks(condition: Term) -> list[Term]:
    """For a written condition of a derivative: that its point is at no edge of a domain, and at no corner."""
    if condition.op == "eventually" and condition.args[1].op in _STRICT and (point := point_of(condition)):
        bound, body = opened(condition)
        return [substitute(node(_STRICT[body.op], *body.args), {bound: point})]
    if condition.op != "exists" or condition.args[0].op != "derivative":
        return []
    bound, body = opened(condition.args[0])
    corners = [part for part in varying_parts(body, bound) if part.op in ("abs", "sign", "min", "max")]
    rivals = [part.args if part.op in ("min", "max") else (*part.args, ZERO) for part in corners]
    apart = [node("ne", *pair) for each in rivals for pair in combinations(each, 2) if bound in add(*pair).free]
    return [substitute(each, {bound: condition.args[0].args[0]}) for each in apart]
