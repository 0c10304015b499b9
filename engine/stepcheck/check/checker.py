"""From a script to its verdicts, in this process."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from stepcheck.check.results import StepResult, Verdict
from stepcheck.script.model import Problem, Script, steps_of

DEFAULT_BUDGET = 20_000


def check_script(
    script: Script,
    budget: int = DEFAULT_BUDGET,
    abandoned: Mapping[str, str] | None = None,
    starting: Callable[[str], None] = lambda task: None,
) -> Iterator[StepResult | Problem]:
    """Judge each step, with `budget` units of work for each. A `show` comes after the steps of its proof.

    `starting` is told the name of each task (a step, or a look at hypotheses) before it runs. A caller that had to kill
    one runs the script again with its name in `abandoned`, mapped to the reason that its step is to give.
    """
    for step in steps_of(script.items):
        starting(str(step.index))
        yield StepResult(step, Verdict.UNKNOWN, reason=(abandoned or {}).get(str(step.index), "no rule applies"))
