"""From a paper to its verdicts: proved if possible, else assumed if it is a premise, else refuted if it is certain."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from time import perf_counter

from stepcheck.check.checker import library_fact, whole_library
from stepcheck.check.needs import sayable
from stepcheck.check.papers.attempts import Attempts, Found
from stepcheck.check.papers.context import Context, Premise, is_name
from stepcheck.check.papers.mistakes import Mistake, Suspect
from stepcheck.check.results import StepResult, Verdict
from stepcheck.kernel import definedness
from stepcheck.paper.links import Link, Role
from stepcheck.paper.reader import Paper
from stepcheck.script.model import Step
from stepcheck.search import empty_context
from stepcheck.terms import ONE, RELATIONS, Term, add, node, number
from stepcheck.tex.formulas import Reading

DEFAULT_BUDGET = 8_000
_PROVABLE_DOUBTS = ("reach", "power", "slash", "product")  # a function is never proved to be a factor


def check_paper(
    paper: Paper,
    budget: int = DEFAULT_BUDGET,
    abandoned: Mapping[str, str] | None = None,
    starting: Callable[[str], None] = lambda task: None,
) -> Iterator[StepResult]:
    """Judge each step. `abandoned` and `starting` are as for a script."""
    context = Context()
    attempts = Attempts(empty_context(whole_library()), budget)
    for link in paper.links:
        if link.step is None:
            context.add(link, Verdict.ASSUMED)
            continue
        started, task = perf_counter(), str(link.step.index)
        if abandoned and task in abandoned:
            result = StepResult(link.step, Verdict.UNKNOWN, reason=abandoned[task])
        else:
            starting(task)
            result = _Judge(link, link.step, context, attempts).verdict()
        context.add(link, result.verdict, result.needs)
        yield replace(result, seconds=perf_counter() - started)


@dataclass
class _Judge:
    link: Link
    step: Step
    context: Context
    attempts: Attempts
    premises: list[Premise] = field(default_factory=list)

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
        earlier = self.context.premises(link, link.letters)
        self.premises = [*earlier, *[Premise(term, words) for term, words in reading.conventions.items()]]
        if restated := self._restated(reading.term):
            found = self.attempts.prove(reading.term, (), thorough=False)
            if found:
                return self._proved(found)
            reason = f"it restates {restated.name}"
            return self._unknown(reason) if restated.is_unverified else self._assumed(reason, restated)
        if found := self._proof(reading):
            return self._proved(found)
        reason = self._as_premise(reading.term)
        if reason and not self._resumes():
            return self._assumed(reason)
        found_out = Suspect(link, reading, self.premises, self._is_constrained(), self.attempts).mistake()
        if isinstance(found_out, Mistake):
            names = tuple(dict.fromkeys(each.name for each in found_out.premises))
            return StepResult(
                self.step, Verdict.REFUTED, witness=found_out.witness, repair=found_out.repair, rests_on=names
            )
        if reason:
            return self._assumed(reason)
        return self._unknown(found_out or "no proof was found within the work budget")

    def _restated(self, claim: Term) -> Premise | None:
        """An earlier statement of the very claim proves nothing, unless it was proved or defines a name."""
        same = {claim, claim.with_args(claim.args[::-1])} if claim.op == "eq" else {claim}
        for each in [each for each in self.premises if each.said and each.statement in same][:1]:
            unfolds = self.link.previous and claim.op == "eq" and is_name(each.statement.args[0])
            if each.said and each.said.verdict in (Verdict.ASSUMED, Verdict.UNKNOWN) and not unfolds:
                return each
        return None

    def _proof(self, reading: Reading) -> Found | None:
        others = [self.link.reading(frozenset([doubt])) for doubt in _PROVABLE_DOUBTS if doubt in reading.doubts]
        claims = dict.fromkeys([*[each.term for each in (reading, *others) if each], *_as_rounded(reading.term)])
        firm = [each for each in self.premises if not each.is_unverified]
        is_link = self.link.previous is not None
        found = (self.attempts.prove(claim, firm, is_link and not at) for at, claim in enumerate(claims))
        return next(filter(None, found), None)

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
        """Whether it carries on from the display before, by repeating its left side."""
        link = self.link
        earlier = self.context.defining.get(link.formula.kids[0], []) if link.formula.kids else []
        return link.role is Role.PLAIN and any(
            each.link.passage == link.passage - 1 and not each.link.is_inline for each in earlier[-1:]
        )

    def _is_constrained(self) -> bool:
        link = self.link
        return not self.context.unread.isdisjoint(link.letters) or bool(link.cites) or not link.previous

    def _unknown(self, reason: str) -> StepResult:
        return StepResult(self.step, Verdict.UNKNOWN, reason=reason)

    def _assumed(self, reason: str, *premises: Premise) -> StepResult:
        return StepResult(self.step, Verdict.ASSUMED, reason=reason, rests_on=tuple(each.name for each in premises))

    def _proved(self, found: Found) -> StepResult:
        inherited = [need for each in found.premises if each.said for need in each.said.conditions]
        needs = tuple(dict.fromkeys(map(sayable, [*found.needs, *inherited])))
        direct = sorted(found.proof.direct.grounds)
        return StepResult(
            self.step,
            Verdict.CONDITIONAL if needs else Verdict.PROVED,
            needs=needs,
            rests_on=tuple(dict.fromkeys(each.name for each in found.premises)),
            method="rewriting" if found.proof.searched or found.form.rules else "algebra",
            conditions=definedness(found.form.claim),
            facts=(*[each.fact for each in found.premises], *[library_fact(ground.name) for ground in direct]),
            laws=tuple(ground.name for ground in sorted(found.proof.theorem.grounds)),
        )


def _as_rounded(claim: Term) -> list[Term]:
    """`log(2) = 0.693` says that the digits are right."""
    left, right = claim.args[:2]
    digits = (right.args[0] if right.op == "neg" else right).data
    if claim.op != "eq" or claim.free or not isinstance(digits, str):
        return []
    half_a_digit = node("div", ONE, number(2 * 10 ** len(digits.partition(".")[2])))
    return [node("le", node("abs", add(left, node("neg", right))), half_a_digit)]
