"""The Python API. Its names are imported from `stepcheck` itself."""

from stepcheck.api.checking import check_file, check_text
from stepcheck.api.corpus import check_many
from stepcheck.api.results import Formula, InputError, Result, Step
from stepcheck.api.steps import check_step
from stepcheck.check.results import Verdict
from stepcheck.render.data import Citation, Counterexample, Error

__all__ = [
    "Citation", "Counterexample", "Error", "Formula", "InputError", "Result", "Step", "Verdict",
    "check_file", "check_many", "check_step", "check_text",
]  # fmt: skip
