"""Checking one step, given as its two sides."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from stepcheck.api.checking import Options
from stepcheck.api.engine import exclusive
from stepcheck.api.results import InputError, Result, Step
from stepcheck.check.files import Source
from stepcheck.terms import RELATIONS

_PATH = Path("<step>")
_PROPORTION = re.compile(r"propto\[\w+\]")


def check_step(
    lhs: Any,
    rhs: Any,
    assuming: Any = (),
    *,
    relation: str = "=",
    time_limit: float | None = None,
    budget: int | None = None,
    cache: bool = True,
) -> Step:
    """Check that both sides are defined and in the `relation`, for all values that satisfy `assuming`.

    The sorts of undeclared names are inferred, and the step's `script` shows what was checked. A capital is a number
    unless something shows it to be a matrix, so `A * B = B * A` is proved. The options are those of `check_file`.

    Args:
        lhs, rhs: Each is script text, LaTeX, a SymPy expression or a number.
        assuming: One hypothesis or several, in any of those forms. Text may also be a `let` or a `define`.
        relation: One of `=`, `!=`, `<`, `<=`, `>`, `>=`, `<=>`, `=>` and `propto[x]`.

    Raises:
        InputError: If a part cannot be read faithfully, or the hypotheses contradict each other.
    """
    relation = "=" if relation == "==" else relation
    if relation not in RELATIONS.values() and not _PROPORTION.fullmatch(str(relation)):
        raise InputError(f"relation: {relation!r} is none of {', '.join(RELATIONS.values())} and propto[x]")
    is_one = isinstance(assuming, str | bytes) or hasattr(assuming, "atoms")  # some of SymPy's objects are iterable
    is_several = isinstance(assuming, Iterable) and not is_one
    hypotheses = list(assuming) if is_several else [assuming] * (assuming is not None)
    return _checked(lhs, relation, rhs, hypotheses, Options(time_limit, budget, cache))


@exclusive
def _checked(lhs: Any, relation: str, rhs: Any, hypotheses: list[Any], options: Options) -> Step:
    from stepcheck.api.scripting import StepScript

    script = StepScript(lhs, relation, rhs, hypotheses)
    (file,) = options.verdicts(Source(_PATH, _PATH.parent, text=script.text))
    if file.problems:
        raise script.error(file.problems[0])
    (step,) = Result.of([file], script.symbols).steps
    return replace(step, _remarks=script.remarks)
