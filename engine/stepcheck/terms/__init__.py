"""Terms, sorts and substitution: the one thing that every other part shares."""

from stepcheck.terms.binding import (
    CaptureError,
    bind,
    element_kind,
    element_sort,
    function,
    instance,
    opened,
    substitute,
)
from stepcheck.terms.build import (
    ANYTHING,
    EULER,
    FALSE,
    INFINITY,
    INTEGERS,
    MINUS_ONE,
    NATURALS,
    ONE,
    REALS,
    TRUE,
    TWO,
    ZERO,
    add,
    at_most,
    conjunction,
    disjunction,
    equal,
    implication,
    less,
    minus,
    mul,
    negation,
    node,
    nonzero,
    over,
    parts,
    power,
    variable,
)
from stepcheck.terms.shapes import head_of, shape
from stepcheck.terms.sorts import SCALAR, WHOLE, Kind, Sort, Symbol, within
from stepcheck.terms.term import Term, make, number, sort_of
from stepcheck.terms.vocabulary import BINDERS, DISTRIBUTIONS, FUNCTIONS, OVER_OUTCOMES, RELATIONS

__all__ = [
    "ANYTHING", "BINDERS", "DISTRIBUTIONS", "EULER", "FALSE", "FUNCTIONS", "INFINITY", "INTEGERS", "MINUS_ONE",
    "NATURALS", "ONE", "OVER_OUTCOMES", "REALS", "RELATIONS", "SCALAR", "TRUE", "TWO", "WHOLE", "ZERO", "CaptureError",
    "Kind", "Sort", "Symbol", "Term", "add", "at_most", "bind", "conjunction", "disjunction", "element_kind",
    "element_sort", "equal", "function", "head_of", "implication", "instance", "less", "make", "minus", "mul",
    "negation", "node", "nonzero", "number", "opened", "over", "parts", "power", "shape", "sort_of", "substitute",
    "variable", "within",
]  # fmt: skip
