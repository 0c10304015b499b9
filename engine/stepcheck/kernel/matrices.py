"""The one rule for matrices: a term equals its normal form as a combination of words in opaque letters.

It holds for all arrays with finitely many entries other than 0. Shapes matter only where an identity matrix is
dropped, and where a word is seen to be a number.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import pairwise

from stepcheck.kernel.algebra import Oracle, TooLargeError, expand
from stepcheck.kernel.theorem import Theorem, derive, require
from stepcheck.terms import ONE, ZERO, Kind, Term, add, equal, mul, node, shape

Word = tuple[Term, ...]  # a product of letters, some transposed; never empty
Combination = list[tuple[Term, Word]]  # each word with its coefficient

MAX_WORDS = 5_000
_NUMBER_ONE = node("eye", ONE)


def expand_matrix(term: Term, oracle: Oracle) -> Theorem:
    """⊢ M = a sum of multiples of words;  ⊢ trace(M) = a polynomial in the traces of words.

    The oracle is asked which letters are symmetric, and for what `expand` needs of the coefficients.
    """
    matrix = term.args[0] if term.op == "trace" else term
    require(matrix.kind is Kind.MATRIX, "not a matrix or its trace")
    ring = _Ring(oracle)
    combination = ring.read(matrix)
    if matrix is not term:
        normal = ring.number(add(*[mul(scale, ring.trace(word)) for scale, word in combination]))
    else:
        words = sorted(ring.collected(map(ring.without_numbers, combination)), key=lambda each: word_order(each[1]))
        normal = combined(words) if words else node("zeros", *(shape(term) or (ONE, ONE)))
    return derive(equal(term, normal), ring.conditions)


def product(word: Word) -> Term:
    return node("matmul", *word) if len(word) > 1 else word[0]


def combined(combination: Combination) -> Term:
    terms = [product(word) if scale is ONE else node("scale", scale, product(word)) for scale, word in combination]
    return node("matadd", *terms) if len(terms) > 1 else terms[0]


def word_order(word: Word) -> tuple[object, ...]:
    """Names count before indices, so that x[i]' * y[j] is written the same way round whatever i and j are."""
    names = [sorted(free.data.name for free in letter.free if free.kind is Kind.MATRIX) for letter in word]
    return len(word), sum(letter.op == "transpose" for letter in word), names, word


def _size(letter: Term, side: int) -> Term | None:
    """Its rows (0) or columns (1)."""
    return sizes[side] if (sizes := shape(letter)) else None


def _joined(left: Word, right: Word) -> Word:
    if right[0].op == "eye" and _size(left[-1], 1) is right[0].args[0]:
        return left + right[1:]
    if left[-1].op == "eye" and _size(right[0], 0) is left[-1].args[0]:
        return left[:-1] + right
    return left + right


class _Ring:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.conditions: list[Theorem] = []

    def read(self, term: Term) -> Combination:
        match term.op:
            case "zeros":
                return []
            case "matadd":
                return [each for arg in term.args for each in self.read(arg)]
            case "scale":
                return [(mul(term.args[0], scale), word) for scale, word in self.read(term.args[1])]
            case "transpose":
                return [(scale, self.transposed(word)) for scale, word in self.read(term.args[0])]
            case "shaped" if shape(term.args[0]) == term.args[1:]:
                return self.read(term.args[0])
            case "matmul":
                result = self.read(term.args[0])
                for other in map(self.read, term.args[1:]):
                    if len(result) * len(other) > MAX_WORDS:
                        raise TooLargeError(f"a product of matrices has more than {MAX_WORDS:,} terms")
                    result = self.collected((mul(a, b), _joined(u, v)) for a, u in result for b, v in other)
                return result
        return [(ONE, (term,))]

    def collected(self, combination: Iterable[tuple[Term, Word]]) -> Combination:
        scales = defaultdict(list)
        for scale, word in combination:
            scales[word].append(scale)
        return [(total, word) for word, each in scales.items() if (total := self.number(add(*each))) is not ZERO]

    def number(self, term: Term) -> Term:
        if not term.args or term is mul(ONE, ONE):
            return ONE if term.args else term
        self.conditions.append(expand(term, self.oracle))
        return self.conditions[-1].right

    def transposed(self, word: Word) -> Word:
        return tuple(map(self._flipped, reversed(word)))

    def _flipped(self, letter: Term) -> Term:
        if letter.op in ("transpose", "eye"):
            return letter if letter.op == "eye" else letter.args[0]
        flipped = node("transpose", letter)
        proof = self.oracle(equal(flipped, letter))
        if proof is None:
            return flipped
        require(proof.statement is equal(flipped, letter), "the oracle proved something else")
        self.conditions.append(proof)
        return letter

    def without_numbers(self, multiple: tuple[Term, Word]) -> tuple[Term, Word]:
        """A part with one row and one column is its trace times eye(1), and so moves to the coefficient."""
        scale, word = multiple
        cuts = [place for place, letter in enumerate(word) if _size(letter, 0) is ONE]
        cuts += [len(word)] if _size(word[-1], 1) is ONE else []
        pieces = [word[start:end] for start, end in pairwise(cuts)]
        if not pieces or pieces == [word] or any(_size(piece[-1], 1) is not ONE for piece in pieces):
            return multiple
        rest = reduce(_joined, filter(None, (word[: cuts[0]], (_NUMBER_ONE,), word[cuts[-1] :])))
        return mul(scale, *map(self.trace, pieces)), rest

    def trace(self, word: Word) -> Term:
        """The trace is unchanged by rotation and by transposition."""
        turns = [each[place:] + each[:place] for each in (word, self.transposed(word)) for place in range(len(word))]
        least = min(turns, key=lambda turn: (_size(turn[0], 0) is not ONE, word_order(turn)))
        scale, rest = self.without_numbers((ONE, least))
        return mul(scale, ONE if rest == (_NUMBER_ONE,) else node("trace", product(rest)))
