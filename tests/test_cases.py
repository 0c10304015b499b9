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

import pytest

from stepcheck.check.checker import DEFAULT_BUDGET, check_script
from stepcheck.check.results import StepResult
from stepcheck.render.text import script_text
from stepcheck.script import parse_script, steps_of

FOLDER = Path(__file__).parent / "cases"
MISSED = {line.split()[0] for line in (FOLDER / "missed.txt").read_text().splitlines() if line[:1].isalpha()}


def cases_in(path):
    parts = re.split(r"^=== (\S+) (\S+)[ \t]*\n", path.read_text(encoding="utf-8"), flags=re.M)
    return list(zip(parts[1::3], parts[2::3], parts[3::3], strict=True))


def pytest_generate_tests(metafunc):
    if "expected" not in metafunc.fixturenames:
        return
    cases = {}
    for path in sorted(FOLDER.glob("*.cases")):
        for name, expected, source in cases_in(path):
            if metafunc.config.getoption("--exhaustive") or path.stem == "traps" or crc32(name.encode()) % 3 == 0:
                cases[f"{path.stem}/{name}"] = expected, source, name in MISSED
    metafunc.parametrize(("expected", "source", "missed"), cases.values(), ids=cases.keys())


def test_case(expected, source, missed):
    script = parse_script(source)
    budget = 5_000 if missed or expected == "not-proved" else DEFAULT_BUDGET
    without_advice = {f"{step.index} advice": "" for step in steps_of(script.items)}
    events = list(script.problems or check_script(script, budget, without_advice))
    verdicts = [str(each.verdict) if isinstance(each, StepResult) else "error" for each in events]
    if expected == "not-proved":
        assert "error" in verdicts or verdicts[-1] != "proved"
    elif missed:  # then the verdicts need only be sound
        assert set(verdicts) != {"proved"} if expected == "refuted" else "refuted" not in verdicts
    elif expected == "refuted":
        assert "refuted" in verdicts
    else:
        assert set(verdicts) - {"proved"} == {expected} - {"proved"}


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("algebra-kalman-scalar-update-1", "P - 2 * K * H * P + K^2 * S"),
        ("sums-running-mean-3", "(x[n + 1] - mean(n)) / (n + 1)"),
        ("sums-adam-bias-correction-2", "sum(beta^j for j in 0..t - 1)"),
        ("probability-inclusion-exclusion-3", "+ P(A, B, C)"),
        ("matrix-ols-gradient-2", "+ 2 * X' * X * b"),
        ("induction-case-soft-threshold-1", "lambda >= 0"),
        ("probability-screening-off-2", "independent(A, B | C)"),
    ],
)
def test_a_slip_gets_the_edit_or_the_hypothesis_that_undoes_it(name, advice):
    source = next(source for each, _, source in cases_in(FOLDER / "slips.cases") if each == name)
    (result,) = check_script(parse_script(source))
    assert any(script_text(each).endswith(advice) for each in (result.repair, result.rescue) if each)
