"""Matrices of symbolic size. In normal form a matrix is a combination of words, and a number holds traces of words."""

from stepcheck.search.theories.matrices import (
    definite,
    derivatives,
    determinants,
    entries,
    forms,
    hypotheses,
    inverses,
    linear,
    means,
    normal,
    ranges,
)

__all__ = [
    "definite", "derivatives", "determinants", "entries", "forms", "hypotheses", "inverses",
    "linear", "means", "normal", "ranges",
]  # fmt: skip
