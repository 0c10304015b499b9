"""Every relation that a paper states, with its role in the argument."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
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


BOUNDS = ("lt", "le", "gt", "ge", "ne", "member", "outside")


@dataclass(frozen=True)
class Case:
    """Words such as "under the null hypothesis", outside whose reach a statement need not hold."""

    words: str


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
    is_hedged: bool = False  # by words such as "up to a constant"
    is_aside: bool = False  # beside a display's own statement
    is_solved: bool = False  # an arrow leads from it to a value for one of its letters
    is_particular: bool = False  # its sentence speaks of solving, or of some values
    is_declared: bool = False  # its sentence says "let" or "define"
    conditions: list[Link] = field(default_factory=list)  # under which it is stated
    bounds: list[Link] = field(default_factory=list)  # what is said of its letters around it
    case: Case | None = None  # for which it is stated
    within: Case | None = None  # that the argument has last entered
    successor: Link | None = None  # of a bound, the next on the same letters
    others: frozenset[str] = frozenset()  # of a bound, the letters that may be listed with its own
    sentence: Place | None = None  # that of the first link in its sentence
    passage: int = 0  # counts the displays up to its own
    result: int = 0  # counts the theorems up to the one that it is in; 0 outside them
    unread: str = ""
    unjudged: str = ""  # why there is nothing to judge, though it was read
    letters: frozenset[str] = frozenset()
    step: Step | None = None
    stated: Term | None = None  # in place of a formula, from a comment in the script language
    notation: Notation = field(default_factory=Notation)
    setting: Setting = field(default_factory=Setting)

    def __post_init__(self) -> None:
        self.first: Link = self.previous.first if self.previous else self

    @property
    def relation(self) -> str:
        return self.formula.kids[1].text if self.formula.kind == "relation" else ""

    @property
    def is_bound(self) -> bool:
        """A sign or a range, and not a shape such as `x ∈ R^n`."""
        if self.relation not in BOUNDS:
            return False
        space = self.formula.kids[2]
        is_shape = space.kind == "scripted" and space.kids[0].letters() == ["R_bb"] and space.kids[1] is NOTHING
        return not (is_shape and set(space.kids[2].letters()) - {"plus"})

    @property
    def is_value(self) -> bool:
        """As in "for $n = 1$"."""
        is_remark = self.is_inline or self.role is Role.CONDITION
        return is_remark and self.relation == "eq" and not self.formula.kids[2].letters()

    def reading(self, flipped: frozenset[str] = frozenset()) -> Reading | None:
        return None if self.unread else self.as_read_by(self, self.formula, flipped)

    def reads_alike(self, side: Node, first: frozenset[str], second: frozenset[str]) -> bool:
        """Whether it means the same with either set of doubts flipped."""
        return first == second or self.notation.phrases([side], first) == self.notation.phrases([side], second)

    def as_read_by(self, step: Link, formula: Node, flipped: frozenset[str] = frozenset()) -> Reading | None:
        """One of this link's formulas, with its symbols as the step has them."""
        if self.stated:
            return Reading(
                Interpreter(step.notation.glossary, step.setting).adopted(self.stated), frozenset(), frozenset(), {}
            )
        try:
            reading = step.notation.read(formula, step.setting, flipped)
        except Unreadable:
            return None
        if self.is_hedged:
            return replace(reading, is_loose=True, guesses=reading.guesses | {"its sentence says that it is not exact"})
        return reading
