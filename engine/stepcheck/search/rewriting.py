"""Derived rules for working on equations and inside terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from stepcheck.kernel import (
    Theorem,
    against_zero,
    argument_guard,
    body_congruence,
    congruence,
    convert,
    discharge,
    domain_congruence,
    identity,
    modus_ponens,
    reflexivity,
    symmetry,
    transitivity,
)
from stepcheck.search.context import Context
from stepcheck.search.polynomials import linear_in
from stepcheck.search.registry import Rule, Stuck, attempt, needed
from stepcheck.search.tidying import tidied
from stepcheck.terms import BINDERS, MINUS_ONE, OVER_OUTCOMES, SCALAR, Term, add, minus, mul, nonzero, over


def chain(first: Theorem, *rest: Theorem) -> Theorem:
    for equation in rest:
        first = transitivity(first, equation)
    return first


def then_simplify(ctx: Context, equation: Theorem) -> Theorem:
    return transitivity(equation, ctx.simplify(equation.right))


def normalized(ctx: Context, theorem: Theorem) -> Theorem:
    return convert(ctx.simplify(theorem.statement), theorem)


def back(equation: Theorem, theorem: Theorem | None) -> Theorem | None:
    """⊢ p, from ⊢ p = q and a proof of q if there is one."""
    return theorem and convert(symmetry(equation), theorem)


def cut(lemma: Theorem, theorem: Theorem) -> Theorem:
    """Prove one of the theorem's hypotheses."""
    if lemma.statement not in theorem.hypotheses:
        return theorem
    return modus_ponens(discharge(lemma.statement, theorem), lemma)


def by_algebra(ctx: Context, left: Term, right: Term) -> Theorem:
    """⊢ left = right, with every atom left as it is."""
    ctx.spend(2)
    return reflexivity(left) if left is right else needed(identity(left, right, ctx.prove))


def bridge(ctx: Context, left: Term, right: Term) -> Theorem:
    """⊢ left = right, where they have the same normal form."""
    if left is right:
        return reflexivity(left)
    if tidied(left).right is tidied(right).right:
        return transitivity(tidied(left), symmetry(tidied(right)))
    if left.op == right.op and left.op in ("eq", "lt", "le") and (same := attempt(_bridge_sides, ctx, left, right)):
        return same
    first, second = ctx.simplify(left), ctx.simplify(right)
    if first.right is not second.right and not (left.kind in SCALAR and right.kind in SCALAR):
        raise Stuck
    return chain(first, by_algebra(ctx, first.right, second.right), symmetry(second))


def _bridge_sides(ctx: Context, left: Term, right: Term) -> Theorem:
    return congruence(left, [bridge(ctx, a, b) for a, b in zip(left.args, right.args, strict=True)])


def restated(ctx: Context, theorem: Theorem, statement: Term) -> Theorem:
    """The statement, where it has the same normal form as the theorem."""
    return convert(bridge(ctx, theorem.statement, statement), theorem)


def _context_at(ctx: Context, term: Term, place: int) -> Context:
    return ctx.assuming(argument_guard(term, place)) if term.op == "if" and place else ctx


def map_parts(ctx: Context, term: Term, change: Callable[[Context, Term], Theorem]) -> Theorem:
    """⊢ term = the term with each immediate part changed, in the context that holds there."""
    ctx = ctx.fixed if term.op in OVER_OUTCOMES else ctx
    if term.op in BINDERS:
        first = domain_congruence(term, change(ctx, term.args[0]))
        inner, bound, body = ctx.enter(first.right)
        return transitivity(first, body_congruence(first.right, bound, change(inner, body)))
    equations = [change(_context_at(ctx, term, place), arg) for place, arg in enumerate(term.args)]
    return from_parts(term, equations)


def from_parts(term: Term, equations: Sequence[Theorem]) -> Theorem:
    """As `congruence`, but a term that does not change needs no hypotheses."""
    for equation in equations:
        left, right = equation.statement.args
        if left is not right:
            return congruence(term, equations)
    return reflexivity(term)


def sites(ctx: Context, term: Term) -> Iterator[tuple[Context, Term]]:
    """Each part of the term, opened, with the context that holds there; outermost first."""
    seen = set()
    pending = [(ctx, term)]
    for site in pending:
        if site not in seen:
            seen.add(site)
            yield site
            ctx, term = site
            ctx = ctx.fixed if term.op in OVER_OUTCOMES else ctx
            if term.op in BINDERS:
                inner, _, body = ctx.enter(term)
                pending += [(ctx, term.args[0]), (inner, body)]
            else:
                pending += [(_context_at(ctx, term, place), arg) for place, arg in enumerate(term.args)]


def rewrite(ctx: Context, term: Term, rule: Rule) -> Theorem:
    """⊢ term = the term with `rule` applied to the outermost parts that it takes."""
    return rule(ctx, term) or map_parts(ctx, term, lambda inner, part: rewrite(inner, part, rule))


def replaced(ctx: Context, term: Term, *equations: Theorem) -> Theorem:
    """⊢ term = the term with the equations' left sides replaced, outside binders and P and E."""
    ctx.spend(1)
    return _replaced(term, {equation.left: equation for equation in equations})


def _replaced(term: Term, table: dict[Term, Theorem]) -> Theorem:
    if term in table or not term.args or term.op in OVER_OUTCOMES:
        return table.get(term) or reflexivity(term)
    if term.op in BINDERS:
        return domain_congruence(term, _replaced(term.args[0], table))
    return from_parts(term, [_replaced(arg, table) for arg in term.args])


def in_argument(term: Term, place: int, equation: Theorem) -> Theorem:
    """⊢ term = the term with one argument replaced."""
    return congruence(term, [equation if at == place else reflexivity(arg) for at, arg in enumerate(term.args)])


def with_body(ctx: Context, binder: Term, change: Callable[[Context, Term, Term], Theorem]) -> Theorem:
    """⊢ binder = the binder over another body, which `change(context, variable, body)` equates with its own."""
    inner, bound, body = ctx.enter(binder)
    return body_congruence(binder, bound, change(inner, bound, body))


def as_zero(ctx: Context, equation: Theorem) -> Theorem:
    """⊢ 0 = the normal form of the difference between an equation's sides."""
    return then_simplify(ctx, convert(against_zero(equation.statement), equation))


def isolate(ctx: Context, zero: Theorem, atom: Term) -> Theorem:
    """⊢ atom = -b / a, from ⊢ 0 = a * atom + b."""
    slope, rest = needed(linear_in(zero.right, atom))
    needed(ctx.prove(nonzero(slope)))
    value = over(mul(MINUS_ONE, rest), slope)
    padded = add(value, over(zero.right, slope))
    return chain(by_algebra(ctx, atom, padded), in_argument(padded, 1, in_argument(padded.args[1], 0, symmetry(zero))))


def difference(goal: Term) -> Term:
    """What a comparison says is zero, positive or not negative."""
    return minus(goal.args[1], goal.args[0])


def is_comparison(goal: Term) -> bool:
    return goal.op in ("eq", "lt", "le") and goal.args[0].kind in SCALAR and goal.args[0].op != "lambda"
