"""Where each name is declared, and how far it reaches. This works from tokens, so the text need not parse."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import accumulate, takewhile

from lark import Token

from stepcheck.lsp.text import Point, end, holds, start
from stepcheck.script.errors import span_of
from stepcheck.script.layout import CLOSERS, OPENERS, RELATION_TYPES, statements
from stepcheck.script.model import Span
from stepcheck.script.tokens import LINE_BREAK, lines_of_tokens

END: Point = (1 << 30, 1)
_COMMENT = re.compile(r"%+[ \t]*stepcheck:([^\r\n]*)|<!--\s*stepcheck:(.*?)(?:-->|\Z)", re.S)


class Role(StrEnum):
    VARIABLE = "variable"
    DEFINITION = "definition"
    HYPOTHESIS = "hypothesis"
    LABEL = "label"
    RESULT = "result"

    @property
    def is_fact(self) -> bool:
        return self not in (Role.VARIABLE, Role.DEFINITION)


@dataclass(frozen=True)
class Name:
    text: str  # in its ASCII spelling
    role: Role
    span: Span
    statement: Span  # all that declares it; for a result, up to the end of its `show`
    since: Point
    until: Point = END


@dataclass
class _Block:
    keyword: str
    tokens: list[Token]
    names: list[Name] = field(default_factory=list)
    show: Span | None = None
    parts: set[str] = field(default_factory=set)  # of an induction: `base` and `step`, once they have begun


class Outline:
    def __init__(self, source: str) -> None:
        self._lines = LINE_BREAK.split(source)
        self.statements = statements(lines_of_tokens(source))
        self.imports = [each[1] for each in self.statements if [t.type for t in each[:2]] == ["import", "STRING"]]
        self._names: list[Name] = []
        self._open = [_Block("file", [])]
        for tokens in self.statements:
            self._follow(tokens)
        self._close(0, END)
        self._names.sort(key=lambda name: name.since)

    def in_scope(self, point: Point) -> list[Name]:
        """A name comes after those that it hides."""
        declared = [name for name in self._names if name.since <= point <= name.until]
        return [*declared, *[name for name in _bound(self.statement_at(point)) if name.since <= point <= name.until]]

    def declared_by(self, token: Token) -> Name | None:
        span = span_of(token)
        return next(
            (name for name in (*self._names, *_bound(self.statement_at(start(span)))) if name.span == span), None
        )

    def statement_at(self, point: Point) -> list[Token]:
        """Each reaches to the end of its last line."""
        around = [
            each for each in self.statements if start(span_of(each[0])) <= point < (span_of(each[-1]).line + 1, 1)
        ]
        return around[-1] if around else []

    def token_at(self, point: Point) -> Token | None:
        """The word or string that the cursor is in, or else just after."""
        words = [each for each in self.statement_at(point) if each.type in ("NAME", "LABEL", "NUMBER", "STRING")]
        return next((each for each in reversed(words) if holds(span_of(each), point)), None)

    def is_prose(self, point: Point) -> bool:
        """Whether the cursor is in a comment or a string."""
        tokens = next(lines_of_tokens(self._lines[point[0] - 1][: point[1] - 1] + " x"), [])
        return not tokens or tokens[-1].column != point[1] + 1 or any(each.type == '"' for each in tokens)

    def _follow(self, tokens: list[Token]) -> None:
        keyword, whole = tokens[0].type, span_of(tokens[0], tokens[-1])
        self._change_block(keyword, tokens, whole)
        for token, role in _declared(tokens):
            statement = Span(span_of(token).line, 1, *end(span_of(token))) if role is Role.LABEL else whole
            since = end(statement) if role is Role.LABEL else (whole.end_line + 1, 1)
            self._open[-1].names.append(Name(token.value, role, span_of(token), statement, since))

    def _change_block(self, keyword: str, tokens: list[Token], whole: Span) -> None:
        if keyword == "theorem":
            self._close(1, start(whole))
        elif keyword == "case" and self._open[-1].keyword == "case":
            self._close(len(self._open) - 1, start(whole))
        elif keyword == "qed" and (depth := self._innermost("theorem", "lemma")):
            self._close(depth, start(whole))
        elif keyword == "show" and (depth := self._innermost("theorem", "lemma")):
            self._open[depth].show = whole
        elif keyword in ("base", "step") and (depth := self._innermost("induct", lacking=keyword)):
            self._close(depth + 1, start(whole))
            self._open[depth].parts.add(keyword)
        if keyword in ("theorem", "lemma", "case", "induct", "base", "step"):
            ih = Name("ih", Role.HYPOTHESIS, span_of(tokens[0]), whole, end(whole))
            self._open.append(_Block(keyword, tokens, [ih] * (keyword == "step")))

    def _innermost(self, *keywords: str, lacking: str = "") -> int:
        depths = [at for at, block in enumerate(self._open) if block.keyword in keywords and lacking not in block.parts]
        return max(depths, default=0)

    def _close(self, depth: int, point: Point) -> None:
        """End all but the outermost `depth` blocks."""
        while len(self._open) > depth:
            block = self._open.pop()
            self._names += [replace(name, until=point) for name in block.names]
            if block.keyword in ("theorem", "lemma"):
                statement = span_of(block.tokens[0], block.show or block.tokens[-1])
                self._open[-1].names += [
                    Name(token.value, Role.RESULT, span_of(token), statement, point) for token in block.tokens[1:2]
                ]


def comments_in(paper: str) -> list[tuple[int, int]]:
    """Where the script in each `stepcheck:` comment begins and ends."""
    return [found.span(found.lastindex or 0) for found in _COMMENT.finditer(paper)]


def script_in_comments(paper: str) -> str:
    """A paper with all but its `stepcheck:` comments blanked out."""
    pieces, done = [], 0
    for begins, ends in comments_in(paper):
        pieces += [re.sub(r"[^\r\n]", " ", paper[done:begins]), paper[begins:ends]]
        done = ends
    return "".join(pieces)


def depths(tokens: Sequence[Token]) -> list[int]:
    """How many brackets are open before each token, and after the last."""
    return list(accumulate(((each.type in OPENERS) - (each.type in CLOSERS) for each in tokens), initial=0))


def outermost(tokens: Sequence[Token]) -> list[Token]:
    return [each for each, depth in zip(tokens, depths(tokens), strict=False) if depth <= 0]


def is_citing(before: Sequence[Token]) -> bool:
    """Whether what follows these tokens of a statement is one of the names after `by`."""
    marks = [each for each in outermost(before) if each.type in (*RELATION_TYPES, "for", "expect") or each == "by"]
    return bool(marks) and marks[-1] == "by" and depths(before)[-1] <= 0


def _declared(tokens: list[Token]) -> Iterator[tuple[Token, Role]]:
    keyword, rest = tokens[0].type, outermost(tokens)[1:]
    if keyword == "let":
        heads = takewhile(lambda each: each.type not in (":", "in", "as"), rest)
        yield from ((each, Role.VARIABLE) for each in heads if each.type == "NAME")
    elif keyword in ("define", "axiom") and rest and rest[0].type == "NAME":
        yield rest[0], Role.DEFINITION if keyword == "define" else Role.RESULT
    elif keyword == "assume" and [each.type for each in rest[:2]] == ["NAME", ":"]:
        yield rest[0], Role.HYPOTHESIS
    for place, token in enumerate(tokens):
        if token.type == "LABEL" and tokens[place - 1].type not in ("by", ","):
            yield token, Role.LABEL


def _bound(tokens: list[Token]) -> list[Name]:
    """A statement's parameters and bound variables, each after those that it hides."""
    return [name for _, name in sorted(_Binders(tokens).names(), key=lambda pair: pair[0])] if tokens else []


class _Binders:
    """Names come with the depth of the brackets that they reach to. One with two stretches comes twice."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._depths = tokens, depths(tokens)
        self._starts = [*[start(span_of(each)) for each in tokens], END]

    def names(self) -> Iterator[tuple[int, Name]]:
        count = len(self._tokens)
        for place, token in enumerate(self._tokens):
            depth = self._depths[place]
            if token.type in ("let", "define"):
                yield from self._parameters(range(self._first(range(count), 0, ":", "in", "=")), 1, count)
            elif token.type == ":=" and self._tokens[place - 1].type in CLOSERS:
                head = range(self._first(range(place - 1, 0, -1), depth, *OPENERS), place)
                yield from self._parameters(head, depth + 1, self._first(range(place, count), depth, ",", *CLOSERS))
            elif token.type == "for":
                yield from self._clause(place, depth, self._first(range(place, 0, -1), depth - 1, *OPENERS))
            elif token.type == "{":
                yield from self._clause(place, depth + 1, place)

    def _first(self, places: range, depth: int, *kinds: str) -> int:
        return next((at for at in places if self._depths[at] == depth and self._tokens[at].type in kinds), places.stop)

    def _name(self, token: Token, since: Point, until: Point) -> Name:
        whole = span_of(self._tokens[0], self._tokens[-1])
        return Name(token.value, Role.VARIABLE, span_of(token), whole, since, until)

    def _parameters(self, head: range, depth: int, closes: int) -> Iterator[tuple[int, Name]]:
        for at in head[1:]:
            token = self._tokens[at]
            if self._depths[at] == depth and token.type == "NAME" and self._tokens[at - 1].type in (",", *OPENERS):
                yield depth - 1, self._name(token, self._starts[at], self._starts[closes])

    def _clause(self, place: int, depth: int, opens: int) -> Iterator[tuple[int, Name]]:
        """Its variables reach the body, its filter and the later clauses, but not its own range."""
        closes = self._first(range(place, len(self._tokens)), depth, *CLOSERS)
        body = self._starts[opens], self._starts[self._first(range(opens, place), depth, "for")]
        later = self._starts[self._first(range(place + 1, closes), depth, "for", "if")], self._starts[closes]
        for head in takewhile(lambda each: each.type in ("NAME", ","), self._tokens[place + 1 :]):
            yield from ((depth, self._name(head, *reach)) for reach in (body, later) if head.type == "NAME")
