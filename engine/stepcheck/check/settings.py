"""How a check is run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from stepcheck.check.results import StepResult
from stepcheck.script.model import Problem, Script

Checker = Callable[[Script, int, Mapping[str, str], Callable[[str], None]], Iterator[StepResult | Problem]]

RECURSION_LIMIT = 10_000
LONGEST_TIME_LIMIT = 1_000_000  # seconds


@dataclass(frozen=True)
class Settings:
    time_limit: float = 30.0  # seconds for each task, in a worker
    jobs: int | None = None  # by default, the usable cores
    budget: int | None = None  # by default, the checker's own
    checker: Checker | None = None  # in place of `check_script`; its results are not stored
    cache: bool = True  # whether the store of results is read and written
