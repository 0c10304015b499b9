"""Total probability over the values of a random integer: a series of means is one mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import factors, tidy
from stepcheck.search.registry import Move, mover, needed, prover, simplifier
from stepcheck.search.rewriting import back
from stepcheck.search.theories.probability.means import events_and_rest, indicator, same_terms, sources
from stepcheck.search.theories.sums import solved_for
from stepcheck.terms import Term, mul, over, substitute


def _series_inside(ctx: Context, term: Term, weighted: bool, op: str) -> Iterator[Theorem]:
    """Countable additivity's conclusion with `op`, for means on the events X = k; alone unless `weighted`."""
    _, bound, body = ctx.enter(term)
    laws = ctx.engine.rulebook.get("mean_countable", ())
    for chosen in factors(body) if (body.op == "mul") == weighted and not body.random else ():
        for event in events_and_rest(chosen.args[0])[0] if chosen.op == "mean" else ():
            if event.op == "eq" and (value := solved_for(bound, event)) and value.random:
                summand = mul(tidy(over(body, chosen)), tidy(over(chosen.args[0], indicator(event))))
                f = substitute(summand, {bound: value})
                law = needed(next((each for each in laws if each.conclusion.op == op), None))
                values = {"f": f, "X": value, "j": term.args[0].args[0]}
                yield ctx.apply(law, {law.by_name[name]: each for name, each in values.items()})


def _series_total(ctx: Context, term: Term, weighted: bool) -> Theorem | None:
    for law in _series_inside(ctx.fixed, term, weighted, "eq") if sources(term) else ():
        return transitivity(same_terms(ctx.fixed, term, law.right), symmetry(law))
    return None


@simplifier("series")
def _countable_total(ctx: Context, term: Term) -> Theorem | None:
    return _series_total(ctx, term, weighted=False)


@mover("series")
def _weighted_countable_total(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    yield "total", _series_total(ctx, atom, weighted=True)


@prover("summable")
def _countable_total_exists(ctx: Context, goal: Term) -> Theorem | None:
    for exists in _series_inside(ctx.fixed, goal, goal.args[1].op == "mul", "summable") if sources(goal) else ():
        return back(same_terms(ctx.fixed, goal, exists.statement), exists)
    return None
