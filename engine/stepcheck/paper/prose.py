"""What the words around the maths say: which formulas are premises, and what sort of thing a symbol is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from stepcheck.paper.links import Role
from stepcheck.paper.passages import Passage
from stepcheck.tex.tokens import text_of

_SUPPOSING = r"let|assum\w+|suppos\w+|consider\w*|defin\w+|denot\w+|where|if|set|setting|solv\w+|requir\w+|impos\w+"
_CUES = re.compile(
    rf"\b(?:(?P<premise>{_SUPPOSING}|(?-i:Given)|condition|constraint|subject to|satisf\w+)"
    r"|(?P<conclusion>then|given by|thus|hence|therefore|yields?|gives?|get|obtain|have|becomes|follows that|i\.e))\b",
    re.I,
)
_NEW_SENTENCE = re.compile(r"[.?]\s+(?=[A-Z])|\n\s*(?=[A-Z])|^\s*(?=[A-Z])")
_HEDGE = re.compile(
    r"\b(?:(?:up to|ignoring|dropping|omitting|neglecting) (?:[\w-]+ ){0,3}(?:constant|term|factor|sign|order)s?"
    r"|to (?:first|second|leading)[ -]order|approximately|asymptotically|roughly"
    r"|wrong(?:ly)?|incorrect(?:ly)?|whether)\b",
    re.I,
)
_MATHS = r"⟦\d+⟧"
_LIST = rf"{_MATHS}(?:(?:,? and|,) {_MATHS})*"
_QUALITY = rf"(?:(?!of\b|the\b|and\b|with\b|in\b)[\w-]+,? |{_MATHS}(?:-[\w-]+)? ){{0,5}}?"
_NOUN = (
    r"(?:vector|matri(?:x|ces)|operators|random variable|constant|scalar|event|integer)s?\b(?! (?:vector|matri|space))"
)
_ADJECTIVE = r"(?:(?:mutually|statistically) )?(?:independent|symmetric|positive[ -]definite|invertible|positive)\b"
_DECLARATIONS = (
    re.compile(rf"(?P<names>{_LIST}) (?:be|is|are|denotes?) (?:an? |the |two )?(?P<words>{_QUALITY}{_NOUN})"),
    re.compile(rf"\b(?i:an?|the|any|all|two|with|and|for|given) (?P<words>{_QUALITY}{_NOUN}) (?P<names>{_LIST})"),
    re.compile(rf"(?P<names>{_LIST}) (?:be|is|are) [^.⟦¶]{{0,80}}? as (?:an? )?(?P<words>{_QUALITY}{_NOUN})"),
    re.compile(rf"(?P<names>{_LIST}) (?:be|is|are) (?P<words>{_ADJECTIVE}(?! of| from| given| condition))"),
)
_DENIED = re.compile(  # qualities that are denied or weakened
    r"\b(?:not (?:necessarily |always |an? )*|(?:non|skew|anti|semi)[ -]?|(?:pairwise|linearly|conditionally"
    r"|approximately|asymptotically|almost|nearly|possibly) |a(?=symmetric))[\w-]+"
)
_WORD = r"(?!(?:of|the|an?|and|or|with|in|on|for|to|from|that|where|is|are|be|by|ha(?:s|ve))\b)[\w-]+"
_DESCRIPTION = re.compile(  # the words just before some names, and what they are then said to be
    rf"(?P<before>(?:{_MATHS}(?=-th|(?: {_WORD}){{1,2}} ⟦) ?)?(?:(?<![\w-])-?{_WORD} ){{0,3}})(?P<names>{_LIST})"
    rf"(?=(?P<after> (?:depends? on|var(?:y|ies) with)| (?:be|is|are|denotes?)(?: an?| the| its| some)?"
    rf"(?: (?:{_MATHS})?{_WORD}){{1,4}}(?: of\b)?(?:[^.¶]{{0,80}} line to line)?)?)"
)
_BASE = re.compile(
    r"\blog(?:arithm)?s?\b[^.¶]{0,40}?\bbase (2|two|10|ten)\b|\b(?:base[ -](2|two|10|ten)|(binary)) log"
    r"|\bin (bits)\b|\bloglog(2|10)\b|natural log|\bin nats\b"
)
_MODULAR = re.compile(
    r"\b(?:(?:finite|binary|Galois) field|GF\w|(?:[Oo]ver |in ?)F[2pq]|mod(?:ulo)? ?[2pq]\b)|inF[2pq]"
)
_FUNCTIONS = {
    "binom": r"number of combinations|binomial coefficient",
    "digamma": r"digamma function",
    "beta": r"(?<!incomplete )beta function",
}
_NAMED_FUNCTION = re.compile(rf"({_MATHS}) (?:is|denotes) the ([\w ]{{0,40}})")


class Declaration(NamedTuple):
    passages: tuple[int, ...]  # that hold the names
    words: str
    size: int | None  # the passage that holds its `n \times p`


def role_after(prose: str, earlier: Role, in_statement: bool) -> Role:
    """By the last cue of the sentence. With none, a sentence goes on as it was."""
    sentence = _NEW_SENTENCE.split(prose)
    default = Role.CONCLUSION if in_statement else Role.PLAIN
    cues = list(_CUES.finditer(sentence[-1]))
    if not cues:
        return earlier if len(sentence) == 1 else default
    return Role.PREMISE if cues[-1]["premise"] else default


def is_hedged(passage: Passage) -> bool:
    """Whether its own sentence says that it is not exactly so."""
    before, after = _NEW_SENTENCE.split(passage.before)[-1], _NEW_SENTENCE.split(passage.after)[0]
    return bool(_HEDGE.search(before) or _HEDGE.search(after))


def _text(passages: Sequence[Passage], inline: Callable[[int], str] = "⟦{}⟧".format) -> str:
    pieces = [each.before + (inline(place) if each.kind == "inline" else "¶") for place, each in enumerate(passages)]
    text = "".join(pieces) + "".join(each.after for each in passages[-1:])
    return " ".join(re.sub(r"\\[A-Za-z]+|[][*_{}]", "", text).split())


def declarations(passages: Sequence[Passage]) -> Iterator[Declaration]:
    text = _text(passages)
    for found in [found for pattern in _DECLARATIONS for found in pattern.finditer(text)]:
        names, sizes = (_places(found[part]) for part in ("names", "words"))
        yield Declaration(tuple(names), _DENIED.sub("", found["words"]), next(iter(sizes), None))


def descriptions(passages: Sequence[Passage]) -> Iterator[Declaration]:
    """Any words for some names, as in "the rate x" and "x is the rate"."""
    for found in _DESCRIPTION.finditer(_text(passages)):
        names, sizes = (_places(found[part]) for part in ("names", "before"))
        words = _DENIED.sub("", f"{found['before']};{found['after'] or ''}")
        yield Declaration(tuple(names), words, next(iter(sizes), None))


def _places(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"⟦(\d+)", text)]


def _spelt(passages: Sequence[Passage]) -> str:
    """With the letters and digits of its inline maths."""
    return _text(passages, lambda place: re.sub(r"\\(?:math|text)\w*|\W|_", "", text_of(passages[place].tokens)))


def base_of_logarithms(passages: Sequence[Passage], earlier: str) -> str:
    """The last that is stated; empty for the natural one."""
    for word in map("".join, _BASE.findall(_spelt(passages))[-1:]):
        return "10" if word in ("10", "ten") else "2" * bool(word)
    return earlier


def has_scales(passages: Sequence[Passage]) -> bool:
    return bool(re.search(r"\bscale paramete?ri[sz]ation", _text(passages)))


def has_modular_arithmetic(passages: Sequence[Passage]) -> bool:
    return bool(_MODULAR.search(_spelt(passages)))


def named_functions(passages: Sequence[Passage]) -> Iterator[tuple[int, str]]:
    """Each passage that the prose says is a known function, and the function."""
    for maths, words in _NAMED_FUNCTION.findall(_text(passages)):
        yield from ((int(maths[1:-1]), name) for name, said in _FUNCTIONS.items() if re.search(said, words))
