"""Looking for a proof of a step from what the paper has said, under the conditions that authors leave unsaid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from stepcheck.check.checker import whole_library
from stepcheck.check.papers.granting import Granted
from stepcheck.check.papers.premises import Premise
from stepcheck.check.papers.relevance import equations_about, facts_about
from stepcheck.check.papers.rewriting import (
    Form,
    Rule,
    forms,
    hides_a_variable,
    lacks_its_variable,
    rules_of,
    spelt_out,
    unfolded,
)
from stepcheck.check.papers.substitution import traced_back
from stepcheck.check.papers.trials import are_met, glance, is_never_met
from stepcheck.check.proving import Prover
from stepcheck.kernel import Theorem, TooLargeError, definedness, meaning
from stepcheck.kernel.formation import is_statement
from stepcheck.search import Context, OutOfWork, empty_context
from stepcheck.terms import Term

GLANCES = 14  # forms of one step that are sampled
QUICK_TRIES = 2  # of forms that cannot be sampled
NEAR = 2  # a form that cannot be sampled is tried only if at most so many things stand on one side only
Candidate = tuple[Form, list[Premise]]


class Effort(NamedTuple):
    searches: bool
    share: float  # of the budget


QUICK, QUICK_BUT_DOUBTFUL = Effort(False, 0.6), Effort(False, 0.4)
SEARCH, SEARCH_BUT_DOUBTFUL = Effort(True, 0.6), Effort(True, 0.3)


class Found(NamedTuple):
    premises: tuple[Premise, ...]
    needs: tuple[Term, ...]
    conditions: tuple[Term, ...]  # under which the sides are defined
    is_rewritten: bool
    laws: tuple[str, ...]  # of the library


@dataclass
class Attempts:
    """Those for one step. Nothing is carried over from another's."""

    budget: int
    empty: Context = field(default_factory=lambda: empty_context(whole_library()))

    def close(self) -> None:
        self.empty.engine.close()

    def prove(self, claim: Term, premises: Sequence[Premise], thorough: bool = True) -> Found | None:
        """Unless it is `thorough`, only what looks true is searched for."""
        hopeful: list[tuple[int, Form, list[Premise]]] = []
        rules = rules_of(premises)
        for form, facts in _candidates(claim, premises, rules):
            if lacks_its_variable(form.claim) or any(map(is_never_met, form.range)):
                continue
            seems = glance(form.claim, facts)
            if seems is False or not (seems or (form.distance <= NEAR and (thorough or form.is_balanced))):
                continue
            effort = QUICK if seems else QUICK_BUT_DOUBTFUL
            if (seems or len(hopeful) < QUICK_TRIES) and (found := self.attempt(form, facts, effort, rules)):
                return found
            hopeful.append((-1 if seems else form.distance, form, facts))
            if sum(each[0] < 0 for each in hopeful) > 1:
                break
        if not hopeful:
            return None
        distance, form, facts = min(hopeful, key=lambda each: each[0])
        if distance < 0 or (thorough and distance < NEAR):
            return self.attempt(form, facts, SEARCH if distance < 0 and thorough else SEARCH_BUT_DOUBTFUL, rules)
        return None

    def attempt(self, form: Form, facts: Sequence[Premise], effort: Effort, rules: Sequence[Rule] = ()) -> Found | None:
        granted, goal = Granted(form, facts, self.empty, self.budget), meaning(form.claim)
        if not all(map(is_statement, [goal, *granted.cores])):
            return None
        budget, scope = self.empty.engine.budget, granted.scope(granted.cores)
        budget.refill(int(self.budget * effort.share))
        try:
            prover = Prover(scope, form.claim)
            main = prover.settle_conditions(False) and (prover.by_search if effort.searches else prover.quickly)(goal)
            if not isinstance(main, Theorem):
                return None
            proof = prover.finish(main)
            budget.refill(self.budget)
            if not (traced := traced_back(scope.context, form, main)):
                return None
        except (OutOfWork, TooLargeError):
            return None
        theorem, equations = traced
        if not (examined := granted.examined((proof.theorem.hypotheses | theorem.hypotheses) - equations, rules)):
            return None
        premises, needs = examined
        laws = tuple(each.name for each in sorted(proof.theorem.grounds | theorem.grounds))
        return Found(tuple(premises), tuple(needs), definedness(form.claim), proof.searched or bool(form.rules), laws)


def _candidates(claim: Term, premises: Sequence[Premise], rules: Sequence[Rule]) -> Iterator[Candidate]:
    """The claim, then as the paper's equations rewrite it, then with those that are no use as rules."""
    if not (start := spelt_out(Form(claim), rules)):
        return
    premises, tried = [each for each in premises if not hides_a_variable(each.statement, rules)], []
    for form in islice(forms(start, rules), GLANCES):
        tried.append(form)
        facts = facts_about(form, premises)
        yield form, facts
        yield from [(form, [])] if facts and not are_met([each.statement for each in facts]) else []  # they clash
    whole = unfolded(start, [rule for rule in rules if rule.is_definition and rule.right.free])
    if all(whole.claim is not each.claim for each in tried):
        yield whole, facts_about(whole, premises)
    for form in sorted(tried[:6], key=lambda each: len(each.rules))[:2]:
        equations = equations_about(form, premises)
        for chosen in [*[[each] for each in equations], *[equations] * (len(equations) > 1)]:
            yield form, [*facts_about(form, premises), *chosen]
