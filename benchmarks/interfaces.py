"""Time whole processes beside `python -c "import sympy"`: uv run python benchmarks/interfaces.py [PART...]

The parts are `short`, `derivations`, `growth` and `others`; by default all run. Any other word is a folder of papers.
Each time is wall-clock, and the least of a few runs where a run is short. Memory is the peak of the largest process.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import inputs

DERIVATIONS = Path(__file__).resolve().parent.parent / "derivations"
STEPCHECK = str(Path(sys.executable).with_name("stepcheck"))
CHECK = (STEPCHECK, "check", "--no-cache")
REPEATING = 2.0  # seconds after which a command is not run again
API = """
import sys, stepcheck
assert all(stepcheck.check_step(f"(x + {k})^2", f"x^2 + {2 * k}*x + {k * k}").ok for k in range(int(sys.argv[1])))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: int


def cost(command: Sequence[str | Path], passes: bool = True) -> Cost:
    runs: list[Cost] = []
    while sum(each.seconds for each in runs) < REPEATING:
        started = perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if passes and status:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        runs.append(Cost(perf_counter() - started, usage.ru_maxrss // 1024))
    return min(runs)


def show(work: str, measured: Cost, beside: Cost, unit: str) -> None:
    ratio = f"{measured.seconds / beside.seconds:6.1f} x {unit}"
    print(f"{work:<44}{measured.seconds:7.2f} s {measured.megabytes:5} MB {ratio}", flush=True)


def saved(name: str, text: str) -> Path:
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def short(peer: Cost) -> None:
    show("a two-line script", cost([*CHECK, saved("short.deriv", inputs.separate_steps(1))]), peer, "the import")
    show("--help", cost([STEPCHECK, "--help"]), peer, "the import")


def derivations(peer: Cost) -> None:
    show("derivations/", cost([*CHECK, DERIVATIONS]), peer, "the import")
    subprocess.run([STEPCHECK, "check", DERIVATIONS], stdout=subprocess.DEVNULL, check=True)
    show("derivations/ again, unchanged", cost([STEPCHECK, "check", DERIVATIONS]), peer, "the import")


def growth(_: Cost) -> None:
    for makers, size, unit in ((inputs.LONG_SCRIPTS, 1_000, "steps"), (inputs.LONG_STEPS, 200, "terms")):
        for make in makers:
            small, large = (cost([*CHECK, saved("long.deriv", make(each))]) for each in (size, 10 * size))
            show(f"{make.__name__.replace('_', ' ')}, {10 * size:,} {unit}", large, small, f"{size:,} {unit}")


def others(peer: Cost) -> None:
    worksheet = saved("sheet.deriv", inputs.WORKSHEET)
    for size in (2, 200):
        script = saved("report.deriv", inputs.separate_steps(size))
        for student in range(size):
            saved(f"class{size}/{student}.deriv", inputs.submission(student))
        commands: dict[str, list[str | Path]] = {
            f"report of {size} steps, LaTeX": [STEPCHECK, "report", "--no-cache", script, "-o", "out.tex"],
            f"report of {size} steps, HTML": [STEPCHECK, "report", "--no-cache", script, "-o", "out.html"],
            f"a paper of {size} rows": [*CHECK, saved("paper.tex", inputs.paper(size))],
            f"check_step, {size} calls": [sys.executable, "-c", API, str(size)],
        }
        for work, command in commands.items():
            show(work, cost(command), peer, "the import")
        grading = cost([STEPCHECK, "grade", worksheet, f"class{size}"], passes=False)
        show(f"grading {size} submissions", grading, peer, "the import")


def main() -> None:
    parts = {each.__name__: each for each in (short, derivations, growth, others)}
    chosen = [word if word in parts else str(Path(word).resolve()) for word in sys.argv[1:] or parts]
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["STEPCHECK_CACHE_DIR"] = str(Path(scratch, "store"))
        peer = cost([sys.executable, "-c", "import sympy"])
        show("import sympy", peer, peer, "the import")
        for word in chosen:
            if word in parts:
                parts[word](peer)
            else:
                show(Path(word).name, cost([*CHECK, word], passes=False), peer, "the import")


if __name__ == "__main__":
    main()
