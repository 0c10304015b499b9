"""A formula, and its readings under what is known of the text around it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from stepcheck.terms import CaptureError, Term
from stepcheck.tex.caveats import has_loose_constant, refuse_unmodelled
from stepcheck.tex.chance import Setting, setting_of
from stepcheck.tex.glossary import Glossary
from stepcheck.tex.meaning import Interpreter
from stepcheck.tex.phrases import Phraser
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import Usage

_ABSORBED = "a constant may have taken in other terms"


@dataclass(frozen=True)
class Reading:
    term: Term
    doubts: frozenset[str]  # kinds of ambiguity, each of which can be flipped
    guesses: frozenset[str]  # why a counterexample to the term may be none to the text
    conventions: dict[Term, str]  # equations that the notation implies, in words
    is_loose: bool = False  # it may hold only up to a constant or the like, so nothing is built on it


@dataclass(eq=False)
class Notation:
    """How one stretch of text uses its symbols."""

    usage: Usage = field(default_factory=Usage)
    glossary: Glossary = field(default_factory=Glossary)
    _read: dict[tuple[Node, Setting, frozenset[str]], Reading | str] = field(default_factory=dict)

    def phrases(self, formulas: Iterable[Node], flipped: frozenset[str] = frozenset()) -> list[Node]:
        """Of those that have one."""
        found = []
        for formula in formulas:
            with suppress(Unreadable):
                found.append(Phraser(self.usage, flipped).whole(formula))
        return found

    def settle(self, formulas: Iterable[Node]) -> None:
        """Read everything once, so that the sizes of matrices are known before any reading is kept."""
        for phrase in self.phrases(formulas):
            with suppress(Unreadable, CaptureError):
                Interpreter(self.glossary, setting_of(phrase, self.glossary)).read(phrase)

    def setting(self, formula: Node, subject: Node = NOTHING) -> Setting:
        head = next(iter(self.phrases([subject])), NOTHING)
        return setting_of(Phraser(self.usage).whole(formula), self.glossary, head)

    def read(self, formula: Node, setting: Setting, flipped: frozenset[str] = frozenset()) -> Reading:
        key = (formula, setting, flipped)
        if key not in self._read:
            phraser, reader = Phraser(self.usage, flipped), Interpreter(self.glossary, setting)
            try:
                refuse_unmodelled(phrase := phraser.whole(formula), self.usage, self.glossary.uses)
                term, is_loose = reader.read(phrase), has_loose_constant(phrase, self.usage)
                guesses = {*reader.guesses, *self.usage.guesses, *[_ABSORBED] * is_loose}
                conventions = {reader.shapes.fitted(each): words for each, words in reader.conventions.items()}
                self._read[key] = Reading(term, frozenset(phraser.doubts), frozenset(guesses), conventions, is_loose)
            except (Unreadable, CaptureError) as error:
                self._read[key] = str(error)
        found = self._read[key]
        if isinstance(found, str):
            raise Unreadable(found)
        return found
