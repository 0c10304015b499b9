"""What a template is given. It is plain data, and the same for every format.

A `Text` is running text as `prose` encodes it. A `Formula` is safe LaTeX with the marks of `latex.breaks`.
"""

from __future__ import annotations

from dataclasses import dataclass

Text = str
Formula = str


@dataclass(frozen=True)
class Paragraph:
    text: Text
    heading: Text = ""  # run in, as for a case
    kind = "paragraph"


@dataclass(frozen=True)
class Citation:
    name: Text
    statement: Text


@dataclass(frozen=True)
class Details:
    """What is known of a step, for a reader who asks. All of it comes from the step's two sides and its proof."""

    line: int
    rule: Text
    changes: tuple[tuple[Text, Text], ...]  # each part of the left side that differs, and what stands in its place
    conditions: tuple[Text, ...]  # under which both sides are defined
    facts: tuple[Citation, ...]  # the script's own, and the library's that carry the step
    minor_facts: tuple[Text, ...]  # the names of the other library facts


@dataclass(frozen=True)
class Link:
    """One step."""

    formula: Formula  # a relation sign and a right side, or a whole statement
    highlighted: Formula = ""  # the same, with marks around what differs from the left side
    verdict: str = ""
    mark: Text = ""  # the verdict as a reader is told it, unless the step is proved
    reason: Text = ""
    tag: Text = ""
    label: str = ""  # of the tag
    details: Details | None = None


@dataclass(frozen=True)
class Chain:
    """Steps, or the claim of a statement."""

    left: Formula
    links: tuple[Link, ...]
    kind = "chain"

    @property
    def holds(self) -> bool:
        return all(link.verdict in ("", "proved", "assumed") for link in self.links)


@dataclass(frozen=True)
class Equation:
    left: Formula
    rest: Formula  # from the sign on
    tag: Text = ""


@dataclass(frozen=True)
class Equations:
    """Definitions, or long hypotheses."""

    equations: tuple[Equation, ...]
    kind = "equations"


@dataclass(frozen=True)
class Table:
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True)
class Curves:
    """Both sides of a false step against one variable. A height is None where there is none."""

    variable: Text
    at: float  # the counterexample
    points: tuple[float, ...]
    left: tuple[float | None, ...]
    right: tuple[float | None, ...]


@dataclass(frozen=True)
class Counterexample:
    sentence: Text  # says all that the tables do
    tables: tuple[Table, ...]
    remarks: Text  # what the values leave unsaid
    curves: Curves | None


@dataclass(frozen=True)
class Note:
    """The checker's words on a verdict, which stand apart from the author's."""

    verdict: str
    heading: Text
    text: Text
    counterexample: Counterexample | None = None
    advice: Text = ""  # follows the counterexample
    kind = "note"


@dataclass(frozen=True)
class Statement:
    environment: str  # theorem, lemma, axiom, or claim for one that is not proved
    number: int
    name: Text
    label: str
    body: list[Part]
    proof: list[Part]  # may be empty
    kind = "statement"


Part = Paragraph | Chain | Equations | Note | Statement


@dataclass(frozen=True)
class Section:
    """One script."""

    title: Text
    label: str
    body: list[Part]
    ok: bool
    tally: Text
    summary: Text
    library: tuple[Citation, ...]  # the library facts that its proofs cite
    digests: list[tuple[Text, str]]  # file name and SHA-256, of the script and of all that it imports
