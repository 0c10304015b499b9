"""Every relation that a paper states, with its role in the argument."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from stepcheck.script.model import Step
from stepcheck.terms import Term
from stepcheck.tex.chance import Setting
from stepcheck.tex.formulas import Notation, Reading
from stepcheck.tex.meaning import Interpreter
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Place, Unreadable


class Role(Enum):
    PLAIN = auto()
    PREMISE = auto()  # introduced by "let", "suppose" or "where", or written with `:=`
    CONDITION = auto()  # in force only in its own display, as after "if"
    CONCLUSION = auto()  # what a theorem claims


@dataclass(eq=False)
class Link:
    """One relation of a chain. Only those in displays are steps; the others are context."""

    place: Place  # of its sign
    formula: Node = NOTHING
    role: Role = Role.PLAIN
    labels: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()  # an empty one is a reason in words
    previous: Link | None = None  # in its chain
    follows: Link | None = None  # the equation on the row before, of which it may be a consequence
    is_implied: bool = False  # an arrow says that it is
    is_followed: bool = False
    is_inline: bool = False
    passage: int = 0  # counts the displays up to its own
    result: int = 0  # counts the theorems up to the one that it is in; 0 outside them
    unread: str = ""
    unjudged: str = ""  # why there is nothing to judge, though it was read
    letters: frozenset[str] = frozenset()
    step: Step | None = None
    stated: Term | None = None  # in place of a formula, from a comment in the script language
    notation: Notation = field(default_factory=Notation)
    setting: Setting = field(default_factory=Setting)

    @property
    def relation(self) -> str:
        return self.formula.kids[1].text if self.formula.kind == "relation" else ""

    @property
    def first(self) -> Link:
        link = self
        while link.previous:
            link = link.previous
        return link

    def reading(self, flipped: frozenset[str] = frozenset()) -> Reading | None:
        return None if self.unread else self.as_read_by(self, self.formula, flipped)

    def as_read_by(self, step: Link, formula: Node, flipped: frozenset[str] = frozenset()) -> Reading | None:
        """One of this link's formulas, with its symbols as the step has them."""
        if self.stated:
            return Reading(
                Interpreter(step.notation.glossary, step.setting).adopted(self.stated), frozenset(), frozenset(), {}
            )
        try:
            return step.notation.read(formula, step.setting, flipped)
        except Unreadable:
            return None
