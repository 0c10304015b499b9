"""Mutation testing: remove each check of the kernel in turn, and see that a test in tests/kernel then fails.

It works on a copy of the package in which every check has a switch. One run of the tests shows where each check
matters; each mutant then runs only those tests, quickest first, in a forked process.
"""

from __future__ import annotations

import argparse
import builtins
import gc
import os
import shutil
import signal
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import pytest
from mutants import SWITCH, Switches, rewritten

ROOT = Path(__file__).parent.parent
HARMLESS = Path(__file__).with_name("harmless.txt")
PATIENCE = 20  # seconds of CPU for one test, after which a mutant is taken to be in a loop


class Mutation:
    """The pytest plugin."""

    def __init__(self, switches: Switches, chosen: list[int]) -> None:
        self.switches, self.chosen = switches, chosen
        self.survivors = 0

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        tests: dict[int, list[tuple[float, pytest.Item]]] = defaultdict(list)
        for item in session.items:
            self.switches.mattered.clear()
            started = process_time()
            self._run(item)
            for index in self.switches.mattered:
                tests[index].append((process_time() - started, item))
        if session.testsfailed:
            return True
        gc.freeze()  # or each fork would copy the whole heap when it first collects
        for index in self.chosen:
            if self._survives(index, [item for _, item in sorted(tests[index], key=lambda each: each[0])]):
                check = self.switches.checks[index]
                print(f"\nsurvived at line {check.line}: {check.name}", end="", flush=True)
                self.survivors += 1
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and self.switches.removed is not None:
            os._exit(1)

    def _survives(self, index: int, items: list[pytest.Item]) -> bool:
        if child := os.fork():
            return os.waitpid(child, 0)[1] == 0
        self.switches.removed = index
        for item in items:
            item.config.pluginmanager.unregister(name="terminalreporter")
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
            self._run(item)
        os._exit(0)

    def _run(self, item: pytest.Item) -> None:
        for name, module in list(sys.modules.items()):
            for each in vars(module).values() if name.startswith("stepcheck.kernel.") else ():
                if hasattr(each, "cache_clear"):
                    each.cache_clear()
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)


def switched_copy(folder: Path) -> Switches:
    switches = Switches()
    shutil.copy(ROOT / "pyproject.toml", folder)
    for part in ("engine", "tests"):
        shutil.copytree(ROOT / part, folder / part)
    for path in sorted((folder / "engine/stepcheck/kernel").glob("*.py")):
        path.write_text(rewritten(path.read_text(encoding="utf-8"), path.stem, switches), encoding="utf-8")
    setattr(builtins, SWITCH, switches.choose)
    sys.path.insert(0, str(folder / "engine"))
    return switches


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", help="only these modules of the kernel, such as `logic`")
    parser.add_argument("-k", default="", help="only these tests, as pytest chooses them")
    options = parser.parse_args()
    harmless = {line for line in HARMLESS.read_text(encoding="utf-8").splitlines() if line[:1].isalpha()}
    with TemporaryDirectory() as folder:
        switches = switched_copy(Path(folder))
        checks = {
            i: each for i, each in enumerate(switches.checks) if each.module in (options.modules or [each.module])
        }
        mutation = Mutation(switches, [index for index, check in checks.items() if check.name not in harmless])
        if failed := pytest.main([f"{folder}/tests/kernel", "-q", "-k", options.k], [mutation]):
            return failed
    total = len(mutation.chosen)
    print(f"{total - mutation.survivors} of {total} mutants killed; {HARMLESS.name} excuses {len(checks) - total} more")
    return bool(mutation.survivors)


if __name__ == "__main__":
    sys.exit(main())
