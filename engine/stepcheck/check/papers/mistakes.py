"""Whether a step that could not be proved is a mistake. Any doubt is resolved in the author's favour."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice

from stepcheck import refute
from stepcheck.check.papers.attempts import Attempts, facts_about, hypotheses_for
from stepcheck.check.papers.context import Premise
from stepcheck.check.papers.rewriting import Form, dependences, forms, lacks_its_variable, rules_of, unfolded
from stepcheck.check.papers.trials import glance
from stepcheck.paper.links import Link
from stepcheck.terms import Kind, Term
from stepcheck.tex.formulas import Reading
from stepcheck.tex.shapes import is_unknown_size

MOST_EDITS = 400
MOST_REPAIRS = 2  # that are put to the prover


@dataclass(frozen=True)
class Mistake:
    witness: refute.Witness
    repair: Term | None
    premises: tuple[Premise, ...]


def mistake_in(
    link: Link, reading: Reading, premises: Sequence[Premise], is_constrained: bool, attempts: Attempts
) -> Mistake | str:
    """Or else why it is not known to be one. `is_constrained`: text that was not understood may bear on it."""
    claim, rules = reading.term, rules_of(premises)
    start = dependences(Form(claim), rules)
    if glance(start.claim, hypotheses_for(start.claim, facts_about(start.claim, premises))) is not False:
        return ""
    if reading.guesses or lacks_its_variable(start.claim):
        return f"it fails as it was read, but {min(reading.guesses, default='a dependence is not shown')}"
    if not all(_fails(each.term, premises) for each in _other_readings(link, reading)):
        return "it fails on one reading of its notation, but not on another"
    whole = unfolded(start, rules)
    context = [*facts_about(whole.claim, premises), *_constraints(whole, premises)]
    hypotheses = hypotheses_for(whole.claim, context)
    witness = refute.sample(whole.claim, hypotheses, refute.Effort.GLANCE).witness
    if witness is None or _is_rounding(claim, witness):
        return "it does not hold for all values, but the earlier equations may make it true"
    repair = _repair(start, premises, attempts)
    if repair is None and (is_constrained or not _is_self_contained(start.claim)):
        return "it does not follow from its own symbols, and may rest on something that is not stated here"
    if (condition := _domain(whole.claim, hypotheses)) is not None:
        return "it holds on part of the range of its symbols only"
    used = (*[rule.premise for rule in whole.rules], *context)
    return Mistake(witness, repair, tuple(dict.fromkeys(used)))


def _other_readings(link: Link, reading: Reading) -> list[Reading]:
    doubts = sorted(reading.doubts)
    choices = [frozenset(each) for count in (1, 2) for each in combinations(doubts, count)]
    return [other for other in map(link.reading, choices) if other and other.term is not reading.term]


def _fails(claim: Term, premises: Sequence[Premise]) -> bool:
    whole = unfolded(Form(claim), rules_of(premises)).claim
    return all(glance(each, hypotheses_for(each, facts_about(each, premises))) is False for each in (claim, whole))


def _constraints(form: Form, premises: Sequence[Premise]) -> list[Premise]:
    """Equations among the claim's own symbols, which a counterexample must satisfy."""
    used = [rule.premise for rule in form.rules]
    equations = [each for each in premises if each.statement.op == "eq" and each not in used]
    return [each for each in equations if each.statement.free and each.statement.free <= form.claim.free]


def _symbols(term: Term) -> set[Term]:
    return {each for each in term.free if not is_unknown_size(each)}


def _is_self_contained(claim: Term) -> bool:
    """Both sides have the same symbols, and those are plain numbers."""
    left, right = claim.args[:2]
    plain = all(
        each.kind is not Kind.MATRIX and not each.random and "_" not in each.data.name.rstrip("_0123456789")
        for each in claim.free
    )
    functions = any(each.data.sort.parameters and not each.data.sort.indexed for each in claim.free)
    return claim.op == "eq" and _symbols(left) == _symbols(right) and plain and not functions


def _repair(start: Form, premises: Sequence[Premise], attempts: Attempts) -> Term | None:
    for form in islice(forms(start, rules_of(premises)), 1):
        facts = facts_about(form.claim, premises)
        repairs = refute.likely_repairs(form.claim, hypotheses_for(form.claim, facts))
        for claim in [each for each in repairs if each.op == form.claim.op][:MOST_REPAIRS]:
            if attempts.attempt(Form(claim), facts, False) or attempts.attempt(Form(claim), facts, True):
                return claim
    return None


def _domain(claim: Term, hypotheses: Sequence[Term]) -> Term | None:
    """A sign or range under which no counterexample is found. Only roots, bars and inequalities can have one."""
    if claim.op == "eq" and not any(part.op in _PIECEWISE for part in claim.subterms()):
        return None
    rescues = refute.rescuing_hypotheses(claim, hypotheses)
    return next((each for each in rescues if each.op != "eq"), None)


_PIECEWISE = (
    "abs",
    "sqrt",
    "if",
    "min",
    "max",
    "indicator",
    "sign",
    "floor",
    "ceil",
    "asin",
    "acos",
    "atan",
    "pdf",
    "pmf",
)


def _is_rounding(claim: Term, witness: refute.Witness) -> bool:
    """`=` before a decimal may mean that it is right to the digits shown."""
    places = [len(part.data.partition(".")[2]) for part in claim.subterms() if part.op == "decimal"]
    with suppress(ValueError, ZeroDivisionError):
        left, right = (Fraction(side.rstrip(".…")) for side in (witness.left, witness.right))
        return bool(places) and abs(left - right) <= max(Fraction(1, 10 ** min(places)), abs(left) / 50)
    return bool(places)
