"""A script once it is read: statements over written terms, each with its place in the source."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from stepcheck.terms import Symbol, Term

HOLE = "?"  # the name of the variable that stands for each hole of a worksheet


@dataclass(frozen=True, order=True)
class Span:
    """Lines and columns count from 1, in characters of the file as saved; `end_column` is one past the end."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Problem:
    """An error in the input."""

    span: Span
    message: str
    help: str = ""


@dataclass(frozen=True)
class Prose:
    span: Span
    text: str


@dataclass(frozen=True)
class Let:
    """Declares variables; a matrix is given inside its `shaped`, a family of matrices at its `parameters`."""

    span: Span
    variables: tuple[Term, ...]  # bare `variable` terms
    written: tuple[Term, ...]  # each as it is declared: x, a[i], f(x), shaped(A, n, m)
    facts: tuple[Term, ...]  # what the declaration assumes: `in (0, 1)`, `in V`, `random V`, dimensions of at least 1


@dataclass(frozen=True)
class Assume:
    span: Span
    name: str  # empty if it has none
    statement: Term


@dataclass(frozen=True)
class Define:
    """Only for display: every use is an `abbreviation` that carries its own expansion."""

    span: Span
    head: Term  # the abbreviation at its own parameters; `head.args[0]` is the body


@dataclass(frozen=True)
class Hint:
    """One entry after `by`: a name or label, perhaps with values for its variables, or words for the reader."""

    span: Span
    text: str
    is_prose: bool = False
    values: tuple[tuple[Term, Term], ...] = ()  # (the cited result's variable, its value)


@dataclass(frozen=True)
class Step:
    """One link of a chain, a statement on a line of its own, or a `show`."""

    index: int  # its position among the script's steps, in source order
    span: Span  # from the left side's start to the right side's end
    sign: Span  # the relation sign; for a `show`, the keyword
    claim: Term
    hints: tuple[Hint, ...] = ()
    label: str = ""
    expect: Literal["refuted", "conditional"] | None = None
    admitted: bool = False
    spans: dict[Term, Span] = field(default_factory=dict, compare=False)  # where closed subterms first stand
    in_paper: bool = False  # then it fails only if it is refuted
    unread: str = ""  # in a paper, the construct that has no reading; the claim then says nothing

    @property
    def is_open(self) -> bool:
        return has_hole(self.claim)


@dataclass(frozen=True)
class Chain:
    """Where there are several steps, each claim's `args[1]` is the next one's `args[0]`."""

    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Induction:
    """The step proves the claim at `variable + proved` from `ih` at `variable + known`."""

    span: Span
    variable: Term
    start: Term
    known: int  # (known, proved) is (0, 1) for `step`, (-1, 0) for `step n`, and (1, 0) going down
    proved: int
    base: Block
    step: Block


@dataclass(frozen=True)
class Case:
    span: Span
    condition: Term
    body: Block


@dataclass(frozen=True)
class Cases:
    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Result:
    """A theorem or lemma. An Induction or Cases can only be the last item of `proof`, or of a block within it."""

    span: Span
    keyword: Literal["theorem", "lemma"]
    name: str
    tags: tuple[str, ...]
    setting: Block  # all that comes before `show`
    show: Step
    proof: Block


@dataclass(frozen=True)
class Axiom:
    span: Span
    name: str
    tags: tuple[str, ...]
    statement: Term


@dataclass(frozen=True)
class Import:
    span: Span
    script: Script


Item = Prose | Let | Assume | Define | Chain | Induction | Cases | Result | Axiom | Import
Block = tuple[Item, ...]


@dataclass(frozen=True)
class Script:
    """A script with `problems` is not checked, and its `items` may be incomplete."""

    path: Path
    source: str
    title: str
    items: Block
    notation: dict[Symbol, str]  # LaTeX from `as "..."`, for variables and definitions
    problems: tuple[Problem, ...]
    outside: tuple[Hint, ...] = ()  # the names after `by` that it does not declare, which the library may know
    inputs: tuple[Path, ...] = ()  # the files that reading it opened or looked for


def has_hole(term: Term) -> bool:
    return any(each.data.name == HOLE for each in term.free)


def walk(block: Block) -> Iterator[Item]:
    """Every item in source order, nested ones too, but not those of imported scripts."""
    for item in block:
        yield item
        match item:
            case Result():
                yield from walk(item.setting + item.proof)
            case Induction():
                yield from walk(item.base + item.step)
            case Cases():
                for case in item.cases:
                    yield from walk(case.body)


def steps_of(block: Block) -> list[Step]:
    steps: list[Step] = []
    for item in walk(block):
        steps += item.steps if isinstance(item, Chain) else [item.show] if isinstance(item, Result) else []
    return sorted(steps, key=lambda step: step.index)
