"""Any text as ASCII LaTeX that prints that text and does nothing else."""

from __future__ import annotations

import re
import unicodedata

from stepcheck.render.latex.symbols import math_for

SPECIAL = {
    **{char: "\\" + char for char in "#%&_{}"},
    "\\": r"\textbackslash{}", "$": r"\ensuremath{\$}", "^": r"\^{}", "~": r"\~{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''", "`": "{`}", "[": "{[}", "]": "{]}", "–": "--", "—": "---",
    "‘": "{`}", "’": "'", "“": "{``}", "”": "''", "…": r"\dots{}", "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}",
    "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}",
}  # fmt: skip
ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0327": "c",
}  # fmt: skip
_LONGEST_WORD = 30  # characters of LaTeX, past which a word may be broken anywhere


def escaped(text: str) -> str:
    """A character that the standard fonts lack is shown by its code, as `[U+4E2D]`."""
    return re.sub(r"\s+|(\S+)", lambda found: _word(found[1]) if found[1] else " ", text)


def _word(word: str) -> str:
    letters = [_letter(cluster) for cluster in re.findall(".[\u0300-\u036f]?", unicodedata.normalize("NFC", word))]
    width = sum(len(letter) if "U+" in letter else 2 if letter.isupper() else 1 for letter in letters)
    return ("\\allowbreak\n" if width > _LONGEST_WORD else "").join(letters)


def _letter(cluster: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{base}}}"
    return "".join(map(_character, cluster))


def _character(char: str) -> str:
    if char in SPECIAL or " " < char <= "~":
        return SPECIAL.get(char, char)
    maths = math_for(char)
    return rf"\ensuremath{{{maths}}}" if maths else f"{{[}}U+{ord(char):04X}{{]}}"
