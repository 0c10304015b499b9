"""Means and probabilities that a named distribution gives outright."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, assume, transitivity
from stepcheck.search.context import Context
from stepcheck.search.laws import Law
from stepcheck.search.matching import Values
from stepcheck.search.polynomials import collected, linear_in, tidy, top_atoms
from stepcheck.search.registry import attempt, fact_source, needed, prover, simplifier, splitter
from stepcheck.search.rewriting import bridge, in_argument, is_comparison, replaced
from stepcheck.search.theories.probability.functions import in_terms_of
from stepcheck.search.theories.probability.means import (
    event_of,
    events_and_rest,
    indicator,
    is_spread,
    mean_equation,
    random_terms,
    same_mean,
    scalar_means,
)
from stepcheck.search.theories.probability.named import (
    CONTINUOUS,
    distribution_of,
    distributions_in,
    in_general_form,
    law_of,
)
from stepcheck.search.theories.probability.surely import almost_everywhere
from stepcheck.search.theories.using import stated
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    SCALAR,
    TRUE,
    TWO,
    WHOLE,
    ZERO,
    Term,
    add,
    conjunction,
    disjunction,
    equal,
    less,
    minus,
    mul,
    negation,
    node,
    over,
    substitute,
)

HIGHEST_MOMENT = 12  # that a recurrence is followed down from
_CLOSED_FORMS = ("moment", "generating", "log", "log_complement", "deviation")  # the library's DISTRIBUTION_name


def _closed_forms(ctx: Context, body: Term, suffix: str) -> Iterator[Theorem | None]:
    """Attempts at the mean of the body, or with the suffix " exists" at its existence."""
    if body.kind not in SCALAR or body.op == "add" or events_and_rest(body)[0]:
        return
    for stated_fact in distributions_in(ctx, body):
        fact = in_general_form(ctx, stated_fact)
        for name in _CLOSED_FORMS if in_terms_of(ctx, body, fact.left) else ():
            for law in ctx.engine.rulebook.get(f"{fact.right.op.lower()}_{name}", ()):
                if (values := _fitted(law, fact, body)) is not None:
                    found = attempt(law_of, ctx, fact, name + suffix, **values)
                    yield found and attempt(same_mean, ctx, found, body)


def _fitted(law: Law, fact: Theorem, body: Term) -> dict[str, Term] | None:
    """The values at which the law's mean is of the body, going by exponents. A power that is absent has exponent 0."""
    value, family = next(each for each in law.conditions if each.op == "distributed").args
    given = {value: fact.left, **dict(zip(family.args, fact.right.args, strict=True))}
    wanted, present = collected(substitute(law.conclusion.args[0].args[0], given)), collected(body)
    values: Values = {}
    for pattern, exponent in wanted.items():
        base = next(iter(present), pattern) if pattern in law.free else pattern
        values |= {pattern: base} if pattern in law.free else {}
        times = next((present.pop(each) for each in list(present) if _alike(each, base)), ZERO)
        for unknown in exponent.free & law.free:
            values[unknown] = tidy(over(times, substitute(exponent, {unknown: ONE})))
    if present or len(given) + len(values) < len(law.free) or any(each.random for each in values.values()):
        return None
    is_recurrence = any(part.op == "mean" for part in law.conclusion.args[1].subterms())
    if is_recurrence and not all(each.op == "number" and 0 < each.data <= HIGHEST_MOMENT for each in values.values()):
        return None
    return {unknown.data.name: each for unknown, each in values.items()}


def _alike(first: Term, second: Term) -> bool:
    """Whether two bases may have one normal form."""
    return first is tidy(second) or (first.op == second.op and first.op in ("log", "abs"))


@simplifier("mean")
def _closed_form(ctx: Context, term: Term) -> Theorem | None:
    return next(filter(None, _closed_forms(ctx.fixed, term.args[0], "")), None)


@prover("has_mean")
def _has_closed_form(ctx: Context, goal: Term) -> Theorem | None:
    return next(filter(None, _closed_forms(ctx.fixed, goal.args[0], " exists")), None)


@simplifier("mean")
def _threshold(ctx: Context, term: Term) -> Theorem | None:
    """The probability that a value with a known distribution is at, above or below a point."""
    ctx, body = ctx.fixed, term.args[0]
    event = body.args[0] if body.op == "indicator" else TRUE
    if not is_comparison(event) or not event.random or not any(stated(ctx, "distributed")):
        return None
    pieces, shift = random_terms(event.args[1])
    for scale, value in [*(pieces if len(pieces) == 1 else []), (ONE, tidy(minus(event.args[1], shift)))]:
        if fact := distribution_of(ctx, value):
            return _against(ctx, event, fact, scale, ctx.normal(over(mul(MINUS_ONE, shift), scale)))
    return None


_TAILS = {  # by the comparison, and whether the value is on its larger side
    ("lt", True): "upper_tail", ("le", True): "closed_upper_tail",
    ("lt", False): "open_lower_tail", ("le", False): "distribution_function",
}  # fmt: skip


def _against(ctx: Context, event: Term, fact: Theorem, scale: Term, point: Term) -> Theorem:
    """⊢ P(event) = ..., where the event compares scale * (value - point) with 0."""
    sign = needed(ctx.prove(less(ZERO, scale)) or ctx.prove(less(scale, ZERO)))
    scaled = in_argument(event, 1, bridge(ctx, event.args[1], mul(scale, minus(fact.left, point))))
    side = event.op, sign.left is ZERO
    if side == ("le", True) and fact.left.kind in WHOLE and point.kind in WHOLE:
        side, point = ("lt", True), add(point, MINUS_ONE)
    law = law_of(ctx, fact, "mass", x=point)
    if event.op != "eq":
        tail = ctx.law(_TAILS[side], fact, X=fact.left, L=fact.right, x=point)
        law = transitivity(tail, replaced(ctx, tail.right, law))
    same = transitivity(scaled, ctx.obvious(equal(scaled.right, event_of(law)), sign))
    return transitivity(mean_equation(in_argument(indicator(event), 0, same)), law)


@simplifier("mean")
def _two_sided(ctx: Context, term: Term) -> Theorem | None:
    """An event about the absolute value, the larger or the smaller of values with known distributions, by its sides."""
    ctx, body = ctx.fixed, term.args[0]
    for event in events_and_rest(body)[0] if distributions_in(ctx, body) else ():
        for atom in top_atoms(event) if event.op in ("lt", "le") else ():
            line = linear_in(event.args[1], atom) if atom.op in ("abs", "min", "max") and atom.random else None
            if not line or line[0].op != "number" or line[1].random:
                continue
            sides = [atom.args[0], mul(MINUS_ONE, atom.args[0])] if atom.op == "abs" else atom.args
            join = disjunction if (atom.op != "min") == (line[0].data > 0) else conjunction
            spelled = join(*[node(event.op, ZERO, add(mul(line[0], side), line[1])) for side in sides])
            return mean_equation(replaced(ctx, body, ctx.obvious(equal(event, spelled))))
    return None


@simplifier("mean")
def _open_threshold(ctx: Context, term: Term) -> Theorem | None:
    """Beside other factors, `>=` is put as `>` for a value without atoms."""
    ctx, body = ctx.fixed, term.args[0]
    closed = [event for event in events_and_rest(body)[0] if event.op == "le"] if body.op == "mul" else []
    for event in closed:
        if any(fact.right.op in CONTINUOUS for fact in distributions_in(ctx, event)):
            tie = equal(*event.args)
            certain = attempt(ctx.law, "null_complement", A=tie)
            if certain:
                same = ctx.obvious(equal(event, less(*event.args)), assume(negation(tie)))
                return almost_everywhere(ctx, term, certain, replaced(ctx, body, same))
    return None


@splitter("pdf")
def _end_of_support(ctx: Context, atom: Term) -> Iterator[Term]:
    law, point = atom.args
    yield from (equal(point, end) for end in (law.args if law.op == "Uniform" else (ZERO,)))


@fact_source
def _compound_moments(ctx: Context, in_sight: Sequence[Term]) -> Iterator[Theorem]:
    """The first two moments of a value, such as X + Y, that normal forms take apart."""
    means = scalar_means(in_sight)
    for fact in distributions_in(ctx.fixed, add(*means)) if means and ctx.engine.nesting == 1 else ():
        if is_spread(ctx.fixed, fact.left):
            general = in_general_form(ctx.fixed, fact)
            yield from (law_of(ctx.fixed, general, "moment", k=order, r=order, t=ZERO) for order in (ONE, TWO))
