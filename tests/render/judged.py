"""Scripts with verdicts that a test chooses, so that the renderers are tested apart from the checker."""

from pathlib import Path

from stepcheck.check.checker import check_script
from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.script import parse_script, steps_of


def read(source, path="proof.deriv"):
    script = parse_script(source, Path(path))
    assert not script.problems, script.problems
    return script


def claim(declarations, text):
    """The term that `text` states after `declarations`."""
    return read(f"{declarations}\nassume {text}\n").items[-1].statement


def checked(script, **options):
    """With the checker's own verdicts."""
    found = list(script.problems or check_script(script, **options))
    steps = sorted((each for each in found if isinstance(each, StepResult)), key=lambda each: each.step.index)
    return FileResult(script, tuple(each for each in found if not isinstance(each, StepResult)), tuple(steps))


def judged(source, *outcomes, path="proof.deriv"):
    """Each outcome holds the fields of one step's result, in source order. The remaining steps are proved."""
    script = read(source, path)
    chosen = dict(enumerate(outcomes))
    results = [
        StepResult(step, **{"verdict": Verdict.PROVED, **chosen.get(step.index, {})}) for step in steps_of(script.items)
    ]
    return FileResult(script, (), tuple(results))
