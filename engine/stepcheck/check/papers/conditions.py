"""The conditions that authors leave unsaid: scales are positive, ranges are not empty, moments exist."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.terms import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Kind,
    Term,
    bind,
    node,
    number,
    opened,
    shape,
    sort_of,
    substitute,
)
from stepcheck.tex.replacing import is_square

_POSITIVE_ARGUMENT = ("log", "ln", "sqrt", "gamma", "digamma", "beta")
_MINUS_INFINITY = node("neg", INFINITY)
_QUANTIFIED = ("sum", "prod", "series", "integral")
_NEVER_NEGATIVE = ("exp", "pi", "abs", "norm", "factorial")


def familiar_conditions(claim: Term) -> list[Term]:
    """A proof may use any of them, and then needs it."""
    found = dict.fromkeys([*sizes_of(claim), *_wanted(claim), *_definite(claim), *_moments(claim)])
    return [each for each in found if each.free]


def sizes_of(claim: Term) -> list[Term]:
    """That a matrix has a row and a column goes without saying."""
    sizes = [size for part in claim.subterms() if part.op in ("shaped", "eye") for size in shape(part) or ()]
    return [node("ge", size, ONE) for size in dict.fromkeys(sizes) if not size.loose]


def smoothness(claim: Term) -> list[Term]:
    """Of each arbitrary function that is differentiated."""
    varied = {each for part in claim.subterms() if part.op == "derivative" for each in part.args[1].free}
    functions = [each for each in sorted(varied) if sort_of(each).parameters and not sort_of(each).indexed]
    return [node("smooth", each) for each in functions if each.kind is Kind.REAL and not each.random]


def occupied_ranges(statement: Term) -> list[Term]:
    """That none of its ranges is empty."""
    return [node("le", *part.args) for part in statement.subterms() if part.op == "range" and not part.loose]


def is_existence(condition: Term) -> bool:
    return any(part.op in ("exists", "defined", "moments") for part in condition.subterms())


def is_abstract(condition: Term) -> bool:
    """Whether it asks only that an arbitrary function or random value be well behaved, as some always is."""
    sorts = [sort_of(each) for each in condition.free]
    is_arbitrary = any(sort.random or (sort.parameters and not sort.indexed) for sort in sorts)
    return is_arbitrary and (is_existence(condition) or condition.op in ("all", "almost", "eventually"))


def _wanted(term: Term) -> Iterator[Term]:
    op, args = term.op, term.args
    if op in BINDERS:
        yield from _wanted(args[0])
        variable, body = opened(term)
        for condition in _wanted(body):
            if variable not in condition.free:
                yield condition
            elif op in _QUANTIFIED and not (condition.args[0] is variable and args[0].args[:1] == (_MINUS_INFINITY,)):
                yield bind("all", args[0], variable, condition, term.data.name)
            elif op in ("derivative", "gradient"):
                yield substitute(condition, {variable: args[0]})
        return
    for arg in args:
        yield from _wanted(arg)
    if op in _POSITIVE_ARGUMENT:
        yield from (each for arg in args for each in _positive(arg))
    elif op == "pow" and args[1].kind is not Kind.NAT and not _is_whole(args[1]) and args[0].kind is not Kind.MATRIX:
        yield from _positive(args[0])
    elif op == "Normal":
        yield from _positive(args[1])
    elif op in ("Gamma", "Beta", "Exponential", "Poisson"):
        yield from (each for arg in args for each in _positive(arg))
    elif op == "binom":
        yield from (node("le", ZERO, args[1]), node("le", args[1], args[0]))
    elif op == "range":
        yield node("le", *args)
    elif op == "interval" and Kind.INFINITE not in (args[0].kind, args[1].kind):
        yield node("lt", *args)
    elif op == "div":
        yield from (node("gt", each, ZERO) for each in sorted(args[1].free) if _is_scale(each))


def _is_scale(variable: Term) -> bool:
    name = variable.data.name.partition("_")[0]
    return name in ("sigma", "tau") and variable.kind is Kind.REAL and not variable.data.sort.parameters


def _is_whole(exponent: Term) -> bool:
    return exponent.kind is Kind.INTEGER and not exponent.free


def _positive(term: Term) -> Iterator[Term]:
    """Each factor on its own, so that logarithms and roots can be split."""
    op, args = term.op, term.args
    if op in ("mul", "div") and all(arg.kind is not Kind.MATRIX for arg in args):
        yield from (each for arg in args for each in _positive(arg))
    elif op in ("pow", "sqrt") and (args[0].op != "add" or args[-1] is not number(2)):
        yield from _positive(args[0])
    elif op not in (*_NEVER_NEGATIVE, "gamma", "beta", "pow"):
        yield node("gt", term, ZERO)
        yield from (node("gt", part.args[0], ZERO) for part in term.subterms() if is_square(part))


def _definite(claim: Term) -> Iterator[Term]:
    """A matrix that is inverted or weighs a quadratic form, and is never transposed, is taken for a covariance."""
    transposed = {part.args[0] for part in claim.subterms() if part.op == "transpose"}
    for part in [part for part in claim.subterms() if part.op in ("inv", "det", "scalar")]:
        inside = part.args[0]
        factors = inside.args if inside.op == "mul" else (inside,)
        square = [each for each in factors if len(set(shape(each) or ())) == 1]
        if len(square) == 1 and (part.op == "scalar" or sum(each.kind is Kind.MATRIX for each in factors) == 1):
            (matrix,) = square
            if matrix.op == "shaped" and matrix not in transposed and not matrix.loose:
                yield node("posdef", matrix)


def _moments(claim: Term) -> Iterator[Term]:
    spread = [part for part in claim.subterms() if part.op in ("E", "Var", "Cov")]
    for part in dict.fromkeys(each for moment in spread for arg in moment.args[:-1] for each in _values(arg)):
        yield node("moments", part, number(2))
    for total in [part for part in claim.subterms() if part.op == "sum" and not part.loose] if spread else ():
        variable, body = opened(total)
        for part in [each for each in _values(body) if variable in each.free]:
            yield bind("all", total.args[0], variable, node("moments", part, number(2)), total.data.name)


def _values(term: Term) -> Iterator[Term]:
    """The random values of which it is a polynomial."""
    if term.op in ("add", "mul", "neg", "div", "pow", "transpose", "scalar", "trace", "E", "Var", "Cov"):
        for arg in term.args:
            yield from _values(arg)
    elif term.random and not term.loose and term.kind is not Kind.BOOL and term.op not in ("given", "sum"):
        yield term
