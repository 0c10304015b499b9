"""From a script to its verdicts, in this process."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from time import perf_counter

from stepcheck.backstop import watch
from stepcheck.check import structure
from stepcheck.check.answers import Answers
from stepcheck.check.chains import joined
from stepcheck.check.citations import unknown_names, unproved_citation
from stepcheck.check.consistency import contradicting
from stepcheck.check.judge import Judge, Judgement
from stepcheck.check.results import Fact, StepResult, Verdict
from stepcheck.check.scope import Hypothesis, Lemma, Scope, granted
from stepcheck.check.store import Store
from stepcheck.check.trail import MOST_WAYPOINTS, Waypoint, trail
from stepcheck.kernel import Ground, Theorem, assertion
from stepcheck.library import entries
from stepcheck.script.model import (
    Assume,
    Axiom,
    Block,
    Cases,
    Chain,
    Import,
    Induction,
    Let,
    Problem,
    Result,
    Script,
    Span,
    Step,
    steps_of,
)
from stepcheck.search import Rulebook, empty_context
from stepcheck.terms import TRUE, Term, conjunction, implication

DEFAULT_BUDGET = 60_000
Event = StepResult | Problem
Walk = Generator[Event, None, Scope]


def check_script(
    script: Script,
    budget: int = DEFAULT_BUDGET,
    abandoned: Mapping[str, str] | None = None,
    starting: Callable[[str], None] = lambda task: None,
    store: Store | None = None,
    meanwhile: Callable[[StepResult], None] = lambda result: None,
) -> Iterator[Event]:
    """Judge each step, with `budget` units of work for each. A `show` comes after the steps of its proof.

    `starting` is told the name of each task (a step, or a look at hypotheses) before it runs. A caller that had to kill
    one runs the script again with its name in `abandoned`, mapped to the reason that its step is to give.
    `meanwhile` is shown a refuted step before its advice is looked for.
    """
    yield from unknown_names(script, whole_library())
    yield from Checker(whole_library(), budget, abandoned, starting, store, meanwhile).run(script)


@cache
def whole_library() -> Rulebook:
    return Rulebook(entries())


@cache
def library_fact(name: str) -> Fact:
    entry = next(entry for entry in entries() if entry.name == name)
    statement = implication(conjunction(*entry.statements.hypotheses), entry.statements.conclusion)
    return Fact(
        "library axiom" if entry.is_axiom else "library theorem", name, statement, words=entry.words, tags=entry.tags
    )


class Checker:
    def __init__(
        self,
        rulebook: Rulebook,
        budget: int = DEFAULT_BUDGET,
        abandoned: Mapping[str, str] | None = None,
        starting: Callable[[str], None] = lambda task: None,
        store: Store | None = None,
        meanwhile: Callable[[StepResult], None] = lambda result: None,
    ) -> None:
        self.rulebook, self.abandoned, self.starting, self.meanwhile = rulebook, abandoned or {}, starting, meanwhile
        self.answers = Answers(store or Store(), budget)
        self.judge = Judge(self.answers, library_fact, self._may_advise)
        self.file = ""  # the name of the script being walked
        self.prefix = ""  # of its tasks' names: empty for the script that was asked for
        self.exports: dict[str, tuple[Lemma, ...]] = {}  # of the scripts imported so far
        self.reported: set[Problem] = set()
        self._results: list[StepResult] = []  # of the item in hand

    def run(self, script: Script) -> Walk:
        self.file = script.path.name
        scope, store = Scope(empty_context(self.rulebook)), self.answers.store
        if self.prefix or self.abandoned or not store.folder:
            return (yield from self._block(script.items, scope))
        return (yield from self._resumed(script.items, scope, (store.memory, self.file, self.answers.budget)))

    def _resumed(self, items: Block, scope: Scope, walk: Hashable) -> Walk:
        """As `_block`, but what comes before the first edit is only told again."""
        waypoints, is_on_time = trail(walk, items), watch()
        if waypoints:
            last = waypoints[-1]
            scope, self.judge.needs = replace(last.scope, settled=dict(last.scope.settled)), dict(last.needs)
            yield from [result for each in waypoints for result in each.results]
        for item in items[len(waypoints) :]:
            self._results = []
            scope = yield from self._block((item,), scope)
            if len(waypoints) < MOST_WAYPOINTS and is_on_time() and not self.reported:
                kept = replace(scope, settled=dict(scope.settled))
                waypoints.append(Waypoint(item, tuple(self._results), kept, dict(self.judge.needs)))
        return scope

    def _block(self, items: Block, scope: Scope) -> Walk:
        """Walk a block, all but an induction or cases at its end, and give the scope that it ends with."""
        for item in items:
            match item:
                case Let():
                    scope = replace(scope, variables=scope.variables + item.variables)
                    scope = scope.assuming(*[_hypothesis("", fact, item.span) for fact in item.facts])
                case Assume():
                    scope = scope.assuming(_hypothesis(item.name, item.statement, item.span))
                case Axiom():
                    scope = self._axiom(item, scope)
                case Import():
                    scope = scope.with_only((*self._imported(item.script), *scope.results))
                case Chain():
                    scope = yield from self._chain(item, scope)
                case Result():
                    scope = yield from self._result(item, scope)
        return scope

    def _axiom(self, item: Axiom, scope: Scope) -> Scope:
        fact = Fact("axiom", item.name, item.statement, item.span.line)
        lemma = Lemma(fact, granted(item.statement, scope, Ground("axiom", item.name)))
        lemma = replace(lemma, general=_general(lemma), on_request=True)
        return replace(scope.with_results(lemma), granted=(*scope.granted, item.statement))

    def _imported(self, script: Script) -> tuple[Lemma, ...]:
        key = str(script.path)
        if key not in self.exports:
            outer = self.file, self.prefix
            self.prefix = f"{key}:"
            walk = self.run(script)
            try:
                while True:
                    next(walk)
            except StopIteration as end:
                results = [each for each in end.value.results if each.fact.source != "step"]
            self.file, self.prefix = outer
            general = {each.theorem: each for each in (lemma.general or lemma for lemma in results)}.values()
            self.exports[key] = tuple(replace(each, fact=replace(each.fact, line=None)) for each in general)
        return self.exports[key]

    def _chain(self, chain: Chain, scope: Scope) -> Walk:
        links: list[Theorem | None] = []
        for step in chain.steps:
            judge = self.judge.in_haste() if unproved_citation(step, scope) else self.judge
            theorem = yield from self._step(step, scope, partial(judge.judge, step, scope))
            links.append(theorem)
            scope = replace(scope, unfinished=True) if step.is_open else scope
            if theorem and step.claim.op != "propto":
                lemma = Lemma(Fact("step", step.label, step.claim, step.sign.line), theorem)
                scope = scope.with_results(lemma) if step.label or step.admitted else scope.with_step(lemma)
            scope = scope if theorem else _without(step, step.label, scope)
            if step.admitted:
                scope = replace(scope, granted=(*scope.granted, step.claim))
        whole = joined(chain, links, self.answers)
        return scope.with_step(whole) if whole else scope

    def _step(self, step: Step, scope: Scope, judge: Callable[[], Judgement]) -> Generator[Event, None, Theorem | None]:
        started = perf_counter()
        task = f"{self.prefix}{step.index}"
        theorem, clash = None, None
        if step.is_open:
            result = StepResult(step, Verdict.OPEN, reason="it has a hole")
        elif task in self.abandoned:
            result = StepResult(step, Verdict.UNKNOWN, reason=self.abandoned[task])
        elif step.admitted:
            ground = Ground("admit", f"admit at {self.file}:{step.sign.line}")
            theorem = None if step.claim.op == "propto" else granted(step.claim, scope, ground)
            result = StepResult(step, Verdict.ASSUMED, rests_on=(ground.name,))
        else:
            self.starting(task)
            result, theorem = judge()
            near = scope.around(step.claim)
            used = near if theorem and theorem.hypotheses <= near.cores else scope
            clash = None if scope.hypothetical else contradicting(used, step.claim if theorem else None, self.answers)
            if result.verdict is Verdict.UNKNOWN and scope.unfinished:
                result = StepResult(step, Verdict.OPEN, reason="it waits for a hole to be filled")
            elif result.verdict is Verdict.UNKNOWN and (name := unproved_citation(step, scope)):
                result = replace(result, reason=f"it cites `{name}`, which is not proved")
        if clash:
            result, theorem = StepResult(step, Verdict.UNKNOWN, reason="its hypotheses contradict each other"), None
            if clash not in self.reported:
                self.reported.add(clash)
                yield clash
        self._results.append(replace(result, seconds=perf_counter() - started))
        yield self._results[-1]
        return theorem

    def _may_advise(self, refuted: StepResult) -> bool:
        """Advice is a task of its own, so that a hang there cannot cost a refutation."""
        task = f"{self.prefix}{refuted.step.index} advice"
        if self.prefix or task in self.abandoned:
            return False
        self.meanwhile(refuted)
        self.starting(task)
        return True

    def _result(self, item: Result, scope: Scope) -> Walk:
        inner = yield from self._block(item.setting, scope)
        local = inner.beyond(scope)[1]
        attempt = yield from self._proof(item.proof, item.show, inner, local)
        if any(step.is_open for step in steps_of((item,))):  # then its claim can be refuted, but not proved
            inner, scope = replace(inner, unfinished=True), replace(scope, unfinished=True)
            attempt = partial(self.judge.verdict, item.show, inner, None, "")
        theorem = yield from self._step(item.show, inner, attempt)
        if theorem is None or item.show.claim.op == "propto":
            return scope if theorem else _without(item.show, item.name, scope)
        statement = structure.stated(inner.hypotheses[len(scope.hypotheses) :], item.show.claim)
        lemma = Lemma(Fact("result", item.name, statement, item.span.line), theorem).closed_over(*inner.beyond(scope))
        return scope.with_results(replace(lemma, general=_general(lemma)))

    def _proof(
        self, items: Block, show: Step, scope: Scope, local: tuple[Term, ...]
    ) -> Generator[Event, None, Callable[[], Judgement]]:
        """Walk a proof, and give the means to judge its claim afterwards."""
        end = yield from self._block(items, scope)
        gathered = structure.gathered(end, scope)
        match items[-1] if items else None:
            case Cases() as split:
                branches = []
                for case in split.cases:
                    branches.append((yield from self._proof(case.body, show, structure.in_case(case, gathered), local)))
                return lambda: structure.by_cases(self.judge, show, gathered, split, branches)
            case Induction() as induction if assertion(show.claim) is TRUE:
                for block in (induction.base, induction.step):
                    yield from self._proof(block, show, gathered, local)
            case Induction() as induction:
                plan = structure.InductionPlan(induction, show, gathered, local)
                parts = []
                for block, (goal, inside) in zip((induction.base, induction.step), plan.parts, strict=True):
                    parts.append((yield from self._proof(block, goal, inside, local)))
                return lambda: plan.conclude(self.judge, *parts)
        has_gap = end.unproved != scope.unproved or unproved_citation(show, scope)
        return lambda: (self.judge.in_haste() if has_gap else self.judge).judge(show, gathered)


def _without(step: Step, name: str, scope: Scope) -> Scope:
    """After a step that was not proved."""
    is_meant = step.expect or scope.unfinished or step.claim.op == "propto"
    return scope if is_meant else replace(scope, unproved=scope.unproved | {name or step.index})


def _hypothesis(name: str, statement: Term, span: Span) -> Hypothesis:
    return Hypothesis(Fact("hypothesis", name, statement, span.line), assertion(statement), span)


def _general(lemma: Lemma) -> Lemma:
    theorem = lemma.theorem
    variables = theorem.statement.free.union(*[each.free for each in theorem.hypotheses])
    return lemma.closed_over(theorem.hypotheses, sorted(variables))
