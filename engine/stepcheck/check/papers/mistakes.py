"""Whether a step that could not be proved is a mistake. Any doubt is resolved in the author's favour."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice

from stepcheck import refute
from stepcheck.check.papers.attempts import Attempts
from stepcheck.check.papers.context import Premise, is_name
from stepcheck.check.papers.relevance import facts_about
from stepcheck.check.papers.repairs import rebound, repair_of
from stepcheck.check.papers.rewriting import Form, Rule, dependences, forms, lacks_its_variable, rules_of, unfolded
from stepcheck.check.papers.trials import fails, glance, hypotheses_for
from stepcheck.paper.links import Link
from stepcheck.terms import TRUE, Kind, Term, node
from stepcheck.tex.formulas import Reading
from stepcheck.tex.shapes import is_unknown_size

SMALLEST_IDENTITY = 12  # a shorter equation on its own is as likely to be a condition
_FORMS = 6
_PIECEWISE = (
    "abs", "sqrt", "if", "min", "max", "indicator", "sign", "floor", "ceil", "asin", "acos", "atan", "pdf", "pmf",
)  # fmt: skip
_OUTSIDE = "it does not follow from its own symbols, and may rest on something that is not stated here"


@dataclass(frozen=True)
class Mistake:
    witness: refute.Witness
    repair: Term | None
    premises: tuple[Premise, ...]  # that the witness satisfies


@dataclass
class Suspect:
    link: Link
    reading: Reading
    premises: Sequence[Premise]
    is_constrained: bool  # text that was not understood may bear on its symbols
    attempts: Attempts

    def mistake(self) -> Mistake | str:
        """Or else why it is not known to be one; nothing if it did not even fail."""
        rules = rules_of(self.premises)
        start = dependences(Form(self.reading.term), rules)
        form = min(
            islice(forms(start, [rule for rule in rules if rule.premise.said]), _FORMS),
            key=lambda each: (_is_lopsided(each.claim), len(each.rules)),
        )
        facts = [*facts_about(form.claim, self.premises), *self._source(form.claim)]
        if len(form.claim.args) != 2 or not fails(form.claim, facts):
            return ""
        if guesses := self.reading.guesses.union(*[rule.premise.guesses for rule in form.rules]):
            return f"it fails as it was read, but {min(guesses)}"
        if not self._can_stand_alone(form):
            return _OUTSIDE
        if not all(self._fails(each.term) for each in (self.reading, *self._other_readings())):
            return "it fails on one reading of its notation, but not on another"
        whole = unfolded(form, [rule for rule in rules if not self._is_own(rule.premise)])
        context = [*facts_about(whole.claim, self.premises), *self._constraints(whole), *_independence(whole.claim)]
        hypotheses = hypotheses_for(whole.claim, context)
        if not fails(whole.claim, context):
            return "it does not hold for all values, but the earlier equations may make it true"
        definitions = [rule for rule in rules if _spells_out(rule, form.claim)]
        resumes = bool(form.rules) and not self.link.previous  # then only the right side is this step's own
        repair = repair_of(form.claim, definitions, facts, self.attempts, only_right=resumes)
        if repair and resumes and len({frozenset(_symbols(side)) for side in form.claim.args}) > 1:
            repair = repair if repair.size == form.claim.size else None  # a symbol that is gone may have been set
        if repair is None and not self._is_self_contained(form, whole):
            return _OUTSIDE
        effort = refute.Effort.GLANCE if glance(whole.claim, context) is False else refute.Effort.FULL
        witness = refute.sample(whole.claim, hypotheses, effort).witness
        if witness is None or _is_rounding(form.claim, witness):
            return "its sides differ by too little to tell from rounding"
        if _holds_in_part(whole.claim, hypotheses):
            return "it holds on a part of the range of its symbols only"
        return Mistake(witness, repair, tuple(dict.fromkeys([*[rule.premise for rule in whole.rules], *context])))

    def _source(self, claim: Term) -> list[Premise]:
        """The equation on the row before, if this one has no other symbols."""
        before = [each for each in self.premises if each.said and each.said.link is self.link.follows]
        return [each for each in before[:1] if each.statement.free == claim.free]

    def _is_own(self, premise: Premise) -> bool:
        """Whether it is an earlier link of the same chain, between two expressions."""
        return bool(premise.said and premise.said.link.first is self.link.first and premise.said.link.previous)

    def _can_stand_alone(self, form: Form) -> bool:
        """A function on one side only may have been given its value, and a bound may be a known one."""
        claim, link = form.claim, self.link
        left, right = claim.args
        if claim.op != "eq":
            return bool(link.previous) and not (_heads(left) | _heads(right))
        if any(part.op in ("mul", "pow") and "i" in map(repr, part.args) for part in claim.subterms()):
            return False  # it may be imaginary
        if any(each.random and each.data.sort.parameters for each in claim.free):
            return False  # they may be independent, or alike
        if (
            _calls(left) - _calls(right) and _calls(right) - _calls(left) and not any(rebound(claim))
        ):  # as in f(-x) = f(x)
            return False
        if self._source(claim):
            return _heads(left) == _heads(right)
        if link.previous and is_name(self.reading.term.args[0]):  # as in x = g(y) = 2y, which defines g
            return False
        if link.previous:
            return not _is_lopsided(claim)
        is_identity = claim.size >= SMALLEST_IDENTITY and (_symbols(left) == _symbols(right) or bool(form.rules))
        return (is_identity or not claim.free) and not (_is_lopsided(claim) or link.is_followed)

    def _other_readings(self) -> list[Reading]:
        choices = [frozenset(each) for count in (1, 2) for each in combinations(sorted(self.reading.doubts), count)]
        return [other for other in map(self.link.reading, choices) if other and other.term is not self.reading.term]

    def _fails(self, claim: Term) -> bool:
        whole = unfolded(Form(claim), rules_of(self.premises)).claim
        return not glance(claim, facts_about(claim, self.premises)) and fails(whole, facts_about(whole, self.premises))

    def _constraints(self, form: Form) -> list[Premise]:
        """Equations among the claim's own symbols, which a counterexample must satisfy."""
        used = [rule.premise for rule in form.rules]
        equations = [each for each in self.premises if each.statement.op == "eq" and each not in used]
        near = [each for each in equations if each.statement.free and each.statement.free <= form.claim.free]
        return [each for each in near if not glance(each.statement, ())]

    def _is_self_contained(self, form: Form, whole: Form) -> bool:
        """Both sides have the same symbols, and those come down to plain numbers about which nothing is said."""
        left, right = form.claim.args
        if self.link.is_implied and self._source(form.claim) and not self.link.cites:
            return form.claim.op == "eq" and all(map(_is_plain, whole.claim.free))
        if self.is_constrained or form.claim.op != "eq" or lacks_its_variable(form.claim):
            return False
        return _symbols(left) == _symbols(right) and all(map(_is_plain, whole.claim.free))


def _spells_out(rule: Rule, claim: Term) -> bool:
    return (rule.is_definition or not rule.premise.said) and not rule.left.free.isdisjoint(claim.free)


def _independence(claim: Term) -> list[Premise]:
    """It is so often left to the prose that a counterexample must have it."""
    values = [each for each in sorted(claim.free) if each.random and each.kind is not Kind.MATRIX]
    return [Premise(node("independent", TRUE, *values), "independence")] if len(values) > 1 else []


def _heads(term: Term) -> set[Term | str]:
    functions = {each for each in term.free if each.data.sort.parameters and not each.data.sort.indexed}
    return functions | {"moment" for part in term.subterms() if part.op in ("E", "Var", "Cov", "P")}


def _calls(term: Term) -> set[Term]:
    return {part for part in term.subterms() if part.op == "apply" and _heads(part.args[0])}


def _is_lopsided(claim: Term) -> bool:
    """Whether a function or a moment stands on one side only, or a side is a bare name."""
    sides = claim.args[:2]
    return len({frozenset(_heads(side)) for side in sides}) > 1 or any(
        side.op in ("variable", "shaped") for side in sides[:1]
    )


def _symbols(term: Term) -> set[Term]:
    return {each for each in term.free if not is_unknown_size(each)}


def _is_plain(symbol: Term) -> bool:
    """A label or an accent hints at a definition that may stand elsewhere."""
    name, sort, _ = symbol.data
    is_number = symbol.kind is not Kind.MATRIX and not symbol.random and (sort.indexed or not sort.parameters)
    return is_number and "_" not in name.rstrip("_0123456789")


def _holds_in_part(claim: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether no counterexample is found under some sign or range. Only roots, bars and the like can have one."""
    pieces = [part for part in claim.subterms() if part.op in _PIECEWISE and (part.free or part.loose)]
    if claim.op == "eq" and not pieces:
        return False
    return any(each.op != "eq" for each in refute.rescuing_hypotheses(claim, hypotheses))


def _is_rounding(claim: Term, witness: refute.Witness) -> bool:
    """`=` before a decimal may mean that it is right to the digits shown."""
    places = [len(part.data.partition(".")[2]) for part in claim.subterms() if part.op == "decimal"]
    with suppress(ValueError, ZeroDivisionError):
        left, right = (Fraction(side.rstrip(".…")) for side in (witness.left, witness.right))
        return bool(places) and abs(left - right) <= max(Fraction(1, 10 ** min(places)), abs(left) / 50)
    return bool(places)
