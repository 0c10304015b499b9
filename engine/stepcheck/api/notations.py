"""Text that may be script or LaTeX: which it is, and what its LaTeX says of its names."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from stepcheck.api.inference import is_letter
from stepcheck.script.reader import BUILT_IN_NAMES
from stepcheck.script.tokens import RESERVED
from stepcheck.terms import CaptureError, Term
from stepcheck.tex.formulas import Notation
from stepcheck.tex.lexemes import lexemes
from stepcheck.tex.syntax import Node, parse
from stepcheck.tex.tokens import Unreadable, tokenize
from stepcheck.tex.usage import Usage

FORMULA = re.compile(r"\$([^$]+)\$")
_MARKED = re.compile(r"\\|[\^_]\{")
_DISPLAY = re.compile(r"\$\$([^$]+)\$\$|\\\[(.+)\\\]|\\\((.+)\\\)")
# What LaTeX lacks, or would read in another way: to it, `x^10` is `x^1 * 0`.
_SCRIPT_ALONE = re.compile(r"[^A-Za-z0-9 +\-/()^_!=<>.|]|[!<>]=|=>|\.\.|[\^_] *([-+(]|\d[\d.]|[A-Za-z]\w)|[A-Za-z]\d")
_OF_A_FUNCTION = re.compile(r"(smooth|continuous)\(\w+\)")
_MEAN = re.compile(r"\bE\[([^][]*)\]")
# Factors side by side, or a bar that opens.
_LATEX_ALONE = re.compile(r"[)!] *[\w(]|\w +[A-Za-z]|\^\w[A-Za-z(]|(^|[-+/(<=>]) *\|")


class Spelling:
    """How the texts of one step use single letters."""

    def __init__(self, texts: Sequence[str], names: Collection[str]) -> None:
        """`names` are declared, or are those of SymPy symbols."""
        self._names = names
        latex = [formula for text in texts for formula in ([text] if _is_marked(text) else FORMULA.findall(text))]
        script = " ".join(FORMULA.sub(" ", text) for text in texts if not _is_marked(text))
        letters = re.sub(r"\\[A-Za-z]+", " ", " ".join(latex))
        self._letters = {*re.findall("[A-Za-z]", letters), *re.findall(r"(?<![A-Za-z_])[A-Za-z](?!\w)", script), *names}
        words = set(re.findall(r"\b[A-Za-z]{2,}\b", script))
        self._letters.update(*[word for word in words if word[::-1] in words - {word}])  # as in `xy = yx`
        values = f"{_OF_A_FUNCTION.sub(' ', script)} {letters}"
        uncalled = re.findall(r"(?<![A-Za-z_])[A-Za-z]+(?![\w(\[])", values)
        self._factors = {letter for word in uncalled if len(word) == 1 or self.is_product(word) for letter in word}
        self._has_latex = bool(latex)
        self.transposes = "T" not in names and set(re.findall(r"(\^?)\bT\b", script)) == {"^"}  # as far as one can tell

    def is_product(self, name: str) -> bool:
        """Whether it looks like letters of this step side by side, as `ab` does beside `a` and `b`."""
        is_word = name in BUILT_IN_NAMES or name in RESERVED or name in self._names or is_letter(name)
        return not is_word and self._letters.issuperset(name)

    def as_script(self, text: str) -> str:
        """LaTeX is put between dollar signs, and so is what means something as LaTeX alone, such as `p(1 - p)`."""
        if found := _DISPLAY.fullmatch(text):
            return f"${found[found.lastindex or 0]}$"
        return f"${text}$" if _is_marked(text) or self._is_plain_latex(text) else text

    def _is_plain_latex(self, text: str) -> bool:
        words = re.findall("[A-Za-z]{2,}", text)
        bracketed, means = _MEAN.subn(r"E(\1)", text) if "E" not in self._names else (text, 0)
        if _SCRIPT_ALONE.search(bracketed) or not all(map(self.is_product, words)):
            return False
        is_multiplying = not self._factors.isdisjoint(re.findall(r"([A-Za-z])\(", text))
        has_scripts = (self._has_latex and "_" in text) or (self.transposes and "^T" in text)
        return bool(words or means or is_multiplying or has_scripts or _LATEX_ALONE.search(text))


def _is_marked(text: str) -> bool:
    return "$" not in text and bool(_MARKED.search(text))


@dataclass
class Survey:
    """The formulas of one step, read as a paper's would be."""

    terms: list[Term] = field(default_factory=list)
    conventions: list[Term] = field(default_factory=list)  # such as that `\bar{x}` is the mean of the `x_i`
    unread: dict[str, str] = field(default_factory=dict)  # why, by formula


def survey(formulas: Sequence[str], equation: str) -> Survey:
    """The `equation` of the two sides is not read, but shows that their matrices have one shape."""
    found, parsed = Survey(), dict[str, Node]()
    for formula in formulas:
        try:
            parsed[formula] = parse(lexemes(tokenize(formula)))
        except Unreadable as error:
            found.unread[formula] = str(error)
    context = list(parsed.values())
    with suppress(Unreadable):
        context.append(parse(lexemes(tokenize(equation))))
    notation = Notation(Usage().survey(context))
    notation.glossary.survey(notation.phrases(context))
    notation.settle(context)
    for formula, syntax in parsed.items():
        try:
            reading = notation.read(syntax, notation.setting(syntax))
        except (Unreadable, CaptureError) as error:
            found.unread[formula] = str(error)
        else:
            found.terms.append(reading.term)
            found.conventions += [each for each in reading.conventions if each not in found.conventions]
    return found
