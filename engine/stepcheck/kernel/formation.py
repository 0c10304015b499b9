"""Which terms are well formed. The rules are sound only for those, and `make` will build anything."""

from __future__ import annotations

import re
from functools import lru_cache

from stepcheck.terms import BINDERS, DISTRIBUTIONS, FUNCTIONS, SCALAR, Kind, Sort, Term, sort_of

# A term's *type* is a letter, after an `f` for each parameter if it is a function.
_LETTERS = {
    **dict.fromkeys(SCALAR, "n"), Kind.BOOL: "b", Kind.MATRIX: "m", Kind.SET: "S", Kind.DOMAIN: "D",
    Kind.INTERVAL: "I", Kind.APPROACH: "A", Kind.LAW: "L",
}  # fmt: skip
_OWN_LETTERS = {"oo": "p", "neg": "q", "anything": "a"}  # no variable and no choice can stand for these
_ILL = "?"

# The core operators, by a pattern for the types of their arguments. A function's arity is checked apart.
_OPERATORS = {
    "": "number variable bound pi e oo true false naturals integers reals anything",
    "p": "neg",
    "n": "abs sign floor ceil ray indices given eye " + " ".join(set(FUNCTIONS) - {"exp", "ln", "sqrt"}),
    "nn": "pow binom lt le range item zeros basis",
    "n+": "add mul min max",
    "nn(f*[nm])": "propto",
    "b": "not indicator always",
    "bb": "implies",
    "b+": "and or",
    r"b([nbmSDIAL])\1": "if",
    r"(f*[^f])\1": "eq",
    "f+[^f]n+": "apply",
    "f+[^f]": "continuous smooth",
    "af*[nbmSDIAL]": "lambda",
    "n[SDI]": "member",
    "[npq]": "approach",
    "[npq][npq]": "interval",
    "SS": "tuples",
    "S[nm]": "sum",
    "Sn": "prod",
    "D[nm]": "series summable",
    "I[nm]": "integral integrable",
    "A[nm]": "limit converges",
    "An": "diverges",
    "n[nm]": "derivative differentiable",
    "[SDIa]b": "all any",
    "[SDI]b": "filter",
    "[SDI]n": "tuple mutual",
    "Ab": "eventually",
    "Ib": "almost",
    "[nm]": "mean has_mean",
    "[nm]n": "E",
    "[nm][nm]": "identical",
    "[bn]nn": "independent",
    "n[bn]": "conditioned",
    "nL": "distributed",
    "Ln": "pdf pmf cdf",
    "LL": "KL has_KL",
    "m": "transpose trace code",
    "m+": "matadd matmul",
    "nm": "scale",
    "mn": "inv det invertible posdef",
    "mnn": "shaped entry matpow",
}
SIGNATURES = {op: re.compile(pattern) for pattern, ops in _OPERATORS.items() for op in ops.split()}
SIGNATURES |= {law: re.compile("n" * count) for law, count in DISTRIBUTIONS.items()}


def is_statement(term: Term) -> bool:
    """Whether it is a well-formed core statement with no loose variable."""
    return not term.loose and _type(term) == "b"


@lru_cache(maxsize=1 << 17)
def _type(term: Term) -> str:
    op = term.op
    parts = "".join([_type(arg) for arg in term.args])
    if not _fits(op, parts) or (op in BINDERS and not _binds_its_sort(term)):
        return _ILL
    if op == "lambda":
        return "f" + parts[1:]
    letter = _OWN_LETTERS.get(op) or _LETTERS.get(term.kind, _ILL)
    return "f" * len(sort_of(term).parameters) + letter if op in ("variable", "bound") else letter


@lru_cache(maxsize=1 << 12)
def _fits(op: str, parts: str) -> bool:
    if op not in SIGNATURES or _ILL in parts:
        return False
    return bool(SIGNATURES[op].fullmatch(parts)) and (op != "apply" or len(parts) == 2 * parts.count("f") + 1)


def _binds_its_sort(binder: Term) -> bool:
    """The kinds within a body, and what is random there, were worked out from the sorts that its variables carry."""
    sort = sort_of(binder)
    if sort != Sort(Kind.REAL) and (binder.op == "lambda" or binder.args[0].op != "anything"):
        return False
    return all(carried == sort for index, carried in _loose(binder.args[1]) if index == 0)


@lru_cache(maxsize=1 << 15)
def _loose(term: Term) -> frozenset[tuple[int, Sort]]:
    """The index and sort of each variable that is bound outside the term."""
    if term.op == "bound":
        return frozenset([term.data])
    found = [_loose(arg) if arg.loose else frozenset() for arg in term.args]
    if term.op in BINDERS:
        found[1] = frozenset((index - 1, sort) for index, sort in found[1] if index)
    return frozenset().union(*found)
