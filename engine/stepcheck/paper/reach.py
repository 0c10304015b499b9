"""How far each statement reaches: the conditions, bounds and words around it that limit where it holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from stepcheck.paper.chains import Chain
from stepcheck.paper.links import Case, Link, Role
from stepcheck.paper.passages import Passage

MOST_RECENT = 40  # statements that one condition governs, and sets of letters whose bounds are kept
_STATEMENT, _SYMBOL = "⟦=⟧", "⟦x⟧"
_KINDS = r"(?:non-?zero|(?:non-?)?(?:positive(?![ -](?:semi|definite))|negative)|even|odd|large|small|distinct)"
_SENTENCE_END = re.compile(r"[.?][\"'”)]{0,2}\s+(?=[^a-z(\\])|\n[ *#\[\d().-]{0,9}(?=[A-Z])")
_IF = r"if|when(?:ever)?|provided(?: that)?|(?:as|so) long as"
_CONDITION = {
    "display": re.compile(rf"\b(?:{_IF})[\s,:]*$", re.I),
    "inline": re.compile(
        rf"\b(?:{_IF}|for(?: all| any| every| each| some)?|at|under|(?:given|assuming)(?: that)?"
        r"|case(?: of| that| where| \w+[:.])?)[\s,:*_(]*$",
        re.I,
    ),
}
_MORE = re.compile(r"[ ,]*(?:and |or )?")
_SOME_VALUES = (
    r"with (?:high probability|probability at least)|"
    r"otherwise|at (?:the |an? |this )?(?:optim|maxim|minim|solution|equilib|fixed|steady|stationary|boundary)\w*"
    r"|(?:on|in|within|outside)(?: of)? (?:the|its|this) (?:support|event|interval|region)"
    rf"|for (?:all |any |every |{_SYMBOL} )?(?:sufficiently )?{_KINDS}\b(?![\w ]{{0,12}}{_STATEMENT})"
)
_CASE = re.compile(
    rf"\b(?:(?:under|{_IF}|unless|in (?:the |a )?(?:special )?case)\b(?![\w\s,:]{{0,9}}{_STATEMENT})"
    r"(?! (?:we|one|and only|you|this|these|that|the above|\w+ing)\b)"
    rf"|{_SOME_VALUES})"
    r"(?:[\w -]|⟦x⟧){0,30}(?:\b|(?<=⟧))",
    re.I,
)
_PARTICULAR = re.compile(
    r"\b(?:solv\w+|solutions?|(?<!square )roots?|fixed point|for some|there (?:is|are|exists?)|setting|equating"
    rf"|satisf\w+|conditions?|constraints?|requir\w+|seek|find(?! that|:)|{_SOME_VALUES})\b"
    r"|[\w⟧] (?:such that|for which)",
    re.I,
)
_CARRIES_ON = re.compile(r"\W*(?:Then|Thus|Hence|So|Therefore|This|It follows|(?:In|Under) th(?:is|at|ese)|Here)\b")
_LEAVES = re.compile(r"\b(?:general|alternative|conversely|other hand|(?:now|next),? (?:we|let|con|sup|ass))", re.I)
_DESCRIBES = re.compile(rf"\b(?:{_KINDS}|between|greater|less|at least|at most)\b")
_LINK = re.compile(r"\[[^][]*\]")  # its words name a result, and qualify nothing
_DEFINES = re.compile(r"\b(?:let|defin\w+|denot\w+)\b", re.I)


@dataclass
class Maths:
    """What one passage holds."""

    passage: Passage
    displays: int = 0  # up to its own
    chains: Sequence[Chain] = ()
    links: list[Link] = field(default_factory=list)
    case: Case | None = None  # for which its sentence is stated


@dataclass
class _Sentence:
    text: str = ""  # with marks in place of its maths
    is_in_proof: bool = False  # where a case lasts until it is left
    links: list[Link] = field(default_factory=list)  # in the order written
    conditions: set[Link] = field(default_factory=set)  # those after "if" or "for"
    maths: list[Maths] = field(default_factory=list)
    symbols: list[Link] = field(default_factory=list)  # maths that states nothing


def note_reach(section: Sequence[Maths]) -> None:
    """Give each link its conditions, its bounds and its case."""
    bounds = _Bounds()
    case = within = None
    for sentence in _sentences(section):
        text = _LINK.sub("", sentence.text)
        said = _CASE.search(text)
        case = Case(_words(said.group())) if said else case if _CARRIES_ON.match(text) else None
        within = case or (within if sentence.is_in_proof and not _LEAVES.search(text) else None)
        is_particular, is_declared = bool(_PARTICULAR.search(text)), bool(_DEFINES.search(text))
        _attach_conditions(sentence)
        for maths in sentence.maths:
            maths.case = case
        for symbol in sentence.symbols if said or _DESCRIBES.search(sentence.text) else ():
            bounds.add(symbol)
        for link in sentence.links:
            link.case, link.within, link.sentence = case, within, sentence.links[0].place
            link.is_particular, link.is_declared = is_particular, is_declared
            (bounds.add if _limits_its_letters(link) else bounds.attach)(link)


@dataclass
class _Bounds:
    """The last word on each set of letters. It also bears on what was said since the display before."""

    latest: dict[tuple[frozenset[str], bool], list[Link]] = field(default_factory=dict)
    recent: list[Link] = field(default_factory=list)

    def attach(self, link: Link) -> None:
        own = {each.letters for each in link.conditions}
        groups = [group for (letters, _), group in self.latest.items() if letters & link.letters and letters not in own]
        link.bounds = [
            each
            for group in groups
            for each in group
            if each.role is not Role.CONDITION or each.sentence == link.sentence
        ]
        self.recent = [*[each for each in self.recent[-MOST_RECENT:] if each.passage == link.passage], link]

    def add(self, bound: Link) -> None:
        for each in [each for each in self.recent if each.passage >= bound.passage and not bound.is_value]:
            is_settled = any(own.letters == bound.letters for own in each.conditions)
            each.bounds += [bound] * bool(each.letters & bound.letters and not is_settled)
        key = bound.letters, bound.is_bound
        group = self.latest.pop(key, [])[-3:]
        for each in [each for each in group if not _stand_together(each, bound)]:
            each.successor = bound
        self.latest[key] = [*[each for each in group if not each.successor], bound]
        if len(self.latest) > MOST_RECENT:
            del self.latest[next(iter(self.latest))]


def _stand_together(first: Link, second: Link) -> bool:
    """As `0 < p` and `p < 1` do, unless they are the conditions of two cases."""
    return first is second.previous or (first.sentence == second.sentence and first.role is not Role.CONDITION)


def _limits_its_letters(link: Link) -> bool:
    is_supposed = link.is_inline or link.is_aside or link.is_followed or link.role is Role.PREMISE
    return link.is_value or (link.is_bound and (is_supposed or len(link.letters) == 1))


def _attach_conditions(sentence: _Sentence) -> None:
    """A condition governs the statements just before it, and no others; or else all that follow it."""
    leading: list[Link] = []
    governed: list[Link] = []
    is_closed = False
    for link in sentence.links:
        if link not in sentence.conditions and not (link.is_bound and link.is_aside):
            link.conditions += leading
            governed, is_closed = [link] if is_closed else [*governed[-MOST_RECENT:], link], False
        elif governed:
            for each in governed:
                each.conditions = [*each.conditions[-MOST_RECENT:], link]
            link.role = Role.CONDITION if link.is_inline else link.role
            leading, is_closed = [], True
        else:
            leading = [*leading[-MOST_RECENT:], link]


def _sentences(section: Sequence[Maths]) -> Iterator[_Sentence]:
    sentence, is_condition, last = _Sentence(), False, None
    for maths in [*section, None]:
        is_maths = maths is not None and maths.passage.kind in _CONDITION
        prose = maths.passage.before if maths and is_maths else last.after if last else ""
        first, *others = _SENTENCE_END.split("\n" * bool(last and last.kind == "display") + prose)
        sentence.text += first
        for text in [*others, *[""] * (not is_maths)]:
            yield sentence
            sentence = _Sentence(text, sentence.is_in_proof)
        if not is_maths and maths and maths.passage.kind not in ("directive", "missing"):
            sentence.is_in_proof = maths.passage.kind == "proof"
        last = maths.passage if maths and is_maths else None
        if maths and last:
            follows_one = is_condition and last.kind == "inline" and bool(_MORE.fullmatch(prose))
            follows_one = follows_one and (prose.strip() != "," or all(each.is_bound for each in maths.links))
            is_condition = follows_one or bool(_CONDITION[last.kind].search(prose[-40:]))
            _take_in(sentence, maths, is_condition)


def _take_in(sentence: _Sentence, maths: Maths, is_condition: bool) -> None:
    links = sorted(maths.links, key=lambda link: link.place)
    sentence.maths.append(maths)
    sentence.links += links
    sentence.conditions.update(each for each in links if is_condition or each.role is Role.CONDITION)
    sentence.text += " ".join(map(_marked, maths.chains))
    for chain in [chain for chain in maths.chains if not chain.signs]:
        symbol = Link(maths.passage.place, letters=chain.letters(0), passage=maths.displays)
        sentence.symbols += [symbol] * (len(symbol.letters) == 1 or bool(chain.lead))
        for each in [each for each in links[:MOST_RECENT] if each.is_bound]:  # as x is in `x, y > 0`
            each.others |= symbol.letters


def _marked(chain: Chain) -> str:
    """`for n even` is a condition in words, and `for all n` is none."""
    lead = "if" if chain.lead.strip() == "for" and not chain.signs and len(chain.sides[0]) > 1 else chain.lead
    return " ".join(filter(None, [lead, _STATEMENT if chain.signs else _SYMBOL, chain.closing]))


def _words(said: str) -> str:
    return " ".join(said.replace(_SYMBOL, "…").split()).lower()
