"""Finding a proof of one claim in one scope: its conditions first, and with as few earlier facts as will do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

from stepcheck import refute
from stepcheck.check.scope import Lemma, Scope
from stepcheck.kernel import KernelError, Theorem, assume, conjoin, definedness, everywhere, here, meaning
from stepcheck.script.model import Hint
from stepcheck.search import Context, Law, by_citation, cut, instances_at, prove_proportional
from stepcheck.search.theories.nearby import off_the_breaks
from stepcheck.terms import TRUE, Term, conjunction, equal, mul, node, nonzero

DEEPEST = 3
RECENT_STEPS = 200  # how far back an unlabelled step can be used
NEAREST = 4
MOST_STEPS = 16
MOST_RESULTS = 24


@dataclass(frozen=True)
class Proof:
    theorem: Theorem  # of the claim's assertion; its hypotheses are the scope's, and needs
    direct: Theorem  # the same, with the lemmas that it uses still among its hypotheses
    lemmas: tuple[Lemma, ...]
    searched: bool  # whether it took more than normal forms and the quick prover


@dataclass
class Prover:
    """Proves statements in a scope. Those it cannot may be assumed, and are then its `needs`."""

    scope: Scope
    claim: Term
    hints: Sequence[Hint] = ()
    needs: dict[Term, Term] = field(default_factory=dict)  # core to written
    searched: bool = False
    _known: list[Theorem] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._budget = self.scope.empty.engine.budget
        cited = [lemma for hint in self.hints for lemma in self._cited(hint)]
        others = [lemma for lemma in self._relevant() if lemma not in cited]
        general = [lemma.general for lemma in cited if lemma.general and not lemma.on_request]
        self._lemmas = list(dict.fromkeys([*cited, *others, *general]))
        widening = (cited, cited + others[:NEAREST], cited + general, cited + others)
        firm = [lemma for lemma in self._lemmas if self._is_firm(lemma.theorem)]
        stages = [tuple(each for each in stage if each in firm) for stage in widening]
        self._stages = list(dict.fromkeys(stages))
        self._lemmas_known = firm
        self._last_resort = [self._lemmas] if firm != self._lemmas else []
        self._hinted = [each for hint in self.hints for each in self._instances(hint)]

    def settle_conditions(self, assuming: bool = True) -> bool:
        """Prove, or assume, what the claim needs in order to be defined."""
        proved: list[Theorem] = []
        for condition in definedness(self.claim):
            goal = meaning(condition)
            proof = self._settled(goal) or self.quickly(goal) or self._patiently(condition, goal)
            if proof is None and not assuming:
                return False
            for plainer in () if proof else off_the_breaks(condition):
                if not self.quickly(meaning(plainer)):
                    self._need(plainer)
                proof = self.quickly(goal)
            proved.append(proof or self._need(condition))
        self._conditions, self.searched = proved, False
        self._known += [each for each in proved if each not in self._known and _is_informative(each.statement)]
        return True

    def _settled(self, goal: Term) -> Theorem | None:
        """A condition that an earlier step has met, under hypotheses that are still in force."""
        proof = self.scope.settled.get(goal)
        return proof if proof and self._is_firm(proof) else None

    def _need(self, condition: Term) -> Theorem:
        goal = meaning(condition)
        need = node("always", goal) if goal.random else goal
        self.needs[need] = condition
        self._known.append(here(assume(need)) if goal.random else assume(need))
        return self._known[-1]

    def _patiently(self, condition: Term, goal: Term) -> Theorem | None:
        if proof := self._first(self._stages[1:], goal, 0):
            return proof
        if refute.sample(condition, [*self.scope.written, *self.needs.values()], refute.Effort.GLANCE).witness:
            return None
        return self._budget.within(0.4, self.by_search, goal)

    def quickly(self, goal: Term) -> Theorem | None:
        """What is known already, or follows from what was cited by substitution or by the quick prover."""
        for stage in (self._stages[0], self._lemmas_known):
            if proof := self._context(stage).known(goal):
                return proof
        cited = self._stages[0]
        if cited and (proof := self._budget.within(0.2, by_citation, self._context(cited), goal)):
            return proof
        return self._first([cited], goal, 0)

    def by_search(self, goal: Term, reach: int | None = None) -> Theorem | None:
        """Fewer facts are searched more deeply before more facts are. `reach` limits the two together."""
        for stages in (self._stages, self._last_resort) if reach is None else [self._stages]:
            tries = [(place, depth) for place in range(len(stages)) for depth in range(DEEPEST + 1)]
            for place, depth in sorted(tries, key=lambda each: (sum(each), each[0])):
                if reach is not None and place + depth > reach:
                    break
                self.searched = depth > 0
                if proof := self._first(stages[place : place + 1], goal, depth):
                    return proof
        return None

    def _first(self, stages: Iterable[Sequence[Lemma]], goal: Term, depth: int) -> Theorem | None:
        for stage in stages:
            find = prove_proportional if goal.op == "propto" else Context.search
            if proof := self._budget.within(0.9 if depth == DEEPEST else 0.5, find, self._context(stage), goal, depth):
                return proof
        return None

    def _context(self, lemmas: Sequence[Lemma]) -> Context:
        facts = [theorem for lemma, theorem in self._hinted if lemma is None or lemma in lemmas]
        lemmas = [lemma for lemma in lemmas if all(lemma is not given for given, _ in self._hinted)]
        facts += [lemma.assumed for lemma in lemmas if not lemma.variables]
        facts += [
            each
            for lemma in lemmas
            if lemma.variables and set(lemma.variables) <= set(self.scope.variables)
            for each in lemma.as_stated
        ]
        laws = [law for lemma in lemmas if lemma.variables for law in lemma.laws]
        return self.scope.context.knowing(facts, [*laws, *self._library_laws()]).knowing(self._known)

    def finish(self, main: Theorem) -> Proof:
        """The whole assertion, from a proof of the claim's meaning."""
        parts = {each.statement: each for each in (*self._conditions, main) if each.statement is not TRUE}
        direct = conjoin(*parts.values()) if len(parts) != 1 else next(iter(parts.values()))
        direct = everywhere(direct) if direct.statement.random else direct
        used = tuple(lemma for lemma in self._lemmas if lemma.theorem.statement in direct.hypotheses)

        def closed(theorem: Theorem) -> Theorem:
            return reduce(lambda proof, lemma: cut(lemma.theorem, proof), used, theorem)

        theorem = closed(direct)
        if not _establishes(theorem.statement, main.statement, self.claim):
            raise KernelError("the search proved something other than the step")
        self.scope.settled.update({each.statement: closed(each) for each in self._conditions})
        return Proof(theorem, direct, used, self.searched)

    def _is_firm(self, theorem: Theorem) -> bool:
        """Whether it rests on no admit, and has no needs."""
        in_scope = theorem.hypotheses <= {each.core for each in self.scope.hypotheses}
        return in_scope and all(ground.source == "library" for ground in theorem.grounds)

    def _named(self, hint: Hint) -> list[Lemma]:
        return [] if hint.is_prose else [lemma for lemma in self.scope.results if lemma.fact.name == hint.text]

    def _cited(self, hint: Hint) -> Iterator[Lemma]:
        for lemma in self._named(hint):
            local = {variable.data.name for variable in lemma.variables}
            yield lemma if {name.data.name for name, _ in hint.values} <= local else lemma.general or lemma

    def _relevant(self) -> list[Lemma]:
        def concerns(lemma: Lemma) -> bool:
            free = lemma.theorem.statement.free
            return not free or not free.isdisjoint(self.claim.free) or bool(lemma.variables)

        steps = islice(filter(concerns, islice(self.scope.recent(), RECENT_STEPS)), MOST_STEPS)
        results = islice(filter(concerns, islice(reversed(self.scope.results), RECENT_STEPS)), MOST_RESULTS)
        return sorted(dict.fromkeys([*steps, *results]), key=lambda lemma: -(lemma.fact.line or 0))

    def _library_laws(self) -> list[Law]:
        named = self.scope.empty.engine.rulebook
        return [
            law
            for hint in self.hints
            if not (hint.is_prose or self._named(hint))
            for name in (hint.text, f"{hint.text} exists")
            for law in named.get(name, ())
        ]

    def _instances(self, hint: Hint) -> Iterator[tuple[Lemma | None, Theorem]]:
        """What `by name(x := e)` asks for."""
        values = {name.data.name: meaning(value) for name, value in hint.values}
        if values:
            for lemma in self._cited(hint):
                yield from ((lemma, each) for each in instances_at(lemma.laws, values, self.scope.variables))
            if not self._named(hint):
                laws = self.scope.empty.engine.rulebook.get(hint.text, ())
                yield from ((None, each) for each in instances_at(laws, values, self.scope.variables))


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
