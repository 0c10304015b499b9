"""The verdict on one step: cheap proof, a glance at some points, the search, and then a hunt for a counterexample."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from stepcheck import refute
from stepcheck.check.advice import advice
from stepcheck.check.answers import Answers
from stepcheck.check.briefs import Brief
from stepcheck.check.needs import readable_needs, sayable
from stepcheck.check.proving import Draft, Proof, Prover
from stepcheck.check.results import Fact, StepResult, Verdict
from stepcheck.check.scope import Scope
from stepcheck.kernel import KernelError, Theorem, TooLargeError, assertion, definedness, meaning
from stepcheck.refute.witness import Sampling
from stepcheck.script.model import Step
from stepcheck.search import OutOfWork
from stepcheck.terms import Term

HASTE = 8  # what the budget is divided by
Judgement = tuple[StepResult, Theorem | None]


class Attempt(NamedTuple):
    draft: Draft | None = None
    needs: tuple[tuple[Term, Term], ...] = ()  # core and written
    witness: refute.Witness | None = None
    reason: str = ""  # why there is neither a draft nor a witness


@dataclass
class Judge:
    answers: Answers
    describe: Callable[[str], Fact]  # a library fact, by name
    may_advise: Callable[[StepResult], bool] = lambda refuted: True  # asked before advice is looked for
    needs: dict[Term, Term] = field(default_factory=dict)  # of every step so far, core to written

    def in_haste(self) -> Judge:
        """For a step that was meant to follow from one that failed. One slip would otherwise slow all that follows."""
        return replace(self, answers=replace(self.answers, budget=self.answers.budget // HASTE))

    def judge(self, step: Step, scope: Scope) -> Judgement:
        if step.expect == "refuted" and (witness := self._sampling(step.claim, scope).witness):
            return StepResult(step, Verdict.REFUTED, witness=witness), None  # the author has the correction already
        if (near := scope.around(step.claim)) is not scope:
            _, proof = self._search(step, near)
            if proof and proof.theorem.hypotheses <= near.cores:
                return self.verdict(step, near, proof, "")
        attempt, proof = self._search(step, scope)
        if attempt.witness:
            return self._refuted(step, scope, attempt.witness), None
        return self.verdict(step, scope, proof, attempt.reason)

    def _search(self, step: Step, scope: Scope) -> tuple[Attempt, Proof | None]:
        try:
            brief = Brief(scope, step.claim, step.hints)
        except TooLargeError as error:
            return Attempt(reason=str(error)), None
        attempt = self.answers.briefed("proof", brief, self._attempt)
        proof = attempt.draft.closed(brief) if attempt.draft else None
        self.needs.update(attempt.needs)
        scope.settled.update({each.statement: each for each in proof.conditions} if proof else {})
        return attempt, proof

    def _attempt(self, brief: Brief) -> Attempt:
        claim, scope = brief.claim, brief.scope
        prover, budget = Prover(scope, claim, brief), scope.empty.engine.budget
        try:
            prover.settle_conditions()
            goal = meaning(claim)
            main = prover.quickly(goal)
            if main is None and (witness := refute.sample(claim, scope.written, refute.Effort.GLANCE).witness):
                return Attempt(witness=witness)
            main = main or prover.briefly(goal)
            if main is None and (witness := self._sampling(claim, scope).witness):
                return Attempt(witness=witness)
            main = main or prover.by_search(goal)
            draft = prover.draft(main) if main else None
        except OutOfWork:
            draft, budget.was_short = None, True
        except TooLargeError as error:
            return Attempt(reason=str(error))
        reason = "no proof was found within the work budget" if budget.was_short else "no rule applies"
        return Attempt(draft, tuple(prover.needs.items()), None, reason)

    def _sampling(self, claim: Term, scope: Scope) -> Sampling:
        sample = partial(refute.sample, claim, scope.written, refute.Effort.FULL)
        return self.answers.store.recall(("sampling", claim, scope.key), sample)

    def verdict(self, step: Step, scope: Scope, proof: Proof | None, reason: str) -> Judgement:
        """What a proof of the step, or the lack of one, comes to."""
        if proof and step.claim.op != "propto" and proof.theorem.statement is not assertion(step.claim):
            raise KernelError("what was proved is not the step")
        open_ones = proof.theorem.hypotheses - scope.cores if proof else frozenset()
        if proof and not open_ones:
            return self._proved(step, scope, proof), proof.theorem
        sampling = self._sampling(step.claim, scope)
        if sampling.witness:
            return self._refuted(step, scope, sampling.witness), None
        if proof and open_ones <= self.needs.keys():
            lacking = tuple(written for core, written in self.needs.items() if core in open_ones)
            question = "needs", lacking, step.claim
            needs = self.answers.about(question, scope, partial(readable_needs, lacking, step.claim))
            if needs and step.claim not in needs:
                return replace(
                    self._proved(step, scope, proof), verdict=Verdict.CONDITIONAL, needs=needs
                ), proof.theorem
            reason = "it is undefined at all the values that were tried"
        return StepResult(step, Verdict.UNKNOWN, reason=reason, held=sampling.held), None

    def _proved(self, step: Step, scope: Scope, proof: Proof) -> StepResult:
        grounds = sorted(proof.theorem.grounds)
        laws = [self.describe(ground.name) for ground in sorted(proof.direct.grounds) if ground.source == "library"]
        stated = [each.fact for each in scope.hypotheses if each.core in proof.direct.hypotheses]
        return StepResult(
            step,
            Verdict.ASSUMED if any(ground.source == "admit" for ground in grounds) else Verdict.PROVED,
            rests_on=tuple(ground.name for ground in grounds if ground.source != "library"),
            method="rewriting" if proof.searched else "algebra" if _is_equation(step.claim) else "arithmetic",
            conditions=tuple(map(sayable, definedness(step.claim))),
            facts=tuple(dict.fromkeys([*stated, *[lemma.fact for lemma in proof.lemmas], *laws])),
            laws=tuple(ground.name for ground in grounds if ground.source == "library"),
        )

    def _refuted(self, step: Step, scope: Scope, witness: refute.Witness) -> StepResult:
        result = StepResult(step, Verdict.REFUTED, witness=witness)
        if not self.may_advise(result):
            return result
        try:
            brief = Brief(scope, step.claim, step.hints)
        except TooLargeError:
            return result
        rescue, repair = self.answers.briefed("advice", brief, partial(advice, budget=self.answers.budget))
        return replace(result, rescue=rescue, repair=repair)


def _is_equation(claim: Term) -> bool:
    return _is_equation(claim.args[1]) if claim.op == "all" else claim.op == "eq"
