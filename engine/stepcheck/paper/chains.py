"""A display's rows as chains of relations, and the remarks beside them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from stepcheck.paper.asides import with_prose_marked
from stepcheck.tex.delimiters import depths
from stepcheck.tex.lexemes import Lexeme

_OPERATORS = ("SIGN", "TIMES", "RELATION")
_NOTES = ("LABEL", "TAG", "CITE")
_SPACING = ("CELL", "GAP")
_DIVIDERS = ("SEPARATOR", "STOP", "WORDS", "ARROW")
_REMARK = re.compile(r"\b(if|for|when|where|with|since|by|because|using|as|given|provided)\b", re.I)
Item = tuple[Lexeme, int]  # with its depth in brackets


@dataclass
class Sign:
    lexeme: Lexeme
    cites: list[str] = field(default_factory=list)  # an empty one is a reason in words
    labels: list[str] = field(default_factory=list)  # a printed number first


@dataclass
class Chain:
    sides: list[list[Lexeme]]
    signs: list[Sign] = field(default_factory=list)
    lead: str = ""  # the words before it in its row, or "so" for an arrow
    opens_row: bool = True
    closing: str = ""  # the words that end its row

    def letters(self, *places: int) -> frozenset[str]:
        """Of the sides at those places."""
        return frozenset(each.text for place in places for each in self.sides[place] if each.kind == "LETTER")

    @property
    def is_remark(self) -> bool:
        return (not self.opens_row or self.lead.startswith(("for", "if"))) and bool(_REMARK.search(self.lead))


def chains(lexemes: Sequence[Lexeme], earlier: Chain | None, numbers_rows: bool) -> list[Chain]:
    """If the first row begins with a relation, its left side is the end of the `earlier` display."""
    found: list[Chain] = []
    main: Chain | None = None
    columns: dict[int, Chain] = {}  # chains beside the main one, by how many `&` stand before their first sign
    labels: list[str] = []
    for row in _joined(list(_rows(list(with_prose_marked(lexemes))))):
        signs: list[Sign] = []
        for place, (lead, items, column) in enumerate(_clauses(row, columns)):
            if items[0][0].kind == "RELATION" and main:
                chain = columns.get(column, main)
            else:
                continued = earlier.sides[-1] if earlier and items[0][0].kind == "RELATION" else []
                found.append(chain := Chain([continued], lead=lead, opens_row=not place))
                main = chain if not place or lead == "so" else main
                if chain is not main and column > 2 and not chain.is_remark:
                    columns[column] = chain
            for lexeme, depth in items:
                if lexeme.kind == "RELATION" and not depth:
                    chain.signs.append(Sign(lexeme))
                    chain.sides.append([])
                    signs.append(chain.signs[-1])
                else:
                    chain.sides[-1].append(lexeme)
        if found:
            found[-1].closing = " ".join(
                each.text for each, depth in _content(row)[-2:] if each.kind == "WORDS" and not depth
            )
        own = _labels(row)
        labels += own
        for sign in signs:
            sign.labels = own
            sign.cites = [each.text for each, _ in row if each.kind == "CITE"]
            sign.cites += [""] * any(each.kind == "WORDS" and not depth for each, depth in row)
    for sign in [sign for chain in found for sign in chain.signs if len(labels) == 1 and not numbers_rows]:
        sign.labels = labels
    return found


def _labels(row: list[Item]) -> list[str]:
    return [each.text for kind in ("TAG", "LABEL") for each, _ in row if each.kind == kind]


def _rows(lexemes: Sequence[Lexeme]) -> Iterator[list[Item]]:
    row: list[Item] = []
    for item in zip(lexemes, depths(lexemes), strict=True):
        if item[0].kind == "BREAK" and not item[1]:
            yield _numbered(row)
            row = []
        elif not item[1] and _is_thousands([each for each, _ in (*row[-2:], item)]):
            row[-2:] = [(row[-2][0]._replace(text=row[-2][0].text + item[0].text), 0)]
        else:
            row.append(item)
    yield _numbered(row)


def _is_thousands(last: list[Lexeme]) -> bool:
    """As in `1,000`."""
    is_split = [each.kind for each in last] == ["NUMBER", "SEPARATOR", "NUMBER"] and last[1].text == ","
    return is_split and len(last[2].text) == 3 and last[2].text.isdigit()


def _numbered(row: list[Item]) -> list[Item]:
    """`\\quad (5)` at the end of a row is its number."""
    if [each.kind for each, _ in row[-4:]] == ["GAP", "OPEN", "NUMBER", "CLOSE"]:
        return [*row[:-4], (row[-2][0]._replace(kind="TAG"), 0)]
    return row


def _content(row: list[Item]) -> list[Item]:
    return [item for item in row if item[0].kind not in (*_NOTES, *_SPACING)]


def _joined(rows: list[list[Item]]) -> list[list[Item]]:
    """With each row that carries on an expression put at the end of the one before."""
    joined: list[list[Item]] = []
    for row, following in zip(rows, [*rows[1:], []], strict=True):
        if joined and (not _content(row) or not _content(joined[-1]) or _carries_on(joined[-1], row, following)):
            before = _without_remark(joined[-1])
            start = next((place for place, item in enumerate(row) if item[0].kind not in _SPACING), len(row))
            if [each.kind for each, _ in _content(before)[-1:] + _content(row)[:1]] in (["SIGN"] * 2, ["TIMES"] * 2):
                start += _content(before)[-1][0].text == row[start][0].text  # a sign repeated across the break
            joined[-1] = before + row[start:]
        else:
            joined.append(row)
    return joined


def _without_remark(row: list[Item]) -> list[Item]:
    while row and row[-1][0].kind in (*_SPACING, "WORDS"):
        row = row[:-1]
    return row


def _carries_on(before: list[Item], row: list[Item], following: list[Item]) -> bool:
    last, first = (_content(_without_remark(before)) or _content(before))[-1][0], _content(row)[0][0]
    if last.kind in _OPERATORS or first.kind == "TIMES":
        return True
    if last.kind in _DIVIDERS or first.kind in (*_DIVIDERS, "RELATION"):
        return False
    indented = next(each for each, _ in row if each.kind not in _NOTES).kind in _SPACING
    if any(each.kind == "RELATION" and not depth for each, depth in row):
        is_open = not any(each.kind == "RELATION" and not depth for each, depth in before)
        return first.kind == "SIGN" and (indented or is_open or first.text == "+")
    is_left_side = [each.kind for each, _ in _content(following)[:1]] == ["RELATION"]
    return (first.kind == "SIGN" and (indented or first.text == "+")) or indented or not is_left_side


def _clauses(row: list[Item], columns: Container[int]) -> Iterator[tuple[str, list[Item], int]]:
    """The row's statements, each with the words that lead to it and the column of its first sign."""
    row = [item for item in row if item[0].kind not in _NOTES]
    lead, items, cells, column, apart = "", list[Item](), 0, 0, False
    for place, (lexeme, depth) in enumerate(row):
        if not depth and lexeme.kind in _SPACING:
            cells += lexeme.kind == "CELL"
            apart = apart or lexeme.kind == "GAP" or cells > 1
            continue
        beside = [each.kind for each, _ in row[max(place - 1, 0) : place + 4]]
        beside = beside if beside[2:4] == ["NUMBER", "SEPARATOR"] else beside[:3]  # as in 1, 2, ..., n
        divides = not depth and lexeme.kind in _DIVIDERS and not (lexeme.text == "," and "DOTS" in beside)
        is_tied = lexeme.text == r"\pmod" or (lexeme.kind == "OPEN" and beside[2:3] == ["PROSE"])  # `\quad (mod 3)`
        parted = apart and bool(items) and not (is_tied or {items[-1][0].kind, lexeme.kind} & {*_OPERATORS, "PROSE"})
        is_sign = not depth and lexeme.kind == "RELATION"
        resumes = is_sign and cells in columns and [each.kind for each, _ in row[:place][-2:]] == ["CELL"] * 2
        if (divides or parted or resumes) and items:
            yield lead, items, column
            lead, items, column = lead if _REMARK.search(lead) else "", [], 0
        column = column or (cells if is_sign else 0)
        apart = False
        if not divides:
            items.append((lexeme, depth))
        elif lexeme.kind == "ARROW" or (lexeme.kind == "WORDS" and lexeme.text != "and"):
            lead = lexeme.text
    if items:
        yield lead, items, column
