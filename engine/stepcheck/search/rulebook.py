"""The library's laws, by name and by the roles that their tags give them.

| tag      | the law is                                                                                  |
| -------- | ------------------------------------------------------------------------------------------- |
| simplify | an equation that the normaliser applies from left to right                                  |
| square   | the same, for the square of an atom                                                         |
| rewrite  | an equation that the search may try, solved for an atom on its left                         |
| bound    | told to the solver whenever one of its atoms occurs                                         |
| compare  | the same, but only for a step itself and not for side conditions                            |
| estimate | an inequality between means that the search may try                                         |
| backward | a way to prove its conclusion; so is what a `simplify` or `rewrite` law says exists         |
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from stepcheck.library import Entry
from stepcheck.search.laws import Law, laws_of
from stepcheck.search.polynomials import atoms, top_atoms

EXISTENCE = frozenset({"summable", "integrable", "converges", "differentiable", "has_mean", "has_KL"})
_EXISTS = " exists"


class Rulebook(Mapping[str, Sequence[Law]]):
    """A fact's name gives a law for each conclusion, and "NAME exists" the one that its left side exists."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = {entry.name: entry for entry in entries}
        self._roles: dict[tuple[str, str], list[Law]] = {}

    def __getitem__(self, name: str) -> Sequence[Law]:
        return (_existence if name.endswith(_EXISTS) else _claims)(self._entries[name.removesuffix(_EXISTS)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def with_role(self, tag: str, op: str) -> Sequence[Law]:
        if (tag, op) not in self._roles:
            entries = [entry for entry in self._entries.values() if op in entry.operators]
            self._roles[tag, op] = [law for each in entries for law in _in_role(each, tag) if op in _heads(tag, law)]
        return self._roles[tag, op]


@cache
def _claims(entry: Entry) -> list[Law]:
    return list(laws_of(entry.theorems()[0], entry.statements.variables))


@cache
def _existence(entry: Entry) -> list[Law]:
    implied = laws_of(entry.theorems()[1], entry.statements.variables)
    return [law for law in implied if law.conclusion.op in EXISTENCE and law.conclusion not in law.conditions][:1]


def _in_role(entry: Entry, tag: str) -> list[Law]:
    evaluates = tag == "backward" and not {"simplify", "rewrite"}.isdisjoint(entry.tags)
    implied = _existence(entry) if evaluates and not EXISTENCE.isdisjoint(entry.operators) else []
    return _claims(entry) + implied if tag in entry.tags else implied


def _heads(tag: str, law: Law) -> list[str]:
    match tag:
        case "simplify":
            return [law.conclusion.args[0].op]
        case "square":
            return [law.conclusion.args[0].args[0].op]
        case "rewrite":
            return [atom.op for atom in top_atoms(law.conclusion.args[0])]
        case "backward":
            return [law.conclusion.op]
    return [trigger[0].op for trigger in law.triggers] if law.unknowns else [atom.op for atom in atoms(law.conclusion)]
