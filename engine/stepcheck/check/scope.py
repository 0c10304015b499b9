"""What is in force at a place in a script: hypotheses, and the steps and results proved so far."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from stepcheck.check.results import Fact
from stepcheck.kernel import Ground, Theorem, assertion, assume, discharge, generalize, modus_ponens, postulate
from stepcheck.script.model import Span
from stepcheck.search import Context, Law, instances_at, laws_of
from stepcheck.terms import ANYTHING, TRUE, Term, node

MANY_HYPOTHESES = 48
_NEWEST = 8


@dataclass(frozen=True, eq=False)
class Hypothesis:
    fact: Fact  # as the author wrote it
    core: Term
    span: Span


@dataclass(frozen=True, eq=False)
class Lemma:
    """Something proved, admitted or taken as an axiom, which later steps may use.

    They assume its statement and then cut that out with `theorem`, which shows who used it directly.
    """

    fact: Fact
    theorem: Theorem
    variables: tuple[Term, ...] = ()  # what the statement's outermost quantifiers were made from
    general: Lemma | None = None  # the same for all values of the script's variables, for those who cite it
    on_request: bool = False  # whether `general` is only for those who give values with `:=`

    @cached_property
    def assumed(self) -> Theorem:
        return assume(self.theorem.statement)

    @cached_property
    def parts(self) -> frozenset[Term]:
        """What it says outright."""
        return frozenset(_parts(self.theorem.statement))

    @cached_property
    def laws(self) -> tuple[Law, ...]:
        return tuple(laws_of(self.assumed, self.variables))

    @cached_property
    def as_stated(self) -> tuple[Theorem, ...]:
        """At the very variables that it was proved for."""
        return tuple(instances_at(self.laws, {}, self.variables))

    def closed_over(self, hypotheses: Iterable[Term], variables: Sequence[Term]) -> Lemma:
        """For use beyond the scope of these hypotheses and variables."""
        theorem, bound = closure(self.theorem, hypotheses, variables)
        return replace(self, theorem=theorem, variables=(*bound, *self.variables))


def _parts(statement: Term) -> Iterator[Term]:
    yield statement
    for part in statement.args if statement.op in ("and", "always") else ():
        yield from _parts(part)


def theorem_key(theorem: Theorem) -> Hashable:
    return theorem.statement, theorem.hypotheses, theorem.grounds


def closure(theorem: Theorem, hypotheses: Iterable[Term], variables: Sequence[Term]) -> tuple[Theorem, list[Term]]:
    """The theorem under those of the hypotheses that it uses, for all values of those of the variables that it has."""
    leaving = {*hypotheses, *[each for each in theorem.hypotheses if not each.free.isdisjoint(variables)]}
    for hypothesis in sorted(theorem.hypotheses & leaving, key=lambda each: (-each.size, each)):
        theorem = discharge(hypothesis, theorem)
    bound = [each for each in variables if each in theorem.statement.free]
    for each in reversed(bound):
        theorem = generalize(each, ANYTHING, theorem)
    return theorem, bound


@dataclass(frozen=True)
class Lemmas:
    """A list that scopes share, newest first."""

    newest: Lemma
    older: Lemmas | None


@dataclass(frozen=True)
class Scope:
    empty: Context
    hypotheses: tuple[Hypothesis, ...] = ()
    variables: tuple[Term, ...] = ()
    steps: Lemmas | None = None
    results: tuple[Lemma, ...] = ()  # theorems, lemmas, axioms, admitted and labelled steps
    named: dict[str, tuple[Lemma, ...]] = field(default_factory=dict)  # the results
    places: dict[Term, set[int]] = field(default_factory=dict)  # of hypotheses on each variable, in any related scope
    granted: tuple[Term, ...] = ()  # the user's axioms and admitted steps, which a counterexample must respect
    settled: dict[Term, Theorem] = field(default_factory=dict)  # conditions met so far, shared by all scopes
    unproved: frozenset[str | int] = frozenset()  # results and steps that failed unexpectedly, by name or else by index
    hypothetical: bool = False  # inside a case or an induction, where hypotheses may rightly contradict each other
    unfinished: bool = False  # after a hole, whose step might have been of use

    @property
    def context(self) -> Context:
        """Only the hypotheses."""
        key = ("hypotheses", self.hypotheses)
        return self.empty.remember(key, lambda: self.empty.knowing(assume(each.core) for each in self.hypotheses))

    @property
    def written(self) -> list[Term]:
        """What a counterexample must satisfy."""
        return [*[each.fact.statement for each in self.hypotheses], *self.granted]

    @cached_property
    def cores(self) -> frozenset[Term]:
        return frozenset(each.core for each in self.hypotheses)

    @cached_property
    def visible(self) -> frozenset[Term]:
        return frozenset(self.variables)

    @cached_property
    def key(self) -> Hashable:
        """Its hypotheses, wherever they stand."""
        return tuple((each.fact.statement, each.core) for each in self.hypotheses), self.granted

    def is_firm(self, theorem: Theorem) -> bool:
        """Whether it has no needs, and rests on nothing of the user's."""
        return theorem.hypotheses <= self.cores and _are_the_librarys(theorem.grounds)

    def around(self, claim: Term) -> Scope:
        """Where there are very many hypotheses, only the newest and those within two links of the claim."""
        if len(self.hypotheses) <= MANY_HYPOTHESES:
            return self
        if claim not in self._around:
            count = len(self.hypotheses)
            chosen, linked = set(range(count - _NEWEST, count)), claim.free
            for _ in range(2):
                chosen.update(place for each in linked for place in self._places_of(each))
                linked = linked.union(*[self.hypotheses[place].core.free for place in chosen])
            self._around[claim] = self.assuming_only(self.hypotheses[place] for place in sorted(chosen))
        return self._around[claim]

    def _places_of(self, variable: Term) -> Iterator[int]:
        own = (place for place in self.places.get(variable, ()) if place < len(self.hypotheses))
        return (place for place in own if variable in self.hypotheses[place].core.free)

    @cached_property
    def _around(self) -> dict[Term, Scope]:
        return {}

    def assuming(self, *hypotheses: Hypothesis) -> Scope:
        added = tuple(each for each in hypotheses if each.core is not TRUE)
        for place, hypothesis in enumerate(added, len(self.hypotheses)):
            for each in hypothesis.core.free:
                self.places.setdefault(each, set()).add(place)
        return replace(self, hypotheses=self.hypotheses + added)

    def assuming_only(self, hypotheses: Iterable[Hypothesis]) -> Scope:
        return replace(self, hypotheses=(), places={}).assuming(*hypotheses)

    def with_step(self, lemma: Lemma) -> Scope:
        return replace(self, steps=Lemmas(lemma, self.steps))

    def with_results(self, *lemmas: Lemma) -> Scope:
        named = self.named.copy()
        for lemma in lemmas:
            named[lemma.fact.name] = *named.get(lemma.fact.name, ()), lemma
        return replace(self, results=self.results + lemmas, named=named)

    def with_only(self, results: Iterable[Lemma]) -> Scope:
        return replace(self, results=(), named={}).with_results(*results)

    def recent(self, since: Scope | None = None) -> Iterator[Lemma]:
        """The steps, newest first; only those that came after `since`, if that is given."""
        link = self.steps
        while link and not (since and link is since.steps):
            yield link.newest
            link = link.older

    def beyond(self, outer: Scope) -> tuple[list[Term], tuple[Term, ...]]:
        """The hypotheses and variables that this scope adds to `outer`."""
        added = [each.core for each in self.hypotheses[len(outer.hypotheses) :]]
        return added, self.variables[len(outer.variables) :]


@lru_cache(maxsize=1024)
def _are_the_librarys(grounds: frozenset[Ground]) -> bool:
    return all(ground.source == "library" for ground in grounds)


def granted(statement: Term, scope: Scope, ground: Ground) -> Theorem:
    """The statement without proof, but only under the scope's hypotheses."""
    conditional = assertion(statement)
    for hypothesis in reversed(scope.hypotheses):
        conditional = node("implies", hypothesis.core, conditional)
    theorem = postulate(conditional, ground)
    for hypothesis in scope.hypotheses:
        theorem = modus_ponens(theorem, assume(hypothesis.core))
    return theorem
