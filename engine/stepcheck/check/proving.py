"""Finding a proof of one claim in one scope: its conditions first, and with as few earlier facts as will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from stepcheck import refute
from stepcheck.check.briefs import ALL, NEAREST, Brief
from stepcheck.check.scope import Lemma, Scope
from stepcheck.kernel import KernelError, Theorem, assume, conjoin, definedness, everywhere, here, meaning
from stepcheck.script.model import Hint
from stepcheck.search import Context, Law, Paused, by_citation, cut, instances_at, prove_proportional
from stepcheck.search.theories.nearby import off_the_breaks
from stepcheck.terms import TRUE, Term, conjunction, equal, mul, node, nonzero

SHALLOW, DEEPEST = 1, 3
MOST_CONDITIONS = 60  # that are kept as facts, since every later question goes through them
PATIENCE, GLANCE = 1_500, 500  # units of work
CITED, WITH_NEAREST, IN_GENERAL, WITH_ALL = STAGES = range(4)  # ever more of the firm lemmas
LAST_RESORT = len(STAGES)  # those with needs or admits too


@dataclass(frozen=True)
class Proof:
    theorem: Theorem  # of the claim's assertion; its hypotheses are the scope's, and needs
    direct: Theorem  # the same, with the lemmas that it uses still among its hypotheses
    lemmas: tuple[Lemma, ...]
    searched: bool  # whether it took more than normal forms and the quick prover
    conditions: tuple[Theorem, ...] = ()  # of its definedness


@dataclass(frozen=True)
class Draft:
    """A proof that still assumes the lemmas that it uses, and so holds however they were proved."""

    direct: Theorem
    conditions: tuple[Theorem, ...]
    searched: bool

    def closed(self, brief: Brief) -> Proof:
        used = tuple(lemma for lemma in brief.lemmas() if lemma.theorem.statement in self.direct.hypotheses)

        def without_lemmas(theorem: Theorem) -> Theorem:
            return reduce(lambda proof, lemma: cut(lemma.theorem, proof), used, theorem)

        theorem, *conditions = map(without_lemmas, (self.direct, *self.conditions))
        if theorem.statement is not self.direct.statement:
            raise KernelError("the search proved something other than the step")
        return Proof(theorem, self.direct, used, self.searched, tuple(conditions))


class Prover:
    """Proves statements in a scope. Those it cannot may be assumed, and are then its `needs`."""

    def __init__(self, scope: Scope, claim: Term, brief: Brief | None = None) -> None:
        self.scope, self.claim, self._brief = scope, claim, brief or Brief(scope, claim)
        self.needs: dict[Term, Term] = {}  # core to written
        self.searched = False
        self._known: list[Theorem] = []
        self._glanced: set[tuple[int, Term]] = set()  # stages and goals
        self._budget = scope.empty.engine.budget
        self._hinted = [each for hint, lemmas in self._brief.citations for each in self._instances(hint, lemmas)]

    def _lemmas(self, stage: int) -> list[Lemma]:
        """The nearby ones are asked for as late as can be, since the answer then depends on them."""
        brief = self._brief
        if stage == LAST_RESORT:
            return list(dict.fromkeys([*brief.cited, *brief.nearby(ALL), *brief.general]))
        reach = {WITH_NEAREST: NEAREST, WITH_ALL: ALL}.get(stage)
        more = brief.nearby(reach) if reach else brief.general if stage == IN_GENERAL else []
        return [lemma for lemma in (*brief.cited, *more) if self.scope.is_firm(lemma.theorem)]

    def _adds_nothing(self, stage: int) -> bool:
        lemmas = self._lemmas(stage)
        if stage == LAST_RESORT:
            return all(self.scope.is_firm(lemma.theorem) for lemma in lemmas)
        return any(lemmas == self._lemmas(earlier) for earlier in range(stage) if stage != IN_GENERAL or not earlier)

    def settle_conditions(self, assuming: bool = True) -> bool:
        """Prove, or assume, what the claim needs in order to be defined."""
        proved: list[Theorem] = []
        for condition in definedness(self.claim):
            goal = meaning(condition)
            proof = self._brief.settled.get(goal) or self.quickly(goal) or self._patiently(condition, goal)
            if proof is None and not assuming:
                return False
            proved.append(proof or self._by_plainer_needs(condition, goal) or self._need(condition))
        self._conditions, self.searched = proved, False
        informative = [each for each in proved if each not in self._known and _is_informative(each.statement)]
        self._known += informative if len(informative) <= MOST_CONDITIONS else ()
        return True

    def _by_plainer_needs(self, condition: Term, goal: Term) -> Theorem | None:
        """`x != 0` is of more use to an author than that a derivative exists."""
        plainer = off_the_breaks(condition)
        for each in plainer:
            if not self.quickly(meaning(each)):
                self._need(each)
        return self._budget.within(0.4, self.by_search, goal, SHALLOW) if plainer else None

    def _need(self, condition: Term) -> Theorem:
        goal = meaning(condition)
        need = node("always", goal) if goal.random else goal
        self.needs[need] = condition
        self._known.append(here(assume(need)) if goal.random else assume(need))
        return self._known[-1]

    def _patiently(self, condition: Term, goal: Term) -> Theorem | None:
        if proof := self._at_a_glance(goal):
            return proof
        if refute.sample(condition, [*self.scope.written, *self.needs.values()], refute.Effort.GLANCE).witness:
            return None
        return self._budget.within(0.4, self.by_search, goal)

    def quickly(self, goal: Term) -> Theorem | None:
        """What is known already, or follows from what was cited by substitution or by the quick prover."""
        cited = self._lemmas(CITED)
        for lemmas in (cited, self._brief.restating):
            if proof := self._context(lemmas).known(goal):
                return proof
        if self._brief.citations and (proof := self._budget.within(0.2, by_citation, self._context(cited), goal)):
            return proof
        return self._first([CITED], goal, 0)

    def briefly(self, goal: Term) -> Theorem | None:
        """The shallow searches, and a deeper one for less work than a hunt for a counterexample would take."""
        if proof := self.by_search(goal, SHALLOW):
            return proof
        self.searched = True
        return self._for_a_while(PATIENCE, CITED, goal, SHALLOW + 1)

    def by_search(self, goal: Term, reach: int | None = None) -> Theorem | None:
        """Fewer facts are searched more deeply before more facts are. `reach` limits the two together."""
        for stages in (STAGES, [LAST_RESORT]) if reach is None else [STAGES]:
            tries = [(place, depth) for place in range(len(stages)) for depth in range(DEEPEST + 1)]
            for place, depth in sorted(tries, key=lambda each: (sum(each), each[0])):
                if reach is not None and place + depth > reach:
                    break
                self.searched = depth > 0
                if proof := self._first([stages[place]], goal, depth):
                    return proof
        return None

    def _first(self, stages: Sequence[int], goal: Term, depth: int) -> Theorem | None:
        """Before a long search for the goal, see whether more lemmas give it at once."""
        for stage in stages:
            try:
                proof = self._budget.for_a_while(PATIENCE, self._search, stage, goal, depth)
            except Paused:
                proof = self._at_a_glance(goal, stage) or self._search(stage, goal, depth)
            if proof:
                return proof
        return None

    def _at_a_glance(self, goal: Term, beyond: int = CITED) -> Theorem | None:
        wider = [stage for stage in (WITH_NEAREST, WITH_ALL) if stage > beyond and (stage, goal) not in self._glanced]
        self._glanced.update((stage, goal) for stage in wider)
        return next(filter(None, (self._for_a_while(GLANCE, stage, goal, 0) for stage in wider)), None)

    def _for_a_while(self, units: int, stage: int, goal: Term, depth: int) -> Theorem | None:
        try:
            return self._budget.for_a_while(units, self._search, stage, goal, depth)
        except Paused:
            return None

    def _search(self, stage: int, goal: Term, depth: int) -> Theorem | None:
        if self._adds_nothing(stage):
            return None
        find, share = prove_proportional if goal.op == "propto" else Context.search, 0.9 if depth == DEEPEST else 0.5
        return self._budget.within(share, find, self._context(self._lemmas(stage)), goal, depth)

    def _context(self, lemmas: Sequence[Lemma]) -> Context:
        facts = [theorem for lemma, theorem in self._hinted if lemma is None or lemma in lemmas]
        lemmas = [lemma for lemma in lemmas if all(lemma is not given for given, _ in self._hinted)]
        facts += [lemma.assumed for lemma in lemmas if not lemma.variables]
        facts += [
            each
            for lemma in lemmas
            if lemma.variables and self.scope.visible.issuperset(lemma.variables)
            for each in lemma.as_stated
        ]
        laws = [law for lemma in lemmas if lemma.variables for law in lemma.laws]
        return self.scope.context.knowing(facts, [*laws, *self._library_laws()]).knowing(self._known)

    def draft(self, main: Theorem) -> Draft:
        """The whole assertion, from a proof of the claim's meaning."""
        parts = {each.statement: each for each in (*self._conditions, main) if each.statement is not TRUE}
        direct = conjoin(*parts.values()) if len(parts) != 1 else next(iter(parts.values()))
        direct = everywhere(direct) if direct.statement.random else direct
        if not _establishes(direct.statement, main.statement, self.claim):
            raise KernelError("the search proved something other than the step")
        return Draft(direct, tuple(self._conditions), self.searched)

    def finish(self, main: Theorem) -> Proof:
        return self.draft(main).closed(self._brief)

    def _library_laws(self) -> list[Law]:
        named = self.scope.empty.engine.rulebook
        return [
            law
            for hint, lemmas in self._brief.citations
            if not lemmas
            for name in (hint.text, f"{hint.text} exists")
            for law in named.get(name, ())
        ]

    def _instances(self, hint: Hint, cited: Sequence[Lemma]) -> Iterator[tuple[Lemma | None, Theorem]]:
        """What `by name(x := e)` asks for."""
        values = {name.data.name: meaning(value) for name, value in hint.values}
        if values:
            for lemma in cited:
                yield from ((lemma, each) for each in instances_at(lemma.laws, values, self.scope.visible))
            if not cited:
                laws = self.scope.empty.engine.rulebook.get(hint.text, ())
                yield from ((None, each) for each in instances_at(laws, values, self.scope.visible))


def _is_informative(statement: Term) -> bool:
    """Whether a proved condition is worth keeping: normal forms can hide why it holds."""
    return statement.size > 4 and statement.op != "or"


def _establishes(whole: Term, main: Term, claim: Term) -> bool:
    """Whether `main` is what the claim means, and `whole` adds that the claim is defined, at every outcome."""
    said = conjunction(*map(meaning, definedness(claim)), main)
    is_meant = main is meaning(claim) or (claim.op == "propto" and _is_proportion(main, meaning(claim)))
    return is_meant and whole is (node("always", said) if said.random else said)


def _is_proportion(statement: Term, claim: Term) -> bool:
    """Whether it says that left = c * right, for a c other than 0 that is free of the variable."""
    left, right, varying = claim.args
    constant = statement.args[0].args[0].args[0]
    said = node("and", nonzero(constant), equal(left, mul(constant, right)))
    return statement is said and constant.free.isdisjoint(varying.free)
