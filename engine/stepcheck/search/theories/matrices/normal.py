"""The normal form of sums, products, powers and traces."""

from __future__ import annotations

from itertools import pairwise

from stepcheck.kernel import Theorem, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import constant_term, tidy
from stepcheck.search.registry import simplifier
from stepcheck.search.theories.matrices.facts import matrix_law
from stepcheck.search.theories.matrices.ring import multiplied_out
from stepcheck.search.theories.matrices.rules import applied_at, one_step, own_rules
from stepcheck.search.theories.matrices.words import bare, word_of
from stepcheck.search.theories.using import through
from stepcheck.terms import ONE, ZERO, Term, add, minus, shape

LARGEST_UNROLLED = 30


@simplifier("matadd", "matmul", "scale", "transpose", "trace")
def _by_ring_laws(ctx: Context, term: Term) -> Theorem:
    return multiplied_out(ctx, term)


@simplifier("shaped")
def _already_that_shape(ctx: Context, term: Term) -> Theorem | None:
    return multiplied_out(ctx, term) if shape(term.args[0]) else None


@simplifier("matmul", "trace")
def _cancelled(ctx: Context, term: Term) -> Theorem | None:
    word = word_of(term.args[0] if term.op == "trace" else term)
    steps = (one_step(ctx, term, own_rules(ctx, bare(letter))) for letter in word if len(word) > 1)
    return next(filter(None, steps), None)


@simplifier("trace")
def _trace_of_identity(ctx: Context, term: Term) -> Theorem | None:
    return ctx.law("trace_identity", n=term.args[0].args[0]) if term.args[0].op == "eye" else None


@simplifier("matpow")
def _power(ctx: Context, term: Term) -> Theorem | None:
    base, exponent, _ = term.args
    if exponent is ZERO:
        return matrix_law(ctx, "matrix_power_zero", A=base)
    if not 1 <= constant_term(exponent) <= LARGEST_UNROLLED:
        return None
    return through(ctx, term, matrix_law(ctx, "matrix_power_next", A=base, k=tidy(minus(exponent, ONE))), place=1)


@simplifier("matpow")
def _power_by_parts(ctx: Context, term: Term) -> Theorem | None:
    base, exponent, _ = term.args
    if base.op == "scale":
        return matrix_law(ctx, "matrix_power_scale", c=base.args[0], A=base.args[1], k=exponent)
    if base.op == "transpose":
        return matrix_law(ctx, "matrix_power_transpose", A=base.args[0], k=exponent)
    if exponent.op != "add":
        return None
    law = matrix_law(ctx, "matrix_power_add", A=base, k=exponent.args[0], l=add(*exponent.args[1:]))
    return through(ctx, term, law, place=1)


@simplifier("matmul")
def _powers_in_order(ctx: Context, term: Term) -> Theorem | None:
    for place, (first, second) in enumerate(pairwise(term.args)):
        if first.op == second.op == "matpow" and first.args[0] is second.args[0] and second.args[1] < first.args[1]:
            exponents = first.args[1], second.args[1]
            law, swapped = (
                matrix_law(ctx, "matrix_power_add", A=first.args[0], k=k, l=j) for k, j in (exponents, exponents[::-1])
            )
            commuted = transitivity(symmetry(law), through(ctx, law.left, swapped, place=1))
            return applied_at(ctx, term.args, place, commuted)
    return None
