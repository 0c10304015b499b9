"""Whether a claim fails at a point. This is the only place from which a refutation can come."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from flint import ctx, fmpq

from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.chance import outcomes, typical
from stepcheck.refute.meaning.evaluator import Outcome
from stepcheck.refute.meaning.logic import COMPARISONS, side
from stepcheck.refute.meaning.point import Cell, Point
from stepcheck.refute.meaning.probability import holds
from stepcheck.refute.values.arithmetic import compare
from stepcheck.refute.values.signals import NoValue, Tie, Undecided, Undefined, Value
from stepcheck.terms import Kind, Term, head_of

PRECISION = 128  # bits
FINE_PRECISION = 2048


class Finding(Enum):
    FAILS = auto()  # every hypothesis is certainly true, and the claim is defined and certainly false
    HOLDS = auto()
    CLOSE = auto()  # the sides are too close to tell apart
    IDLE = auto()  # it holds only because its premise is false, or both of its sides are
    UNDEFINED = auto()
    UNKNOWN = auto()  # a hypothesis is not certainly true, or the claim could not be evaluated


@dataclass
class Judgement:
    finding: Finding
    ev: Evaluator  # at the point, knowing what was read
    precision: int = PRECISION
    sides: list[Value] = field(default_factory=list)
    outcome: Outcome = field(default_factory=dict)  # at which a random claim fails
    other: tuple[Term, Value, list[Value]] | None = None  # for `propto`: the variable, another value, the sides there


def all_hold(ev: Evaluator, statements: Sequence[Term]) -> bool:
    try:
        return all(holds(ev, statement) for statement in statements)
    except NoValue:
        return False


def judge(ev: Evaluator, claim: Term, hypotheses: Sequence[Term], precision: int = PRECISION) -> Judgement:
    judgement = Judgement(Finding.UNKNOWN, ev, precision)
    with ctx.workprec(precision):
        if all_hold(ev, hypotheses):
            try:
                judgement.finding = (
                    _ratios(judgement, claim, hypotheses) if claim.op == "propto" else _truth(judgement, claim)
                )
            except Undefined:
                judgement.finding = Finding.UNDEFINED
            except Undecided:
                pass
    return judgement


def _truth(judgement: Judgement, claim: Term) -> Finding:
    ev = judgement.ev
    found = list(outcomes(ev, lambda: _at_outcome(ev, claim), True, typical))
    for outcome, _, (finding, sides) in found:
        if finding is Finding.FAILS:
            judgement.outcome, judgement.sides = outcome, sides
            return Finding.FAILS
    findings: list[Finding] = [finding for _, _, (finding, _) in found]
    return min(findings, key=lambda finding: finding.value)


def _at_outcome(ev: Evaluator, claim: Term) -> tuple[Finding, list[Value]]:
    if claim.op == "implies" and not ev.value(claim.args[0]):
        return Finding.IDLE, []
    two_sided = claim.op in (*COMPARISONS, "iff", "implies")
    try:
        sides = [side(ev, arg, ()) for arg in claim.args] if two_sided else []
    except Tie:
        if claim.args[0].kind is not Kind.BOOL:
            raise
        return Finding.CLOSE, []
    try:
        truth = ev.value(claim)
    except Tie:
        if not two_sided and claim.op != "distributed":
            raise
        return Finding.CLOSE, sides
    idle = claim.op == "iff" and not sides[0]
    return Finding.FAILS if not truth else Finding.IDLE if idle else Finding.HOLDS, sides


def _ratios(judgement: Judgement, claim: Term, hypotheses: Sequence[Term]) -> Finding:
    """Two sides are not proportional if just one is 0, or their ratio changes when only the variable does."""
    ev, (left, right, variable) = judgement.ev, claim.args
    if claim.random or Kind.MATRIX in (left.kind, right.kind):
        raise Undecided
    a, b = judgement.sides = [ev.value(left), ev.value(right)]
    if compare("eq", a) != compare("eq", b):
        return Finding.FAILS
    finding = Finding.UNKNOWN
    for moved in _along(ev, variable):
        there = ev.elsewhere(moved)
        if not all_hold(there, hypotheses):
            continue
        try:
            c, d = there.value(left), there.value(right)
            finding = Finding.HOLDS
            differ = compare("ne", a * d, b * c)
        except NoValue:
            differ = False
        ev.point.cells.update({cell: value for cell, value in moved.cells.items() if cell not in ev.point.cells})
        if differ:
            ev.numerical |= there.numerical
            ev.read.update(there.read)
            judgement.other = variable, there.value(variable), [c, d]
            return Finding.FAILS
    return finding


def _along(ev: Evaluator, variable: Term) -> list[Point]:
    """Points at which only the variable differs. Nothing else may be built from it, or it would move too."""
    point, built = ev.point, ev.point.constructions
    rules = [
        *built.homes.values(),
        *built.recurrences.values(),
        *(rule for each in built.laws.values() for rule in each),
    ]
    if point.roots or any(variable.free & rule.statement.free - {rule.variable} for rule in rules):
        raise Undecided
    probe = ev.elsewhere(point)
    probe.value(variable)
    owner = head_of(variable)
    cells = [
        cell for cell in probe.read if cell.variable is owner and cell.role in ("real", "integer", "nat", "choice")
    ]
    if len(probe.entries) == 0 or any(cell.role == "period" and point.cells[cell] for cell in probe.read):
        raise Undecided
    return [point.changed(cell, value) for cell in cells[:3] for value in _neighbours(cell, point.cells[cell])]


def _neighbours(cell: Cell, value: Value) -> list[Value]:
    if cell.role == "real":
        return [value + 1, value * 2, (value + 1) * fmpq(1, 3), value * fmpq(1, 3)]
    return [each for each in (value + 1, value - 1, value + 2) if each >= 0 or cell.role == "integer"]
