"""Lexemes to neutral syntax trees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedToken

from stepcheck.tex.delimiters import paired
from stepcheck.tex.lexemes import MAX_NESTING, Lexeme
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.vocabulary import TABLES

MAX_LEXEMES = 4_000


class Node(NamedTuple):
    """A neutral tree's kinds are the grammar's rules and terminals. phrases.py lists those of a phrase."""

    kind: str
    text: str = ""
    kids: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.kids)

    def letters(self) -> list[str]:
        return [node.text for node in self.walk() if node.kind == "letter"]

    def replaced(self, old: Node, new: Node) -> Node:
        """Leaves stay the same objects, since `NOTHING` is known by identity."""
        if self == old:
            return new
        return self._replace(kids=tuple(kid.replaced(old, new) for kid in self.kids)) if self.kids else self


NOTHING = Node("nothing")


def parse(lexemes: Sequence[Lexeme]) -> Node:
    if len(lexemes) > MAX_LEXEMES:
        raise Unreadable(f"a formula of more than {MAX_LEXEMES:,} symbols")
    for each in lexemes:
        if each.kind == "PROSE":
            raise Unreadable(f"the words `{each.text}` inside a formula")
        if each.kind == "UNKNOWN":
            raise Unreadable(f"the {'command' if each.text.startswith(chr(92)) else 'character'} `{each.text}`")
    parser = _parser().parse_interactive()
    last = "nothing"
    try:
        for each in paired(lexemes):
            last = f"`{each.text}`"
            parser.feed_token(Token(each.kind, each.text))
        last = f"the end, after {last}"
        tree: Node = parser.feed_token(Token("$END", ""))
    except UnexpectedToken:
        raise Unreadable(f"a formula that breaks off at {last}" if lexemes else "a missing side") from None
    return tree


def _node(child: Any) -> Node:
    return Node(child.type.lower(), child.value) if isinstance(child, Token) else child


def _scripted(base: Node, slot: int, script: Node) -> Node:
    """A `scripted` has a base, a subscript and a superscript, and its text is its primes."""
    if base.kind == "row":  # braces print as nothing, so {a + b}^2 is a + b^2
        return base._replace(kids=(*base.kids[:-1], _scripted(base.kids[-1], slot, script)))
    if base.kind != "scripted" or base.kids[slot] is not NOTHING:
        if sum(1 for _ in zip(range(MAX_NESTING), _bases(base), strict=False)) == MAX_NESTING:
            raise Unreadable(f"a formula nested more than {MAX_NESTING} deep")
        base = Node("scripted", "", (base, NOTHING, NOTHING))
    if slot == 2 and set(script.letters()) == {"prime"}:
        return base._replace(text=base.text + "'" * len(script.letters()))
    return base._replace(kids=(*base.kids[:slot], script, *base.kids[slot + 1 :]))


def _bases(node: Node) -> Iterator[Node]:
    while node.kind in ("scripted", "factorial"):
        yield (node := node.kids[0])


def _unbraced(items: Sequence[Node]) -> Iterator[Node]:
    """A sum in braces is read as it prints, unless it is what a function or operator takes."""
    for before, item in pairwise([NOTHING, *items]):
        is_sum = item.kind == "row" and any(kid.kind == "sign" for kid in item.kids[1:])
        is_operand = any(each.kind in ("function", "operator") for each in (before, *_bases(before)))
        yield from item.kids if is_sum and not is_operand else [item]


class _Builder(Transformer[Token, Node]):
    def __default__(self, rule: str, children: list[Any], meta: Any) -> Any:
        if rule.startswith("_"):
            return super().__default__(rule, children, meta)  # type: ignore[no-untyped-call]
        rule, kids = str(rule), tuple(map(_node, children))
        match rule:
            case "leaf":
                return kids[0]
            case "row" if len(kids) == 1 and kids[0].kind not in ("sign", "times"):
                return kids[0]
            case "row":
                return Node(rule, "", tuple(_unbraced(kids)))
            case "group":
                return kids[1]
            case "infix":
                return Node(kids[2].text, "", (kids[1], kids[3]))
            case "sub" | "sup":
                return _scripted(kids[0], 1 if rule == "sub" else 2, kids[2])
            case "prime":
                return _scripted(kids[0], 2, Node("letter", "prime"))
            case "factorial" if kids[0].kind == "row":
                return Node("row", "", (*kids[0].kids[:-1], Node(rule, "", kids[0].kids[-1:])))
            case "factorial":
                return Node(rule, "", kids[:1])
            case "fence":
                return Node(rule, kids[0].text + kids[2].text * (kids[0].text != kids[2].text), kids[1:2])
            case "accent":
                return Node(rule, kids[0].text, kids[1:])
            case "pair":
                return Node(kids[0].text, "", kids[1:])
            case "table":
                lines = [line for line in kids[1::2] if any(cell.kids for cell in line.kids)]
                return Node(rule, TABLES[kids[0].text], tuple(lines))
            case "line":
                return Node(rule, "", kids[::2])
        return Node(rule, "", kids)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Builder(), maybe_placeholders=False)
