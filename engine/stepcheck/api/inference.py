"""The sorts of names that nobody declared, from the way that they are used."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from stepcheck.terms import INTEGERS, ONE, REALS, TRUE, Kind, Sort, Term, node, sort_of, variable
from stepcheck.tex.keys import is_capital
from stepcheck.tex.vocabulary import LETTERS

_COUNTING = ("range", "ray", "factorial", "eye", "zeros")
_OF_MATRICES = ("transpose", "det", "trace", "norm", "symmetric", "invertible", "posdef", "gradient")
_MOMENTS = ("E", "Var", "Cov")
_CONNECTIVES = ("and", "or", "not", "given")
_QUANTIFIERS = ("each", "all", "any")


def is_letter(name: str) -> bool:
    """Such as `f`, `phi` or `g_1`."""
    first = re.split(r"[_\d]", name)[0]
    return len(first) == 1 or f"\\{first}" in LETTERS


class Uses:
    """What some terms say of the names in `undeclared`."""

    def __init__(
        self,
        unsorted: Sequence[Term],
        others: Sequence[Term],
        undeclared: Collection[str],
        numbers: Collection[str],
        random: Collection[str],
    ) -> None:
        """In the `others` a matrix is already known for one.

        No name in `numbers` is to become a matrix, and those in `random` are known to be random.
        """
        self._known_random = random
        self.undeclared = undeclared
        self._terms = [*unsorted, *others]
        self._parts = [part for term in self._terms for part in term.subterms()]
        self._arities = {
            name: (len(part.args) - 1, part.op != "apply" or sort_of(part.args[0]).indexed)
            for part in self._parts
            if part.op in ("apply", "item", "entry") and (name := self._name(part.args[0]))
        }
        self._kinds = self._whole_numbers()
        self._events, self._random = self._chance()
        self._arrays = self._matrices(unsorted, numbers)

    @property
    def naturals(self) -> set[str]:
        return {name for name, kind in self._kinds.items() if kind is Kind.NAT}

    def written(self, name: str) -> Term:
        """As a `let` would give it."""
        if name in self._arrays:
            size = self._size()
            own = variable(name, Sort(Kind.MATRIX, name in self._random))
            return node("shaped", own, size, size if is_capital(name) else ONE)
        arity, is_indexed = self._arities.get(name, (0, False))
        parameters = (Kind.INTEGER if is_indexed else Kind.REAL,) * arity
        kind = Kind.BOOL if name in self._events else self._kinds.get(name, Kind.REAL)
        return variable(name, Sort(kind, name in self._events | self._random, parameters, is_indexed))

    def _name(self, term: Term) -> str:
        return term.data.name if term.op == "variable" and term.data.name in self.undeclared else ""

    def _whole_numbers(self) -> dict[str, Kind]:
        """Only where a term would otherwise be undefined, and never against what `n in integer` says."""
        counts: list[Term] = []
        indices: list[Term] = []
        for part in self._parts:
            if part.op in _COUNTING or (part.op == "binom" and part.args[1].op != "number"):
                counts += part.args
            elif part.op == "shaped":
                counts += part.args[1:]
            elif part.op in ("item", "entry") or (part.op == "apply" and _is_family(part.args[0])):
                indices += part.args[1:]
        said = [part for part in self._parts if part.op == "member" and part.args[1] in (INTEGERS, REALS)]
        return {
            **dict.fromkeys(self._in_polynomials(indices), Kind.INTEGER),
            **dict.fromkeys(self._in_polynomials(counts), Kind.NAT),
            **{self._name(part.args[0]): Kind.REAL for part in said},
        }

    def _in_polynomials(self, terms: Iterable[Term]) -> Iterator[str]:
        for term in terms:
            if term.op in ("add", "mul", "neg", "pow", "abbreviation", "min", "max"):
                yield from self._in_polynomials(term.args)
            elif name := self._name(term.args[0] if term.op == "item" else term):
                yield name

    def _chance(self) -> tuple[set[str], set[str]]:
        """The events, and the random values."""
        statements: list[Term] = []
        values: list[Term] = []
        either: list[Term] = []
        for part in self._parts:
            if part.op in ("P", "partition", "disjoint"):
                statements += part.args
            elif part.op == "indicator" and self._head(part.args[0]):
                statements.append(part.args[0])
            elif part.op in _MOMENTS:
                values += part.args[:-1]
                either.append(part.args[-1])
            elif part.op in ("distributed", "moments"):
                values.append(part.args[0])
            elif part.op in ("independent", "iid", "identical"):
                either += part.args
        leaves = list(_unconnected(statements))
        events = {self._head(leaf) for leaf in leaves} - {""}
        given = [leaf for leaf in _unconnected(either) if leaf is not TRUE]
        values += [leaf for leaf in leaves + given if self._head(leaf) not in events]
        return events, self._random_in(values) - events

    def _random_in(self, values: Sequence[Term]) -> set[str]:
        """In each value, the capitals; failing those, what stands under `E` or `P` alone; failing that, everything."""
        outside = {each.data.name for term in self._terms for each in _outside_chance(term)}
        groups = [self._values_in(value) for value in values if not any(map(self._is_random, value.free))]
        random = {name for group in groups for name in group if is_capital(name)}
        random.update(name for group in groups if len(group) == 1 for name in group - outside)
        for group in [group for group in groups if group.isdisjoint(random)]:
            random |= group - outside or group
        return random

    def _is_random(self, variable: Term) -> bool:
        return variable.random or variable.data.name in self._known_random

    def _values_in(self, term: Term) -> set[str]:
        """A function of a random value is not itself random, and neither is an index or a size."""
        names = {self._name(each) for each in term.free} - {""}
        whole = {name for name in names if self._kinds.get(name, Kind.REAL) is not Kind.REAL and not is_capital(name)}
        return {name for name in names - whole if self._arities.get(name, (0, True))[1]}

    def _head(self, term: Term) -> str:
        return self._name(term.args[0] if term.op in ("item", "entry", "apply") else term)

    def _matrices(self, terms: Sequence[Term], numbers: Collection[str]) -> set[str]:
        """Once something must be a matrix, the capitals are square ones, and what is transposed is a vector."""
        parts = [part for term in terms for part in term.subterms()]
        operands = [part.args[0] for part in parts if part.op in _OF_MATRICES]
        if not operands and all(part.kind is not Kind.MATRIX for part in parts):
            return set()
        inside = [operand.free for operand in operands]
        vectors = {self._name(each) for names in inside if len(names) == 1 for each in names}
        capitals = set(filter(is_capital, self.undeclared))
        return (capitals | vectors) - {"", *numbers, *self._kinds, *self._events}

    def _size(self) -> Term:
        """That of the step's other matrices, if they have just one."""
        stated = [part.args[1:] for part in self._parts if part.op == "shaped"]
        stated += [part.args for part in self._parts if part.op in ("eye", "zeros")]
        sizes = {self._name(size) for each in stated for size in each if size is not ONE}
        return variable((sizes.pop() if len(sizes) == 1 else "") or "dim", Kind.NAT)


def _is_family(head: Term) -> bool:
    return head.op == "variable" and sort_of(head).indexed


def _unconnected(statements: Iterable[Term]) -> Iterator[Term]:
    for each in statements:
        if each.op in _CONNECTIVES:
            yield from _unconnected(each.args)
        elif each.op in _QUANTIFIERS:
            yield from _unconnected(each.args[1:])
        else:
            yield each


def _outside_chance(term: Term) -> Iterator[Term]:
    if term.op == "variable":
        yield term
    elif term.op not in (*_MOMENTS, "P", "independent", "iid", "identical", "moments"):
        for arg in term.args[1:] if term.op == "distributed" else term.args:
            yield from _outside_chance(arg)
