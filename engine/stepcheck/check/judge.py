"""The verdict on one step: cheap proof, a glance at some points, the search, and then a hunt for a counterexample."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

from stepcheck import refute
from stepcheck.check.needs import readable_needs, sayable
from stepcheck.check.proving import Proof, Prover
from stepcheck.check.results import Fact, StepResult, Verdict
from stepcheck.check.scope import Hypothesis, Scope
from stepcheck.kernel import Theorem, TooLargeError, assertion, definedness, meaning
from stepcheck.script.model import Step
from stepcheck.search import OutOfWork
from stepcheck.terms import Term

MOST_SUGGESTIONS = 4  # of each kind that are put to the prover
SHALLOW = 1  # how far the search goes before the hunt for a counterexample begins
Judgement = tuple[StepResult, Theorem | None]


@dataclass
class Judge:
    budget: int
    describe: Callable[[str], Fact]  # a library fact, by name
    may_advise: Callable[[Step], bool] = lambda step: True  # asked before a rescue and a repair are looked for
    needs: dict[Term, Term] = field(default_factory=dict)  # of every step so far, core to written

    def __post_init__(self) -> None:
        self._sampled = lru_cache(maxsize=2)(refute.sample)

    def judge(self, step: Step, scope: Scope) -> Judgement:
        if step.expect == "refuted" and (witness := self._witness(step, scope, refute.Effort.FULL)):
            return StepResult(step, Verdict.REFUTED, witness=witness), None  # the author has the correction already
        prover = Prover(scope, step.claim, step.hints)
        budget = scope.empty.engine.budget
        budget.refill(self.budget)
        proof, reason = None, ""
        try:
            prover.settle_conditions()
            goal = meaning(step.claim)
            main = prover.quickly(goal)
            if main is None and (witness := self._witness(step, scope, refute.Effort.GLANCE)):
                return self._refuted(step, scope, witness), None
            main = main or prover.by_search(goal, SHALLOW)
            if main is None and (witness := self._witness(step, scope, refute.Effort.FULL)):
                return self._refuted(step, scope, witness), None
            main = main or prover.by_search(goal)
            proof = prover.finish(main) if main else None
        except OutOfWork:
            budget.was_short = True
        except TooLargeError as error:
            reason = str(error)
        self.needs |= prover.needs
        spent = "no proof was found within the work budget" if budget.was_short else "no rule applies"
        return self.verdict(step, scope, proof, reason or spent)

    def _witness(self, step: Step, scope: Scope, effort: refute.Effort) -> refute.Witness | None:
        return self._sampled(step.claim, tuple(scope.written), effort).witness

    def verdict(self, step: Step, scope: Scope, proof: Proof | None, reason: str) -> Judgement:
        """What a proof of the step, or the lack of one, comes to."""
        open_ones = proof.theorem.hypotheses - {each.core for each in scope.hypotheses} if proof else frozenset()
        if proof and not open_ones:
            return self._proved(step, scope, proof), proof.theorem
        sampling = self._sampled(step.claim, tuple(scope.written), refute.Effort.FULL)
        if sampling.witness:
            return self._refuted(step, scope, sampling.witness), None
        if proof and open_ones <= self.needs.keys():
            needs = readable_needs(
                [written for core, written in self.needs.items() if core in open_ones], step.claim, scope
            )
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
        def under(extra: Term) -> Scope:
            return scope.assuming(Hypothesis(Fact("hypothesis", "", extra), assertion(extra), step.span))

        if not self.may_advise(step):
            return StepResult(step, Verdict.REFUTED, witness=witness)
        rescues = refute.rescuing_hypotheses(step.claim, scope.written)
        rescue = self._first_provable(step, ((extra, step.claim, under(extra)) for extra in rescues))
        repairs = refute.likely_repairs(step.claim, scope.written)
        repair = self._first_provable(step, ((claim, claim, scope) for claim in repairs))
        return StepResult(step, Verdict.REFUTED, witness=witness, rescue=rescue, repair=repair)

    def _first_provable(self, step: Step, suggestions: Iterable[tuple[Term, Term, Scope]]) -> Term | None:
        for place, (suggestion, claim, scope) in enumerate(islice(suggestions, MOST_SUGGESTIONS)):
            scope.empty.engine.budget.refill(self.budget // (4 * (place + 1)))
            prover = Prover(scope, claim, step.hints)
            try:
                if prover.settle_conditions(assuming=False):
                    main = prover.quickly(meaning(claim)) or prover.by_search(meaning(claim))
                    if main and prover.finish(main).theorem.hypotheses <= {each.core for each in scope.hypotheses}:
                        return suggestion
            except (OutOfWork, TooLargeError):
                continue
        return None


def _is_equation(claim: Term) -> bool:
    return _is_equation(claim.args[1]) if claim.op == "all" else claim.op == "eq"
