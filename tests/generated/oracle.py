"""One generated step goes through the reader and the checker, and the evaluator then tries what was proved."""

import signal
import traceback
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from stepcheck.check.checker import Checker, whole_library
from stepcheck.check.results import StepResult, Verdict
from stepcheck.refute import Effort, sampling
from stepcheck.refute.judgement import Finding
from stepcheck.refute.sampling import Allowance, judgements
from stepcheck.refute.search.problem import Problem, problem
from stepcheck.script import parse_script, steps_of
from stepcheck.script.model import Assume, Let

BUDGETS = (3_000, *[400] * 49)  # taken in turn
HUNT = Allowance(attempts=7, work=400, each=20_000)  # the checker's own search for a counterexample
SHORTER_HUNT = Allowance(attempts=2, work=200, each=5_000)  # for a mutated step, whose refutation is never a fault
AUDIT = Allowance(attempts=7, work=600, each=20_000)
CLOSER_AUDIT = Allowance(attempts=16, work=1_500, each=20_000)  # for a mutated step
CPU_SECONDS = 2


@dataclass(frozen=True)
class Outcome:
    verdict: str  # or "ill-sorted", "contradictory", "timeout" or "crash"
    confirmed: bool = False  # whether the evaluator found a point at which the proved step holds
    fault: str = ""


class _Timeout(BaseException):
    pass


@contextmanager
def _time_limit():
    def expire(*_):
        raise _Timeout

    previous = signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS, 0.5)  # it repeats, since a destructor swallows exceptions
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


@contextmanager
def _thrifty(hunt):
    """A short hunt with no values from Z3, and neither shrinking nor a plot of what it finds."""
    with (
        patch.dict(sampling.ALLOWANCES, {Effort.FULL: hunt}),
        patch.multiple(sampling, _PROPOSALS=0, shrunk=lambda task, failing, budget: failing),
        patch("stepcheck.refute.display.plot", lambda *_: None),
    ):
        yield


def outcome(step):
    library = whole_library()
    try:
        with _time_limit():
            return _outcome(step, library)
    except _Timeout:
        return Outcome("timeout")
    except Exception:
        return Outcome("crash", fault=traceback.format_exc(limit=-4))


def _outcome(step, library):
    script = parse_script(step.script)
    if script.problems or not steps_of(script.items):  # a line that starts with `+ ` continues the one above
        return Outcome("ill-sorted")
    checker = Checker(library, BUDGETS[step.number % len(BUDGETS)], abandoned={"0 advice": ""})
    with _thrifty(SHORTER_HUNT if step.mutation else HUNT):
        result, *_ = checker.run(script)
    if not isinstance(result, StepResult):
        return Outcome("contradictory")
    if result.verdict is Verdict.REFUTED and not step.mutation:
        return Outcome("refuted", fault=f"a true step is refuted: {result.witness}")
    if result.verdict not in (Verdict.PROVED, Verdict.CONDITIONAL):
        return Outcome(result.verdict.value)
    task = problem(result.step.claim, [*hypotheses(script), *result.needs])
    task = Problem(task.claim, task.hypotheses + sum(task.unrelated, ()))
    confirmed = False
    for found in judgements(task, CLOSER_AUDIT if step.mutation else AUDIT):
        if found.finding in (Finding.FAILS, Finding.UNDEFINED):
            cells = found.ev.point.cells
            point = {f"{cell.variable}{list(cell.place)} {cell.role}": cells[cell] for cell in found.ev.read}
            fault = f"{result.verdict} with needs {result.needs}, but {found.finding.name} at {point}"
            return Outcome(result.verdict.value, fault=fault)
        confirmed |= found.finding in (Finding.HOLDS, Finding.CLOSE, Finding.IDLE)
    return Outcome(result.verdict.value, confirmed)


def hypotheses(script):
    for item in script.items:
        yield from item.facts if isinstance(item, Let) else [item.statement] if isinstance(item, Assume) else []
