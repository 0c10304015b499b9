"""About how wide TeX will set a formula, in ems of Computer Modern. It errs on the wide side."""

from __future__ import annotations

from collections import deque
from functools import lru_cache

from stepcheck.render.latex import symbols
from stepcheck.render.latex.safe import TOKEN

_SCRIPT_SCALE = 0.8
_WIDTHS = {
    **dict.fromkeys("abcdefghknopqrsuvxyz", 0.57), **dict.fromkeys("ijlt", 0.42), "m": 0.88, "w": 0.75,
    **dict.fromkeys("ABCDEFGHIJKLNOPQRSTUVXYZ", 0.85), "M": 1.08, "W": 1.08, **dict.fromkeys("0123456789/", 0.5),
    **dict.fromkeys(symbols.DELIMITERS - {"/", "."}, 0.42), **dict.fromkeys(".!'", 0.3), ",": 0.45, " ": 0.0,
    **dict.fromkeys(symbols.GREEK, 0.68), **dict.fromkeys(symbols.OPERATIONS | symbols.RELATIONS, 0.78),
    **{name: 0.5 * len(name) - 0.3 for name in symbols.FUNCTION_NAMES}, **dict.fromkeys(symbols.SIZES, 0.15),
    **dict.fromkeys([r"\biggl", r"\biggr", r"\Biggl", r"\Biggr", r"\left", r"\right"], 0.38),
    **dict.fromkeys(symbols.ACCENTS, 0.0),
    **dict.fromkeys([r"\,", r"\!", r"\:", r"\;", "\\ "], 0.3), r"\quad": 1.0, r"\qquad": 2.0, r"\dots": 1.4,
    r"\cdot": 0.28, r"\mid": 0.28, r"\implies": 2.2, r"\iff": 2.5, r"\allowbreak": 0.0, r"\displaystyle": 0.0,
}  # fmt: skip
_UNLISTED = 1.0
_WORDS = symbols.TEXT_FONTS | {r"\textnormal", r"\mathrm", r"\mathit", r"\operatorname"}


@lru_cache(maxsize=1 << 12)
def width(latex: str, display: bool = True) -> float:
    return _sequence(deque(TOKEN.findall(latex)), display, spaced=True)


def text_width(latex: str) -> float:
    return sum(map(_in_text, TOKEN.findall(latex)))


def _in_text(token: str) -> float:
    if token in ("{", "}", "$", "_", "^"):
        return 0.0
    if token in "fijlrst .,;:()'-":
        return 0.35
    return 0.85 if token in "mw" or token.isupper() else 0.53 if token.isalnum() else 0.8


def _sequence(tokens: deque[str], display: bool, spaced: bool) -> float:
    """Up to the closing brace. Where `\\\\` divides rows, the widest."""
    rows = [0.0]
    while tokens and (token := tokens.popleft()) != "}":
        if token == "\\\\":
            rows.append(0.0)
            continue
        own, scripts = _base(token, tokens, display, spaced), 0.0
        while tokens and tokens[0] in ("_", "^"):
            tokens.popleft()
            scripts = max(scripts, _SCRIPT_SCALE * _base(tokens.popleft(), tokens, False, False) + 0.05)
        stacked = display and (token in symbols.LARGE_OPERATORS or token == r"\lim")
        rows[-1] += max(own, scripts) + 0.3 if stacked else own + scripts
    return max(rows)


def _base(token: str, tokens: deque[str], display: bool, spaced: bool) -> float:
    if token == "{":
        return _sequence(tokens, display, spaced)
    if token in symbols.FRACTIONS:
        parts = [_base(tokens.popleft(), tokens, False, spaced and display) for _ in range(2)]
        scale = 1.0 if display or token.startswith(r"\d") else _SCRIPT_SCALE
        return scale * max(parts) + (1.5 if "binom" in token else 0.3)
    if token in _WORDS:
        return text_width(_group(tokens)) + 0.1
    if token in (r"\begin", r"\end"):
        _group(tokens)
        return _sequence(tokens, False, spaced) + 2.0 if token == r"\begin" else _closed(tokens)
    if token in symbols.FONTS or token == r"\substack" or not token.isascii():  # the last are marks
        return 0.0
    if token in symbols.LARGE_OPERATORS:
        return 1.45
    padding = 0.56 if token in symbols.RELATIONS else 0.45 if token in symbols.OPERATIONS else 0.0
    return _WIDTHS.get(token, _UNLISTED) + padding * spaced


def _closed(tokens: deque[str]) -> float:
    """End an environment as a brace would end a group."""
    tokens.appendleft("}")
    return 0.0


def _group(tokens: deque[str]) -> str:
    taken: list[str] = []
    depth = 0
    while tokens and (depth or not taken):
        taken.append(tokens.popleft())
        depth += (taken[-1] == "{") - (taken[-1] == "}")
    return "".join(taken)
