"""Immutable hash-consed terms: two terms are equal exactly when they are the same object."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

from stepcheck.terms.sorts import Kind, Sort
from stepcheck.terms.vocabulary import BINDERS, OPERATORS, OVER_OUTCOMES

_NO_VARIABLES: frozenset[Term] = frozenset()
_MOST_RECENT = 1 << 16
_Key = tuple[str, tuple["Term", ...], Any]
_older: WeakValueDictionary[_Key, Term] = WeakValueDictionary()


class Term:
    """Build one with `make`. Sets of terms iterate in no fixed order: sort them, which goes by `digest`."""

    __slots__ = ("__weakref__", "args", "data", "digest", "free", "kind", "loose", "op", "random", "size")

    op: str
    args: tuple[Term, ...]
    data: Any
    kind: Kind
    random: bool  # whether its value depends on the outcome
    free: frozenset[Term]  # its free variables
    loose: int  # how many binders must surround it
    size: int
    digest: int  # structural, and the same in every process

    def __lt__(self, other: Term) -> bool:
        if self.digest != other.digest:
            return self.digest < other.digest
        return (self.op, repr(self.data), self.args) < (other.op, repr(other.data), other.args)  # as for -1 and -2

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        if self.op == "number":
            return str(self.data)
        if self.op == "variable":
            return str(self.data.name)
        if self.op == "bound":
            return f"${self.data[0]}"
        return f"{self.op}({', '.join(map(repr, self.args))})" if self.args else self.op

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return self if args == self.args else make(self.op, args, self.data)

    def subterms(self) -> Iterator[Term]:
        """Each distinct subterm once, outermost and leftmost first. Those under a binder may be loose."""
        seen = set()
        pending = [self]
        while pending:
            term = pending.pop()
            if term not in seen:
                seen.add(term)
                yield term
                pending.extend(reversed(term.args))


def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    return _recent[op, args, data]


class _Recent(dict[_Key, Term]):
    """Holds the latest terms alive, since many are made again and again. Only the older need a weak reference."""

    def __missing__(self, key: _Key) -> Term:
        if len(self) >= _MOST_RECENT:
            _older.update(self)
            self.clear()
        term = self[key] = _older.get(key) or _new(*key)
        return term


_recent = _Recent()


def _new(op: str, args: tuple[Term, ...], data: Any) -> Term:
    term = Term()
    term.op, term.args, term.data = op, args, data
    free, loose, size, random = _NO_VARIABLES, 0, 1, False
    if len(args) > 8:
        free = free.union(*[arg.free for arg in args])
    for arg in args:
        if not arg.free <= free:
            free = free | arg.free if free else arg.free
        if arg.loose > loose:
            loose = arg.loose
        size += arg.size
        random = random or arg.random
    if op == "number":
        kind = Kind.REAL if data.denominator != 1 else Kind.NAT if data >= 0 else Kind.INTEGER
    elif op == "variable":
        kind, random, free = data.sort.kind, data.sort.random, frozenset([term])
    elif op == "bound":
        kind, random, loose = data[1].kind, data[1].random, data[0] + 1
    else:
        rule = OPERATORS[op]
        kind = rule if isinstance(rule, Kind) else rule([arg.kind for arg in args])
        if op in BINDERS:
            loose = max(args[0].loose, args[1].loose - 1)
        elif op in OVER_OUTCOMES:
            random = kind is not Kind.BOOL and op != "mean" and args[-1].kind is not Kind.BOOL  # given a random value
        elif op == "abbreviation":
            random = args[0].random
    term.kind, term.random, term.free, term.loose, term.size = kind, random, free, loose, size
    label = hash(data) if op == "number" else _label(op, data)
    term.digest = hash((label, *[arg.digest for arg in args]))
    return term


@lru_cache(maxsize=4096)
def _label(op: str, data: Any) -> int:
    return crc32(repr((op, data)).encode())


@lru_cache(maxsize=4096)
def number(value: int | Fraction) -> Term:
    return make("number", (), Fraction(value))


def sort_of(variable: Term) -> Sort:
    """The sort of a free or bound variable."""
    sort: Sort = variable.data[1]
    return sort
