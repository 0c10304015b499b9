"""The built-in constants, and the built-in functions that bind nothing."""

from __future__ import annotations

from stepcheck.script.calls import arguments
from stepcheck.script.context import Context, Rule
from stepcheck.script.domains import SORT_DOMAINS
from stepcheck.script.errors import ScriptError, Syntax
from stepcheck.script.matrices import as_matrix, dimension, number_or_matrix
from stepcheck.script.names import as_function, callable_named
from stepcheck.terms import DISTRIBUTIONS, FUNCTIONS, ONE, Kind, Term, node

CONSTANTS = {name: node(name) for name in ("pi", "oo", "true", "false", "sure", "empty")} | SORT_DOMAINS

_SIGNATURES: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys([*FUNCTIONS, "abs", "sign", "floor", "ceil"], (Kind.REAL,)),
    **dict.fromkeys(["beta", "binom"], (Kind.REAL, Kind.REAL)),
    **{name: (Kind.REAL,) * count for name, count in DISTRIBUTIONS.items()},
    **dict.fromkeys(["pdf", "pmf", "cdf"], (Kind.LAW, Kind.REAL)),
    **dict.fromkeys(["indicator", "always"], (Kind.BOOL,)),
    "KL": (Kind.LAW, Kind.LAW),
    "indices": (Kind.ELEMENT,),
}


def _by_signature(context: Context, call: Syntax) -> Term:
    name = call.children[0].value
    kinds = _SIGNATURES[name]
    return node(name, *map(context.of_kind, arguments(call, len(kinds), len(kinds)), kinds))


def _extremum(context: Context, call: Syntax) -> Term:
    return node(call.children[0].value, *map(context.number, arguments(call, 2, None)))


def _of_matrix(context: Context, call: Syntax) -> Term:
    name, (argument,) = call.children[0].value, arguments(call, 1, 1)
    return node(name, as_matrix(context, context.term(argument), argument, square=name != "norm"))


def _inverse(context: Context, call: Syntax) -> Term:
    (argument,) = arguments(call, 1, 1)
    term = number_or_matrix(context, argument)
    if term.kind is Kind.MATRIX or context.is_vague(term):
        return node("inv", as_matrix(context, term, argument, square=True))
    return node("div", ONE, term)


def _zeros(context: Context, call: Syntax) -> Term:
    sizes = [dimension(context, each) for each in arguments(call, 1, 2)]
    return node("zeros", *[*sizes, ONE][:2])


def _of_function(context: Context, call: Syntax) -> Term:
    name, (argument,) = call.children[0].value, arguments(call, 1, 1)
    if function := callable_named(context, argument):
        return node(name, as_function(context, function, argument))
    if argument.data == "name" and context.is_vague(term := context.term(argument)):
        return node(name, term)
    help = f"write `{name}(f)`, after `let f(x) : real` or `define f(x) = ...`"
    raise ScriptError(argument, "expected the name of a function", help)


def _basis(context: Context, call: Syntax) -> Term:
    index, size = arguments(call, 2, 2)
    return node("basis", context.number(index), dimension(context, size))


BUILTINS: dict[str, Rule] = {
    **dict.fromkeys(_SIGNATURES, _by_signature),
    **dict.fromkeys(["min", "max"], _extremum),
    **dict.fromkeys(["det", "trace", "norm", "symmetric", "invertible", "posdef"], _of_matrix),
    **dict.fromkeys(["continuous", "smooth"], _of_function),
    "inv": _inverse,
    "zeros": _zeros,
    "basis": _basis,
    "eye": lambda context, call: node("eye", dimension(context, arguments(call, 1, 1)[0])),
    "defined": lambda context, call: node("defined", context.term(arguments(call, 1, 1)[0])),
}
