"""What the words around the maths say: which formulas are premises, and what sort of thing a symbol is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stepcheck.paper.links import Role
from stepcheck.paper.passages import Passage

_SUPPOSING = r"let|assum\w+|suppos\w+|consider\w*|defin\w+|denot\w+|where|if|set|setting|solv\w+|requir\w+|impos\w+"
_CUES = re.compile(
    rf"\b(?:(?P<premise>{_SUPPOSING}|(?-i:Given)|condition|constraint|subject to|satisf\w+)"
    r"|(?P<conclusion>then|given by|thus|hence|therefore|yields?|gives?|get|obtain|have|becomes|follows that|i\.e))\b",
    re.I,
)
_MATHS = r"⟦\d+⟧"
_LIST = rf"{_MATHS}(?:(?:,? and|,) {_MATHS})*"
_QUALITY = rf"(?:(?!of\b|the\b|and\b|with\b|in\b)[\w-]+,? |{_MATHS}(?:-[\w-]+)? ){{0,5}}?"
_NOUN = r"(?:vector|matri(?:x|ces)|random variable|constant|scalar|event|integer)s?\b(?! (?:vector|matri|space))"
_ADJECTIVE = r"(?:(?:mutually|statistically) )?(?:independent|symmetric|positive[ -]definite|invertible|positive)\b"
_DECLARATIONS = (
    re.compile(rf"(?P<names>{_LIST}) (?:be|is|are|denotes?) (?:an? |the |two )?(?P<words>{_QUALITY}{_NOUN})"),
    re.compile(rf"\b(?:an?|the|any|two|with|and|for) (?P<words>{_QUALITY}{_NOUN}) (?P<names>{_LIST})"),
    re.compile(rf"(?P<names>{_LIST}) (?:be|is|are) (?P<words>{_ADJECTIVE}(?! of| from| given| condition))"),
)
_DENIED = re.compile(  # qualities that are denied or weakened
    r"\b(?:not (?:necessarily |always |an? )*|(?:non|skew|anti|semi)[ -]?|(?:pairwise|linearly|conditionally"
    r"|approximately|asymptotically|almost|nearly|possibly) |a(?=symmetric))[\w-]+"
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
    sentence = re.split(r"[.?]\s+(?=[A-Z])|\n\s*(?=[A-Z])|^\s*(?=[A-Z])", prose)
    default = Role.CONCLUSION if in_statement else Role.PLAIN
    cues = list(_CUES.finditer(sentence[-1]))
    if not cues:
        return earlier if len(sentence) == 1 else default
    return Role.PREMISE if cues[-1]["premise"] else default


def _text(passages: Sequence[Passage]) -> str:
    pieces = [f"{each.before}{f'⟦{place}⟧' if each.kind == 'inline' else '¶'}" for place, each in enumerate(passages)]
    text = "".join(pieces) + "".join(each.after for each in passages[-1:])
    return " ".join(re.sub(r"\\[A-Za-z]+|[][*_{}]", "", text).split())


def declarations(passages: Sequence[Passage]) -> Iterator[Declaration]:
    text = _text(passages)
    for found in [found for pattern in _DECLARATIONS for found in pattern.finditer(text)]:
        names, sizes = ([int(each) for each in re.findall(r"⟦(\d+)", found[part])] for part in ("names", "words"))
        yield Declaration(tuple(names), _DENIED.sub("", found["words"]), next(iter(sizes), None))


def named_functions(passages: Sequence[Passage]) -> Iterator[tuple[int, str]]:
    """Each passage that the prose says is a known function, and the function."""
    for maths, words in _NAMED_FUNCTION.findall(_text(passages)):
        yield from ((int(maths[1:-1]), name) for name, said in _FUNCTIONS.items() if re.search(said, words))
