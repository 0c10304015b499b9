"""The kernel's rule for matrices, told which letters are symmetric."""

from __future__ import annotations

from stepcheck.kernel import Theorem, expand_matrix, reflexivity, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.instances import Instance, local_laws
from stepcheck.search.registry import Stuck, attempt
from stepcheck.search.rewriting import bridge, chain, in_argument
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.facts import instances_among, linear_law, matrix_law, of_alike
from stepcheck.search.theories.matrices.words import is_matrix_equation, is_square, transposed
from stepcheck.terms import Kind, Term


def multiplied_out(ctx: Context, term: Term) -> Theorem:
    """⊢ a matrix or trace = its form under the ring laws, with every letter left as it is."""

    def oracle(goal: Term) -> Theorem | None:
        return _symmetric(ctx, goal.args[1]) if goal.args[0].kind is Kind.MATRIX else ctx.prove(goal)

    equation = expand_matrix(term, oracle)
    ctx.spend(1 + equation.right.size // 80)
    return equation


def by_ring(ctx: Context, left: Term, right: Term) -> Theorem:
    """⊢ left = right, by the ring laws."""
    if left is right:
        return reflexivity(left)
    first, second = multiplied_out(ctx, left), multiplied_out(ctx, right)
    if first.right is not second.right:
        raise Stuck
    return transitivity(first, symmetry(second))


def _symmetric(ctx: Context, letter: Term) -> Theorem | None:
    if ctx.parent and ctx.bound and ctx.bound not in letter.free:
        return _symmetric(ctx.parent, letter)
    if not is_square(letter):
        return None
    return ctx.remember(("symmetric", letter), lambda: _said_symmetric(ctx, letter) or attempt(_by_form, ctx, letter))


def _said_symmetric(ctx: Context, letter: Term) -> Theorem | None:
    def restate(instance: Instance) -> Theorem:
        fact = ctx.apply(*instance)
        fact = fact if fact.left is transposed(fact.right) else symmetry(fact)
        same = _same_letter(ctx, letter, fact.right)
        return chain(in_argument(transposed(letter), 0, same), fact, symmetry(same))

    for _, law in local_laws(ctx):
        sides = law.conclusion.args
        if is_matrix_equation(law.conclusion) and any(a is transposed(b) for a, b in (sides, sides[::-1])):
            for instance in instances_among(law, letter):
                if proof := attempt(restate, instance):
                    return proof
    definite = of_alike(ctx, "posdef", letter, _same_letter)
    return definite and attempt(matrix_law, ctx, "definite_symmetric", definite, A=letter)


def _by_form(ctx: Context, letter: Term) -> Theorem | None:
    """An inverse, a power, a sum or a mean of what is symmetric."""
    if letter.op in ("inv", "matpow"):
        base = letter.args[0]
        same = in_argument(letter, 0, by_ring(ctx, base, transposed(base)))
        name = "inverse_transpose" if letter.op == "inv" else "matrix_power_transpose"
        return symmetry(transitivity(same, matrix_law(ctx, name, A=base, k=letter.args[1])))
    if letter.op in ("sum", "mean"):
        linear, body = Linear.of(ctx, letter)
        same = linear.over(by_ring(linear.inner, body, transposed(body)))
        return symmetry(transitivity(same, linear_law(linear, "transpose", F=body)))
    return None


def _same_letter(ctx: Context, first: Term, second: Term) -> Theorem:
    """Two letters, or sizes, that differ only in how their numbers are written."""
    if first is not second and first.kind is Kind.MATRIX and not first.op == second.op == "shaped":
        raise Stuck
    return bridge(ctx, first, second)
