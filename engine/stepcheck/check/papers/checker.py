"""From a paper to its verdicts: proved if possible, else assumed if it is a premise, else refuted if it is certain.

A proof and a refutation are each looked for from plain data, by which they are stored.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import combinations
from time import perf_counter

from stepcheck.check.checker import library_fact
from stepcheck.check.needs import sayable
from stepcheck.check.papers.attempts import Attempts, Found
from stepcheck.check.papers.context import Context
from stepcheck.check.papers.generality import limits_of
from stepcheck.check.papers.mistakes import Mistake, Suspect, mistake_in
from stepcheck.check.papers.premises import Premise, is_name
from stepcheck.check.papers.said import Limits, Origin
from stepcheck.check.results import Fact, StepResult, Verdict
from stepcheck.check.store import Store
from stepcheck.paper.links import Link, Role
from stepcheck.paper.reader import Paper
from stepcheck.script.model import Step
from stepcheck.search import with_room
from stepcheck.terms import ONE, RELATIONS, Term, add, node, number
from stepcheck.tex.formulas import Reading

DEFAULT_BUDGET = 8_000
RESUMES_WITHIN = 3  # displays
_PROVABLE_DOUBTS = {  # as `rests_on` names them. A function is never proved to be a factor
    "reach": "the less likely reading of how far a function or operator reaches",
    "power": "the less likely reading of a power after a function",
    "slash": "the less likely reading of a slash",
    "product": "the less likely reading of how far a product reaches",
}
_Proof = tuple[Term, Found]


def check_paper(
    paper: Paper,
    budget: int = DEFAULT_BUDGET,
    abandoned: Mapping[str, str] | None = None,
    starting: Callable[[str], None] = lambda task: None,
    store: Store | None = None,
) -> Iterator[StepResult]:
    """Judge each step. `abandoned`, `starting` and `store` are as for a script."""
    context, store = Context(), store or Store()
    for link in paper.links:
        if link.step is None:
            context.add(link, Verdict.ASSUMED)
            continue
        started, task, judge = perf_counter(), str(link.step.index), _Judge(link, link.step, context, budget, store)
        if abandoned and task in abandoned:
            result = StepResult(link.step, Verdict.UNKNOWN, reason=abandoned[task])
        else:
            starting(task)
            result = with_room(judge.verdict)
        context.add(link, Verdict.UNKNOWN if judge.is_rounded else result.verdict, judge.limits)
        yield replace(result, seconds=perf_counter() - started)


@dataclass
class _Judge:
    link: Link
    step: Step
    context: Context
    budget: int
    store: Store
    premises: dict[Premise, Origin] = field(default_factory=dict)
    limits: Limits | None = None  # once it is proved
    is_rounded: bool = False  # only its digits were proved, so it is no equation to build on

    def verdict(self) -> StepResult:
        link = self.link
        if link.unjudged and not link.unread:
            return self._unknown(link.unjudged)
        reading = link.reading()
        if link.relation == "distributed":
            return self._assumed("it gives a distribution")
        if reading is None:
            return self._unknown(f"cannot read {link.unread}")
        if reading.term.op not in (*RELATIONS, "propto"):
            return self._unknown("only equations, inequalities and proportions are checked")
        if link.relation == "define" or (
            link.role is Role.PREMISE and not link.previous and is_name(reading.term.args[0])
        ):
            return self._assumed("it is a definition")
        self.premises = self.context.premises(link, reading)
        if restated := self._restated(reading.term):
            if proof := self._proof((reading.term,), (), thorough=False):
                return self._proved(*proof)
            reason = f"it restates {self.premises[restated].name}"
            return self._unknown(reason) if restated.is_unverified else self._assumed(reason, restated)
        readings = self._readings(reading)
        firm = tuple(each for each in self.premises if not each.is_unverified)
        if proof := self._proof((*readings, *_as_rounded(reading.term)), firm, thorough=link.previous is not None):
            claim, found = proof
            self.is_rounded = claim not in readings
            return self._proved(claim, found, readings.get(claim, frozenset()))
        reason = self._as_premise(reading.term)
        if reason and not self._resumes():
            return self._assumed(reason)
        found_out = self._mistake(reading)
        if isinstance(found_out, Mistake):
            witness, repair, premises = found_out
            return StepResult(
                self.step, Verdict.REFUTED, witness=witness, repair=repair, rests_on=self._names(premises)
            )
        if reason:
            return self._assumed(reason)
        return self._unknown(found_out or "no proof was found within the work budget")

    def _readings(self, likeliest: Reading) -> dict[Term, frozenset[str]]:
        """Those on which it may be proved, each with the doubts that it flips."""
        found: dict[Term, frozenset[str]] = {}
        others = [frozenset([doubt]) for doubt in _PROVABLE_DOUBTS if doubt in likeliest.doubts]
        for flipped in [frozenset[str](), *others]:
            if (reading := self.link.reading(flipped)) and self.context.agrees(self.link, flipped):
                found.setdefault(reading.term, flipped)
        return found

    def _proof(self, claims: tuple[Term, ...], premises: tuple[Premise, ...], thorough: bool) -> _Proof | None:
        """The first of these claims that has one, with it."""

        def find() -> _Proof | None:
            with closing(Attempts(self.budget)) as attempts:
                for at, claim in enumerate(claims):
                    if found := attempts.prove(claim, premises, thorough and not at):
                        return claim, found
            return None

        return self.store.recall(("paper proof", claims, premises, thorough, self.budget), find)

    def _mistake(self, reading: Reading) -> Mistake | str:
        link = self.link
        choices = [frozenset(each) for count in (1, 2) for each in combinations(sorted(reading.doubts), count)]
        suspect = Suspect(
            tuple(dict.fromkeys(each.term for each in (reading, *map(link.reading, choices)) if each)),
            reading.guesses,
            tuple(self.premises),
            continues=link.previous is not None,
            is_followed=link.is_followed,
            is_conclusion=link.role is Role.CONCLUSION and not link.is_particular,
            is_implied=link.is_implied and not link.cites,
            is_constrained=not self.context.unread.isdisjoint(link.letters) or bool(link.cites) or not link.previous,
        )
        return self.store.recall(("paper mistake", suspect, self.budget), lambda: mistake_in(suspect, self.budget))

    def _restated(self, claim: Term) -> Premise | None:
        """An earlier statement of the very claim proves nothing, unless it was proved or defines a name."""
        same = {claim, claim.with_args(claim.args[::-1])} if claim.op == "eq" else {claim}
        for each in [each for each in self.premises if not each.is_convention and each.statement in same][:1]:
            is_link = self.link.previous and self.link.role is not Role.CONCLUSION
            unfolds = is_link and claim.op == "eq" and is_name(each.statement.args[0])
            if each.verdict in (Verdict.ASSUMED, Verdict.UNKNOWN) and not unfolds:
                return each
        return None

    def _as_premise(self, claim: Term) -> str:
        link = self.link
        if link.previous or link.role is Role.CONCLUSION:
            return ""
        if link.is_implied and link.follows and claim.free == (link.follows.step or self.step).claim.free:
            return ""
        if claim.op in ("eq", "propto") and is_name(claim.args[0]):
            return "it is a definition"
        if link.role is Role.PREMISE:
            return "it is a premise"
        if link.is_followed and not link.follows:
            return "it opens an equation to be solved"
        left, right = claim.args[:2] if len(claim.args) > 1 else (claim, claim)
        return "it is a premise" if left.free != right.free and not link.follows else ""

    def _resumes(self) -> bool:
        """Whether it carries on from a display just before, by repeating its left side."""
        link = self.link
        earlier = self.context.defining.get(link.formula.kids[0], []) if link.formula.kids else []
        return link.role is Role.PLAIN and any(
            0 < link.passage - each.link.passage <= RESUMES_WITHIN and not each.link.is_inline for each in earlier[-1:]
        )

    def _names(self, premises: Sequence[Premise]) -> tuple[str, ...]:
        """The one premise that a refutation adds is independence."""
        names = (self.premises[each].name if each in self.premises else "independence" for each in premises)
        return tuple(dict.fromkeys(names))

    def _unknown(self, reason: str) -> StepResult:
        return StepResult(self.step, Verdict.UNKNOWN, reason=reason)

    def _assumed(self, reason: str, *premises: Premise) -> StepResult:
        return StepResult(self.step, Verdict.ASSUMED, reason=reason, rests_on=self._names(premises))

    def _proved(self, claim: Term, found: Found, flipped: frozenset[str] = frozenset()) -> StepResult:
        used = {each: self.premises[each] for each in found.premises}
        self.limits = limits_of(used, found.needs)._replace(flipped=flipped)
        stated = [Fact("hypothesis", origin.name, each.with_its_range, origin.line) for each, origin in used.items()]
        return StepResult(
            replace(self.step, claim=claim),
            Verdict.CONDITIONAL if found.needs else Verdict.PROVED,
            needs=tuple(dict.fromkeys(map(sayable, found.needs))),
            rests_on=(*self._names(found.premises), *[_PROVABLE_DOUBTS[each] for each in sorted(flipped)]),
            method="rewriting" if found.is_rewritten else "algebra",
            conditions=found.conditions,
            facts=(*stated, *map(library_fact, found.laws)),
            laws=found.laws,
        )


def _as_rounded(claim: Term) -> list[Term]:
    """`log(2) = 0.693` says that the digits are right."""
    left, right = claim.args[:2]
    digits = (right.args[0] if right.op == "neg" else right).data
    if claim.op != "eq" or claim.free or not isinstance(digits, str):
        return []
    half_a_digit = node("div", ONE, number(2 * 10 ** len(digits.partition(".")[2])))
    return [node("le", node("abs", add(left, node("neg", right))), half_a_digit)]
