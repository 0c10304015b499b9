"""Which of the library's sums and series a term resembles, judged by the Gammas and the poles that it has."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from stepcheck.search.polynomials import collected, constant_term, product_of, tidy
from stepcheck.search.theories.hypergeometric.formal import Anatomy
from stepcheck.terms import MINUS_ONE, ONE, Term, add, minus, number, over


class Model(NamedTuple):
    law: str
    values: dict[str, Term]
    offset: Term  # the law's index is the term's plus this


def models(total: Term, found: Anatomy) -> Iterator[Model]:
    ratio = over(found.x, found.y)
    start, end = total.args[0].args[0], total.args[0].args[-1]
    for first in sorted(found.rising_below, key=lambda each: bool(tidy(add(each, start)).free)):
        offset = tidy(add(first, MINUS_ONE))
        for law, values in _series(found, offset) if total.op == "series" else _sums(found, first, offset, end):
            yield Model(law, {"x": ratio, **{name: tidy(value) for name, value in values.items()}}, offset)
    if total.op == "series" and found.doubled_below:
        yield _of_even_or_odd_terms(ratio, found.doubled_below[0])
    elif total.op == "series" and found.poles:
        if tidy(ratio) is not ONE:
            yield Model("logarithmic_series", {"x": ratio}, found.poles[-1])
        else:
            yield Model("inverse_squares", {}, max(found.poles, key=found.poles.count))


def _of_even_or_odd_terms(ratio: Term, first: Term) -> Model:
    powers = collected(ratio)
    is_odd = constant_term(first) % 2 == 0
    alternates = powers.pop(MINUS_ONE, None) is not None
    law = ("sin" if is_odd else "cos") + ("" if alternates else "h")
    x = product_of({base: tidy(over(times, number(2))) for base, times in powers.items()})
    return Model(f"{law}_series", {"x": x}, tidy(over(add(first, number(-1 - is_odd)), number(2))))


def _series(found: Anatomy, offset: Term) -> Iterator[tuple[str, dict[str, Term]]]:
    match found:
        case Anatomy(_, _, [], [], [_], []):
            yield "exponential_series", {}
        case Anatomy(_, _, [rising], [], [_], []):
            yield "negative_binomial_series", {"r": minus(rising, offset)}
        case Anatomy(_, _, [], [], [_], [falling]):
            yield "binomial_series", {"r": add(falling, offset, MINUS_ONE)}


def _sums(found: Anatomy, first: Term, offset: Term, end: Term) -> Iterator[tuple[str, dict[str, Term]]]:
    tops = [add(each, offset, MINUS_ONE) for each in found.falling_below]
    match found:
        case Anatomy(x, y, [], [], [_], [_]):
            yield "binomial_theorem", {"x": x, "y": y, "n": tops[0]}
        case Anatomy(_, _, [rising], [falling], [_], [_]):
            y = minus(add(falling, offset), tops[0])
            yield "vandermonde_rising", {"x": minus(rising, offset), "y": y, "n": tops[0]}
        case Anatomy(_, _, [], [], [one, other], [_, _]):
            for n, x in sorted(permutations(tops), key=lambda pair: tidy(minus(pair[0], end)).size):
                yield "vandermonde", {"x": x, "y": add(minus(other if first is one else one, first), n), "n": n}
