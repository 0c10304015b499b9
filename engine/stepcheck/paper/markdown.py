"""Markdown as the tokens that LaTeX would have for the same paper."""

from __future__ import annotations

import re

from stepcheck.tex.tokens import Place, Token, tokenize

_HIDDEN = re.compile(
    r"""
      \A---[ \t]*\n (?:\w+:.*\n) (?:.*\n)*? ---[ \t]*$                                # front matter
    | ^[ \t]*(?P<fence>```+|~~~+) (?P<language>.*)\n (?P<code>[\s\S]*?) (?:^[ \t]*(?P=fence).*|\Z)
    | <!-- (?P<comment>[\s\S]*?) (?:-->|\Z)
    | \$`(?P<quoted>[^`\n]+)`\$ | `[^`\n]+`                                            # GitHub's maths, and code
    | (?<=\])\((?:/|https?:|\#)[^\s()$]*\)                                              # the target of a link
    | ^[ ]{0,3}>(?=[ ]|$)
    """,
    re.VERBOSE | re.MULTILINE,
)
_HEADING = re.compile(r"#{1,2}[ \t]")


def markdown_tokens(source: str) -> list[Token]:
    source = re.sub(r"\r\n?", "\n", source)
    notes: dict[int, Token] = {}
    seen, line = 0, 1

    def masked(found: re.Match[str]) -> str:
        nonlocal seen, line
        seen, line = found.start(), line + source.count("\n", seen, found.start())
        if found["comment"]:
            notes[line] = Token("%" + found["comment"], Place(0, line, 1, 1))
        if found["quoted"]:
            return f"$ {found['quoted']} $"
        if (found["language"] or "").strip() == "math":
            return f"$$\n{found['code']}$$"
        return re.sub(r"[^\n]", " ", found.group())

    text = _HIDDEN.sub(masked, source)
    for number, row in enumerate(text.split("\n"), 1):
        if _HEADING.match(row):
            notes[number] = Token(r"\section", Place(0, number, 1, 1))
    tokens = []
    for token in tokenize(text, comments=False):
        tokens += [notes.pop(token.place.line), token] if token.place.line in notes else [token]
    return _without_comments(tokens)


def _without_comments(tokens: list[Token]) -> list[Token]:
    """A `%` begins a comment only in a display."""
    kept, inside, commented = [], False, 0
    for token in tokens:
        inside ^= token.text == "$$"
        commented = token.place.line if inside and token.text == "%" else commented
        if token.text != "%" and (token.place.line != commented or token.text == "$$"):
            kept.append(token)
    return kept
