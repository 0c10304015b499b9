"""Scripts with expected verdicts. A case is a header `=== NAME EXPECTATION` and a script.

| proved      | every step is proved                                               |
| conditional | some step is conditional, and the rest are proved                  |
| refuted     | some step is refuted                                               |
| not-proved  | the last `show`, or else the last step, is not proved              |

By default a fixed third of each file runs, and every trap; `--exhaustive` runs them all.
"""

import re
from pathlib import Path
from zlib import crc32

from stepcheck.check.checker import check_script
from stepcheck.check.results import StepResult
from stepcheck.script import parse_script

FOLDER = Path(__file__).parent / "cases"
MISSED = {line.split()[0] for line in (FOLDER / "missed.txt").read_text().splitlines() if line[:1].isalpha()}


def pytest_generate_tests(metafunc):
    cases = {}
    for path in sorted(FOLDER.glob("*.cases")):
        parts = re.split(r"^=== (\S+) (\S+)[ \t]*\n", path.read_text(encoding="utf-8"), flags=re.M)
        for name, expected, source in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if metafunc.config.getoption("--exhaustive") or path.stem == "traps" or crc32(name.encode()) % 3 == 0:
                cases[f"{path.stem}/{name}"] = expected, source, name in MISSED
    metafunc.parametrize(("expected", "source", "missed"), cases.values(), ids=cases.keys())


def test_case(expected, source, missed):
    script = parse_script(source)
    events = list(
        script.problems or check_script(script, budget=5_000 if missed or expected == "not-proved" else 60_000)
    )
    verdicts = [str(each.verdict) if isinstance(each, StepResult) else "error" for each in events]
    if expected == "not-proved":
        assert "error" in verdicts or verdicts[-1] != "proved"
    elif missed:  # then the verdicts need only be sound
        assert set(verdicts) != {"proved"} if expected == "refuted" else "refuted" not in verdicts
    elif expected == "refuted":
        assert "refuted" in verdicts
    else:
        assert set(verdicts) - {"proved"} == {expected} - {"proved"}
