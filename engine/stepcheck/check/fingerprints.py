"""Digests that are the same in every process, and that differ whenever their subjects do."""

from __future__ import annotations

import os
import sys
from collections.abc import Hashable
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from stepcheck.folders import is_within
from stepcheck.terms import Term

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = ("flint", "lark", "mpmath", "sympy", "z3")  # those that have a say in a verdict


def fingerprint(value: Hashable) -> bytes:
    """Of terms, strings, numbers, paths and None, and of tuples and frozensets of such."""
    if isinstance(value, Term):
        return _of_term(value)
    if isinstance(value, frozenset):
        return _of_set(value)
    if isinstance(value, tuple):
        return sha256(b"(" + b"".join(map(fingerprint, value))).digest()
    if isinstance(value, int | Fraction):
        return sha256(b"#%x/%x" % value.as_integer_ratio()).digest()
    assert value is None or isinstance(value, str | bytes | Path | Enum), type(value)
    return sha256(b"'" + ascii(value).encode()).digest()


@lru_cache(maxsize=1 << 16)
def _of_term(term: Term) -> bytes:
    return sha256(b"t" + _of_label(term.op, term.data) + b"".join([_of_term(each) for each in term.args])).digest()


@lru_cache(maxsize=1 << 12)
def _of_label(op: str, data: Hashable) -> bytes:
    return fingerprint((op, data))


@lru_cache(maxsize=1 << 12)
def _of_set(members: frozenset[Hashable]) -> bytes:
    return sha256(b"{" + b"".join(sorted(map(fingerprint, members)))).digest()


@cache
def tool_version() -> bytes:
    """Changes with any file of this package, the library's among them, and whenever a dependency is replaced."""
    whole = sha256(sys.version.encode())
    for folder, folders, names in os.walk(_PACKAGE):
        folders[:] = sorted(name for name in folders if name not in ("__pycache__", "parsed"))
        for name in sorted(names):
            whole.update(sha256(Path(folder, name).read_bytes()).digest())
    for name in _LIBRARIES:
        if (spec := find_spec(name)) and spec.origin:
            status = Path(spec.origin).stat()
            whole.update(fingerprint((spec.origin, status.st_size, status.st_mtime_ns)))
    return whole.digest()


class Stamp(NamedTuple):
    """What was at a path."""

    path: Path
    target: str  # where its links lead
    content: bytes | None  # None if no plain file can be read there


def stamp(path: Path, root: Path) -> Stamp:
    """A file outside `root` is not opened."""
    target, content = os.path.realpath(path), None
    with suppress(OSError):
        if is_within(Path(target), root) and Path(target).is_file():
            with Path(target).open("rb") as file:
                content = file_digest(file, "sha256").digest()
    return Stamp(path, target, content)
