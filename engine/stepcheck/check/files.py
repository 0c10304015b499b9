"""Finding the scripts and papers under the paths that a user names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from stepcheck.folders import is_within

SCRIPT_SUFFIX = ".deriv"
PAPER_SUFFIXES = (".tex", ".md")
_LEADS_OUT = "this link leads out of the folder being checked; to check what it points to, name that"


@dataclass(frozen=True)
class Source:
    path: Path
    root: Path  # imports must stay within this folder
    refusal: str = ""  # why it cannot be checked
    text: str | None = None  # to be read in place of the file, as if it were saved there
    edited: Path | None = None  # the file that `text` stands for, if that is one which the paper includes

    @property
    def is_paper(self) -> bool:
        return self.path.suffix.lower() in PAPER_SUFFIXES


def find_scripts(paths: Iterable[Path], papers: bool = False) -> list[Source]:
    """Each script once, in the order named; a folder's scripts in the order of their paths. Perhaps papers too."""
    found: dict[str, Source] = {}
    for path in paths:
        for source in _under(path, (SCRIPT_SUFFIX, *PAPER_SUFFIXES * papers)):
            found.setdefault(str(source.path) if source.refusal else os.path.realpath(source.path), source)
    return list(found.values())


def _under(path: Path, suffixes: tuple[str, ...]) -> list[Source]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long, or out of reach)
        sources = sorted(_walk(path, suffixes), key=lambda source: source.path)
        return sources or [Source(path, path, f"this folder holds no {' or '.join(suffixes)} file")]
    source = Source(path, path.parent)
    if source.is_paper and path.suffix.lower() not in suffixes:
        return [replace(source, refusal="this command takes scripts: `stepcheck import` makes one of a paper")]
    return [_if_plain(source)]


def _if_plain(source: Source) -> Source:
    """To open a pipe or a device could wait for ever."""
    is_special = os.path.exists(source.path) and not os.path.isfile(source.path)  # noqa: PTH110, PTH113
    return replace(source, refusal="this is a pipe or a device, not a plain file") if is_special else source


def _walk(root: Path, suffixes: tuple[str, ...]) -> Iterator[Source]:
    closed: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=closed.append):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if name.lower().endswith(suffixes) and not name.startswith("."):
                source = Source(Path(folder, name), root)
                yield _if_plain(source) if is_within(source.path, root) else replace(source, refusal=_LEADS_OUT)
    for error in closed:
        yield Source(Path(error.filename), root, f"cannot read this folder: {error.strerror}")
