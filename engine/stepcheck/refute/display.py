"""A failing point as a witness that a reader can check."""

from __future__ import annotations

import re
from fractions import Fraction

from flint import arb, ctx, fmpq

from stepcheck.refute.judgement import Judgement
from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.algebra import Row
from stepcheck.refute.meaning.chance import Unset, outcomes
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.meaning.variables import body_of, coefficients, period_of, recurrence_slack
from stepcheck.refute.plotting import plot
from stepcheck.refute.search.problem import Problem
from stepcheck.refute.values.arithmetic import EXACT, bits
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.signals import Budget, Exhausted, NoValue, Value
from stepcheck.refute.values.spans import PLAIN
from stepcheck.refute.witness import Space, Witness
from stepcheck.terms import Kind, Term, head_of, node, number, sort_of, variable

_DIGITS = 6
_MOST_ENTRIES = 12  # of a recurrence
_MOST_OUTCOMES = 64


def text(value: Value, digits: int = _DIGITS) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Matrix):
        return "[" + "; ".join(", ".join(text(each, digits) for each in row) for row in value.rows) + "]"
    if isinstance(value, Row):
        return "[" + ", ".join(text(item) for _, item in value.items) + "]"
    if isinstance(value, tuple):
        return "{" + ", ".join(map(text, value)) + "}"
    if isinstance(value, EXACT) and bits(value) < 80:
        return str(value)
    return _decimal(value, digits)


def _decimal(value: Value, digits: int) -> str:
    with ctx.workprec(4 * digits + 32):
        ball = arb(value)
    if not ball.is_finite():
        return "oo" if ball > 0 else "-oo"
    mantissa, _, exponent = ("0" if ball.contains(0) else ball.mid().str(digits, radius=False)).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    if not exponent:
        return mantissa
    return f"{mantissa}*10^({int(exponent)})" if int(exponent) < 0 else f"{mantissa}*10^{int(exponent)}"


def _distinct(sides: list[Value], enclosed: bool) -> list[str]:
    """The sides, with as many digits as it takes to tell them apart."""
    for digits in (_DIGITS, 12, 24, 48, 96, 192, 600)[: None if enclosed else 2]:
        texts = [text(each, digits) for each in sides]
        numbers = [_decimal(each, digits) for each in sides if isinstance(each, PLAIN)]
        if len(set(texts)) == len(texts) and len(set(numbers)) == len(numbers):
            return texts
    return [text(each) for each in sides]


def _entry_term(family: Term, index: Env) -> Term:
    def constant(value: Value) -> Term:
        if isinstance(value, EXACT):
            return number(Fraction(int(fmpq(value).p), int(fmpq(value).q)))
        return variable(text(value), Kind.ELEMENT)

    return node("apply", family, *map(constant, index)) if index else family


def _order(entry: tuple[Term, Env]) -> tuple[object, ...]:
    family, index = entry
    return bool(index), family.data.name, [(0, each) if isinstance(each, EXACT) else (1, text(each)) for each in index]


def _formula(ev: Evaluator, family: Term) -> tuple[Term, str] | None:
    body = body_of(ev, family)
    if body is None:
        return None
    sort = sort_of(family)
    letters = "ijklmn" if sort.indexed else "tuvwxy"
    names = [letters[k] if k < len(letters) else f"{letters[0]}{k}" for k in range(len(sort.parameters))]
    argument = " + ".join(f"{k}*{name}" if k > 1 else name for k, name in enumerate(names, 1))
    a, b = map(text, coefficients(ev, family))
    formula = body.text.format(a=a, b=b, u=argument if len(names) == 1 else f"({argument})")
    formula = re.sub(r"(?<![\d./])1\*| \+ 0(\*\w+)?$", "", formula).replace("+ -", "- ")
    return node("apply", family, *map(variable, names)), formula


def _space(ev: Evaluator, entries: list[tuple[Term, Env]], null: bool) -> Space | None:
    """Outcomes that no entry tells apart are one row."""
    rows: dict[tuple[str, ...], Value] = {}
    try:
        for _, weight, row in outcomes(ev, lambda: tuple(text(ev.entries[each]()) for each in entries), null):
            rows[row] = rows.get(row, 0) + weight
    except (NoValue, Exhausted):
        return None
    if not entries or len(rows) > _MOST_OUTCOMES:
        return None
    columns = [(_entry_term(*entry), tuple(row[k] for row in rows)) for k, entry in enumerate(entries)]
    return Space(tuple(map(text, rows.values())), tuple(columns))


def _law_note(ev: Evaluator, entry: tuple[Term, Env], sources: dict[object, str]) -> str | None:
    """For an entry with infinitely many values, the earlier one that it equals, if any; None for other entries."""
    try:
        ev.entries[entry]()
    except Unset as unset:
        if unset.law:
            name = entry[0].data.name + (f"[{', '.join(map(text, entry[1]))}]" if entry[1] else "")
            first = sources.setdefault(unset.key, name)
            return "" if first == name else f"{name} = {first}"
    return None


def _needs_null_outcomes(task: Problem) -> bool:
    """Whether some statement about every outcome may be false only where there is no probability."""
    parts = [task.claim, *(part for each in task.hypotheses for part in each.args)]
    pointwise = ("always", "partition", "disjoint")
    return task.claim.random or any(term.op in pointwise for part in parts for term in part.subterms())


def witness(task: Problem, judgement: Judgement) -> Witness:
    with ctx.workprec(judgement.precision):
        return _witness(task, judgement)


def _witness(task: Problem, judgement: Judgement) -> Witness:
    ev = judgement.ev
    ev.budget = Budget(200_000)
    values: list[tuple[Term, str]] = []
    notes: list[str | None] = []
    finite: list[tuple[Term, Env]] = []
    sources: dict[object, str] = {}
    recurrences = ev.point.constructions.recurrences
    for entry in sorted(ev.entries, key=_order):
        if entry[0] in recurrences and sum(shown.args[:1] == entry[:1] for shown, _ in values) >= _MOST_ENTRIES:
            continue
        if not entry[0].random:
            values.append((_entry_term(*entry), text(ev.entries[entry]())))
            continue
        note = _law_note(ev, entry, sources)
        notes.append(note)
        finite += [entry] if note is None else []
        try:
            with ev.at(judgement.outcome):
                values.append((_entry_term(*entry), text(ev.entries[entry]())))
        except (Unset, NoValue):
            pass  # the claim does not fail at one outcome, or this entry plays no part there
    if len(sources) + bool(finite) > 1:
        notes.append(f"{', '.join(sources.values())}: independent of one another and of any other random value")
    for family in dict.fromkeys(cell.variable for cell in list(ev.read) if cell.variable):
        name = family.data.name
        if formula := _formula(ev, family):
            values.append(formula)
        elif family in recurrences:
            slack = recurrence_slack(ev, recurrences[family])
            notes.append(f"{name} is given by its hypothesis" + f", with {text(slack)} to spare" * bool(slack))
        elif (period := period_of(ev, family)) and not family.random:
            notes.append(f"{name} repeats with period {period}" if period > 1 else f"{name} is constant")
    if judgement.other:
        moved, value, sides = judgement.other
        left, right = map(text, sides)
        notes.append(f"with {head_of(moved).data.name} = {text(value)} instead, the sides are {left} and {right}")
    left, right = _distinct(judgement.sides, not ev.numerical) or ("false", "")
    return Witness(
        tuple(values),
        left,
        right,
        _space(ev, finite, _needs_null_outcomes(task)),
        ev.numerical,
        tuple(filter(None, notes)),
        plot(task, ev),
    )
