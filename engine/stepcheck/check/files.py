"""Finding the scripts under the paths that a user names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

SCRIPT_SUFFIX = ".deriv"
PAPER_SUFFIXES = (".tex", ".md")


@dataclass(frozen=True)
class Source:
    path: Path
    root: Path  # imports must stay within this folder
    refusal: str = ""  # why it cannot be checked
    text: str | None = None  # to be read in place of the file, as if it were saved there


def find_scripts(paths: Iterable[Path]) -> list[Source]:
    """Each script once, in the order named; a folder's scripts in the order of their paths."""
    found: dict[str, Source] = {}
    for path in paths:
        for source in _under(path):
            found.setdefault(os.path.realpath(source.path), source)
    return list(found.values())


def _under(path: Path) -> list[Source]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long, or out of reach)
        sources = sorted(_walk(path), key=lambda source: source.path)
        return sources or [Source(path, path, f"this folder holds no {SCRIPT_SUFFIX} file")]
    if path.suffix.lower() in PAPER_SUFFIXES:
        return [Source(path, path.parent, f"{path.suffix} files are not supported: write a {SCRIPT_SUFFIX} script")]
    return [Source(path, path.parent)]


def _walk(root: Path) -> Iterator[Source]:
    closed: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=closed.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if name.endswith(SCRIPT_SUFFIX) and not name.startswith("."):
                yield Source(Path(folder, name), root)
    for error in closed:
        yield Source(Path(error.filename), root, f"cannot read this folder: {error.strerror}")
