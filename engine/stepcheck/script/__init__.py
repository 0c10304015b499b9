"""Read a script: text → tokens → statements → syntax trees → written terms, each with its place in the source."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stepcheck.script.model import Problem, Script, Span, steps_of, walk

if TYPE_CHECKING:
    from stepcheck.script.reader import parse_script, read_script
else:  # a process that only shows results needs the model, and not the reader

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("stepcheck.script.reader"), name)


__all__ = ["Problem", "Script", "Span", "parse_script", "read_script", "steps_of", "walk"]
