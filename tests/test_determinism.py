"""The same input gives the same output, whatever the hash seed, the number of workers, the load or the store."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
SLIPS = """
let x, y : real
let n : nat
let A, B : event
let M, N : matrix(2, 2)
x / y * y = x
(x + y)^2 = x^2 + y^2
P(A or B) = P(A) + P(B) expect refuted
M * N = N * M expect refuted
sum(i for i in 1..n) = n^2 / 2 expect refuted
"""


def test_verdicts_witnesses_and_reports_do_not_depend_on_how_they_were_run(tmp_path, request):
    work = tmp_path / "work"
    shutil.copytree(ROOT / "tests" / "paper" / "article", work)
    (work / "slips.deriv").write_text(SLIPS)
    everything = request.config.getoption("--exhaustive")
    shutil.copytree(ROOT / "derivations" / ("" if everything else "tutorial"), work / "derivations")

    def outputs(seed, jobs, *options):
        def stepcheck(*arguments):
            command = [sys.executable, "-m", "stepcheck", *arguments, "--jobs", jobs, *options]
            environment = {**os.environ, "PYTHONHASHSEED": seed, "STEPCHECK_CACHE_DIR": str(tmp_path / "store")}
            return subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True).stdout

        report = tmp_path / f"{seed}.tex"
        verdicts = json.loads(
            stepcheck("check", ".", "--format", "json"), object_hook=lambda each: each | {"seconds": 0}
        )
        stepcheck("report", "slips.deriv", "derivations", "-o", str(report))
        return verdicts, report.read_bytes()

    with ThreadPoolExecutor() as at_once:  # so each is the others' load, and two share a store
        first, *others = at_once.map(lambda each: outputs(*each), [("1", "1", "--no-cache"), ("2", "3"), ("3", "1")])
    assert others == [first, first]
    found = {step["verdict"] for file in first[0]["files"] for step in file["steps"]}
    assert found >= {"proved", "conditional", "refuted", "assumed"}
