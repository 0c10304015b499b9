"""Check the equation chains of mathematical papers, step by step.

>>> import stepcheck
>>> stepcheck.check_step("(x^2 - 1) / (x - 1)", "x + 1").needs
['x - 1 != 0']

The names here are loaded on first use, because the command line and every worker import this module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stepcheck.api import (
        Citation,
        Counterexample,
        Error,
        Formula,
        InputError,
        Result,
        Step,
        Verdict,
        check_file,
        check_many,
        check_step,
        check_text,
    )

__all__ = [
    "Citation", "Counterexample", "Error", "Formula", "InputError", "Result", "Step", "Verdict",
    "check_file", "check_many", "check_step", "check_text",
]  # fmt: skip

if not TYPE_CHECKING:  # a type checker is to see a misspelt name

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("stepcheck.api"), name)


def __dir__() -> list[str]:
    return list(__all__)


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext stepcheck` calls."""
    import_module("stepcheck.notebook").install(shell)
