"""Terms up to plain arithmetic: reordering, collecting like terms and working out numbers.

Brackets are not multiplied out and no function is known, so whatever else changes in a step is the student's work.
This only measures steps. It ignores definedness, and never decides whether one is true.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce

from stepcheck.terms import SCALAR, TRUE, ZERO, Kind, Term, make, node, number

Product = tuple[tuple[Term, int], ...]  # factors, sorted, with their exponents
Sum = Mapping[Product, Fraction]  # no coefficient is 0

_ARITHMETIC = frozenset({"number", "add", "neg", "mul", "div", "pow"})
_LETTERS = frozenset({"variable", "bound", "apply", "shaped", "entry", "item", "pi"})
_MIRRORED = {"gt": "lt", "ge": "le"}
_LARGEST_POWER = 10_000  # bits of a number that is worked out


def single(factor: Term) -> Sum:
    return {((factor, 1),): Fraction(1)}


def combined(*parts: tuple[Fraction | int, Sum]) -> Sum:
    total: dict[Product, Fraction] = {}
    for times, part in parts:
        for product, coefficient in part.items():
            total[product] = total.get(product, 0) + times * coefficient
    return {product: coefficient for product, coefficient in total.items() if coefficient}


@lru_cache(maxsize=1 << 14)
def collected(term: Term) -> Sum:
    args = term.args
    match term.op:
        case "number":
            return {(): term.data} if term.data else {}
        case "add":
            return combined(*[(1, collected(arg)) for arg in args])
        case "neg":
            return combined((-1, collected(args[0])))
        case "mul" if sum(arg.kind is Kind.MATRIX for arg in args) > 1:
            matrices = node("matmul", *[tidy(arg) for arg in args if arg.kind is Kind.MATRIX])
            return _product([single(matrices), *[collected(arg) for arg in args if arg.kind is not Kind.MATRIX]])
        case "mul":
            return _product(map(collected, args))
        case "div":
            return _product([collected(args[0]), _power(args[1], number(-1))])
        case "pow":
            return _power(args[0], tidy(args[1]))
    return single(tidy(term))


def _product(factors: Iterable[Sum]) -> Sum:
    """A number is multiplied into a bracket; anything else leaves it whole."""
    scale, rest = Fraction(1), []
    for factor in factors:
        if set(factor) <= {()}:
            scale *= factor.get((), 0)
        else:
            rest.append(factor)
    if len(rest) != 1:
        whole = [each if len(each) == 1 else single(node("pow", _term(each), number(1))) for each in rest]
        rest = [reduce(_times, whole, {(): Fraction(1)})]
    return combined((scale, rest[0]))


def _times(first: Sum, second: Sum) -> Sum:
    ((left, a),), ((right, b),) = first.items(), second.items()
    exponents = Counter(dict(left))
    exponents.update(dict(right))
    return {tuple(sorted(each for each in exponents.items() if each[1])): a * b}


def _power(base: Term, exponent: Term) -> Sum:
    if len(collected(base)) == 1 and exponent.op == "number" and exponent.data.denominator == 1:
        ((product, coefficient),), times = collected(base).items(), int(exponent.data)
        if abs(times) * (coefficient.numerator * coefficient.denominator).bit_length() <= _LARGEST_POWER:
            return {tuple((factor, own * times) for factor, own in product if times): coefficient**times}
    return single(node("pow", tidy(base), exponent))


def _term(total: Sum) -> Term:
    addends = []
    for product, coefficient in total.items():
        factors = [factor if own == 1 else node("pow", factor, number(own)) for factor, own in product]
        factors += [number(coefficient)] * (coefficient != 1 or not factors)
        addends.append(node("mul", *factors) if factors[1:] else factors[0])
    return node("add", *sorted(addends)) if addends[1:] else addends[0] if addends else ZERO


@lru_cache(maxsize=1 << 14)
def tidy(term: Term) -> Term:
    """The same term for all that differ only by plain arithmetic."""
    if term.op in _ARITHMETIC:
        return _term(collected(term))
    op, args = "log" if term.op == "ln" else term.op, tuple(map(tidy, term.args))
    if op in _MIRRORED:
        op, args = _MIRRORED[op], args[::-1]
    if op in ("eq", "le", "iff") and args[0] is args[1]:
        return TRUE
    return make(op, tuple(sorted(args)) if op in ("and", "or", "eq", "ne", "iff") else args, term.data)


def operations(term: Term) -> set[Term]:
    """Its distinct brackets, functions, big operators, probabilities and so on, inner ones too."""
    return set(filter(_is_operation, tidy(term).subterms()))


def _is_operation(term: Term) -> bool:
    if term.op == "pow":
        base, exponent = term.args
        return base.op == "add" or exponent.op != "number" or exponent.kind is Kind.REAL
    return (term.kind in SCALAR or term.kind is Kind.MATRIX) and term.op not in _ARITHMETIC | _LETTERS
