"""Finding a proof of one claim in one scope: its conditions first, and with as few earlier facts as will do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from stepcheck import refute
from stepcheck.check.scope import Lemma, Scope
from stepcheck.kernel import Theorem, assume, conjoin, definedness, everywhere, here, meaning
from stepcheck.script.model import Hint
from stepcheck.search import Context, Law, cut, instances_at, prove_proportional
from stepcheck.terms import TRUE, Term, node

DEPTHS = (1, 2, 3)
RECENT_STEPS = 200  # how far back an unlabelled step can be used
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
        cited = [lemma for hint in self.hints for lemma in self._cited(hint)]
        others = [lemma for lemma in self._relevant() if lemma not in cited]
        self._lemmas = [*cited, *others]
        firm = [lemma for lemma in self._lemmas if self._is_firm(lemma)]
        stages = [[lemma for lemma in cited if lemma in firm], firm]
        self._stages = [stage for place, stage in enumerate(stages) if not place or stage != stages[0]]
        self._last_resort = [self._lemmas] if firm != self._lemmas else []
        self._hinted = [each for hint in self.hints for each in self._instances(hint)]

    def settle_conditions(self, assuming: bool = True) -> bool:
        """Prove, or assume, what the claim needs in order to be defined."""
        proved: list[Theorem] = []
        for condition in definedness(self.claim):
            goal = meaning(condition)
            proof = self.quickly(goal) or self._patiently(condition, goal)
            if proof is None and not assuming:
                return False
            if proof is None:
                need = node("always", goal) if goal.random else goal
                self.needs[need] = condition
                proof = here(assume(need)) if goal.random else assume(need)
                self._known.append(proof)
            proved.append(proof)
        self._conditions = proved
        self._known += [each for each in proved if each not in self._known and _is_informative(each.statement)]
        return True

    def _patiently(self, condition: Term, goal: Term) -> Theorem | None:
        if refute.sample(condition, [*self.scope.written, *self.needs.values()], refute.Effort.GLANCE).witness:
            return None
        return self.scope.empty.engine.budget.within(0.4, self.by_search, goal)

    def quickly(self, goal: Term) -> Theorem | None:
        return self._first(self._stages, goal, 0)

    def by_search(self, goal: Term) -> Theorem | None:
        self.searched = True
        budget = self.scope.empty.engine.budget
        for stages, depths in ((self._stages, DEPTHS), (self._last_resort, (0, *DEPTHS))):
            for depth in depths if stages else ():
                share = 0.95 if depth == DEPTHS[-1] and (stages is self._last_resort or not self._last_resort) else 0.6
                if proof := budget.within(share, self._first, stages, goal, depth):
                    return proof
        return None

    def _first(self, stages: Iterable[list[Lemma]], goal: Term, depth: int) -> Theorem | None:
        for stage in stages:
            ctx = self._context(stage)
            find = prove_proportional if goal.op == "propto" else Context.search
            if proof := ctx.engine.budget.within(0.7 if depth else 0.5, find, ctx, goal, depth):
                return proof
        return None

    def _context(self, lemmas: Sequence[Lemma]) -> Context:
        facts = [lemma.assumed for lemma in lemmas if not lemma.variables]
        facts += [each for lemma in lemmas if lemma.variables for each in lemma.as_stated]
        facts += [theorem for lemma, theorem in self._hinted if lemma is None or lemma in lemmas]
        laws = [law for lemma in lemmas if lemma.variables for law in lemma.laws]
        return self.scope.context.knowing(facts, [*laws, *self._library_laws()]).knowing(self._known)

    def finish(self, main: Theorem) -> Proof:
        """The whole assertion, from a proof of the claim's meaning."""
        parts = {each.statement: each for each in (*self._conditions, main) if each.statement is not TRUE}
        direct = conjoin(*parts.values()) if len(parts) != 1 else next(iter(parts.values()))
        direct = everywhere(direct) if direct.statement.random else direct
        used = tuple(lemma for lemma in self._lemmas if lemma.theorem.statement in direct.hypotheses)
        theorem = direct
        for lemma in used:
            theorem = cut(lemma.theorem, theorem)
        return Proof(theorem, direct, used, self.searched)

    def _is_firm(self, lemma: Lemma) -> bool:
        """Whether it rests on no admit, and has no needs."""
        theorem = lemma.theorem
        in_scope = theorem.hypotheses <= {each.core for each in self.scope.hypotheses}
        return in_scope and all(ground.source == "library" for ground in theorem.grounds)

    def _named(self, hint: Hint) -> list[Lemma]:
        return [] if hint.is_prose else [lemma for lemma in self.scope.results if lemma.fact.name == hint.text]

    def _cited(self, hint: Hint) -> Iterator[Lemma]:
        for lemma in self._named(hint):
            yield lemma
            if lemma.general and (hint.values or not lemma.on_request):
                yield lemma.general

    def _relevant(self) -> list[Lemma]:
        def concerns(lemma: Lemma) -> bool:
            free = lemma.theorem.statement.free
            return not free or not free.isdisjoint(self.claim.free) or bool(lemma.variables)

        steps = islice(filter(concerns, islice(self.scope.recent(), RECENT_STEPS)), MOST_STEPS)
        results = islice(filter(concerns, islice(reversed(self.scope.results), RECENT_STEPS)), MOST_RESULTS)
        return list(dict.fromkeys([*steps, *results]))

    def _library_laws(self) -> list[Law]:
        named = self.scope.empty.engine.rulebook.named
        return [
            law for hint in self.hints if not (hint.is_prose or self._named(hint)) for law in named.get(hint.text, ())
        ]

    def _instances(self, hint: Hint) -> Iterator[tuple[Lemma | None, Theorem]]:
        """What `by name(x := e)` asks for."""
        values = {name.data.name: meaning(value) for name, value in hint.values}
        if values:
            for lemma in self._cited(hint):
                yield from ((lemma, each) for each in instances_at(lemma.laws, values))
            if not self._named(hint):
                laws = self.scope.empty.engine.rulebook.named.get(hint.text, ())
                yield from ((None, each) for each in instances_at(laws, values))


def _is_informative(statement: Term) -> bool:
    """Whether a proved condition is worth keeping: normal forms can hide why it holds."""
    return statement.size > 4 and statement.op != "or"
