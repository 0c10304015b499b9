import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from stepcheck.check.checker import Checker, whole_library
from stepcheck.check.results import FileResult, StepResult
from stepcheck.check.scope import Scope
from stepcheck.check.settings import RECURSION_LIMIT
from stepcheck.script import read_script
from stepcheck.script.model import Problem, Step

ROOT = Path(__file__).parent.parent
DOCUMENTS = ("findings", "partial-conditionalization", "retrieval")

sys.setrecursionlimit(RECURSION_LIMIT)


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="run all of what is otherwise a seeded sample")
    parser.addoption("--update-reports", action="store_true", help="write reports/ again")


@pytest.fixture(scope="session", autouse=True)
def store_of_its_own(tmp_path_factory):
    os.environ["STEPCHECK_CACHE_DIR"] = str(tmp_path_factory.mktemp("store"))


@dataclass
class Checked:
    """A script's verdicts, with the scope that each step was judged in."""

    result: FileResult
    scopes: dict[Step, Scope]


class Recording(Checker):
    def __init__(self):
        super().__init__(whole_library())
        self.scopes = {}

    def _step(self, step, scope, judge):
        self.scopes[step] = scope
        return super()._step(step, scope, judge)


def checked(path):
    script, checker = read_script(path), Recording()
    events = list(script.problems or checker.run(script))
    steps = sorted((each for each in events if isinstance(each, StepResult)), key=lambda each: each.step.index)
    problems = tuple(each for each in events if isinstance(each, Problem))
    return Checked(FileResult(script, problems, tuple(steps)), checker.scopes)


@pytest.fixture(scope="session")
def documents():
    """The scripts of the three source documents, by "folder/name". Its users share the xdist group "derivations"."""
    paths = [path for folder in DOCUMENTS for path in sorted((ROOT / "derivations" / folder).glob("*.deriv"))]
    return {f"{path.parent.name}/{path.stem}": checked(path) for path in paths}


@pytest.fixture(scope="session")
def checked_derivations(documents):
    return {
        folder: [each.result for name, each in documents.items() if name.startswith(folder)] for folder in DOCUMENTS
    }
