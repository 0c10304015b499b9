"""Closed forms of sums and series: they telescope, perhaps beside a multiple of one that the library knows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import permutations

from stepcheck.kernel import Theorem, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import monomials
from stepcheck.search.registry import Move, Stuck, attempt, mover, needed, splitter
from stepcheck.search.rewriting import replaced
from stepcheck.search.theories.hypergeometric.formal import anatomy, may_be_hypergeometric, quotient, shifted
from stepcheck.search.theories.hypergeometric.models import Model, models
from stepcheck.search.theories.sums import body_function
from stepcheck.search.theories.telescoping import Unsettled, related, require_order, telescoped
from stepcheck.terms import INTEGERS, MINUS_ONE, ONE, SCALAR, ZERO, Term, add, function, instance, mul, node

DOMAIN_OF = {"sum": "range", "series": "ray"}


def _is_over_consecutive(term: Term) -> bool:
    """Whether it is a sum or series over consecutive integers."""
    return term.op in DOMAIN_OF and term.args[0].op == DOMAIN_OF[term.op]


def is_hypergeometric_total(ctx: Context, term: Term) -> bool:
    if not _is_over_consecutive(term):
        return False
    _, index, body = ctx.enter(term)
    return index in body.free and may_be_hypergeometric(body, index)


def closed_form(ctx: Context, total: Term) -> Theorem | Term | None:
    """⊢ total = its closed form; or a condition that stands in the way of one."""
    if not _is_over_consecutive(total) or total.kind not in SCALAR:
        return None
    return ctx.remember(("closed form", total), lambda: _first_way(_ways(ctx, total)))


def _first_way(ways: Iterable[Callable[[], Theorem | None]]) -> Theorem | Term | None:
    obstacle = None
    for way in ways:
        try:
            if found := way():
                return found
        except Unsettled as unsettled:
            obstacle = obstacle or unsettled.condition
        except Stuck:
            continue
    return obstacle


def _ways(ctx: Context, total: Term) -> Iterator[Callable[[], Theorem | None]]:
    _, index, body = ctx.enter(total)
    if is_hypergeometric_total(ctx, total):
        yield partial(related, ctx, total, [])
        found = attempt(anatomy, ctx, body, index)
        for model in models(total, found) if found else ():
            yield partial(_by_model, ctx, total, model)
    else:
        for antidifference in written_antidifferences(body, index):
            yield partial(telescoped, ctx, [(ONE, total)], total.args[0], function(index, antidifference))


def written_antidifferences(body: Term, index: Term) -> Iterator[Term]:
    """Where the body is written g(i + d) - g(i): g(i) + ... + g(i + d - 1)."""
    terms = monomials(body)
    for first, second in permutations(terms) if len(terms) == 2 else ():
        for distance in (1, 2):
            if matches(shifted(mul(MINUS_ONE, second), index, distance), first, frozenset()):
                yield mul(MINUS_ONE, add(*[shifted(second, index, step) for step in range(distance)]))


def _by_model(ctx: Context, total: Term, model: Model) -> Theorem:
    if "n" in model.values:
        needed(ctx.prove(node("member", model.values["n"], INTEGERS)))
        require_order(ctx, ZERO, model.values["n"])
    known = ctx.law(model.law, **model.values)
    if model.offset is not ZERO:
        ends = dict(zip("ab", known.left.args[0].args, strict=False))
        shift = ctx.law(f"{total.op}_shift", f=body_function(ctx, known.left), j=model.offset, **ends)
        known = transitivity(symmetry(shift), known)
    relation = related(ctx, total, [known.left])
    return transitivity(relation, replaced(ctx, relation.right, known))


@mover(*DOMAIN_OF)
def _evaluate(ctx: Context, atom: Term, others: Sequence[Term]) -> Iterator[Move]:
    """Without a closed form, a sum is put in terms of the similar ones that are simpler."""
    found = closed_form(ctx, atom)
    if isinstance(found, Theorem):
        yield "closed form", found
    elif is_hypergeometric_total(ctx, atom):
        simpler = sorted((each for each in others if (each.size, each) < (atom.size, atom)), key=lambda t: (t.size, t))
        if partners := _similar(ctx, atom, simpler):
            yield "closed form", related(ctx, atom, partners)


def _similar(ctx: Context, total: Term, others: Iterable[Term]) -> list[Term]:
    """Those whose terms are rational multiples of this one's."""
    _, index, body = ctx.enter(total)
    alike = [other for other in others if other.op == total.op and is_hypergeometric_total(ctx, other)]
    return [other for other in alike if attempt(quotient, ctx, instance(other, index), body, index) is not None]


@splitter(*DOMAIN_OF)
def _special_case(ctx: Context, atom: Term) -> Iterator[Term]:
    if isinstance(obstacle := closed_form(ctx, atom), Term):
        yield obstacle
