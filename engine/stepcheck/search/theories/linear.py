"""Linear operators: finite sums, series, integrals and means. In normal form each has one monomial for its body."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepcheck.kernel import (
    Theorem,
    assume,
    body_congruence,
    congruence,
    convert,
    discharge,
    everywhere,
    generalize,
    symmetry,
    transitivity,
)
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, costly, factors, grouped, tidy, top_atoms
from stepcheck.search.registry import attempt, needed, prover, simplifier
from stepcheck.search.rewriting import back, by_algebra, in_argument, normalized
from stepcheck.search.theories.building import other_factors
from stepcheck.search.theories.using import stated
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    SCALAR,
    ZERO,
    Term,
    add,
    bind,
    equal,
    function,
    mul,
    negation,
    node,
    nonzero,
    number,
    over,
    power,
)

Piece = tuple[Term, Term]  # a constant coefficient, and a body

# Each operator, and the statement that it exists. The library has OPERATOR_add and OPERATOR_scale for each.
EXISTS = {"sum": "", "series": "summable", "integral": "integrable", "mean": "has_mean"}
_OPERATOR_OF = {statement: op for op, statement in EXISTS.items() if statement}


@dataclass(frozen=True)
class Linear:
    """A linear operator over one domain. A mean has no domain, and what varies for it is what is random."""

    op: str
    outer: Context
    inner: Context
    domain: Term | None
    bound: Term | None

    @staticmethod
    def of(ctx: Context, term: Term) -> tuple[Linear, Term]:
        """The operator in a term such as an integral, or in the statement that one exists; and its body."""
        op = _OPERATOR_OF.get(term.op, term.op)
        if op == "mean":
            return Linear(op, ctx.fixed, ctx.fixed, None, None), term.args[0]
        inner, bound, body = ctx.enter(term)
        return Linear(op, ctx, inner, term.args[0], bound), body

    def varies(self, term: Term) -> bool:
        return self.bound in term.free if self.bound else term.random

    def at(self, body: Term, op: str = "") -> Term:
        """The operator, or `op` over the same domain, applied to the body."""
        op = op or self.op
        return bind(op, self.domain, self.bound, body) if self.domain and self.bound else node(op, body)

    def exists(self, body: Term) -> Term:
        return self.at(body, EXISTS[self.op])

    def over(self, equation: Theorem, op: str = "") -> Theorem:
        """⊢ op(s) = op(t), from ⊢ s = t beneath it."""
        term = self.at(equation.left, op)
        return body_congruence(term, self.bound, equation) if self.bound else congruence(term, [equation])

    def throughout(self, theorem: Theorem) -> Theorem:
        """What holds beneath the operator, said of its whole domain."""
        return generalize(self.bound, self.domain, theorem) if self.domain and self.bound else everywhere(theorem)

    def law(self, name: str, *known: Theorem, **values: Term) -> Theorem:
        """The library's OPERATOR_name, in which f, g and h are bodies and D is the domain, or a its start."""
        if self.domain and self.bound:
            bodies = {key: function(self.bound, value) for key, value in values.items() if key in "fgh"}
            values = {**values, **bodies, "D": self.domain, "a": (self.domain.args or (ZERO,))[0]}
        return self.outer.law(f"{self.op}_{name}", *known, **values)

    def spread(self, pieces: Sequence[Piece]) -> Theorem:
        """⊢ op(c1 f1 + c2 f2 + ...) = c1 op(f1) + c2 op(f2) + ..."""
        if len(pieces) == 1:
            return self._scaled("scale", *pieces[0])
        halves = _halves(pieces)
        known = map(self.existence, halves) if EXISTS[self.op] else ()
        law = self.law("add", *known, f=combination(halves[0]), g=combination(halves[1]))
        return transitivity(law, congruence(law.right, [self.spread(half) for half in halves]))

    def existence(self, pieces: Sequence[Piece], *known: Theorem) -> Theorem:
        """That the combination exists, because each piece does."""
        if len(pieces) == 1:
            return self._scaled("scale exists", *pieces[0], *known)
        first, second = _halves(pieces)
        both = self.existence(first, *known), self.existence(second, *known)
        return self.law("add exists", *both, f=combination(first), g=combination(second))

    def _scaled(self, name: str, scale: Term, body: Term, *known: Theorem) -> Theorem:
        """Where the coefficient holds an indicator, the body need exist only if that is not 0."""
        if not any(atom.op == "indicator" for atom in top_atoms(scale)):
            return self.law(name, *known, c=scale, f=body)
        if plain := attempt(self.law, name, *known, c=scale, f=body):
            return plain
        vanishes = equal(scale, ZERO)
        guards = [
            case
            for atom in top_atoms(scale)
            if atom.op == "indicator"
            for case in (atom.args[0], negation(atom.args[0]))
        ]
        implied = filter(None, (attempt(self.outer.obvious, guard, assume(negation(vanishes))) for guard in guards))
        guarded = self.outer.knowing(normalized(self.outer, guard) for guard in implied)
        law = replace(self, outer=guarded).law(name, *known, c=scale, f=body)
        nothing = in_argument(mul(scale, body), 0, assume(vanishes))
        nothing = transitivity(nothing, by_algebra(self.inner, nothing.right, ZERO))
        if name == "scale":
            trivial = transitivity(self.over(nothing), self.outer.simplify(self.at(ZERO)))
        else:
            trivial = needed(back(self.over(nothing, EXISTS[self.op]), self.outer.prove(self.exists(ZERO))))
        return self.outer.obvious(law.statement, discharge(vanishes, trivial), discharge(negation(vanishes), law))

    def has(self, piece: Piece) -> bool:
        """Whether the operator is known to exist for the piece."""
        return not EXISTS[self.op] or attempt(self.existence, [piece]) is not None


def combination(pieces: Sequence[Piece]) -> Term:
    """The sum of the pieces, bracketed in halves as `spread` takes it apart."""
    return mul(*pieces[0]) if len(pieces) == 1 else add(*map(combination, _halves(pieces)))


def _halves(pieces: Sequence[Piece]) -> tuple[Sequence[Piece], Sequence[Piece]]:
    return pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]


def _is_single(pieces: Sequence[Piece]) -> bool:
    return len(pieces) == 1 and pieces[0][0] is ONE


@simplifier(*EXISTS)
def by_linearity(ctx: Context, term: Term) -> Theorem | None:
    """Split off the pieces that exist on their own; the others stay together."""
    if term.kind not in SCALAR:
        return None
    linear, body = Linear.of(ctx, term)
    pieces = grouped(body, linear.varies)
    if _is_single(pieces):
        return None
    apart = [piece for piece in pieces if linear.has(piece)]
    if not apart:
        return None
    if rest := [mul(*piece) for piece in pieces if piece not in apart]:
        apart.append((ONE, tidy(add(*rest))))
    return transitivity(linear.over(by_algebra(linear.inner, body, combination(apart))), linear.spread(apart))


@prover(*_OPERATOR_OF)
def _exists_by_linearity(ctx: Context, goal: Term) -> Theorem | None:
    linear, body = Linear.of(ctx, goal)
    if body.kind not in SCALAR or linear.inner.normal(body) is not body:
        return None
    pieces = grouped(body, linear.varies)
    if not pieces or _is_single(pieces):
        return None
    step = linear.over(by_algebra(linear.inner, body, combination(pieces)), goal.op)
    return back(step, linear.existence(pieces))


@prover(*_OPERATOR_OF)
def _exists_as_remainder(ctx: Context, goal: Term) -> Theorem | None:
    """A part of something that is known to exist does too, if all the other parts do."""
    linear, body = Linear.of(ctx, goal)
    if body.kind not in SCALAR:
        return None
    wanted = grouped(linear.inner.normal(body), linear.varies)
    for law in stated(ctx, goal.op):
        if law.unknowns or law.conclusion.free.isdisjoint(goal.free) or costly(law.conclusion) != costly(goal):
            continue
        statement = ctx.normal(law.conclusion)
        if statement.op != goal.op or statement.args[:-1] != goal.args[:-1] or not wanted:
            continue
        whole = Linear.of(ctx, statement)[1]
        present = {part: scale for scale, part in grouped(whole, linear.varies)}
        shared = [piece for piece in wanted if piece[1] in present and (len(wanted) == 1 or not linear.has(piece))]
        if shared and ctx.prove(nonzero(present[shared[0][1]])):
            ratio = over(shared[0][0], present[shared[0][1]])
            others = grouped(linear.inner.normal(add(body, mul(MINUS_ONE, ratio, whole))), linear.varies)
            known = attempt(lambda law=law: convert(ctx.simplify(law.conclusion), ctx.apply(law, {})))
            pieces = [(ratio, whole), *others]
            if known and (proof := attempt(linear.existence, pieces, known)):
                return back(linear.over(by_algebra(linear.inner, body, combination(pieces)), goal.op), proof)
    return None


def inner_sum(linear: Linear, body: Term) -> Theorem | None:
    """⊢ body = a finite sum over a fixed set, where one is among its factors."""
    for each in factors(body) if body.kind in SCALAR else ():
        base, exponent = as_power(each)
        if base.op == "sum" and exponent.data >= 1 and linear.varies(base) and not linear.varies(base.args[0]):
            rest = other_factors(body, each)
            rest = rest if exponent is ONE else mul(rest, power(base, number(exponent.data - 1)))
            return taken_inside(linear.inner, body, tidy(rest), base)
    return None


def taken_inside(ctx: Context, product: Term, factor: Term, total: Term) -> Theorem:
    """⊢ product = op(factor * body), where the product is factor * op(body)."""
    linear, body = Linear.of(ctx, total)
    law = linear.law("scale", c=factor, f=body)
    return transitivity(by_algebra(ctx, product, law.right), symmetry(law))


def _exchanged(linear: Linear, total: Term, name: str = "sum") -> Theorem:
    """⊢ op(sum(...)) = sum(op(...)), or with the name "sum exists" that the left side exists."""
    _, index, summand = linear.inner.enter(total)
    summands = function(index, function(linear.bound, summand) if linear.bound else summand)
    return linear.law(name, S=total.args[0], w=summands)


def outside_of(linear: Linear, inside: Theorem) -> Theorem:
    """⊢ op(body) = sum(op(...)), from ⊢ body = sum(...) beneath the operator."""
    return transitivity(linear.over(inside), _exchanged(linear, inside.right))


@simplifier("series", "integral", "mean")
def sum_outside(ctx: Context, term: Term) -> Theorem | None:
    linear, body = Linear.of(ctx, term)
    return outside_of(linear, needed(inner_sum(linear, body)))


@prover(*_OPERATOR_OF)
def _exists_by_summands(ctx: Context, goal: Term) -> Theorem | None:
    linear, body = Linear.of(ctx, goal)
    if linear.inner.normal(body) is not body:
        return None
    inside = needed(inner_sum(linear, body))
    return back(linear.over(inside, goal.op), _exchanged(linear, inside.right, "sum exists"))
