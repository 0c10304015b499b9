"""What the rest of the program is shown of a paper."""

from __future__ import annotations

from dataclasses import dataclass, field

from stepcheck.script.model import Script


@dataclass(frozen=True)
class Manuscript(Script):
    """`items` has the steps of all its files. Those of an included file are placed in that file."""

    included: tuple[Script, ...] = ()
    homes: dict[int, int] = field(default_factory=dict)  # a step's index, and which of `included` holds it
