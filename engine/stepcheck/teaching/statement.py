"""Whether a submission is the worksheet, with work added and nothing else.

All that the worksheet states must be there, in the same block and order. What the student adds may assume nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from stepcheck.script.errors import START
from stepcheck.script.model import (
    Assume,
    Axiom,
    Block,
    Cases,
    Chain,
    Define,
    Import,
    Induction,
    Item,
    Let,
    Prose,
    Result,
    Script,
    Span,
    Step,
    has_hole,
    steps_of,
    walk,
)
from stepcheck.script.reader import BUILT_IN_NAMES
from stepcheck.teaching.links import SYMMETRIC, Link
from stepcheck.teaching.outcomes import Objection
from stepcheck.teaching.patterns import Spelling, fills, is_hole
from stepcheck.teaching.places import is_gap
from stepcheck.terms import Term

_NOUNS = {
    Let: "declaration", Assume: "hypothesis", Define: "definition", Axiom: "axiom", Import: "import", Chain: "chain",
    Result: "result", Induction: "induction", Cases: "split into cases",
}  # fmt: skip
_ALSO_SERVES = {"le": "lt", "lt": "le", "ge": "gt", "gt": "ge"}


@dataclass(frozen=True)
class Stretch:
    """The student's steps from one line of a worksheet's chain to the next line that is more than a `?`."""

    given: tuple[Step, ...]
    written: tuple[Step, ...]


@dataclass
class Comparison:
    """Making one compares the two scripts. `theirs` respells the worksheet's terms, and `ours` the submission's."""

    worksheet: Script
    submission: Script
    objections: list[Objection] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)
    given: dict[int, Step] = field(default_factory=dict)  # the worksheet's step, by the index of the one that is it

    def __post_init__(self) -> None:
        self.theirs, self.ours = Spelling(self.worksheet), Spelling(self.submission)
        self._taken = BUILT_IN_NAMES | {name for item in walk(self.worksheet.items) for name in _declared(item)}
        self._block(self.worksheet.items, self.submission.items, START)
        for step in steps_of(self.submission.items):
            given = self.given.get(step.index)
            excused = given if given and not given.is_open else None
            if step.admitted and not (excused and excused.admitted):
                self._object(step.span, "`by admit` takes this step on trust", "prove it")
            if step.expect and not (excused and excused.expect == step.expect):
                self._object(step.span, "`expect` cannot excuse a step", "remove it, and mend the step")

    def _object(self, span: Span, message: str, help: str) -> None:
        self.objections.append(Objection(span, message, help))

    def _block(self, given: Block, written: Block, span: Span) -> None:
        start = 0
        for item in [each for each in given if not (isinstance(each, Prose) or is_gap(each))]:
            found = next((at for at in range(start, len(written)) if self._is_kept(item, written[at])), None)
            if found is None:
                message = f"the {_NOUNS[type(item)]} on line {_span(item).line} of the worksheet is changed or missing"
                self._object(span, message, "copy it back, and write only in its holes or between its lines")
                continue
            self._added(written[start:found])
            self._inside(item, written[found])
            start = found + 1
        self._added(written[start:])

    def _is_kept(self, given: Item, written: Item) -> bool:
        if isinstance(given, Chain):
            return isinstance(written, Chain) and bool(self._stretches(given, written))
        return type(given) is type(written) and _outline(given, self.theirs) == _outline(written, self.ours)

    def _inside(self, given: Item, written: Item) -> None:
        match given, written:
            case Chain(), Chain():
                for stretch in self._stretches(given, written):
                    self.stretches.append(stretch)
                    link = Link.of(stretch.given[0].claim)
                    if len(stretch.given) == len(stretch.written) == 1 and not (
                        is_hole(link.left) or is_hole(link.right)
                    ):
                        self.given[stretch.written[0].index] = stretch.given[0]
            case Result(), Result():
                self._block(given.setting, written.setting, written.span)
                if self.theirs(given.show.claim) is not self.ours(written.show.claim):
                    help = f"copy line {given.show.sign.line} of the worksheet, and all that it uses, unchanged"
                    self._object(written.show.span, "this is not the worksheet's claim", help)
                self.given[written.show.index] = given.show
                self._block(given.proof, written.proof, written.span)
            case Induction(), Induction():
                self._block(given.base, written.base, written.span)
                self._block(given.step, written.step, written.span)
            case Cases(), Cases():
                for theirs, ours in zip(given.cases, written.cases, strict=True):
                    self._block(theirs.body, ours.body, ours.span)

    def _added(self, items: Block) -> None:
        for item in walk(items):
            if isinstance(item, (Assume, Axiom, Import)):
                message = f"the worksheet has no such {_NOUNS[type(item)]} here"
                self._object(item.span, message, "use only what the worksheet gives")
            if isinstance(item, Let) and item.facts:
                self._object(item.span, "this declaration adds a hypothesis", "declare it with a plain sort")
            for name in _declared(item):
                if name in self._taken:
                    self._object(_span(item), f"this gives `{name}` another meaning", "choose a new name")

    def _stretches(self, given: Chain, written: Chain) -> list[Stretch]:
        """Empty unless `written` has the same ends, passes through the same lines, and claims as much."""
        theirs = [Link.of(self.theirs(step.claim)) for step in given.steps]
        ours = [Link.of(self.ours(step.claim)) for step in written.steps]
        wanted, lines = _lines(theirs), _lines(ours)
        if not (fills(wanted[0], lines[0]) and fills(wanted[-1], lines[-1])):
            return []
        marks = [(0, 0)]
        for place, line in list(enumerate(wanted))[1:-1]:
            if not is_hole(line):
                found = next((at for at in range(marks[-1][1] + 1, len(ours)) if fills(line, lines[at])), None)
                if found is None:
                    return []
                marks.append((place, found))
        parts = [(slice(a, b), slice(c, d)) for (a, c), (b, d) in pairwise([*marks, (len(theirs), len(ours))])]
        if not all(_claims_as_much(theirs[first], ours[second]) for first, second in parts):
            return []
        return [Stretch(given.steps[first], written.steps[second]) for first, second in parts]


def _lines(links: Sequence[Link]) -> list[Term]:
    return [links[0].left, *[link.right for link in links]]


def _claims_as_much(given: Sequence[Link], written: Sequence[Link]) -> bool:
    asked, used = ([link.op for link in links if link.op not in SYMMETRIC] for links in (given, written))
    domains = {link.domains for link in given}
    return (
        set(used) <= {*asked, *[_ALSO_SERVES.get(op) for op in asked]}
        and {"lt", "gt"}.intersection(asked) <= set(used)
        and asked.count("ne") == used.count("ne")
        and all(link.domains in domains or (link.op == "eq" and "propto" in asked) for link in written)
    )


def _outline(item: Item, spelt: Spelling) -> object:
    """All that an item says, apart from the blocks within it."""
    match item:
        case Let():
            return tuple(map(spelt, (*item.written, *item.facts)))
        case Assume() | Axiom():
            return spelt(item.statement)
        case Define():
            return item.head.data.name, tuple(map(spelt, item.head.args))
        case Import():
            return item.script.path
        case Result():
            return item.name
        case Induction():
            return spelt(item.variable), spelt(item.start), item.known, item.proved
        case Cases():
            return [spelt(case.condition) for case in item.cases]
    return None


def _declared(item: Item) -> Iterator[str]:
    for term in item.variables if isinstance(item, Let) else [item.head] if isinstance(item, Define) else []:
        yield term.data.name


def _span(item: Item) -> Span:
    return (
        item.steps[0].span if isinstance(item, Chain) else item.cases[0].span if isinstance(item, Cases) else item.span
    )


def open_ends(worksheet: Script) -> Iterator[tuple[Step, int]]:
    """Where a chain starts or ends in a line with a hole, so that it states no claim: the step, and its side."""
    for item in walk(worksheet.items):
        if isinstance(item, Chain) and not is_gap(item):
            ends = (item.steps[0], 0), (item.steps[-1], 1)
            yield from ((step, side) for step, side in ends if has_hole(_lines([Link.of(step.claim)])[side]))
