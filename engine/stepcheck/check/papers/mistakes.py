"""Whether a step that could not be proved is a mistake. Any doubt is resolved in the author's favour."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from stepcheck import refute
from stepcheck.check.papers.attempts import Attempts
from stepcheck.check.papers.generality import parameters_of
from stepcheck.check.papers.premises import Premise, is_name
from stepcheck.check.papers.relevance import facts_about
from stepcheck.check.papers.repairs import rebound, repair_of
from stepcheck.check.papers.rewriting import Form, Rule, forms, lacks_its_variable, rules_of, spelt_out, unfolded
from stepcheck.check.papers.trials import fails, glance, hypotheses_for
from stepcheck.terms import TRUE, Kind, Term, node, parts
from stepcheck.tex.shapes import is_unknown_size

SMALLEST_IDENTITY = 12  # a shorter equation on its own is as likely to be a condition
_FORMS = 6
_PIECEWISE = (
    "abs", "sqrt", "if", "min", "max", "indicator", "sign", "floor", "ceil", "asin", "acos", "atan", "pdf", "pmf",
)  # fmt: skip
_OUTSIDE = "it does not follow from its own symbols, and may rest on something that is not stated here"


class Mistake(NamedTuple):
    witness: refute.Witness
    repair: Term | None
    premises: tuple[Premise, ...]  # that the witness satisfies


class Suspect(NamedTuple):
    readings: tuple[Term, ...]  # the likeliest first
    guesses: frozenset[str]
    premises: tuple[Premise, ...]
    continues: bool  # a chain
    is_followed: bool
    is_conclusion: bool  # of a theorem, and so no condition to be solved
    is_implied: bool  # by the row before, and nothing else
    is_constrained: bool  # text that was not understood may bear on its symbols


def mistake_in(suspect: Suspect, budget: int) -> Mistake | str:
    """Or else why it is not known to be one; nothing if it did not even fail."""
    rules, reasons = rules_of(suspect.premises), []
    for readings in zip(*map(_by_entries, suspect.readings), strict=False):
        found = _Inquiry(suspect._replace(readings=readings), rules, budget).finding()
        if isinstance(found, Mistake):
            return found
        reasons.append(found)
    return max(reasons)


def _by_entries(claim: Term) -> list[Term]:
    """An equation between matrices that are written out is one for each entry."""
    left, right = (parts(side, "add") for side in claim.args[:2])
    places = [each.args[1:] for each in left if each.op == "mul" and each.args[0].kind is not Kind.MATRIX]
    is_table = all(
        "basis" in (part.op, *[arg.op for arg in part.args]) and not part.free for place in places for part in place
    )
    if (
        not is_table
        or len(set(places)) < max(len(left), 2)
        or places != [each.args[1:] for each in right if each.op == "mul"]
        or len(left) != len(right)
    ):
        return [claim]
    return [claim.with_args((a.args[0], b.args[0])) for a, b in zip(left, right, strict=True)]


@dataclass
class _Inquiry:
    suspect: Suspect
    rules: Sequence[Rule]
    budget: int

    def finding(self) -> Mistake | str:
        suspect, rules = self.suspect, self.rules
        if not (start := spelt_out(Form(suspect.readings[0]), rules)) or len(start.claim.args) != 2:
            return ""
        form = min(
            islice(forms(start, [rule for rule in rules if not rule.premise.is_convention]), _FORMS),
            key=lambda each: (_is_lopsided(each.claim), self._has_yet_to_resume(each), len(each.rules)),
        )
        facts = [*self._facts(form), *self._source(form.claim)]
        guesses = suspect.guesses.union(*[each.guesses for each in form.premises])
        can_stand = self._can_stand_alone(form)
        if not (fails(form.claim, facts) if can_stand and not guesses else glance(form.claim, facts) is False):
            return ""
        if guesses or not can_stand:
            return f"it fails as it was read, but {min(guesses)}" if guesses else _OUTSIDE
        if not all(map(self._fails, suspect.readings)):
            return "it fails on one reading of its notation, but not on another"
        whole = unfolded(form, [rule for rule in rules if not rule.premise.is_own])
        context = [*self._facts(whole), *self._constraints(whole), *_independence(whole.claim)]
        hypotheses = hypotheses_for(whole.claim, context)
        if not fails(whole.claim, context) or self._holds_beyond_ranges():
            return "it does not hold for all values, but the earlier equations may make it true"
        repair = self._repair(form, facts)
        if repair is None and not self._is_self_contained(form, whole):
            return _OUTSIDE
        effort = refute.Effort.GLANCE if glance(whole.claim, context) is False else refute.Effort.FULL
        witness = refute.sample(whole.claim, hypotheses, effort).witness
        if witness is None or _is_rounding(form.claim, witness):
            return "its sides differ by too little to tell from rounding"
        if _holds_in_part(whole.claim, hypotheses):
            return "it holds on a part of the range of its symbols only"
        met = [each for each in context if each.statement not in whole.range]
        return Mistake(witness, repair, tuple(dict.fromkeys([*whole.premises, *met])))

    def _has_yet_to_resume(self, form: Form) -> bool:
        """Whether the left side of a first link is still to be replaced by what it was last said to equal."""
        return (
            not (self.suspect.continues or form.is_balanced) and form.claim.args[0] is self.suspect.readings[0].args[0]
        )

    def _repair(self, form: Form, facts: Sequence[Premise]) -> Term | None:
        definitions = [rule for rule in self.rules if _spells_out(rule, form.claim)]
        resumes = bool(form.rules) and not self.suspect.continues  # then only the right side is this step's own
        with closing(Attempts(self.budget)) as attempts:
            repair = repair_of(form.claim, definitions, facts, attempts, only_right=resumes)
        if repair and resumes and not _has_same_symbols(form.claim):  # a symbol that is gone may have been set
            return repair if repair.size == form.claim.size and _has_same_symbols(repair) else None
        return repair

    def _facts(self, form: Form) -> list[Premise]:
        """A counterexample lies where the equations that were used hold."""
        return [*facts_about(form, self.suspect.premises), *map(Premise, form.range)]

    def _source(self, claim: Term) -> list[Premise]:
        """The equation on the row before, if this one has no other symbols."""
        before = [each for each in self.suspect.premises if each.is_source]
        return [each for each in before[:1] if each.statement.free == claim.free]

    def _can_stand_alone(self, form: Form) -> bool:
        """A function on one side only may have been given its value, and a bound may be a known one."""
        claim, suspect = form.claim, self.suspect
        left, right = claim.args
        if claim.op != "eq":
            return suspect.continues and not (_heads(left) | _heads(right))
        if any(part.op in ("mul", "pow") and "i" in map(repr, part.args) for part in claim.subterms()):
            return False  # it may be imaginary
        if any(each.random and each.data.sort.parameters for each in claim.free):
            return False  # they may be independent, or alike
        if _calls(left) - _calls(right) and _calls(right) - _calls(left) and not any(rebound(claim)):
            return False  # as in f(-x) = f(x)
        if self._source(claim):
            return _heads(left) == _heads(right)
        if suspect.continues:  # but x = g(y) = 2y defines g
            return not is_name(suspect.readings[0].args[0]) and not _is_lopsided(claim)
        is_long = claim.size >= SMALLEST_IDENTITY or self._contradicts_its_proof(form)
        is_identity = is_long and (_has_same_symbols(claim) or bool(form.rules))
        return (is_identity or not claim.free) and not (_is_lopsided(claim) or suspect.is_followed)

    def _contradicts_its_proof(self, form: Form) -> bool:
        """Whether a conclusion gives a name another value. A symbol such as "some constant C" may be that value."""
        known = {symbol for each in self.suspect.premises for symbol in each.statement.free}
        is_given = any(rule.left is self.suspect.readings[0].args[0] for rule in form.rules)
        return self.suspect.is_conclusion and is_given and form.claim.free <= known

    def _fails(self, claim: Term) -> bool:
        start = spelt_out(Form(claim), self.rules)
        if not start or glance(claim, self._facts(Form(claim))):
            return False
        whole = unfolded(start, self.rules)
        return fails(whole.claim, self._facts(whole))

    def _holds_beyond_ranges(self) -> bool:
        """Whether the author may have used an equation at values for which it is not known to be meant."""
        premises = self.suspect.premises
        rules = rules_of([each._replace(parameters=parameters_of(each.statement), range=()) for each in premises])
        start = spelt_out(Form(self.suspect.readings[0]), rules)
        whole = start and unfolded(start, [rule for rule in rules if not rule.premise.is_own])
        return not whole or bool(glance(whole.claim, self._facts(whole)))

    def _constraints(self, form: Form) -> list[Premise]:
        """Equations among the claim's own symbols, which a counterexample must satisfy."""
        equations = [each for each in self.suspect.premises if each.statement.op == "eq" and each not in form.premises]
        near = [each for each in equations if each.statement.free and each.statement.free <= form.claim.free]
        return [each for each in near if not glance(each.statement, ())]

    def _is_self_contained(self, form: Form, whole: Form) -> bool:
        """Both sides have the same symbols, and those come down to plain numbers about which nothing is said."""
        if self.suspect.is_implied and self._source(form.claim):
            return form.claim.op == "eq" and all(map(_is_plain, whole.claim.free))
        if self.suspect.is_constrained or form.claim.op != "eq" or lacks_its_variable(form.claim):
            return False
        return _has_same_symbols(form.claim) and all(map(_is_plain, whole.claim.free))


def _spells_out(rule: Rule, claim: Term) -> bool:
    return (rule.is_definition or rule.premise.is_convention) and not rule.left.free.isdisjoint(claim.free)


def _independence(claim: Term) -> list[Premise]:
    """It is so often left to the prose that a counterexample must have it."""
    values = [each for each in sorted(claim.free) if each.random and each.kind is not Kind.MATRIX]
    return [Premise(node("independent", TRUE, *values))] if len(values) > 1 else []


def _heads(term: Term) -> set[Term | str]:
    functions = {each for each in term.free if each.data.sort.parameters and not each.data.sort.indexed}
    return functions | {"moment" for part in term.subterms() if part.op in ("E", "Var", "Cov", "P")}


def _calls(term: Term) -> set[Term]:
    return {part for part in term.subterms() if part.op == "apply" and _heads(part.args[0])}


def _is_lopsided(claim: Term) -> bool:
    """Whether a function or a moment stands on one side only, or the left side is a bare name."""
    left, right = claim.args[:2]
    return _heads(left) != _heads(right) or left.op in ("variable", "shaped")


def _symbols(term: Term) -> set[Term]:
    return {each for each in term.free if not is_unknown_size(each)}


def _has_same_symbols(claim: Term) -> bool:
    return _symbols(claim.args[0]) == _symbols(claim.args[1])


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
