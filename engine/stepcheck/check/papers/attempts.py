"""Looking for a proof of a step from what the paper has said, under the conditions that authors leave unsaid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from stepcheck.check.papers.conditions import familiar_conditions, is_abstract, is_existence, sizes_of
from stepcheck.check.papers.context import Premise
from stepcheck.check.papers.relevance import equations_about, facts_about
from stepcheck.check.papers.rewriting import Form, dependences, forms, lacks_its_variable, rules_of, unfolded
from stepcheck.check.papers.trials import are_met, glance, is_never_met
from stepcheck.check.proving import Proof, Prover
from stepcheck.check.results import Fact
from stepcheck.check.scope import Hypothesis, Scope
from stepcheck.kernel import Theorem, TooLargeError, assertion, definedness, meaning
from stepcheck.script.errors import START
from stepcheck.search import Context, OutOfWork, contradiction
from stepcheck.terms import TRUE, Term, node

GLANCES = 14  # forms of one step that are sampled
QUICK_TRIES = 3
_SMALL, _FEW = 20, 8  # only so many needs of this size are compared with each other
Candidate = tuple[Form, list[Premise]]


@dataclass(frozen=True)
class Found:
    proof: Proof
    form: Form
    premises: tuple[Premise, ...]
    needs: tuple[Term, ...]


@dataclass
class Attempts:
    empty: Context
    budget: int

    def prove(self, claim: Term, premises: Sequence[Premise], thorough: bool = True) -> Found | None:
        """Unless it is `thorough`, only what looks true is put to the prover."""
        hopeful: list[tuple[int, Form, list[Premise]]] = []
        for form, facts in _candidates(claim, premises):
            seems = None if lacks_its_variable(form.claim) else glance(form.claim, facts)
            if seems is False or lacks_its_variable(form.claim) or not (seems or thorough or form.is_balanced):
                continue
            if (seems or len(hopeful) < QUICK_TRIES) and (found := self.attempt(form, facts, search=False)):
                return found
            hopeful.append((-1 if seems else form.distance, form, facts))
            if sum(each[0] < 0 for each in hopeful) > 1:
                break
        if not hopeful:
            return None
        distance, form, facts = min(hopeful, key=lambda each: each[0])
        return self.attempt(form, facts, search=True) if thorough or distance < 0 else None

    def attempt(self, form: Form, facts: Sequence[Premise], search: bool) -> Found | None:
        """Every condition is granted at first. Only after a proof is found are they examined."""
        self.empty.engine.budget.refill(self.budget * (2 if search else 1))
        stated = {assertion(each.statement): each for each in facts}
        usual = {assertion(each): each for each in familiar_conditions(form.claim) if not is_never_met(each)}
        implied = {_core(each): each for each in definedness(form.claim)}
        try:
            prover = Prover(self._scope([*stated, *usual, *implied]), form.claim)
            goal = meaning(form.claim)
            main = prover.settle_conditions(False) and (prover.by_search(goal) if search else prover.quickly(goal))
            if not isinstance(main, Theorem):
                return None
            proof = prover.finish(main)
            used = self._reduced(proof.theorem.hypotheses, implied, [*stated, *usual])
            used = self._reduced(used, usual, [*stated])
            plain = {core: each for core, each in usual.items() if core in used and each.size < _SMALL}
            for core in reversed(plain) if 1 < len(plain) <= _FEW else ():
                used = self._reduced(used, {core: core}, [each for each in plain if each in used and each is not core])
        except (OutOfWork, TooLargeError):
            return None
        premises = [each for core, each in stated.items() if core in used]
        needs = [each for core, each in (implied | usual).items() if core in used and core not in stated]
        if form.claim in needs or not self._are_consistent([each.statement for each in premises], needs):
            return None
        needs = [each for each in needs if each not in sizes_of(form.claim)]
        return Found(proof, form, (*[rule.premise for rule in form.rules], *premises), tuple(needs))

    def _scope(self, cores: Iterable[Term]) -> Scope:
        hypotheses = [Hypothesis(Fact("hypothesis", "", core), core, START) for core in dict.fromkeys(cores)]
        return Scope(self.empty).assuming(*hypotheses)

    def _reduced(self, used: frozenset[Term], conditions: dict[Term, Term], given: list[Term]) -> frozenset[Term]:
        """With each condition that follows from what is given replaced by what it follows from."""
        ctx, budget = self._scope(given).context, self.empty.engine.budget
        for core in [core for core in conditions if core in used and core not in given]:
            budget.refill(self.budget // (16 if is_abstract(conditions[core]) else 4))
            if proof := budget.within(1.0, ctx.prove, core.args[0] if core.op == "always" else core):
                used = used - {core} | proof.hypotheses
        return used

    def _are_consistent(self, premises: list[Term], needs: list[Term]) -> bool:
        """Values must be found for them. That something exists need only never be seen to be impossible."""
        unseen = [each for each in needs if each.free and (is_abstract(each) or is_existence(each))]
        if not are_met([*premises, *[each for each in needs if each not in unseen]]):
            return False
        if not unseen or any(is_never_met(each) for each in unseen):
            return not unseen
        self.empty.engine.budget.refill(self.budget // 8)
        try:
            return contradiction(self._scope(map(_core, [*premises, *needs])).context, TRUE) is None
        except (OutOfWork, TooLargeError):
            return True


def _core(condition: Term) -> Term:
    said = meaning(condition)
    return node("always", said) if said.random else said


def _candidates(claim: Term, premises: Sequence[Premise]) -> Iterator[Candidate]:
    """The claim, then as the paper's equations rewrite it, then with those that are no use as rules."""
    rules = rules_of(premises)
    start = dependences(Form(claim), rules)
    tried = []
    for form in islice(forms(start, rules), GLANCES):
        tried.append(form)
        facts = facts_about(form.claim, premises)
        yield form, facts
        yield from [(form, [])] if facts and glance(form.claim, ()) else []  # the facts may clash
    whole = unfolded(start, [rule for rule in rules if rule.is_definition and rule.right.free])
    if all(whole.claim is not each.claim for each in tried):
        yield whole, facts_about(whole.claim, premises)
    for form in sorted(tried[:6], key=lambda each: len(each.rules))[:2]:
        equations = equations_about(form, premises)
        for chosen in [*[[each] for each in equations], *[equations] * (len(equations) > 1)]:
            yield form, [*facts_about(form.claim, premises), *chosen]
