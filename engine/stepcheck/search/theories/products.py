"""Finite products: their normal form, and those that are Gammas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, body_congruence, congruence, domain_congruence, reflexivity, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import linear_in, negated, tidy, top_atoms
from stepcheck.search.registry import Move, mover, simplifier
from stepcheck.search.rewriting import by_algebra, chain, with_body
from stepcheck.search.theories.factoring import is_negated_atom, oriented
from stepcheck.search.theories.sums import body_function, same_set, short_range, solved_for
from stepcheck.terms import ZERO, Term, bind, conjunction, equal, function, instance, less, mul, over, parts


@simplifier("prod")
def _zero_factor(ctx: Context, term: Term) -> Theorem | None:
    _, bound, body = ctx.enter(term)
    root = solved_for(bound, equal(ZERO, body))
    return ctx.law("prod_zero", D=term.args[0], f=function(bound, body), j=root) if root else None


simplifier("prod")(short_range)


@simplifier("prod")
def _product_by_cases(ctx: Context, term: Term) -> Theorem | None:
    """A body that depends on a condition is a product over where it holds, times one over where it does not."""
    _, bound, body = ctx.enter(term)
    for atom in top_atoms(body):
        if atom.op in ("indicator", "if") and bound in atom.args[0].free and body is not atom:
            return ctx.law("prod_split", D=term.args[0], p=function(bound, atom.args[0]), f=function(bound, body))
    return None


@simplifier("prod")
def _product_over_one(ctx: Context, term: Term) -> Theorem | None:
    domain = term.args[0]
    if domain.op != "filter":
        return None
    _, bound, condition = ctx.enter(domain)
    for part in parts(condition, "and"):
        if part.op == "eq" and (value := solved_for(bound, part)):
            others = conjunction(*[each for each in parts(condition, "and") if each is not part])
            base = domain.args[0] if condition is part else bind("filter", domain.args[0], bound, others)
            law = ctx.law("prod_delta", D=base, j=value, f=body_function(ctx, term))
            return transitivity(domain_congruence(term, same_set(ctx, domain, law.left.args[0])), law)
    return ctx.law("prod_empty", D=domain, f=body_function(ctx, term))


@simplifier("prod")
def _by_multiplicativity(ctx: Context, term: Term) -> Theorem | None:
    """In normal form the body of a product is irreducible, and varies with the index."""
    inner, bound, body = ctx.enter(term)
    domain = term.args[0]
    if bound not in body.free:
        return ctx.law("prod_constant", D=domain, c=body)

    def over_domain(part: Term) -> Term:
        return bind("prod", domain, bound, part)

    def visit(part: Term) -> Theorem:
        if part.op == "mul" and not is_negated_atom(part):
            first, rest = part.args[0], mul(*part.args[1:])
            step = with_body(ctx, over_domain(part), lambda *_: by_algebra(inner, part, mul(first, rest)))
            law = ctx.law("prod_mul", D=domain, f=function(bound, first), g=function(bound, rest))
            return chain(step, law, congruence(law.right, [visit(first), visit(rest)]))
        if part.op == "pow" and bound in part.free:
            base, exponent = part.args
            if bound not in exponent.free:
                return ctx.law("prod_pow", D=domain, f=function(bound, base), c=exponent)
            if bound not in base.free:
                return ctx.law("prod_exponent", D=domain, f=function(bound, exponent), c=base)
        return reflexivity(over_domain(part))

    factored = oriented(inner, body)
    return transitivity(body_congruence(term, bound, factored), visit(factored.right))


@mover("prod")
def _as_gammas(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """A product of factors that rise or fall in equal steps."""
    inner, bound, body = ctx.enter(atom)
    line = linear_in(body, bound)
    if atom.args[0].op == "range" and line:
        falls = ctx.prove(less(line[0], ZERO))
        name, step = ("prod_falling", negated(line[0])) if falls else ("prod_rising", line[0])
        law = ctx.law(name, a=atom.args[0].args[0], b=atom.args[0].args[1], c=step, x=tidy(over(line[1], step)))
        same = body_congruence(atom, bound, by_algebra(inner, body, instance(law.left, bound)))
        yield "closed form", transitivity(same, law)
