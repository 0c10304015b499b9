"""Which values are independent, given what is assumed of pairs, lists and families."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from stepcheck.kernel import Theorem, congruence, convert, reflexivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import linear_in, tidy
from stepcheck.search.registry import Stuck, attempt, needed, prover
from stepcheck.search.rewriting import bridge, difference, is_comparison, restated
from stepcheck.search.theories.building import zero_of
from stepcheck.search.theories.probability.functions import (
    argument,
    as_function,
    in_terms_of,
    listed,
    members,
    places_read,
)
from stepcheck.search.theories.probability.means import instances_of, landmarks, sources
from stepcheck.search.theories.using import said_of
from stepcheck.terms import (
    WHOLE,
    ZERO,
    Kind,
    Term,
    bind,
    element_sort,
    function,
    implication,
    instance,
    negation,
    node,
    number,
    substitute,
    variable,
)


@dataclass(frozen=True)
class Family:
    """A fact that some values are mutually independent."""

    fact: Theorem

    @property
    def domain(self) -> Term:
        return self.fact.statement.args[0]

    @property
    def given(self) -> Term:
        return self.fact.statement.args[1].args[1]

    def at(self, index: Term) -> Term:
        return instance(self.fact.statement, index).args[0]

    def law(self, ctx: Context, name: str, *known: Theorem, **values: Term) -> Theorem:
        members = function(argument(0), self.at(argument(0)))
        return ctx.law(name, self.fact, *known, C=self.given, D=self.domain, W=members, **values)


def families(ctx: Context, term: Term) -> list[Family]:
    """The finite families that are independent, outright or given an event, and that the term draws on."""

    def find() -> Iterator[Theorem | None]:
        for family in map(Family, instances_of(ctx, "mutual", term)):
            finite = family.domain.kind is Kind.SET
            if family.given.op != "given" and not family.given.loose:
                yield family.fact if finite else attempt(_finite_part, ctx, family, term)
            for values in _at_values(family.given, term) if family.given.op == "given" and finite else ():
                yield attempt(family.law, ctx, "mutual_at", **values)

    return ctx.remember(("families", term), lambda: [Family(fact) for fact in find() if fact], [])


def _finite_part(ctx: Context, family: Family, term: Term) -> Theorem:
    """As much of an infinite family as the term can read."""
    ends = [part.args[1] for part in term.subterms() if part.op == "range" or (part.op == "apply" and part.random)]
    last = node(
        "max", ZERO, ZERO, *dict.fromkeys(end for end in ends if end.kind in WHOLE and not (end.loose or end.random))
    )
    name = "mutual_from" if family.domain.op == "ray" else "mutual_natural"
    return family.law(ctx, name, a=(family.domain.args or (ZERO,))[0], b=last)


def _at_values(given: Term, term: Term) -> Iterator[dict[str, Term]]:
    """The events Z = z in the term, where Z is the value that is given."""
    value = given.args[0]
    for event in landmarks(term):
        line = linear_in(tidy(difference(event)), value) if event.op == "eq" and is_comparison(event) else None
        if line and line[0].op == "number" and not line[1].random:
            yield {"Z": value, "z": zero_of(*line)}


def pairs(ctx: Context, term: Term) -> list[Theorem]:
    """The facts that two values are independent, outright or given an event, that may bear on the term."""

    def find() -> Iterator[Theorem | None]:
        for fact in instances_of(ctx, "independent", term):
            given, first, second = fact.statement.args
            if given.op != "given":
                yield fact
            for values in _at_values(given, term) if given.op == "given" else ():
                yield attempt(ctx.law, "independent_at", fact, X=first, Y=second, **values)

    return ctx.remember(("pairs", term), lambda: list(filter(None, find())), [])


def separated(ctx: Context, given: Term, first: Term, second: Term) -> Theorem | None:
    """⊢ independent(first, second | given), where `given` is written as in the hypothesis that it comes from."""
    both = node("independent", given, first, second)

    def find() -> Theorem | None:
        ways = [partial(_by_pair, ctx, fact) for fact in pairs(ctx, both) if fact.left is given]
        ways += [partial(_by_family, ctx, family) for family in families(ctx, both) if family.given is given]
        for way in ways:
            if proof := attempt(way, first, second):
                return proof
            if way.func is _by_pair and (proof := attempt(way, second, first)):
                return ctx.law("independent_symmetric", proof, C=given, X=second, Y=first)
        return None

    return ctx.known(both) or ctx.remember(("separated", both), find)


def _as_stated(ctx: Context, theorem: Theorem, first: Term, second: Term) -> Theorem:
    given, *values = theorem.statement.args
    same = [bridge(ctx, value, wanted) for value, wanted in zip(values, (first, second), strict=True)]
    return convert(congruence(theorem.statement, [reflexivity(given), *same]), theorem)


def _by_pair(ctx: Context, fact: Theorem, first: Term, second: Term) -> Theorem:
    """Functions of two independent values; the first may also read some entries of the second's list."""
    given, left, right = fact.statement.args
    g = as_function(ctx, second, right)
    if f := attempt(as_function, ctx, first, left):
        law = ctx.law("independent_functions", fact, C=given, X=left, Y=right, f=f, g=g)
        return _as_stated(ctx, law, first, second)
    shared = [each for each in members(right) if not sources(each).isdisjoint(first.free)]
    if not 0 < len(shared) < len(members(right)) or sources(left).isdisjoint(first.free):
        raise Stuck
    middle = listed(shared)
    h, f = as_function(ctx, first, left, middle), function(argument(0), _picked(right, shared))
    apart = _as_stated(ctx, needed(separated(ctx, given, middle, second)), instance(f, right), instance(g, right))
    law = ctx.law("independent_regrouped", fact, apart, C=given, X=left, Y=right, f=f, g=g, h=h)
    return _as_stated(ctx, law, first, second)


def _picked(whole: Term, chosen: Sequence[Term]) -> Term:
    """The list of some of a list's entries, as read off `argument(0)`."""
    entries = [node("item", argument(1), number(members(whole).index(each) + 1)) for each in chosen]
    return substitute(listed(entries), {argument(1): argument(0)})


def _by_family(ctx: Context, family: Family, first: Term, second: Term) -> Theorem:
    """Values that read disjoint parts of one independent family."""
    index = variable("", element_sort(family.fact.statement), -2)
    whole = bind("tuple", family.domain, argument(0), family.at(argument(0)))
    mine, theirs = (places_read(needed(in_terms_of(ctx, ctx.normal(each), whole)), index) for each in (first, second))
    needed(ctx.prove(implication(theirs, negation(mine))))
    if mine.op == theirs.op == "eq" and (
        two := attempt(family.law, ctx, "independent_members", j=mine.args[1], k=theirs.args[1])
    ):
        return _by_pair(ctx, two, first, second)
    return _by_pair(ctx, family.law(ctx, "independent_blocks", p=function(index, mine)), first, second)


def givens(ctx: Context, term: Term) -> list[Term]:
    """The events on which something in the term may be independent of something else."""
    return list(
        dict.fromkeys([*[fact.left for fact in pairs(ctx, term)], *[each.given for each in families(ctx, term)]])
    )


@prover("independent")
def _independent(ctx: Context, goal: Term) -> Theorem | None:
    ctx = ctx.fixed
    for given in givens(ctx, goal):
        if ctx.normal(given) is ctx.normal(goal.args[0]) and (proof := separated(ctx, given, *goal.args[1:])):
            return said_of(ctx, proof, goal.args[0], bridge)
    return None


def termwise(ctx: Context, family: Family, binder: Term, body: Term) -> Term:
    """The function of an index and the family's member there that gives `body`, which stands beneath the binder."""
    inner, bound, _ = ctx.enter(binder)
    return function(bound, as_function(inner, body, family.at(bound)))


@prover("mutual")
def _mutual(ctx: Context, goal: Term) -> Theorem | None:
    ctx = ctx.fixed
    value, given = ctx.enter(goal)[2].args
    for family in families(ctx, goal):
        if family.given is given and (h := attempt(termwise, ctx, family, goal, value)):
            return restated(ctx, family.law(ctx, "mutual_functions", S=goal.args[0], h=h), goal)
    return None
