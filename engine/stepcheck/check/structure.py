"""Proofs with a structure: blocks, cases and induction."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from stepcheck.check.judge import Judge, Judgement
from stepcheck.check.proving import Proof
from stepcheck.check.results import Fact, StepResult
from stepcheck.check.scope import Hypothesis, Lemma, Scope, theorem_key
from stepcheck.kernel import (
    Theorem,
    assertion,
    assume,
    discharge,
    generalize,
    induction,
    induction_goals,
    instantiate,
    meaning,
    modus_ponens,
    reflexivity,
    specialize,
)
from stepcheck.script.model import Case, Cases, Induction, Step
from stepcheck.terms import (
    ANYTHING,
    INTEGERS,
    NATURALS,
    REALS,
    Kind,
    Sort,
    Term,
    add,
    bind,
    conjunction,
    disjunction,
    equal,
    implication,
    node,
    number,
    sort_of,
    substitute,
)

Attempt = Callable[[], Judgement]
_DOMAINS = {Sort(Kind.NAT): NATURALS, Sort(Kind.INTEGER): INTEGERS, Sort(Kind.REAL): REALS}


def stated(hypotheses: Sequence[Hypothesis], claim: Term) -> Term:
    """A result with its own hypotheses, as it is shown."""
    return implication(conjunction(*[each.fact.statement for each in hypotheses]), claim)


def gathered(end: Scope, start: Scope) -> Scope:
    """The scope at the start of a block, with what the block proved, for all values of what it declared."""
    local = end.beyond(start)
    if not any(local):
        return end
    scope = replace(start, granted=tuple(each for each in end.granted if each.free.isdisjoint(local[1])))
    for lemma in end.results[len(start.results) :]:
        scope = scope.with_results(lemma.closed_over(*local))
    for lemma in reversed(list(end.recent(start))):
        scope = scope.with_step(lemma.closed_over(*local))
    return scope


def in_case(case: Case, scope: Scope) -> Scope:
    hypothesis = Hypothesis(Fact("hypothesis", "", case.condition, case.span.line), meaning(case.condition), case.span)
    return replace(scope.assuming(hypothesis), hypothetical=True)


def by_cases(judge: Judge, show: Step, scope: Scope, split: Cases, attempts: Sequence[Attempt]) -> Judgement:
    """The claim, from its proof in each case. A `propto` needs one factor for them all, so it is judged directly."""
    if show.claim.op == "propto":
        return judge.judge(show, scope)
    outcomes = [attempt() for attempt in attempts]
    conditions = [meaning(case.condition) for case in split.cases]
    theorems = []
    for case, condition, (result, theorem) in zip(split.cases, conditions, outcomes, strict=True):
        if theorem is None:
            return _failed(judge, show, scope, result, f"the case at line {case.span.line} is not proved")
        theorems.append(discharge(condition, theorem))
    covering = _established(judge, scope, disjunction(*conditions))
    whole = covering and judge.answers.by_logic(assertion(show.claim), [covering, *theorems])
    return _concluded(judge, show, scope, whole, "cases", outcomes, "the cases were not shown to cover everything")


class InductionPlan:
    """Induction on: for all values of the local variables, the hypotheses on them or the index give the claim."""

    def __init__(self, induction: Induction, show: Step, scope: Scope, local: Sequence[Term]) -> None:
        self.induction, self.show, self.scope = induction, show, scope
        self.index, self.start = induction.variable, meaning(induction.start)
        self.general = [each for each in local if each is not self.index and each not in self.start.free]
        varying = {self.index, *self.general}
        self.premises = [each for each in scope.hypotheses if not each.core.free.isdisjoint(varying)]
        self.claim = self._closed(assertion(show.claim), [each.core for each in self.premises], written=False)
        self.goals = induction_goals(self.claim, self.index, self.start, induction.known, induction.proved)
        known, proved = self._shifted(induction.known), self._shifted(induction.proved)
        reached, onwards = self.goals[1].args  # the step is: reached => ih => the claim at the next value
        ih = onwards.args[0]
        written = self._closed(show.claim, [each.fact.statement for each in self.premises], written=True)
        order = "ge" if induction.known < induction.proved else "le"
        self.values = induction.start, proved  # here and below: first for the base, then for the step
        self.added = (
            [self._hypothesis("", equal(self.index, induction.start), equal(self.index, self.start))],
            [
                self._hypothesis("", node(order, known, induction.start), reached),
                self._hypothesis("ih", substitute(written, {self.index: known}), ih),
            ],
        )
        self.parts = [self._part(value, added) for value, added in zip(self.values, self.added, strict=True)]

    def _closed(self, claim: Term, premises: Sequence[Term], written: bool) -> Term:
        for premise in reversed(premises):
            claim = implication(premise, claim)
        for each in reversed(self.general):
            domain, name = (_DOMAINS.get(sort_of(each), ANYTHING), each.data.name) if written else (ANYTHING, "")
            claim = bind("all", domain, each, claim, name)
        return claim

    def _shifted(self, by: int) -> Term:
        return add(self.index, number(by) if by > 0 else node("neg", number(-by))) if by else self.index

    def _hypothesis(self, name: str, written: Term, core: Term) -> Hypothesis:
        return Hypothesis(Fact("hypothesis", name, written, self.induction.span.line), core, self.induction.span)

    def _at(self, value: Term) -> list[Hypothesis]:
        """The premises, with `value` for the index."""
        return [
            replace(
                each,
                fact=replace(each.fact, statement=substitute(each.fact.statement, {self.index: value})),
                core=substitute(each.core, {self.index: meaning(value)}),
            )
            for each in self.premises
        ]

    def _part(self, value: Term, added: list[Hypothesis]) -> tuple[Step, Scope]:
        """The claim at `value`, and the scope in which it is to be proved."""
        outer = self.scope
        kept = tuple(each for each in outer.hypotheses if each not in self.premises)

        def survives(lemma: Lemma) -> bool:
            return not any(self.index in each.free for each in lemma.theorem.hypotheses)

        scope = replace(outer, steps=None, hypothetical=True).assuming_only(kept)
        scope = scope.with_only(filter(survives, outer.results))
        for lemma in reversed(list(filter(survives, outer.recent()))):
            scope = scope.with_step(lemma)
        return replace(self.show, claim=substitute(self.show.claim, {self.index: value})), scope.assuming(
            *self._at(value), *added
        )

    def conclude(self, judge: Judge, *attempts: Attempt) -> Judgement:
        """The claim, from the proofs of its base and step. A `propto` is judged directly, as in `by_cases`."""
        if self.show.claim.op == "propto":
            return judge.judge(self.show, self.scope)
        outcomes = [attempt() for attempt in attempts]
        parts = []
        for name, value, (_, scope), (result, theorem) in zip(
            ("base", "step"), self.values, self.parts, outcomes, strict=True
        ):
            part = theorem and self._closed_part(judge, value, scope, theorem)
            if part is None:
                return _failed(judge, self.show, self.scope, result, f"the induction's {name} is not proved")
            parts.append(part)
        reason = "the hypotheses were not shown to keep the variable within the range that the induction covers"
        return _concluded(judge, self.show, self.scope, self._whole(judge, *parts), "induction", outcomes, reason)

    def _closed_part(self, judge: Judge, value: Term, scope: Scope, theorem: Theorem) -> Theorem | None:
        wanted = substitute(assertion(self.show.claim), {self.index: meaning(value)})
        part = theorem if theorem.statement is wanted else _established(judge, scope, wanted, theorem)
        if part is None or not part.hypotheses <= scope.cores:
            return None
        for premise in reversed(self._at(value)):
            part = discharge(premise.core, part)
        for each in reversed(self.general):
            part = generalize(each, ANYTHING, part)
        return part

    def _whole(self, judge: Judge, base: Theorem, step: Theorem) -> Theorem | None:
        (at_start,), (reached, ih) = self.added
        step = discharge(reached.core, discharge(ih.core, step))
        base = instantiate(discharge(at_start.core, base), {self.index: self.start})
        fits = _established(judge, self.scope, base.left)
        covered = _established(judge, self.scope, self.goals[2].args[0])
        if fits is None or covered is None:
            return None
        base = modus_ponens(modus_ponens(base, fits), reflexivity(self.start))
        whole = induction(self.claim, self.index, self.start, self.induction.known, self.induction.proved, base, step)
        whole = modus_ponens(whole, covered)
        for each in self.general:
            whole = specialize(whole, each)
        for premise in self.premises:
            whole = modus_ponens(whole, assume(premise.core))
        return whole


def _established(judge: Judge, scope: Scope, goal: Term, *known: Theorem) -> Theorem | None:
    """A proof from the scope's hypotheses, of something that a structure needs."""

    def find(fresh: Scope) -> Theorem | None:
        return fresh.empty.engine.budget.within(1, fresh.context.knowing(known).search, goal, 2)

    return judge.answers.about(("established", goal, tuple(map(theorem_key, known))), scope, find)


def _failed(judge: Judge, show: Step, scope: Scope, part: StepResult, reason: str) -> Judgement:
    return judge.verdict(show, scope, None, f"{reason}: {part.reason}" if part.reason else reason)


def _concluded(
    judge: Judge, show: Step, scope: Scope, whole: Theorem | None, method: str, parts: Sequence[Judgement], reason: str
) -> Judgement:
    result, theorem = judge.verdict(show, scope, Proof(whole, whole, (), True) if whole else None, reason)
    facts = tuple(dict.fromkeys(fact for part, _ in parts for fact in part.facts))
    return (replace(result, method=method, facts=facts) if theorem else result), theorem
