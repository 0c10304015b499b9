"""Every condition is granted while a proof is sought. Once one is found, those that it used are examined."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from stepcheck.check.papers import conditions
from stepcheck.check.papers.premises import Premise
from stepcheck.check.papers.rewriting import Form, Rule, unfolded
from stepcheck.check.papers.trials import are_met, is_never_met
from stepcheck.check.results import Fact
from stepcheck.check.scope import Hypothesis, Scope
from stepcheck.kernel import assertion, definedness, meaning
from stepcheck.script.errors import START
from stepcheck.search import Context
from stepcheck.terms import Term, node

_SMALL, _FEW = 20, 8  # only so many needs of this size are compared with each other
_SIGNS = ("lt", "le", "gt", "ge", "ne")
Written = dict[Term, Term]  # by their cores


@dataclass
class Granted:
    form: Form
    facts: Sequence[Premise]
    empty: Context
    budget: int

    def __post_init__(self) -> None:
        usual = conditions.familiar_conditions(self.form.claim)
        self._stated = {assertion(each.statement): each for each in self.facts}
        self._usual = {assertion(each): each for each in usual if not is_never_met(each)}
        self._implied = _by_core([*definedness(self.form.claim), *self.form.range])
        self.cores = list(dict.fromkeys([*self._stated, *self._usual, *self._implied]))

    def scope(self, cores: Iterable[Term]) -> Scope:
        hypotheses = [Hypothesis(Fact("hypothesis", "", core), core, START) for core in dict.fromkeys(cores)]
        return Scope(self.empty).assuming(*hypotheses)

    def examined(self, used: frozenset[Term], rules: Sequence[Rule]) -> tuple[list[Premise], list[Term]] | None:
        """The premises and the needs of a theorem with these hypotheses; None if it may hold only vacuously."""
        if not used.issubset(self.cores):
            return None
        beside = [term for core, each in self._stated.items() if core in used for term in each.range]
        ranges, smooth = _by_core([*self.form.range, *beside]), _by_core(conditions.smoothness(self.form.claim))
        implied = self._implied | ranges
        used = self._fewest(used.union(ranges), implied, smooth)
        facts = [each for core, each in self._stated.items() if core in used]
        premises = [*self.form.premises, *facts]
        own = [each for core, each in (implied | self._usual | smooth).items() if core in used - self._stated.keys()]
        needs = list(dict.fromkeys([*own, *[need for each in premises for need in each.needs]]))
        if any(each is self.form.claim or (each.op == "eq" and each in ranges.values()) for each in needs):
            return None
        sizes = conditions.sizes_of(self.form.claim)
        return (premises, [each for each in needs if each not in sizes]) if self._are_met(needs, facts, rules) else None

    def _fewest(self, used: frozenset[Term], implied: Written, smooth: Written) -> frozenset[Term]:
        """No example can show what holds near a point, so that must follow from what holds at it."""
        given = [*self._stated, *self._usual]
        nearby = {core: each for core, each in implied.items() if each.op == "eventually"}
        plain = [core for core, each in implied.items() if core not in nearby and not conditions.is_existence(each)]
        used = self._reduced(used, nearby, [*given, *plain, *smooth])
        used = self._reduced(used, implied, [*given, *[core for core in smooth if core in used]])
        used = self._reduced(used, self._usual, list(self._stated))
        small = [core for core, each in self._usual.items() if core in used and each.size < _SMALL]
        for core in reversed(small) if 1 < len(small) <= _FEW else ():
            used = self._reduced(used, {core: core}, [each for each in small if each in used and each is not core])
        return used

    def _reduced(self, used: frozenset[Term], wanted: Written, given: list[Term]) -> frozenset[Term]:
        """With each that is wanted and follows from what is given replaced by what it follows from."""
        budget = self.empty.engine.budget
        for core in [core for core in wanted if core in used and core not in given]:
            budget.refill(self.budget // (16 if conditions.is_abstract(wanted[core]) else 8))
            goal = core.args[0] if core.op == "always" else core
            if proof := budget.within(1.0, self.scope(given).context.prove, goal):
                used = used - {core} | proof.hypotheses
        return used

    def _are_met(self, needs: list[Term], used: Sequence[Premise], rules: Sequence[Rule]) -> bool:
        """Values must be found for the needs and the facts together. Nor may the paper have said otherwise."""
        values = [rule for rule in rules if rule.premise.defines and not rule.right.free]
        if any(is_never_met(form.claim) for need in needs if (form := unfolded(Form(need), values)).rules):
            return False
        signs = [each.statement for each in self.facts if each.statement.op in _SIGNS and needs]
        occupied = [each for need in needs if need.op == "all" for each in conditions.occupied_ranges(need)]
        return are_met([*[each.statement for each in used], *(signs if are_met(signs) else ()), *needs, *occupied])


def _by_core(statements: Iterable[Term]) -> Written:
    return {node("always", core) if (core := meaning(each)).random else core: each for each in statements}
