"""What the template is given. Every string is finished LaTeX, in which users' text is already escaped."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Paragraph:
    text: str
    heading: str = ""  # run in, as for a case or an erratum
    is_note: bool = False  # the checker's words on a verdict, which stand apart from the author's
    kind = "paragraph"


@dataclass(frozen=True)
class Row:
    left: str = ""  # what stands before the alignment point
    right: str = ""
    reason: str = ""  # for a column of its own
    tag: str = ""


@dataclass(frozen=True)
class Display:
    rows: tuple[Row, ...]
    holds: bool = True  # or else the words that lead into it must not assert it
    kind = "display"


@dataclass(frozen=True)
class Statement:
    """A theorem, lemma, claim or axiom."""

    environment: str
    name: str
    body: list[Part]
    proof: list[Part] | None = None
    proof_heading: str = "Proof"
    kind = "statement"


Part = Paragraph | Display | Statement


@dataclass(frozen=True)
class Section:
    """One script."""

    title: str
    body: list[Part]
    summary: str
    digests: list[tuple[str, str]]  # file name and SHA-256, of the script and of all that it imports
