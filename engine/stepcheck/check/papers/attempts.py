"""Looking for a proof of a step from what the paper has said, under the conditions that authors leave unsaid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from stepcheck.check.papers.conditions import familiar_conditions
from stepcheck.check.papers.context import Premise
from stepcheck.check.papers.rewriting import Form, dependences, forms, lacks_its_variable, rules_of, unfolded
from stepcheck.check.papers.trials import are_met, glance
from stepcheck.check.proving import Proof, Prover
from stepcheck.check.results import Fact
from stepcheck.check.scope import Hypothesis, Scope
from stepcheck.kernel import Theorem, TooLargeError, assertion, meaning
from stepcheck.script.errors import START
from stepcheck.search import Context, OutOfWork, contradiction
from stepcheck.terms import TRUE, Kind, Term

GLANCES = 14  # forms of one step that are sampled
QUICK_TRIES = 4
MOST_FACTS = 8
MOST_EQUATIONS = 4
_EXISTENCE = ("exists", "defined", "moments")


@dataclass(frozen=True)
class Found:
    proof: Proof
    form: Form
    premises: tuple[Premise, ...]
    needs: tuple[Term, ...]


class _Trusting(Prover):
    """A condition that is not plain becomes a need at once: a paper states so few that most do."""

    def _patiently(self, condition: Term, goal: Term) -> Theorem | None:
        return None


@dataclass
class Attempts:
    empty: Context
    budget: int

    def prove(self, claim: Term, premises: Sequence[Premise], thorough: bool = True) -> Found | None:
        rules = rules_of(premises)
        start = dependences(Form(claim), rules)
        hopeful: list[tuple[bool | None, Form, list[Premise]]] = []
        for form, facts in self._candidates(start, premises):
            seems = glance(form.claim, hypotheses_for(form.claim, facts))
            if seems is False or lacks_its_variable(form.claim):
                continue
            if found := self.attempt(form, facts, search=False):
                return found
            hopeful.append((seems, form, facts))
            if len(hopeful) == QUICK_TRIES or seems:
                break
        likely = [each for each in hopeful if each[0]] or sorted(hopeful, key=lambda each: each[1].distance)
        return self.attempt(*likely[0][1:], search=True) if likely and (thorough or likely[0][0]) else None

    def _candidates(self, start: Form, premises: Sequence[Premise]) -> Iterator[tuple[Form, list[Premise]]]:
        rules = rules_of(premises)
        tried = list(islice(forms(start, rules), 1))
        yield start, facts_about(start.claim, premises)
        tried = list(islice(forms(start, rules), GLANCES))
        whole = unfolded(start, [rule for rule in rules if rule.is_definition and rule.right.free])
        for form in [*tried[1:], *[whole] * (whole not in tried)]:
            yield form, facts_about(form.claim, premises)
        for form in sorted(tried[:6], key=lambda each: each.distance)[:2]:
            equations = equations_about(form, premises)
            for chosen in [*[[each] for each in equations], *[equations] * (len(equations) > 1)]:
                yield form, [*facts_about(form.claim, premises), *chosen]

    def attempt(self, form: Form, facts: Sequence[Premise], search: bool) -> Found | None:
        budget = self.empty.engine.budget
        budget.refill(self.budget)
        try:
            usual = [each for each in familiar_conditions(form.claim) if self._is_worth_assuming(each, facts)]
            stated = {assertion(each.statement): each for each in facts}
            wanted = {assertion(each): each for each in usual if assertion(each) not in stated}
            scope = Scope(self.empty).assuming(*[Hypothesis(each.fact, core, START) for core, each in stated.items()])
            scope = scope.assuming(
                *[Hypothesis(Fact("hypothesis", "", each), core, START) for core, each in wanted.items()]
            )
            prover = _Trusting(scope, form.claim)
            prover.settle_conditions()
            goal = meaning(form.claim)
            main = prover.by_search(goal) if search else prover.quickly(goal)
            if main is None:
                return None
            proof = prover.finish(main)
        except (OutOfWork, TooLargeError):
            return None
        used = proof.theorem.hypotheses
        if not used <= {*stated, *wanted, *prover.needs}:
            return None
        premises = [each for core, each in stated.items() if core in used]
        needs = [each for core, each in (wanted | prover.needs).items() if core in used]
        if form.claim in needs or not self._are_consistent([each.statement for each in premises], needs, goal):
            return None
        return Found(proof, form, (*[rule.premise for rule in form.rules], *premises), tuple(needs))

    def _is_worth_assuming(self, condition: Term, facts: Sequence[Premise]) -> bool:
        """Not if it is false anyway, or follows from what is stated."""
        if condition.op == "moments":
            return True
        if condition.op == "all" and not is_abstract(condition) and not are_met([condition]):
            return False
        scope = Scope(self.empty).assuming(*[Hypothesis(each.fact, assertion(each.statement), START) for each in facts])
        is_compound = condition.op in ("gt", "ge", "le", "lt") and (facts or condition.args[0].op == "add")
        return not (is_compound and self.empty.engine.budget.within(0.05, scope.context.prove, assertion(condition)))

    def _are_consistent(self, premises: list[Term], needs: list[Term], goal: Term) -> bool:
        """Values must be found for them. Where a function or law is arbitrary, no contradiction may be."""
        statements = [*premises, *needs]
        abstract = [each for each in needs if is_abstract(each)]
        if not are_met([each for each in statements if each not in abstract]):
            return False
        if not abstract:
            return True
        scope = Scope(self.empty).assuming(
            *[Hypothesis(Fact("hypothesis", "", each), assertion(each), START) for each in statements]
        )
        self.empty.engine.budget.refill(self.budget // 8)
        try:
            return contradiction(scope.context, TRUE) is None
        except (OutOfWork, TooLargeError):
            return True


def is_abstract(condition: Term) -> bool:
    """Whether it asks only that an arbitrary function or random value be well behaved, as some always is."""
    arbitrary = any(
        each.random or (each.data.sort.parameters and not each.data.sort.indexed) for each in condition.free
    )
    return arbitrary and any(part.op in (*_EXISTENCE, "all", "almost", "eventually") for part in condition.subterms())


def hypotheses_for(claim: Term, facts: Sequence[Premise]) -> tuple[Term, ...]:
    """What a sample point must satisfy."""
    usual = [
        each
        for each in familiar_conditions(claim)
        if not any(part.op in (*_EXISTENCE, "interval") for part in each.subterms())
    ]
    return tuple(dict.fromkeys([*[each.statement for each in facts], *usual]))


def facts_about(claim: Term, premises: Sequence[Premise]) -> list[Premise]:
    """Signs, ranges, distributions and independence. Of two about the same thing, the later stands."""
    latest: dict[tuple[bool, frozenset[Term]], Premise] = {}
    for each in premises:
        statement = each.statement
        subject = statement.args[0] if statement.op == "distributed" else statement
        is_plain = statement.op in ("distributed", "independent") or statement.size < 12
        if statement.op not in ("eq", "propto") and is_plain and _is_about(subject, claim) and statement is not claim:
            chain = each.said.link.first if each.said else None
            earlier = latest.setdefault((statement.op == "distributed", subject.free), each)
            if earlier is not each and earlier.said and earlier.said.link.first is chain:
                latest[False, subject.free | {statement}] = each
    return list(latest.values())[:MOST_FACTS]


def _is_about(statement: Term, claim: Term) -> bool:
    symbols = {each for each in statement.free if each.kind is not Kind.SET}
    return bool(symbols) and symbols <= claim.free


def equations_about(form: Form, premises: Sequence[Premise]) -> list[Premise]:
    """Those that are no use as rules, since their sides do not stand in the claim as they are."""
    used = [rule.premise for rule in form.rules]
    found = [
        each
        for each in premises
        if each.statement.op == "eq"
        and each not in used
        and each.statement.free
        and each.statement.args[0].op != "variable"
        if each.statement.args[0].free <= form.claim.free and (each.is_cited or each.statement.free <= form.claim.free)
        if glance(each.statement, hypotheses_for(each.statement, ())) is not True
    ]
    return found[:MOST_EQUATIONS]
