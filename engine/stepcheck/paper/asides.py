"""Which words in a display stand beside its formulas, and which are a part of one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from stepcheck.tex.delimiters import CLOSING, ENDS_OPERAND, depths
from stepcheck.tex.lexemes import Lexeme

_ARITHMETIC = re.compile(
    r"(?:(?:all|each) ?)?(?:plus|minus|times|over|mod(?:ulo)?|choose|squared|cubed|factorial|transposed?"
    r"|(?:divided|multiplied|scaled)(?: ?by)?|raised|to ?the|evaluated|with ?respect ?to)\b"
)
_ASIDE = re.compile(
    r"[\W_]*(?:(?:and|or|but) )?(?:if|for|when|whenever|where|with|since|by|because|using|as|given|provided|assuming"
    r"|such that|subject to|s\.t|i\.e|iff|so|then|hence|thus|therefore|equivalently|otherwise|else|eventually"
    r"|all|some)\b(?! not$)|[,;. ]*[(\[]|[\W_]*$",
    re.I,
)
_ALTERING = re.compile(
    r"\b(?:replaced|swapped|(?:ex|inter)changed|substituted|reversed|omitted|removed|in place of|instead of|up to)\b"
)
_BY_A_VALUE = re.compile(r"by (?:[\d.]+|\$\w+\$\.?)")
_LEADS_IN = re.compile(r"(?:[:,.)\]]|\b(?:that|we (?:have|get|obtain)|let|suppose|assume))$", re.I)
_NOTES = ("LABEL", "TAG", "CITE")
_SPACING = ("CELL", "GAP")
_NO_MATHS = ("SEPARATOR", "STOP", "WORDS", "ARROW")


def with_prose_marked(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
    """Words that are a part of a formula become PROSE, which stays in its side and leaves that unread."""
    levels = depths(lexemes)
    breaks = [at for at, each in enumerate(lexemes) if each.kind == "BREAK" and not levels[at]]
    for start, end in zip([0, *[at + 1 for at in breaks]], [*breaks, len(lexemes)], strict=True):
        row = _with_alteration_marked(lexemes[start:end], levels[start:end])
        spans: dict[str, range] = {}
        for at, each in enumerate(row):
            spans[each.kind] = range(spans.get(each.kind, range(at, at)).start, at)
        for at, each in enumerate(row):
            is_inside = each.kind in ("WORDS", "LETTER") and _is_inside(row, at, levels[start + at], spans)
            yield each._replace(kind="PROSE") if is_inside else each
        yield from lexemes[end : end + 1]


def _with_alteration_marked(row: Sequence[Lexeme], levels: Sequence[int]) -> Sequence[Lexeme]:
    """A remark such as `, with x replaced by y` changes the formula before it, unless it is in a column of its own."""
    words = [at for at, each in enumerate(row) if each.kind == "WORDS"]
    altering = next((row[at].text for at in words if _ALTERING.search(row[at].text)), "")
    if not altering or _neighbour(row, range(words[0] - 1, -1, -1))[0].count("CELL") > 1:
        return row
    return [
        each._replace(kind="PROSE", text=altering) if each.kind in _NO_MATHS and not level else each
        for each, level in zip(row, levels, strict=True)
    ]


def _is_inside(row: Sequence[Lexeme], at: int, depth: int, spans: dict[str, range]) -> bool:
    """`spans` has the first and last place of each kind of lexeme in the row."""
    words, is_arithmetic = row[at].text, bool(_ARITHMETIC.match(row[at].text))
    if not is_arithmetic and row[at].kind == "LETTER":
        return False
    space_before, before = _neighbour(row, range(at - 1, -1, -1))
    space_after, after = _neighbour(row, range(at + 1, len(row)))
    earlier = {kind for kind, span in spans.items() if span.start < at}
    later = {kind for kind, span in spans.items() if span.stop > at}
    if not is_arithmetic and _ASIDE.match(words):  # `by 3` is no reason, as `by (3)` and `by x > 0` are
        is_between = words == "by" and after not in ("", *_NO_MATHS) and (after != "OPEN" or "LETTER" in later)
        return (is_between and "RELATION" not in later and not space_before) or bool(_BY_A_VALUE.fullmatch(words))
    if row[at].kind == "LETTER":  # as `\operatorname{mod}` is, between two values
        return before in (*ENDS_OPERAND, "BAR") or (before == "OPEN" and words.startswith("mod") and after != "OPEN")
    if depth and not is_arithmetic:
        return words not in ("and", "or") and after not in ("", "BREAK", *_NO_MATHS, *CLOSING) and before != "OPEN"
    if before and space_before.count("CELL") > 1:  # the column of comments
        return False
    if is_arithmetic or before in ("SIGN", "TIMES", "RELATION"):
        return True
    if not after or after in _NO_MATHS:
        return "$" in words and bool(before) and not space_before
    if words.strip(", ") == "and":  # it may join two statements, two names in one, or two in a condition
        return "RELATION" in earlier - later and "WORDS" not in earlier | later
    if words == "or" and "RELATION" not in earlier | later:  # between events
        return False
    is_opening = not before or before in _NO_MATHS
    return not (is_opening and (words == "or" or "GAP" in space_after or _LEADS_IN.search(words)))


def _neighbour(row: Sequence[Lexeme], places: range) -> tuple[list[str], str]:
    """The kinds of the spacing in that direction, and the kind of what lies beyond it."""
    spacing: list[str] = []
    for kind in (row[at].kind for at in places):
        if kind not in (*_SPACING, *_NOTES):
            return spacing, kind
        spacing += [kind] * (kind in _SPACING)
    return spacing, ""
