"""Looking for a proof of a step from what the paper has said, under the conditions that authors leave unsaid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from stepcheck.check.checker import whole_library
from stepcheck.check.papers.conditions import (
    familiar_conditions,
    is_abstract,
    is_existence,
    occupied_ranges,
    sizes_of,
    smoothness,
)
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
from stepcheck.check.results import Fact
from stepcheck.check.scope import Hypothesis, Scope
from stepcheck.kernel import Theorem, TooLargeError, assertion, definedness, meaning
from stepcheck.kernel.formation import is_statement
from stepcheck.script.errors import START
from stepcheck.search import Context, OutOfWork, empty_context
from stepcheck.terms import Term, node

GLANCES = 14  # forms of one step that are sampled
QUICK_TRIES = 3
NEAR = 1  # a form that cannot be sampled is tried only if at most so many things stand on one side only
_SMALL, _FEW = 20, 8  # only so many needs of this size are compared with each other
Candidate = tuple[Form, list[Premise]]


class Found(NamedTuple):
    premises: tuple[Premise, ...]
    needs: tuple[Term, ...]
    conditions: tuple[Term, ...]  # under which the sides are defined
    is_rewritten: bool
    direct: tuple[str, ...]  # the library's laws that it uses
    laws: tuple[str, ...]  # and all that it rests on


@dataclass
class Attempts:
    """Those for one step. Nothing is carried over from another's."""

    budget: int
    empty: Context = field(default_factory=lambda: empty_context(whole_library()))

    def prove(self, claim: Term, premises: Sequence[Premise], thorough: bool = True) -> Found | None:
        """Unless it is `thorough`, only what looks true is searched for."""
        hopeful: list[tuple[int, Form, list[Premise]]] = []
        rules = rules_of(premises)
        for form, facts in _candidates(claim, premises, rules):
            if lacks_its_variable(form.claim) or any(map(is_never_met, form.range)):
                continue
            seems = glance(form.claim, facts)
            if seems is False or not (seems or thorough or form.is_balanced):
                continue
            if (seems or len(hopeful) < QUICK_TRIES) and (
                found := self.attempt(form, facts, rules=rules, share=1 if seems else 0.5)
            ):
                return found
            hopeful.append((-1 if seems else form.distance, form, facts))
            if sum(each[0] < 0 for each in hopeful) > 1:
                break
        if not hopeful:
            return None
        distance, form, facts = min(hopeful, key=lambda each: each[0])
        if distance < 0 or (thorough and distance <= NEAR):
            return self.attempt(form, facts, search=True, rules=rules, share=1.5 if distance < 0 else 0.5)
        return None

    def attempt(
        self, form: Form, facts: Sequence[Premise], search: bool = False, rules: Sequence[Rule] = (), share: float = 1
    ) -> Found | None:
        """Every condition is granted at first. Only after a proof is found are they examined."""
        budget = self.empty.engine.budget
        budget.refill(int(self.budget * share))
        stated = {assertion(each.statement): each for each in facts}
        usual = {assertion(each): each for each in familiar_conditions(form.claim) if not is_never_met(each)}
        implied = {_core(each): each for each in (*definedness(form.claim), *form.range)}
        if not all(map(is_statement, [meaning(form.claim), *stated, *usual, *implied])):
            return None
        try:
            scope = self._scope([*stated, *usual, *implied])
            prover, goal = Prover(scope, form.claim), meaning(form.claim)
            main = prover.settle_conditions(False) and (prover.by_search(goal) if search else prover.quickly(goal))
            if not isinstance(main, Theorem):
                return None
            proof = prover.finish(main)
            budget.refill(self.budget)
            if not (traced := traced_back(scope.context, form, main)):
                return None
            theorem, equations = traced
            used = (proof.theorem.hypotheses | theorem.hypotheses) - equations | frozenset(map(_core, form.range))
        except (OutOfWork, TooLargeError):
            return None
        ranges = {_core(term): term for core, each in stated.items() if core in used for term in each.range}
        if not used <= {*stated, *usual, *implied}:
            return None
        regular = {_core(each): each for each in smoothness(form.claim)}
        used = self._fewest(used.union(ranges), implied | ranges, usual, list(stated), list(regular))
        premises = (*form.premises, *[each for core, each in stated.items() if core in used])
        needs = [
            each for core, each in (implied | ranges | usual | regular).items() if core in used and core not in stated
        ]
        needs = list(dict.fromkeys([*needs, *[need for each in premises for need in each.needs]]))
        if form.claim in needs or not _are_needs(needs, [*form.range, *ranges.values()], premises, facts, rules):
            return None
        grounds = sorted(proof.direct.grounds | theorem.grounds)
        return Found(
            premises,
            tuple(each for each in needs if each not in sizes_of(form.claim)),
            definedness(form.claim),
            proof.searched or bool(form.rules),
            tuple(each.name for each in grounds),
            tuple(each.name for each in sorted(proof.theorem.grounds | theorem.grounds)),
        )

    def _scope(self, cores: Iterable[Term]) -> Scope:
        hypotheses = [Hypothesis(Fact("hypothesis", "", core), core, START) for core in dict.fromkeys(cores)]
        return Scope(self.empty).assuming(*hypotheses)

    def _fewest(
        self,
        used: frozenset[Term],
        implied: dict[Term, Term],
        usual: dict[Term, Term],
        stated: list[Term],
        regular: list[Term],
    ) -> frozenset[Term]:
        """No example can show what holds near a point, so that must follow from what holds at it."""
        nearby = {core: each for core, each in implied.items() if each.op == "eventually"}
        plain = [core for core, each in implied.items() if core not in nearby and not is_existence(each)]
        used = self._reduced(used, nearby, [*stated, *usual, *plain, *regular]) if nearby else used
        used = self._reduced(used, implied, [*stated, *usual, *[each for each in regular if each in used]])
        used = self._reduced(used, usual, stated)
        small = [core for core, each in usual.items() if core in used and each.size < _SMALL]
        for core in reversed(small) if 1 < len(small) <= _FEW else ():
            used = self._reduced(used, {core: core}, [each for each in small if each in used and each is not core])
        return used

    def _reduced(self, used: frozenset[Term], conditions: dict[Term, Term], given: list[Term]) -> frozenset[Term]:
        """With each condition that follows from what is given replaced by what it follows from."""
        ctx, budget = self._scope(given).context, self.empty.engine.budget
        for core in [core for core in conditions if core in used and core not in given]:
            budget.refill(self.budget // (16 if is_abstract(conditions[core]) else 8))
            if proof := budget.within(1.0, ctx.prove, core.args[0] if core.op == "always" else core):
                used = used - {core} | proof.hypotheses
        return used


def _are_needs(
    needs: list[Term], ranges: list[Term], used: Sequence[Premise], facts: Sequence[Premise], rules: Sequence[Rule]
) -> bool:
    """Values must be found that meet them, with the premises. Nor may the paper have said otherwise."""
    if any(each.op == "eq" and each in ranges for each in needs):
        return False
    values = [rule for rule in rules if rule.premise.defines and not rule.right.free]
    if any(is_never_met(form.claim) for need in needs if (form := unfolded(Form(need), values)).rules):
        return False
    signs = [each.statement for each in facts if each.statement.op in ("lt", "le", "gt", "ge", "ne")]
    premises = [each.statement for each in facts if each in used]
    occupied = [each for need in needs if need.op == "all" for each in occupied_ranges(need)]
    return are_met([*premises, *(signs if needs and are_met(signs) else ()), *needs, *occupied])


def _core(condition: Term) -> Term:
    said = meaning(condition)
    return node("always", said) if said.random else said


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
