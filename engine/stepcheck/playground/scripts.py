"""The scripts in the menu: the folder's own, and a few that come with stepcheck."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from stepcheck.check.files import SCRIPT_SUFFIX, Source, find_scripts
from stepcheck.folders import is_within
from stepcheck.script import read_script

_BUILT_IN = Path(__file__).with_name("examples")
_UNSAVED = "playground.deriv"


@dataclass(frozen=True)
class Example:
    group: str
    name: str
    path: Path  # where it is read from
    home: Path  # where it is taken to stand, for its imports


class Shelf:
    """A request names an example by its place in the menu, so no path is ever taken from a request."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.realpath(folder))
        own = [each.path for each in find_scripts([self.folder]) if not each.refusal and self._holds(each.path)]
        self.examples = [
            *[
                Example("Examples", path.stem[2:].replace("-", " "), path, self.folder / _UNSAVED)
                for path in sorted(_BUILT_IN.glob("*" + SCRIPT_SUFFIX))
            ],
            *[Example("In this folder", path.relative_to(self.folder).as_posix(), path, path) for path in own],
        ]

    def _holds(self, path: Path) -> bool:
        """Whether it is a plain file within the folder, wherever links lead."""
        return is_within(path, self.folder) and os.path.isfile(path)  # noqa: PTH113

    def text(self, example: Example) -> str:
        """Empty if the file can no longer be read."""
        readable = example.path.parent == _BUILT_IN or self._holds(example.path)
        return read_script(example.path, self.folder).source if readable else ""

    def source(self, example: Example, text: str) -> Source:
        return Source(example.home, self.folder, text=text)
