"""What is known at one place in a proof, and the three questions that can be asked there."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

from stepcheck.interruption import heed
from stepcheck.kernel import (
    TRUTH,
    Solver,
    Theorem,
    assume,
    binder_guard,
    by_solver,
    conjoin,
    conjuncts,
    convert,
    here,
    instantiate,
    modus_ponens,
    reflexivity,
    unfold_member,
)
from stepcheck.search.budget import Budget
from stepcheck.search.laws import Law, laws_of
from stepcheck.search.memory import Memory, Table
from stepcheck.search.polynomials import has_products
from stepcheck.search.registry import Stuck, needed
from stepcheck.search.rulebook import Rulebook
from stepcheck.terms import TRUE, Term, element_sort, instance, variable

_Result = TypeVar("_Result")
_FIRST_SERIAL = 10**9  # of the variables that binders are opened with
SOLVER_COST = {Solver.LINEAR: 10, Solver.QUICK: 10, Solver.THOROUGH: 150, Solver.REAL: 150, Solver.QUANTIFIED: 300}
PRODUCTS_COST = 10


@dataclass
class Engine:
    """What all the contexts of one question share."""

    rulebook: Rulebook
    normalize: Callable[[Context, Term], Theorem]
    decide: Callable[[Context, Term], Theorem | None]
    explore: Callable[[Context, Term, int], Theorem | None]
    budget: Budget = field(default_factory=Budget)
    memory: Memory = field(default_factory=Memory)
    nesting: int = 0  # how many asides are under way
    contexts: list[Context] = field(default_factory=list)

    def close(self) -> None:
        """Free all that was remembered. Contexts refer to each other, and the garbage collector is slow to see that."""
        while self.contexts:
            vars(self.contexts.pop()).clear()


class Context:
    """Facts in layers: a child adds a guard, a bound variable or some lemmas. Answers are remembered per layer."""

    def __init__(
        self,
        engine: Engine,
        parent: Context | None = None,
        theorems: Sequence[Theorem] = (),
        extra_laws: Sequence[Law] = (),
        bound: Term | None = None,
    ) -> None:
        self.engine, self.parent, self.bound = engine, parent, bound
        self._theorems, self._extra_laws = tuple(theorems), tuple(extra_laws)
        self.depth: int = (parent.depth if parent else 0) + (bound is not None)
        self.layers: tuple[Context, ...] = (self, *parent.layers) if parent else (self,)
        self.own_facts = {fact.statement: fact for theorem in theorems for fact in _facts_in(theorem)}
        self._proved = dict(self.own_facts)
        self._remembered: Table = {}
        engine.contexts.append(self)

    # Moving between contexts.

    def knowing(self, theorems: Iterable[Theorem], laws: Iterable[Law] = ()) -> Context:
        theorems, laws = tuple(each for each in theorems if each.statement is not TRUE), tuple(laws)
        if not theorems and not laws:
            return self
        said = tuple([(each.statement, each.hypotheses, each.grounds) for each in theorems])
        return self.remember(("knowing", said, laws), lambda: Context(self.engine, self, theorems, laws))

    def assuming(self, statement: Term) -> Context:
        return self.remember(("assuming", statement), lambda: self.knowing([assume(statement)]))

    def enter(self, binder: Term) -> tuple[Context, Term, Term]:
        """The context beneath a binder, its variable, and its body."""
        fresh = variable("", element_sort(binder), _FIRST_SERIAL + self.depth)
        guard = binder_guard(binder, fresh)
        inner = self.remember((fresh, guard), lambda: Context(self.engine, self, [assume(guard)], (), fresh))
        return inner, fresh, instance(binder, fresh)

    def outside(self, term: Term) -> Context:
        """This context without the innermost binders that the term does not depend on."""
        return self.parent.outside(term) if self.parent and self.bound and self.bound not in term.free else self

    @cached_property
    def fixed(self) -> Context:
        """This context without what is known of one outcome only: the context beneath P and E."""
        if self.parent is None:
            return self
        kept = [each for each in self._theorems if not any(h.random for h in each.hypotheses)]
        laws = [law for law in self._extra_laws if not any(h.random for h in law.theorem.hypotheses)]
        if self.parent.fixed is self.parent and (len(kept), len(laws)) == (len(self._theorems), len(self._extra_laws)):
            return self
        if not kept and not laws and self.bound is None:
            return self.parent.fixed
        return Context(self.engine, self.parent.fixed, kept, laws, self.bound)

    # What is known.

    @cached_property
    def facts(self) -> list[Theorem]:
        """Innermost first."""
        return [*self.own_facts.values(), *(self.parent.facts if self.parent else ())]

    @cached_property
    def own_laws(self) -> list[Law]:
        stated = [fact for statement, fact in self.own_facts.items() if statement.op != "always"]
        return [*self._extra_laws, *[law for fact in stated for law in laws_of(fact)]]

    def known(self, statement: Term) -> Theorem | None:
        for layer in self.layers:
            if statement in layer._proved:
                return layer._proved[statement]
        return TRUTH if statement is TRUE else None

    def holds(self, theorem: Theorem) -> bool:
        """Whether a theorem from an enclosing context is still in force here."""
        return all(self.known(hypothesis) for hypothesis in theorem.hypotheses if hypothesis.random)

    def remember(self, key: Hashable, compute: Callable[[], _Result], meanwhile: Any = None) -> _Result:
        """Compute once. If the computation comes round to ask for its own result, it gets `meanwhile`."""
        return self.engine.memory.recall(self._remembered, key, compute, meanwhile)

    def aside(self, work: Callable[..., _Result], *args: object) -> _Result:
        """Do `work` one level further from the step in hand. Questions get less effort there."""
        self.engine.nesting += 1
        try:
            return work(*args)
        finally:
            self.engine.nesting -= 1

    # The three questions.

    def simplify(self, term: Term) -> Theorem:
        """⊢ term = its normal form."""
        if self.parent and self.bound and self.bound not in term.free:
            return self.parent.simplify(term)
        if not term.args:
            return reflexivity(term)
        if term not in self._remembered:
            self.engine.budget.spend(1)
        return self.engine.memory.recall(self._remembered, term, partial(self._normalize, term)) or reflexivity(term)

    def _normalize(self, term: Term) -> Theorem:
        equation = self.engine.normalize(self, term)
        self.engine.memory.settle(self._remembered, equation.right, reflexivity(equation.right))
        return equation

    def prove(self, goal: Term) -> Theorem | None:
        """A proof by quick means, as befits a side condition."""
        return self.known(goal) or self._answer(goal, goal, lambda: self.engine.decide(self, goal))

    def search(self, goal: Term, depth: int) -> Theorem | None:
        """A proof by tactics, nested at most `depth` deep."""
        proof = self.prove(goal)
        if proof or depth <= 0:
            return proof
        return self._answer(("search", goal, depth), goal, lambda: self.engine.explore(self, goal, depth))

    def _answer(self, question: Hashable, goal: Term, find: Callable[[], Theorem | None]) -> Theorem | None:
        """Less is tried in an aside, so a failure there does not settle the question."""
        nesting = self.engine.nesting
        asked = next((key for level in range(nesting) if (key := (question, level)) in self._remembered), None)
        self.spend(1)
        proof = self.remember(asked or (question, nesting), find)
        if proof:
            assert proof.statement is goal
            self._proved[goal] = proof
        return proof

    # Conveniences for theories and tactics. They raise Stuck.

    def normal(self, term: Term) -> Term:
        return self.simplify(term).right

    def spend(self, units: int) -> None:
        self.engine.budget.spend(units)

    def obvious(self, statement: Term, *premises: Theorem, solver: Solver = Solver.QUICK) -> Theorem:
        """By logic and arithmetic from these premises alone."""
        return needed(self.solve(statement, premises, solver))

    def solve(self, statement: Term, premises: Sequence[Theorem], first: Solver, *others: Solver) -> Theorem | None:
        """By the first of the solvers that can. The others are for products, which the first may not see through.

        That Z3 finds a model saves time but no work, since whether it does can depend on earlier problems.
        """
        heed()
        is_linear = not (has_products(statement) or any(has_products(each.statement) for each in premises))
        is_hopeless = False
        self.spend(0 if is_linear else PRODUCTS_COST)
        for solver in (first,) if is_linear else (first, *others):
            self.spend(SOLVER_COST[solver])
            if not is_hopeless:
                proof, decided = by_solver(statement, premises, solver)
                if proof:
                    return proof
                is_hopeless = decided and solver is first
        return None

    def law(self, name: str, *known: Theorem, **values: Term) -> Theorem:
        """The library's law at the values given for its variables, with its conditions `known` or proved here."""
        laws = self.engine.rulebook.get(name)
        if not laws:
            raise Stuck
        chosen = {unknown: values[name] for name, unknown in laws[0].by_name.items()}
        return self.apply(laws[0], chosen, *known)

    def apply(self, law: Law, values: Mapping[Term, Term], *known: Theorem, depth: int = 0) -> Theorem:
        """The law's conclusion at those values; its conditions are searched for to `depth`."""
        given = {theorem.statement: theorem for theorem in known}
        theorem, count = self.instance(law, values)
        for _ in range(count):
            theorem = modus_ponens(theorem, self._condition(theorem.left, given, depth))
        return theorem

    def _condition(self, goal: Term, given: Mapping[Term, Theorem], depth: int) -> Theorem:
        if goal.op == "and":
            return conjoin(*[self._condition(part, given, depth) for part in goal.args])
        return given.get(goal) or needed(self.search(goal, depth))

    def instance(self, law: Law, values: Mapping[Term, Term]) -> tuple[Theorem, int]:
        """The law at those values, and how many conditions stand before its conclusion."""
        if not values:
            return law.theorem, len(law.conditions)
        self.spend(2)
        return _instantiated(law, *values.items()), len(law.conditions) + 1


@lru_cache(maxsize=1 << 13)
def _instantiated(law: Law, *values: tuple[Term, Term]) -> Theorem:
    return instantiate(law.theorem, dict(values))


def _facts_in(theorem: Theorem) -> Iterator[Theorem]:
    for fact in conjuncts(theorem):
        yield fact
        if fact.statement.op == "always":
            yield from _facts_in(here(fact))
        elif fact.statement.op == "member":
            spelled = convert(unfold_member(*fact.statement.args), fact)
            if spelled.statement is not fact.statement:
                yield from _facts_in(spelled)
