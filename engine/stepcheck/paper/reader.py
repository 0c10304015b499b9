"""A file to a paper: its links in the order in which they are to be judged, and its steps."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from pathlib import Path

from stepcheck.paper.chains import Chain, chains
from stepcheck.paper.directives import Directives
from stepcheck.paper.links import Link, Role
from stepcheck.paper.model import Manuscript
from stepcheck.paper.notation import interpret, notation_of
from stepcheck.paper.passages import Passage, passages
from stepcheck.paper.prose import is_hedged, role_after
from stepcheck.paper.reach import Maths, note_reach
from stepcheck.paper.sources import PaperError, Sources
from stepcheck.script import model
from stepcheck.script.model import Problem, Script, Span, Step
from stepcheck.terms import TRUE
from stepcheck.tex.formulas import Notation
from stepcheck.tex.lexemes import Lexeme, lexemes
from stepcheck.tex.syntax import NOTHING, Node, parse
from stepcheck.tex.tokens import Place, Unreadable

SECTION_LENGTH = 400  # passages, after which notation is surveyed afresh
_CONDITIONS = ("if", "for", "when", "provided")
_NO_CLAIMS = ("member", "outside", "tends", "ordered", "update", "distributed")  # context at most


@dataclass(frozen=True)
class Paper:
    script: Manuscript
    links: tuple[Link, ...] = ()


def read_paper(path: Path, root: Path | None = None, text: str | None = None, edited: Path | None = None) -> Paper:
    """Read a .tex or .md file, whose inputs stay within `root`. Whatever stops that is in `problems`.

    `text` is read in place of the file, or of the `edited` one that it includes.
    """
    sources = Sources(root or path.parent, {} if text is None else {os.path.realpath(edited or path): text})
    reader = _Reader()
    try:
        reader.read(passages(sources.tokens(path), sources.theorems))
    except PaperError as error:
        home, source = sources.files[error.place.file] if sources.files else (path, "")
        problem = Problem(_span(error.place, error.place), error.message, error.help)
        return Paper(Manuscript(home, source, "", (), {}, (problem,), inputs=tuple(sources.inputs)))
    (_, source), *included = sources.files
    links = [link for link in reader.links if link.step]
    items = [
        model.Chain(tuple(link.step for link in chain if link.step))
        for _, chain in groupby(links, key=lambda link: (link.first, link.place.file))
    ]
    homes = {link.step.index: link.place.file - 1 for link in links if link.step and link.place.file}
    scripts = tuple(Script(*file, "", (), {}, ()) for file in included)
    return Paper(
        Manuscript(path, source, "", tuple(items), {}, (), included=scripts, homes=homes, inputs=tuple(sources.inputs)),
        tuple(_in_order(reader.links)),
    )


def _span(start: Place, end: Place) -> Span:
    start, end = sorted((start, end if end.file == start.file else start))
    return Span(start.line, start.column, end.line, end.end_column)


def _in_order(links: Sequence[Link]) -> Iterator[Link]:
    """A theorem's conclusion comes after its proof."""
    for _, group in groupby(links, key=lambda link: link.result):
        yield from sorted(group, key=lambda link: link.role is Role.CONCLUSION)


@dataclass
class _Reader:
    links: list[Link] = field(default_factory=list)
    notation: Notation = field(default_factory=Notation)
    directives: Directives = field(default_factory=Directives)
    role: Role = Role.PLAIN
    is_hedged: bool = False
    part: str = ""  # of a result: "statement", "proof", or "between" them
    results: int = 0
    displays: int = 0
    steps: int = 0
    last: tuple[Chain, Link | None] | None = None  # the chain that a display may continue
    alone: Link | None = None  # the last display, if it had no relation

    def read(self, found: list[Passage]) -> None:
        starts = [place for place, each in enumerate(found) if each.kind == "section" or not place % SECTION_LENGTH]
        for start, end in pairwise([*starts, len(found)]):
            self._section(found[start:end])

    def _section(self, section: list[Passage]) -> None:
        found = list(map(Maths, section))
        mentions: dict[int, list[Node]] = {}
        for place, maths in enumerate(found):
            self._follow(maths.passage)
            maths.displays = self.displays
            maths.links = self._links(maths, mentions.setdefault(place, []))
        note_reach(found)
        links = [maths.links for maths in found]
        formulas = [link.formula for group in links for link in group if link.formula is not NOTHING]
        self.notation, facts = notation_of(section, mentions, formulas, self.notation, self.directives)
        for place, fact in facts:
            result = next((link.result for later in range(place, len(section)) for link in links[later]), 0)
            case = None if result else found[place].case  # what a theorem supposes holds all through its proof
            links[place].append(
                Link(section[place].place, fact, Role.PREMISE, is_inline=True, result=result, case=case)
            )
        for link in [link for group in links for link in group]:
            has_content = link.formula is not NOTHING or link.stated
            if not (has_content or link.step or link.unread):
                continue
            term = interpret(link, self.notation) if has_content and not link.unread else None
            if link.step:
                link.step = replace(
                    link.step, claim=term or TRUE, unread=link.unread * (link.relation != "distributed")
                )
            self.links.append(link)

    def _follow(self, passage: Passage) -> None:
        if passage.kind in ("statement", "proof", "end", "section"):
            self.results += passage.kind == "statement"
            is_result = passage.kind in ("statement", "proof")
            self.part = passage.kind if is_result else "between" if self.part == "statement" else ""
            self.role = Role.CONCLUSION if passage.kind == "statement" else Role.PLAIN
        elif passage.kind in ("display", "inline"):
            self.role = role_after(passage.before, self.role, self.part == "statement")
            self.is_hedged = is_hedged(passage)
            self.displays += passage.kind == "display"

    def _links(self, maths: Maths, mentions: list[Node]) -> list[Link]:
        passage = maths.passage
        if passage.kind == "directive":
            stated = [self._placed(link, passage) for link in self.directives.read(passage)]
            for link in [link for link in stated if link.role is Role.PLAIN]:
                self._number(link, ())
            return stated
        if passage.fault:
            return [self._unread(passage, passage.fault)]
        if passage.kind not in ("display", "inline") or (passage.kind == "display" and self.directives.skips()):
            return []
        try:
            earlier = self.last[0] if self.last and passage.kind == "display" else None
            found = maths.chains = chains(lexemes(passage.tokens), earlier, passage.numbers_rows)
        except Unreadable as error:
            return [self._unread(passage, str(error))] if passage.kind == "display" else []
        links: list[Link] = []
        before: Link | None = None
        for chain in found:
            _spell_range(chain)
            sides = list(map(_parsed, chain.sides))
            own = self._chain(chain, sides, passage)
            mentions += [own[0].formula] if own else [side for side in sides if isinstance(side, Node)]
            if own and not chain.is_remark:
                if before and not own[0].previous and (chain.opens_row or chain.lead == "so"):
                    own[0].follows, before.first.is_followed = before, True
                    own[0].is_implied = chain.lead == "so"
                    before.first.is_solved = own[0].is_implied and len(chain.sides[0]) == 1
                before = own[-1]
            if passage.kind == "display" and (chain.opens_row or chain.lead == "so"):
                self.last = chain, own[-1] if own else None
            links = [*own, *links] if chain.is_remark else [*links, *own]
        self.alone = None if passage.kind == "display" else self.alone
        if found and passage.kind == "display" and _is_lone_expression(found):
            links = [self._alone(passage, found[-1])]
        return links

    def _alone(self, passage: Passage, chain: Chain) -> Link:
        """A display with no relation in it is not passed over in silence."""
        side = NOTHING if chain.closing else _parsed(chain.sides[0])
        link = self._unread(passage, side if isinstance(side, str) else "", chain.sides[0])
        link.formula, link.letters = NOTHING if isinstance(side, str) else side, chain.letters(0)
        link.unjudged = "it is stated in words" if chain.closing else "it states no relation"
        self.alone = link
        return link

    def _chain(self, chain: Chain, sides: list[Node | str], passage: Passage) -> list[Link]:
        continues = self.last is not None and chain.sides[0] is self.last[0].sides[-1]
        previous = self.last[1] if self.last and continues else None
        if continues and self.alone:  # it was the left side of this display
            self.alone.step, self.alone.formula = None, NOTHING
        links = []
        for place, sign in enumerate(chain.signs):
            left, right = sides[place : place + 2]
            link = Link(sign.lexeme.place, role=self._role(chain, sign.lexeme), previous=previous)
            link.labels, link.cites = tuple(sign.labels), (*sign.cites, *passage.cites)
            link.letters, link.is_aside = chain.letters(place, place + 1), chain.is_remark or not chain.opens_row
            if isinstance(left, str) or isinstance(right, str):
                link.unread = left if isinstance(left, str) else str(right)
            elif sign.lexeme.text == "approx":
                link.formula = Node("relation", "", (left, Node("relation", "eq"), right))
                link.unjudged = "an approximation cannot be checked"
            else:
                link.formula = Node("relation", "", (left, Node("relation", sign.lexeme.text), right))
            is_claim = link.role is not Role.CONDITION and sign.lexeme.text not in _NO_CLAIMS
            if passage.kind == "display" and (is_claim or (chain.opens_row and sign.lexeme.text == "distributed")):
                start = chain.sides[place] if not (continues and not place) else []
                self._number(link, [*start, sign.lexeme, *chain.sides[place + 1]])
            links.append(previous := self._placed(link, passage))
        return links

    def _role(self, chain: Chain, sign: Lexeme) -> Role:
        if chain.is_remark and any(word in _CONDITIONS for word in chain.lead.split()):
            return Role.CONDITION
        return Role.PREMISE if sign.text == "define" or chain.lead in ("where", "with") else self.role

    def _placed(self, link: Link, passage: Passage) -> Link:
        link.is_inline, link.passage = passage.kind == "inline", self.displays
        link.is_hedged = self.is_hedged and not (link.is_inline and link.is_bound)
        link.result = self.results if self.part else 0
        return link

    def _number(self, link: Link, written: Sequence[Lexeme]) -> None:
        span = _span(written[0].place, written[-1].place) if written else _span(link.place, link.place)
        label = next(iter(link.labels), "")
        link.step = Step(self.steps, span, _span(link.place, link.place), TRUE, label=label, in_paper=True)
        self.steps += 1

    def _unread(self, passage: Passage, reason: str, written: Sequence[Lexeme] = ()) -> Link:
        link = Link(written[0].place if written else passage.place, unread=reason)
        self._number(link, written)
        return self._placed(link, passage)


def _is_lone_expression(found: Sequence[Chain]) -> bool:
    """Not an equation number on a line of its own."""
    kinds = {each.kind for chain in found for each in chain.sides[0]}
    return not any(chain.signs for chain in found) and not kinds <= {"OPEN", "NUMBER", "CLOSE"}


def _spell_range(chain: Chain) -> None:
    """`i = 1, ..., n` is `i ∈ {1, ..., n}`."""
    run = chain.sides[-1]
    if chain.signs and any(each.kind == "DOTS" for each in run[2:5]) and run[1].text == ",":
        sign = chain.signs[-1]
        sign.lexeme = sign.lexeme._replace(text="member") if sign.lexeme.text == "eq" else sign.lexeme
        chain.sides[-1] = [run[0]._replace(kind="OPEN", text="{"), *run, run[-1]._replace(kind="CLOSE", text="{")]


def _parsed(side: list[Lexeme]) -> Node | str:
    """Or why it cannot be."""
    try:
        return parse(side)
    except Unreadable as error:
        return str(error)
