"""A checker for the workers to run. It stands apart because a spawned process must import it by name."""

import ctypes
import os
import time

from stepcheck.check.results import StepResult, Verdict
from stepcheck.script import steps_of
from stepcheck.search.budget import Budget


def misbehave(script, budget, abandoned, starting):
    """Does to each step what its label says, and otherwise proves it."""
    if script.title == "broken":
        raise ValueError("no library")
    for step in steps_of(script.items):
        starting(str(step.index))
        if str(step.index) in abandoned:
            yield StepResult(step, Verdict.UNKNOWN, reason=abandoned[str(step.index)])
            continue
        if step.label == "hang":
            script.path.with_suffix(".pid").write_text(str(os.getpid()))
            time.sleep(600)
        elif step.label == "search":
            script.path.with_suffix(".pid").write_text(str(os.getpid()))
            while True:
                Budget().within(1, time.sleep, 0.01)
        elif step.label == "segfault":
            ctypes.string_at(0)
        elif step.label == "memory":
            raise MemoryError
        yield StepResult(step, Verdict.PROVED, needs=(step.claim,), method=f"{os.getpid()} {budget}")
