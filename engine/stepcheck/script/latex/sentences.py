"""Statements that are partly in words, as reports print them: connectives, quantifiers and properties."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from stepcheck.tex.lexemes import Lexeme, lexemes
from stepcheck.tex.neutral import joined
from stepcheck.tex.phrases import Phraser
from stepcheck.tex.syntax import NOTHING, Node, parse
from stepcheck.tex.tokens import Unreadable, tokenize
from stepcheck.tex.vocabulary import FURTHER_RANGES, OF_ONE, OF_SEVERAL, QUANTIFYING

Items = Sequence[Node]  # formulas, with words and separators between them

_QUANTIFIERS, _OF_ONE, _OF_SEVERAL = (
    {words: op for op, words in each.items()} for each in (QUANTIFYING, OF_ONE, OF_SEVERAL)
)
_EQUIVALENCES = (r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow")
_END = Node("letter", "")  # stands after words that end a sentence, where the grammar wants a formula


@lru_cache(maxsize=1 << 8)
def formula_of(source: str) -> Node:
    tokens = tokenize(source)
    equivalences = {token.place for token in tokens if token.text in _EQUIVALENCES}

    def spelt(before: Lexeme, each: Lexeme) -> Iterator[Lexeme]:
        if each.kind == "ARROW":
            each = each._replace(kind="WORDS", text="iff" if each.place in equivalences else "implies")
        yield each
        is_last = each.text in (*_OF_ONE, *_OF_SEVERAL, "otherwise") and before.kind not in ("CELL", "GAP")
        if each.kind == "WORDS" and is_last:
            yield each._replace(kind="LETTER", text="")

    found = lexemes(tokens)
    return parse([new for pair in pairwise([*found[:1], *found]) for new in spelt(*pair)])


def _words(items: Items) -> list[str]:
    return [item.text for item in items if item.kind in ("words", "separator")]


def _split(items: Items, *words: str) -> list[Items]:
    """What stands between those words or separators."""
    pieces: list[list[Node]] = [[]]
    for item in items:
        if item.kind in ("words", "separator") and item.text in words:
            pieces.append([])
        else:
            pieces[-1].append(item)
    return list(pieces)


def _node(items: Items) -> Node:
    if not items:
        raise Unreadable("a sentence with a part missing")
    return joined("list", items)


def entries(items: Items) -> list[Node]:
    """What the commas of a list separate, unless they belong to a sentence."""
    if any(word in _OF_SEVERAL or word == "if" for word in _words(items)):
        return [_node(items)]
    return [_node(piece) for piece in _split(items, ",", ";") if piece]


def sentence(phraser: Phraser, items: Items) -> Node:
    """From loosest to tightest: quantifiers, `are ...`, `if`, commas, arrows, `or`, `and`, `is ...`."""
    words = _words(items)

    def phrases(pieces: Sequence[Items]) -> tuple[Node, ...]:
        return tuple(phraser.phrase(_node(piece)) for piece in pieces)

    if not words:
        return phraser.phrase(items[0])
    if quantifier := next((word for word in reversed(words) if word in _QUANTIFIERS), None):
        cut = max(place for place, item in enumerate(items) if item[:2] == ("words", quantifier))
        return _quantified(phraser, _QUANTIFIERS[quantifier], _node(items[:cut]), _ranges(items[cut + 1 :]))
    if verb := next((word for word in words if word in _OF_SEVERAL), None):
        things, rest, *_ = _split(items, verb)
        listed = [item._replace(kind="separator", text=",") if item.text == "and" else item for item in things]
        end, *given = _split(rest, "given")
        if list(end) == [_END] and len(given) < 2:
            groups = phraser.listed(_node(listed)), phraser.listed(_node(given[0])) if given else ()
            return Node("property", _OF_SEVERAL[verb], tuple(Node("tuple", "", group) for group in groups))
    if "if" in words:
        return choice(phraser, [item for item in items[: -(words[-1] == "otherwise") or None] if item.text != ","])
    if "," in words:
        return Node("tuple", "", phraser.listed(_node(items)))
    if {"iff", "implies"} <= set(words):
        raise Unreadable("two kinds of arrow without brackets")
    for word in ("iff", "implies", "or", "and"):
        if word in words:
            return Node(word, "", phrases(_split(items, word)))
    if words[-1] in _OF_ONE and len(items) == 3 and items[2] == _END:
        return Node("property", _OF_ONE[words[-1]], (Node("tuple", "", phrases([items[:1]])), Node("tuple")))
    raise Unreadable(f"`{words[0]}` in this position")


def _ranges(items: Items) -> list[Items]:
    """`i in S and j in T`; after a range with a condition, the next begins with `and all` or `and some`."""
    found: list[Items] = []
    for run in _split(items, *FURTHER_RANGES.values()):
        cut = next((place for place, item in enumerate(run) if item[:2] == ("words", "with")), len(run))
        *plain, last = _split(run[:cut], "and")
        found += [*plain, [*last, *run[cut:]]]
    return found


def _quantified(phraser: Phraser, op: str, body: Node, ranges: Sequence[Items]) -> Node:
    if not ranges:
        return phraser.phrase(body)
    extent, *conditions = map(_node, _split(ranges[0], "with") if op != "eventually" else _split(ranges[0], ","))
    if extent.kind != "relation":
        raise Unreadable("a quantifier that gives no range")
    with phraser.binding(extent.kids[0]):
        inner = (_quantified(phraser, op, body, ranges[1:]), *map(phraser.phrase, conditions))
    return phraser.bound_by(op, extent, NOTHING, *inner)


def choice(phraser: Phraser, items: Items) -> Node:
    """`a if p, b if q, c otherwise`, without its commas."""
    # Two formulas stand side by side only where one branch ends and the next begins.
    starts = [after.kind != "words" and before.kind != "words" for before, after in pairwise(items)]
    numbered = zip((sum(starts[:place]) for place in range(len(items))), items, strict=True)
    branches = [[item for _, item in group] for _, group in groupby(numbered, lambda pair: pair[0])]
    kids: list[Node] = []
    for value, *rest in branches:
        if not rest or rest[0].text not in ("if", "otherwise") or (rest[0].text == "if") != (len(rest) > 1):
            raise Unreadable("a case given in words")
        kids += [phraser.phrase(value), phraser.phrase(_node(rest[1:])) if rest[1:] else NOTHING]
    return Node("cases", "", tuple(kids))
