"""Finding the maths among the prose, and what the prose around it says of its role."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from stepcheck.paper.sources import FAULT
from stepcheck.tex.tokens import PARAGRAPH, Place, Stream, Token
from stepcheck.tex.vocabulary import REFERENCES

_ROW_BY_ROW = ("align", "alignat", "flalign", "gather", "eqnarray")
_DISPLAYS = ("equation", "multline", "displaymath", "dmath", *_ROW_BY_ROW)
_CLOSERS = {"$$": "$$", r"\[": r"\]", "$": "$", r"\(": r"\)"}
_RESULTS = ("theorem", "lemma", "proposition", "corollary", "claim", "thm", "lem", "prop", "cor")
_HEADING = re.compile(
    r"(?:^|\n)[\s#*_>]{0,20}(?:\\\w+\s?\{?\s?){0,5}(Theorem|Lemma|Proposition|Corollary|Claim|Proof|Definition|Remark|Example)"
    r"\b(?=[\s\d.]*[:.*_}(\n]| of )"
)
_DIRECTIVE = re.compile(r"%+\s*stepcheck:(.*)", re.S)

Kind = Literal["display", "inline", "directive", "missing", "section", "statement", "proof", "end"]


@dataclass
class Passage:
    """A piece of maths, or a mark of structure: a result's `statement`, its `proof`, the `end` of either."""

    kind: Kind
    place: Place
    tokens: list[Token] = field(default_factory=list)
    before: str = ""  # the prose since the last passage; a directive's text
    after: str = ""
    numbers_rows: bool = False  # each row has a label of its own
    cites: tuple[str, ...] = ()  # labels that `before` refers to

    @property
    def fault(self) -> str:
        """Why some of its text is lost."""
        return next((each.text[1:] for each in self.tokens if each.text.startswith(FAULT)), "")


def passages(tokens: Iterable[Token], theorems: Mapping[str, str]) -> list[Passage]:
    found: list[Passage] = []
    stream = Stream(tokens)
    prose: list[str] = []
    cites: list[str] = []
    for token in stream:
        passage = _passage(token, stream, theorems)
        if passage is None:
            if token.text in REFERENCES:
                cites += stream.word().split(",")
            elif not token.text.startswith("%"):
                prose.append("\n" if token.text == PARAGRAPH else token.text + " " * token.text.startswith("\\"))
            continue
        if passage.kind in ("directive", "missing"):
            found.append(passage)
            continue
        text = _joined(prose)
        if found:
            found[-1].after = text
        found += _headings(text, token.place, at_start=not found or found[-1].kind == "section")
        passage.before, passage.cites = text, tuple(cites)
        found.append(passage)
        prose, cites = [], []
    if found:
        found[-1].after = _joined(prose)
    return found


def _joined(prose: list[str]) -> str:
    return re.sub(r"[\s~]+", lambda gap: "\n" if "\n" in gap.group() else " ", "".join(prose))


def _headings(text: str, place: Place, at_start: bool) -> Iterator[Passage]:
    for heading in _HEADING.finditer(text if at_start else "." + text):
        yield Passage(
            "statement" if heading[1].lower() in _RESULTS else "proof" if heading[1] == "Proof" else "end", place
        )


def _passage(token: Token, stream: Stream, theorems: Mapping[str, str]) -> Passage | None:
    text, place = token
    if text in _CLOSERS:
        return _maths(token, stream)
    if directive := _DIRECTIVE.fullmatch(text):
        return Passage("directive", place, before=directive[1].strip())
    if text.startswith(FAULT):
        return Passage("missing", place, [token])
    if text in (r"\section", r"\chapter"):
        return Passage("section", place)
    if text not in (r"\begin", r"\end"):
        return None
    name = stream.word().rstrip("*")
    if name in _DISPLAYS and text == r"\begin":
        if name == "alignat":
            stream.argument()
        return Passage("display", place, _environment(name, stream), numbers_rows=name in _ROW_BY_ROW)
    if name == "proof" or theorems.get(name, name) in _RESULTS:
        return Passage("end" if text == r"\end" else "proof" if name == "proof" else "statement", place)
    return None


def _maths(opener: Token, stream: Stream) -> Passage | None:
    """A dollar sign with no partner in its paragraph is money. A display ends with its paragraph at the latest."""
    closer, is_inline = _CLOSERS[opener.text], opener.text in ("$", r"\(")
    tokens: list[Token] = []
    depth = 0
    for token in stream:
        if token.text == closer and (depth <= 0 or not is_inline):
            break
        if token.text == "$$" and closer == "$":
            stream.push([token._replace(text="$")])
            break
        if is_inline and (token.text == PARAGRAPH or token.text == opener.text == r"\("):
            stream.push([token] if any(each.text == opener.text for each in tokens) else [*tokens, token])
            return None
        depth += (token.text == "{") - (token.text == "}")
        tokens.append(token)
    return Passage("inline" if is_inline else "display", opener.place, tokens)


def _environment(name: str, stream: Stream) -> list[Token]:
    tokens = []
    for token in stream:
        if token.text == r"\end":
            inside = stream.argument()
            if "".join(each.text for each in inside).strip().rstrip("*") == name:
                break
            tokens += [token, token._replace(text="{"), *inside]
            token = token._replace(text="}")
        tokens.append(token)
    return tokens
