"""Say why a statement could not be parsed, and how to mend it."""

from __future__ import annotations

import unicodedata

from lark import Token

from stepcheck.script.errors import ScriptError, nearest
from stepcheck.script.layout import CLOSERS, KEYWORDS, OPENERS, OPERAND_ENDS
from stepcheck.script.tokens import RESERVED

_FOREIGN = {
    "**": "write a power with `^`",
    "==": "write `=`",
    "&&": "write `and`",
    "&": "write `and`",
    "∩": "write `and`",
    "||": "write `or`, or `norm(v)` for a length",
    "∪": "write `or`",
    "<>": "write `!=`",
    "=<": "write `<=`",
    "...": "write a range with two dots: `1..n`",
    ";": "put each statement on a line of its own",
    "\\": 'write `sqrt(x)`, `a / b` or `theta`; LaTeX goes in `as "..."` or in prose',
    "$": "write the formula without `$`",
    "%": "a comment starts with `#`",
    ".": "write a decimal as `1.0`, a range as `1..n` and a product with `*`",
    "@": "write a label with no space: `@5`",
    "≈": "only exact relations can be checked; bound the error with `<=`",
}
_MISPLACED = {
    "|": "write `abs(x)` for an absolute value; `|` belongs in `P(A | B)` and the like",
    "{": "group with round brackets; a set is written `{a in V if ...}`",
    ":=": "write `define name = ...`",
    "->": "write `=>` for an implication; `->` belongs in `lim(e for x -> 0)`",
    "!": "write `not` for a negation; a factorial's `!` comes after its number",
    ",": "join statements with `and`; a decimal is written with a point",
}
_FORMS = {
    "let": "let x, y : real",
    "define": "define f(x) = x^2",
    "assume": "assume name: x > 0",
    "axiom": "axiom name: CLAIM",
    "theorem": "theorem name",
    "lemma": "lemma name",
    "show": "show CLAIM",
    "induct": "induct n from 0",
    "case": "case x > 0",
    "import": 'import "other.deriv"',
    "title": 'title "Words"',
    "base": "base",
    "step": "step",
    "qed": "qed",
    "by": 'by name, theorem(x := 1), "words"',
    "expect": "expect refuted",
}


def explain(tokens: list[Token], place: int, expected: set[str]) -> ScriptError:
    """The parser stopped at `tokens[place]`, or at the end, where it could have taken any of `expected`."""
    token = tokens[place] if place < len(tokens) else None
    error = _bad_symbol(token) if token is not None else None
    error = error or _bad_brackets(tokens, place)
    if error is None and token is not None and place:
        error = _missing_operator(tokens, place, expected)
    if error:
        return error
    form = _FORMS.get(tokens[0].type)
    help = f"the form is `{form}`" if form else ""
    wanted = _wanted(expected)
    if "NUMBER" in expected and place > 1:
        help = ""
    if token is None:
        return ScriptError(tokens[-1], f"expected {wanted or 'more'} after {_shown(tokens[-1])}", help)
    if token.type in RESERVED and wanted == "a name":
        help = f"`{token}` is a reserved word; choose another name"
    if place > 1 and tokens[place - 2].type == "for":
        wanted, help = "`in` or `->`", "write `for i in 1..n`, or in a limit `for x -> 0`"
    message = f"expected {wanted}, found {_shown(token)}" if wanted else f"unexpected {_shown(token)}"
    after_brace = place > 0 and "{" in (tokens[place - 1].type, tokens[place - 2].type)
    return ScriptError(token, message, _MISPLACED.get("{" if after_brace else token.type, help))


def _shown(token: Token) -> str:
    return "a string" if token.type == "STRING" else f"`{'@' * (token.type == 'LABEL')}{token}`"


def _wanted(expected: set[str]) -> str:
    if "NUMBER" in expected:
        return "a name or label" if "LABEL" in expected else "an expression"
    if "else" in expected and "$END" not in expected and ")" not in expected:
        return "`else`"
    words = {"NAME": "a name", "STRING": "a string in double quotes", "$END": "the end of the line", "LABEL": "a label"}
    return " or ".join(words.get(kind, f"`{kind}`") for kind in sorted(expected)) if len(expected) <= 3 else ""


def _bad_symbol(token: Token) -> ScriptError | None:
    if token.type in ('"', "“"):
        return ScriptError(token, "this string is never closed", 'end it with `"` on the same line')
    if token.type in _FOREIGN:
        return ScriptError(token, f"`{token}` is not part of the language", _FOREIGN[token.type])
    if len(token.type) == 1 and token.type not in "()[]{}+-=^!',:|~":
        name = unicodedata.name(token.type, "").lower()
        shown = f"`{token}`" if token.type.isprintable() else f"U+{ord(token.type):04X}"
        return ScriptError(token, f"unexpected character {shown}" + f" ({name})" * bool(name))
    return None


def _bad_brackets(tokens: list[Token], place: int) -> ScriptError | None:
    opened: list[Token] = []
    for index, token in enumerate(tokens):
        if token.type in OPENERS:
            opened.append(token)
        elif token.type in CLOSERS:
            if not opened:
                return ScriptError(token, f"this `{token}` closes nothing", "remove it, or open a bracket before it")
            opener = opened.pop()
            if index == place and token.type != _closer(opener):
                return ScriptError(token, f"this `{token}` does not match `{opener}`", f"write `{_closer(opener)}`")
    if opened:
        return ScriptError(opened[-1], f"this `{opened[-1]}` is never closed", f"add the `{_closer(opened[-1])}`")
    return None


def _closer(opener: Token) -> str:
    return CLOSERS[OPENERS.index(opener.type)]


def _missing_operator(tokens: list[Token], place: int, expected: set[str]) -> ScriptError | None:
    before, token = tokens[place - 1 : place + 1]
    if before.type not in OPERAND_ENDS or token.type not in ("NAME", "NUMBER", "(") or "TIMES" not in expected:
        return None
    if place == 1 and len(before) > 2 and (keyword := nearest(before, KEYWORDS)):
        return ScriptError(before, f"no statement starts with `{before}`", f"did you mean `{keyword}`?")
    help = "write `*` to multiply"
    if before.type == "NAME" and token.type == "NAME":
        help = f"write `{before} * {token}` to multiply, or `{before}({token})` to apply a function"
    elif before.type == "'" and token.type == "(":
        help += ", or `diff(f(x), x)` for a derivative"
    return ScriptError(token, f"an operator is missing before {_shown(token)}", help)
