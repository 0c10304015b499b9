"""Statements to syntax trees. Each is parsed alone, so one mistake does not hide the next."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from io import BytesIO
from operator import itemgetter
from pathlib import Path
from typing import Any

import lark
from lark import Lark, Token, UnexpectedToken
from lark.grammar import Rule

from stepcheck.prepared import prepared
from stepcheck.script.errors import ScriptError, Syntax, collected, span_of
from stepcheck.script.explanations import explain
from stepcheck.script.layout import CLOSERS, KEYWORDS, OPENERS, RELATION_TYPES, classified, grouped
from stepcheck.script.model import Problem, Span
from stepcheck.script.recalling import recalled
from stepcheck.script.tokens import LINE_BREAK, lines_of_tokens, retyped

_NOTE_STARTS = ("by", "expect", "LABEL")


@dataclass(frozen=True, eq=False)
class Statement:
    keyword: str  # "line" for a chain, "prose" for a string
    tokens: list[Token]
    tree: Syntax | None  # None if it could not be parsed
    notes: list[Syntax]  # every `by`, `@label` and `expect`

    @cached_property
    def span(self) -> Span:
        return span_of(self.tokens[0], self.tokens[-1])

    @cached_property
    def stray_holes(self) -> list[Token]:
        """Each `?` that is not within a side of a chain."""
        pieces = _without_notes(self.tokens)[self.keyword == "line" :]
        return [token for piece in pieces for token in piece if token.type == "?"]


def parse(source: str, problems: list[Problem]) -> list[Statement]:
    return list(each_parsed(source, problems))


def each_parsed(source: str, problems: list[Problem]) -> Iterator[Statement]:
    """The same text in the same place gives the same Statement as when it was last parsed."""
    lines = LINE_BREAK.split(source)
    for tokens in grouped(lines_of_tokens(source)):
        first, last = tokens[0].line or 0, tokens[-1].line
        statement, faults = recalled((first, len(tokens), *lines[first - 1 : last]), partial(_statement, tokens))
        problems += faults
        yield statement


def _statement(tokens: list[Token]) -> tuple[Statement, list[Problem]]:
    problems: list[Problem] = []
    tokens = classified(tokens)
    first = tokens[0].type
    keyword = first if first in KEYWORDS else "prose" if first == "STRING" else "line"
    body, *runs = _without_notes(tokens)
    tree, notes = None, []
    with collected(problems):
        tree = _parsed(body, "statement")
    for run in runs:
        with collected(problems):
            notes += _parsed(run, "notes").children
    return Statement(keyword, tokens, tree, notes), problems


def _without_notes(tokens: list[Token]) -> list[list[Token]]:
    """The statement itself, then each run of notes; a run lasts until the chain's next relation."""
    pieces: list[list[Token]] = [[tokens[0]]]
    current, depth = pieces[0], int(tokens[0].type in OPENERS)
    for token in tokens[1:]:
        if token.type in _NOTE_STARTS and current is pieces[0] and depth <= 0:
            current = []
            pieces.append(current)
        elif token.type in (*RELATION_TYPES, "for") and depth <= 0:
            current = pieces[0]
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        current.append(token)
    return pieces


def _with_products(tokens: list[Token]) -> list[Token]:
    """Put in the `*` of `2x` and `2(x + 1)`. As a hint, `12a` is a label."""
    result: list[Token] = []
    depth = 0
    for token in tokens:
        if result and result[-1].type == "NUMBER" and token.type in ("NAME", "("):
            number = result[-1]
            if tokens[0].type in _NOTE_STARTS and depth == 0:
                if token.type == "NAME" and token.column == number.end_column:
                    result[-1] = retyped(number, "LABEL", number.value + token.value)
                    result[-1].end_column = token.end_column
                    continue
            else:
                _refuse_ambiguous_product(result, token)
                result.append(retyped(token, "TIMES", "*"))
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        result.append(token)
    return result


def _refuse_ambiguous_product(before: list[Token], factor: Token) -> None:
    earlier = reversed(before)
    number = next(earlier)
    sign = next((token.value for token in earlier if token.type not in ("+", "-")), "")
    if sign in ("/", "^"):
        rest = factor.value if factor.type == "NAME" else "(...)"
        raise ScriptError(
            span_of(number, factor),
            f"`{sign}{number}{rest}` can be read in two ways",
            f"write `{sign}({number}*{rest})` or `{sign}{number} * {rest}`",
        )


def _parsed(tokens: list[Token], start: str) -> Syntax:
    tokens = _with_products(tokens)
    terminals = _terminals()
    parser = _parser().parse_interactive(start=start)
    place = 0
    try:
        for token in tokens:
            parser.feed_token(retyped(token, terminals[token.type]) if token.type in terminals else token)
            place += 1
        tree: Syntax = parser.feed_token(retyped(tokens[-1], "$END"))
    except UnexpectedToken as error:
        spellings = {name: text for text, name in terminals.items()}
        raise explain(tokens, place, {spellings.get(name, name) for name in error.expected}) from None
    return tree


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark")

    def tables() -> bytes:
        text, saved = grammar.read_text(encoding="utf-8"), BytesIO()
        Lark(text, parser="lalr", lexer="basic", start=["statement", "notes"], propagate_positions=True).save(saved)
        return saved.getvalue()

    version = lark.__version__.encode() + Path(__file__).read_bytes()
    parser = Lark.load(BytesIO(prepared(grammar, version, tables)))
    callbacks: Any = parser.parse_interactive(start="statement").parser_state.parse_conf.callbacks
    callbacks.update({rule: itemgetter(0) for rule in parser.rules if _hands_on(rule)})
    return parser


def _hands_on(rule: Rule) -> bool:
    """Whether its tree is its one child's. Most reductions are such, and Lark would work out their place each time."""
    return rule.options.expand1 and not rule.alias and len(rule.expansion) == 1 and rule.expansion[0].name[0] != "_"


@cache
def _terminals() -> dict[str, str]:
    """Lark's name for each literal in the grammar."""
    return {terminal.pattern.value: terminal.name for terminal in _parser().terminals}
