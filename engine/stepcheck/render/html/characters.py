"""The Unicode characters for LaTeX's commands and alphabets."""

from __future__ import annotations

import re
import unicodedata

from stepcheck.render.latex.escape import ACCENTS as TEXT_ACCENTS
from stepcheck.render.latex.escape import SPECIAL
from stepcheck.render.latex.symbols import GREEK, SIGNS


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return {"\\" + name: char for name, char in zip(words[::2], words[1::2], strict=True)}


def _greek(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


CHARACTERS = {
    **{command: _greek(command[1:]) for command in GREEK if not command.startswith((r"\var", r"\ell"))},
    **{command: char for char, command in SIGNS.items() if command.startswith("\\")},
    **_table(
        """mu μ varpi ϖ varrho ϱ leq ≤ geq ≥ neq ≠ ll ≪ gg ≫ leqslant ⩽ geqslant ⩾ simeq ≃ cong ≅ ni ∋ supset ⊃
        supseteq ⊇ mid ∣ nmid ∤ parallel ∥ prec ≺ preceq ⪯ succ ≻ succeq ⪰ mapsto ↦ rightarrow → leftarrow ←
        leftrightarrow ↔ Leftarrow ⇐ uparrow ↑ downarrow ↓ implies ⟹ iff ⟺ models ⊨ vdash ⊢ triangleq ≜ mp ∓ ast ∗
        star ⋆ circ ∘ setminus ∖ land ∧ lor ∨ oplus ⊕ otimes ⊗ odot ⊙ bmod mod bigcup ⋃ bigcap ⋂ bigwedge ⋀ bigvee ⋁
        bigoplus ⨁ bigotimes ⨂ { { } } | ‖ langle ⟨ rangle ⟩ lvert | rvert | lVert ‖ rVert ‖ lfloor ⌊ rfloor ⌋ lceil ⌈
        rceil ⌉ iint ∬ oint ∮ varnothing ∅ lnot ¬ top ⊤ bot ⊥ prime ′ dots … ldots … cdots ⋯ colon : hbar ℏ imath ı
        jmath ȷ aleph ℵ Re ℜ Im ℑ vert | Vert ‖ backslash \\ sharp ♯ # # % % & & _ _ $ $"""
    ),
    "-": "−",
    "*": "∗",
    "'": "′",
}
ACCENTS = _table("hat ˆ tilde ˜ vec → dot ˙ ddot ¨ check ˇ breve ˘ acute ´ grave ` widehat ^ widetilde ~")

# What Unicode calls each alphabet among its mathematical letters, and among the few that it had before them.
ALPHABETS = {
    r"\mathbf": ("BOLD", ""), r"\boldsymbol": ("BOLD ITALIC", ""), r"\mathsf": ("SANS-SERIF", ""),
    r"\mathtt": ("MONOSPACE", ""), r"\mathcal": ("SCRIPT", "SCRIPT"), r"\mathbb": ("DOUBLE-STRUCK", "DOUBLE-STRUCK"),
    r"\mathfrak": ("FRAKTUR", "BLACK-LETTER"),
}  # fmt: skip

_UNESCAPED = {latex: char for char, latex in reversed(SPECIAL.items())}
_ESCAPE = re.compile(
    "|".join(map(re.escape, sorted(_UNESCAPED, key=len, reverse=True)))
    + r"|\\(.)\{(\w)\}|\\ensuremath\{((?:[^{}]|\{[^{}]*\})*)\}|\\allowbreak\n"
)
_COMBINING = {command: mark for mark, command in TEXT_ACCENTS.items()}


def in_alphabet(char: str, font: str) -> str:
    """The letter or digit in that font, if Unicode has it so."""
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(char, ""))
    usual, older = ALPHABETS[font]
    for name in (f"MATHEMATICAL {usual} {letter}", f"{older} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return char


def unescaped(latex: str) -> str:
    """The text that `escaped` made this from."""
    text = re.sub(r"\[U\+([0-9A-F]{4,5})\]", _coded, _ESCAPE.sub(_character, latex))
    return unicodedata.normalize("NFC", text)


def _character(found: re.Match[str]) -> str:
    accent, letter, maths = found.groups()
    if letter:
        return letter + _COMBINING.get(accent, "")
    return _UNESCAPED.get(found[0]) or (CHARACTERS.get(maths, re.sub(r"[{}\\]", "", maths)) if maths else "")


def _coded(found: re.Match[str]) -> str:
    char = chr(int(found[1], 16))
    return char if char.isprintable() else found[0]
