"""Read a script: text → tokens → statements → syntax trees → written terms, each with its place in the source."""

from stepcheck.script.model import Problem, Script, Span, steps_of, walk
from stepcheck.script.reader import parse_script, read_script

__all__ = ["Problem", "Script", "Span", "parse_script", "read_script", "steps_of", "walk"]
