"""A repaired claim as an edit that leaves as much as it can of what the author wrote."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from stepcheck.lsp.text import Edit, Text, end, start
from stepcheck.render.changes import shared_ends
from stepcheck.render.latex import latex_text
from stepcheck.render.text import script_text
from stepcheck.script.errors import span_of
from stepcheck.script.model import Span, Step
from stepcheck.script.tokens import lines_of_tokens
from stepcheck.terms import RELATIONS, Term


class Word(NamedTuple):
    value: str
    span: Span


class Notation(NamedTuple):
    printed: Callable[[Term], str]
    words: Callable[[str], list[Word]]  # of one line
    precious: re.Pattern[str]  # notes, comments and layout, which no edit may remove


def _script_words(line: str) -> list[Word]:
    return [Word(token.value, span_of(token)) for tokens in lines_of_tokens(line) for token in tokens]


def _latex_words(line: str) -> list[Word]:
    found = re.finditer(r"\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?|\S", line)
    return [Word(each.group(), Span(1, each.start() + 1, 1, each.end() + 1)) for each in found]


_SCRIPT = Notation(script_text, _script_words, re.compile(r"[#@\"]|\b(by|expect)\b"))
_LATEX = Notation(latex_text, _latex_words, re.compile(r"[%&$]|\\\\|\\(label|tag|nonumber|notag|text|begin|end)\b"))
_PAIRS = (("{", "}"), (r"\left", r"\right"))


def repairs(text: Text, step: Step, repair: Term) -> Iterator[Edit]:
    """The part that differs, then the right side, then the whole step."""
    notation, claim = _LATEX if step.in_paper else _SCRIPT, step.claim
    step = replace(step, span=_closed(text, step.span))
    written = [
        Word(word.value, span)
        for line in range(step.span.line, step.span.end_line + 1)
        for word in notation.words(text.lines[line - 1])
        if start(step.span) <= start(span := Span(line, word.span.column, line, word.span.end_column)) < end(step.span)
    ]
    new = notation.printed(repair)
    edits = [_spliced(written, notation.words(notation.printed(claim)), new, notation.words(new))]
    right = [word for word in written if start(word.span) >= end(step.sign) and word.value != "&"]
    if right and claim.op == repair.op in RELATIONS and claim.args[0] is repair.args[0]:
        edits.append(Edit(span_of(right[0].span, step.span), notation.printed(repair.args[1])))
    for edit in dict.fromkeys(filter(None, [*edits, Edit(step.span, new)])):
        old = text.at(edit.span)
        if not notation.precious.search(old) and _unpaired(old) == _unpaired(edit.new):
            yield edit


def _closed(text: Text, span: Span) -> Span:
    """A paper's step ends with its last symbol, which may stand within braces."""
    closers = re.match(
        rf"(\s*\}}){{,{max(_unpaired(text.at(span))[0], 0)}}}", text.lines[span.end_line - 1][span.end_column - 1 :]
    )
    return replace(span, end_column=span.end_column + (closers.end() if closers else 0))


def _spliced(written: list[Word], old: list[Word], printed: str, new: list[Word]) -> Edit | None:
    """Carry the difference between two printed claims over to the one that was written."""
    head, tail = shared_ends(_values(old), _values(new))
    if head + tail == min(len(old), len(new)):  # words only came or went, so take in a neighbour
        head, tail = (head - 1, tail) if head else (0, max(tail - 1, 0))
    blocks = SequenceMatcher(None, _values(old), _values(written), autojunk=False).get_matching_blocks()
    as_written = {a + place: written[b + place] for a, b, size in blocks for place in range(size)}
    first = max((place for place in as_written if place <= head), default=None)
    last = min((place for place in as_written if place >= len(old) - tail - 1), default=None)
    if first is None or last is None:
        return None
    replacement = printed[new[first].span.column - 1 : new[last - len(old)].span.end_column - 1]
    return Edit(span_of(as_written[first].span, as_written[last].span), replacement)


def _values(words: list[Word]) -> list[str]:
    return [word.value for word in words]


def _unpaired(text: str) -> list[int]:
    """Our reader forgives what TeX would not."""
    values = _values(_latex_words(text))
    return [values.count(opener) - values.count(closer) for opener, closer in _PAIRS]
