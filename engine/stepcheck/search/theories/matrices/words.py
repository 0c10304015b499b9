"""Views of matrices as combinations of words. These only guide the search, and prove nothing."""

from __future__ import annotations

from functools import lru_cache

from stepcheck.kernel import Combination, Word, product
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import needed
from stepcheck.terms import MINUS_ONE, ONE, Kind, Term, node, parts, shape

_RING = frozenset({"matadd", "matmul", "scale", "transpose", "eye", "zeros"})


def sizes(matrix: Term) -> tuple[Term, Term]:
    return needed(shape(matrix))


def is_square(matrix: Term) -> bool:
    return (found := shape(matrix)) is not None and found[0] is found[1]


def word_of(term: Term) -> Word:
    return tuple(parts(term, "matmul"))


def multiples(matrix: Term) -> Combination:
    """The coefficients and words of a normal form."""
    terms = [] if matrix.op == "zeros" else parts(matrix, "matadd")
    return [(each.args[0], word_of(each.args[1])) if each.op == "scale" else (ONE, word_of(each)) for each in terms]


def bare(letter: Term) -> Term:
    return letter.args[0] if letter.op == "transpose" else letter


def letters(term: Term) -> list[Term]:
    """The closed matrices, at any depth, that the ring laws do not look into."""
    return [atom for atom in atoms(term) if atom.kind is Kind.MATRIX and atom.op not in _RING and shape(atom)]


@lru_cache(maxsize=1 << 14)
def has_matrices(term: Term) -> bool:
    return term.kind is Kind.MATRIX or any(map(has_matrices, term.args))


def is_matrix_equation(statement: Term) -> bool:
    shapes = set(map(shape, statement.args)) if statement.op == "eq" else set()
    return len(shapes) == 1 and None not in shapes


def rotations(word: Word) -> list[Word]:
    return [word[place:] + word[:place] for place in range(len(word))]


def times(*matrices: Term) -> Term:
    return product(matrices)


def product_or_eye(word: Word, size: Term) -> Term:
    return product(word) if word else node("eye", size)


def scaled(scale: Term, matrix: Term) -> Term:
    return node("scale", scale, matrix)


def transposed(matrix: Term) -> Term:
    return node("transpose", matrix)


def less_matrix(left: Term, right: Term) -> Term:
    return node("matadd", left, scaled(MINUS_ONE, right))


def sized(op: str, matrix: Term) -> Term:
    """inv, det, invertible or posdef of the matrix."""
    return node(op, matrix, sizes(matrix)[0])
