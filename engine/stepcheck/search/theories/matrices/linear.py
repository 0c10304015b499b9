"""Finite sums and means of matrices. In normal form the body is one word, which starts and ends with what varies.

A trace is taken out of a sum or mean, so that sum(x[i]' * A * x[i]) is the trace of A times the sum of x[i] * x[i]'.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from stepcheck.kernel import Theorem, Word, combined, product, reflexivity, symmetry, transitivity, word_order
from stepcheck.search.context import Context
from stepcheck.search.polynomials import as_power, factors, grouped, tidy
from stepcheck.search.registry import Stuck, attempt, needed, prover, simplifier
from stepcheck.search.rewriting import back, bridge, chain, in_argument
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.matrices.facts import linear_law
from stepcheck.search.theories.matrices.inverses import prefers_transpose
from stepcheck.search.theories.matrices.ring import by_ring, multiplied_out
from stepcheck.search.theories.matrices.words import (
    bare,
    has_matrices,
    multiples,
    product_or_eye,
    rotations,
    scaled,
    sizes,
    times,
    transposed,
    word_of,
)
from stepcheck.terms import ONE, ZERO, Kind, Term, mul, over

Step = tuple[str, dict[str, Term]]  # the law matrix_OPERATOR_NAME, and values for its variables


class Termwise(Context):
    """Where traces go inside finite sums instead."""


def is_within(ctx: Context, kind: type[Context]) -> bool:
    return any(isinstance(layer, kind) for layer in ctx.layers)


@simplifier("sum", "mean")
def _by_linearity(ctx: Context, term: Term) -> Theorem | None:
    return _by_steps(ctx, term, "")


@prover("has_mean")
def _has_mean(ctx: Context, goal: Term) -> Theorem | None:
    if not has_matrices(goal) or ctx.fixed.normal(goal.args[0]) is not goal.args[0]:
        return None
    return _by_steps(ctx, goal, " exists")


def _by_steps(ctx: Context, term: Term, suffix: str) -> Theorem | None:
    if not has_matrices(term):
        return None
    linear, body = Linear.of(ctx, term)
    for name, values in _matrix_steps(linear, body) if body.kind is Kind.MATRIX else _number_steps(linear, body):
        if law := attempt(linear_law, linear, name + suffix, **values):
            form = Linear.of(ctx, law.statement if suffix else law.left)[1]
            if same := attempt(bridge, linear.inner, body, form):
                step = linear.over(same, term.op)
                return back(step, law) if suffix else transitivity(step, law)
    return None


def _matrix_steps(linear: Linear, body: Term) -> Iterator[Step]:
    """Split a combination, strip what is fixed from the ends of a word, or else transpose it."""
    pieces = [(mul(*piece), word) for scale, word in multiples(body) for piece in grouped(scale, linear.varies)]
    if len(pieces) != 1:
        half = len(pieces) // 2
        if pieces:
            yield "add", {"F": combined(pieces[:half]), "G": combined(pieces[half:])}
        else:
            yield "multiple", {"f": ZERO, "C": body}
        return
    ((scale, word),) = multiples(body)
    ((fixed, varying),) = grouped(scale, linear.varies)
    rows, columns = sizes(body)
    if joined := _joined(linear, varying, word):
        varying, word = joined
    inside = [place for place, letter in enumerate(word) if linear.varies(letter)]
    if not inside:
        yield "multiple", {"f": varying, "C": scaled(fixed, product(word))}
        return
    before, core, after = word[: inside[0]], word[inside[0] : inside[-1] + 1], word[inside[-1] + 1 :]
    if before or after or fixed is not ONE:
        left, right = product_or_eye(before, rows), product_or_eye(after, columns)
        yield "product", {"A": scaled(fixed, left), "F": combined([(varying, core)]), "B": right}
    elif prefers_transpose(linear.inner, body):
        yield "transpose", {"F": linear.inner.normal(transposed(body))}


def _readings(linear: Linear, scale: Term) -> list[tuple[Term, Word]]:
    """Each way to read a monomial as a coefficient times the trace of a word. Those with unit vectors come first."""
    found = []
    for base, exponent in map(as_power, factors(scale)):
        if base.op == "trace" and exponent.kind is Kind.NAT:
            for form in (base.args[0], multiplied_out(linear.inner, transposed(base.args[0])).right):
                found += [(tidy(over(scale, base)), turn) for turn in rotations(word_of(form))]
    return sorted(found, key=lambda each: (-sum(bare(letter).op == "basis" for letter in each[1]), word_order(each[1])))


def _joined(linear: Linear, scale: Term, word: Word) -> tuple[Term, Word] | None:
    """Put a number such as x[i]' * w back at an open end of the word, so that w can leave the sum."""
    if not (linear.varies(word[0]) and linear.varies(word[-1])):
        return None
    rows, columns = sizes(product(word))
    for rest, number in _readings(linear, scale):
        if sizes(number[0])[0] is ONE and linear.varies(number[0]) != linear.varies(number[-1]):
            if columns is ONE and linear.varies(number[0]):
                return rest, word + number
            if rows is ONE and linear.varies(number[-1]):
                return rest, number + word
    return None


def _number_steps(linear: Linear, body: Term) -> Iterator[Step]:
    """Take a trace outside: one with fixed letters, turned so that they lead, or else the only one."""
    if body.op == "add" or not all(map(linear.varies, factors(body))):
        return
    if linear.bound and is_within(linear.outer, Termwise):
        return
    readings = _readings(linear, body)
    if any(has_varying_unit(linear, word) for _, word in readings) and not _contracts(linear, body):
        return
    mixed = [(rest, word) for rest, word in readings if not linear.varies(word[0]) and linear.varies(word[-1])]
    outer = [(rest, word) for rest, word in readings if sizes(word[0])[0] is not ONE and not has_matrices(rest)]
    for reading in (mixed or outer)[:1]:
        yield "trace", {"Q": combined([reading])}


def has_varying_unit(linear: Linear, word: Word) -> bool:
    return any(bare(letter).op == "basis" and linear.varies(letter) for letter in word)


def _contracts(linear: Linear, body: Term) -> bool:
    """Whether the index stands just twice in a product of entries, and runs over their whole length."""
    varying = []
    for base, exponent in map(as_power, factors(body)):
        if base.op != "trace" or exponent.kind is not Kind.NAT:
            return False
        varying += [bare(letter) for letter in word_of(base.args[0]) if linear.varies(letter)] * int(exponent.data)
    whole = linear.domain.args[1:] if linear.domain and linear.domain.args[:1] == (ONE,) else ()
    return len(varying) == 2 and all(each.op == "basis" and each.args == (linear.bound, *whole) for each in varying)


def taken_in(ctx: Context, matrix: Term, is_wanted: Callable[[Term], bool]) -> Theorem:
    """⊢ c * A * sum(F) * B = sum(c * A * F * B), for the first sum in the word that is wanted."""
    if matrix.kind is not Kind.MATRIX or len(multiples(matrix)) != 1:
        raise Stuck
    ((scale, word),) = multiples(matrix)
    wanted = (place for place, letter in enumerate(map(bare, word)) if letter.op == "sum" and is_wanted(letter))
    place = needed(next(wanted, None))
    rows, columns = sizes(matrix)
    left = scaled(scale, product_or_eye(word[:place], rows))
    right = product_or_eye(word[place + 1 :], columns)
    linear, body = Linear.of(ctx, bare(word[place]))
    total = reflexivity(word[place])
    if word[place].op == "transpose":
        total, body = symmetry(linear_law(linear, "transpose", F=body)), transposed(body)
    law = linear_law(linear, "product", A=left, F=body, B=right)
    regrouped = times(left, word[place], right)
    return chain(by_ring(ctx, matrix, regrouped), in_argument(regrouped, 1, total), symmetry(law))
