"""Checking one file or text."""

from __future__ import annotations

import os
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from stepcheck.api.engine import exclusive
from stepcheck.api.results import Result
from stepcheck.check.files import Source, find_scripts
from stepcheck.check.pipeline import check_here
from stepcheck.check.results import FileResult
from stepcheck.check.settings import LONGEST_TIME_LIMIT, Settings
from stepcheck.check.workers import check_files

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Options:
    time_limit: float | None = None
    budget: int | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0 < self.time_limit <= LONGEST_TIME_LIMIT:
            raise ValueError(f"time_limit must be above 0 and at most {LONGEST_TIME_LIMIT}, not {self.time_limit!r}")
        if self.budget is not None and not (isinstance(self.budget, Integral) and self.budget >= 1):
            raise ValueError(f"budget must be a whole number from 1 up, not {self.budget!r}")

    def verdicts(self, source: Source) -> list[FileResult]:
        """For an `exclusive` caller."""
        if self.time_limit is None:
            return check_here(source, Settings(budget=self.budget, cache=self.cache))
        return check_files([source], Settings(self.time_limit, 1, self.budget, cache=self.cache))


def check_file(
    path: AnyPath, *, time_limit: float | None = None, budget: int | None = None, cache: bool = True
) -> Result:
    """Check a script, or a .tex or .md paper with the files that it includes.

    A file that cannot be read gives a result with `errors`, and raises nothing.

    Args:
        time_limit: Seconds for each step, after which it is unknown. The check then runs in a worker process.
        budget: Units of work for each step.
        cache: Whether stored results are read and written.
    """
    options, path = Options(time_limit, budget, cache), Path(path)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long, or out of reach)
        return checked(Source(path, path, "this is a folder: `check_many` checks the files in one"), options)
    return checked(find_scripts([path], papers=True)[0], options)


def check_text(
    text: str,
    path: AnyPath = "<text>",
    *,
    time_limit: float | None = None,
    budget: int | None = None,
    cache: bool = True,
) -> Result:
    """Check `text` as if it were saved at `path`: as a paper if that ends in .tex or .md, and otherwise as a script.

    Imports and inputs are read from the folder of `path`. The options are those of `check_file`.
    """
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}; `check_file` takes a path")
    return checked(Source(Path(path), Path(path).parent, text=text), Options(time_limit, budget, cache))


@exclusive
def checked(source: Source, options: Options) -> Result:
    return Result.of(options.verdicts(source))
