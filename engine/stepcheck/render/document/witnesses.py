"""A counterexample as a sentence, as tables and as curves."""

from __future__ import annotations

import re
from collections.abc import Sequence

from stepcheck.refute.witness import Witness
from stepcheck.render.document.model import Counterexample, Curves, Table
from stepcheck.render.document.prose import code, listing, maths
from stepcheck.render.document.wording import Wording
from stepcheck.render.latex.breaks import AT_CLAUSE
from stepcheck.render.latex.safe import safe_math
from stepcheck.render.written import as_written
from stepcheck.terms import Term


def counterexample(witness: Witness, wording: Wording) -> Counterexample:
    remarks = f"Here {'; '.join(witness.notes)}." if witness.notes else ""
    plot = witness.plot
    curves = Curves(wording.found([plot.variable]), plot.at, plot.points, plot.left, plot.right) if plot else None
    return Counterexample(_sentence(witness, wording), _tables(witness, wording), remarks, curves)


def _sides(witness: Witness) -> list[str]:
    return ["about " * witness.numerical + value(side) for side in (witness.left, witness.right) if witness.right]


def _tables(witness: Witness, wording: Wording) -> tuple[Table, ...]:
    tables = []
    if space := witness.space:
        header = ("probability", *[wording.found([term]) for term, _ in space.columns])
        rows = zip(space.probabilities, *[column for _, column in space.columns], strict=True)
        tables.append(Table(header, tuple(tuple(map(value, row)) for row in rows)))
    cells = [(wording.found([term]), value(text)) for term, text in witness.values]
    cells += zip(("left side", "right side"), _sides(witness), strict=False)
    if cells:
        header, row = zip(*cells, strict=True)
        tables.append(Table(header, (row,)))
    return tuple(tables)


def _sentence(witness: Witness, wording: Wording) -> str:
    values = [_equation(as_written(term), text, wording) for term, text in witness.values]
    settings = [f"for {listing(values)}"] if values else []
    if space := witness.space:
        columns = [f"{wording.found([term])} is {_in_turn(texts)}" for term, texts in space.columns]
        if space.probabilities[1:]:
            settings.append(f"on outcomes of probability {_in_turn(space.probabilities)}, at which {listing(columns)}")
        else:
            settings.append(f"where with certainty {listing(columns)}")
    sides = _sides(witness)
    sentence = ", ".join(
        [*settings, "the left side is {} but the right side is {}".format(*sides) if sides else "it fails"]
    )
    return f"{sentence[0].upper()}{sentence[1:]}."


def _equation(term: Term, text: str, wording: Wording) -> str:
    if formula := _formula(text):
        return maths(f"{wording.printer().text(term)} = {formula}")
    return f"{wording.inline(term)} {'equal to ' * (text not in ('true', 'false'))}{value(text)}"


def _in_turn(texts: Sequence[str]) -> str:
    return f"({', '.join(map(value, texts))})" if texts[1:] else value(texts[0])


def value(text: str) -> str:
    """A value of a counterexample, which is script text."""
    if formula := _formula(text):
        return maths(formula)
    return text if text in ("true", "false") else code(text)


def _formula(text: str) -> str | None:
    """Numbers, small matrices and sets of numbers, and formulas that are simple enough to respell sign by sign."""
    if matrix := re.fullmatch(r"\[([-\d./, ]+(?:;[-\d./, ]+){1,7})\]", text):
        rows = matrix[1].replace(",", " &").replace(";", r" \\")
        return rf"\left(\begin{{smallmatrix}} {rows} \end{{smallmatrix}}\right)"
    if re.search("[a-zA-Z]{2}", text) or not re.fullmatch(r"[-+*/^.,;()\[\]{} a-z0-9]+", text):
        return None
    text = re.sub(r"[{}]", r"\\\g<0>", text)
    text = re.sub(r"\^(\d+)|\^\((-?\d+)\)", r"^{\1\2}", text)
    text = re.sub(r"(\d+/\d+)(?=\*)", r"(\1)", text)
    text = re.sub(r"\*(?=[a-z(])", " ", text).replace("*", r" \cdot ")
    return text.replace(", ", f", {AT_CLAUSE}") if safe_math(text) and "^(" not in text else None
