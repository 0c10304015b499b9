"""Putting facts to use: finding those of one kind, and fitting a law to a term that is written another way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from stepcheck.kernel import Theorem, assume, convert, transitivity
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.laws import Law
from stepcheck.search.rewriting import by_algebra, in_argument, replaced
from stepcheck.terms import Term, equal

Alike = Callable[[Context, Term, Term], Theorem]  # equates two terms, or is stuck


def stated(ctx: Context, *ops: str) -> Iterator[Law]:
    """The laws in scope that conclude with one of these operators."""
    return (law for _, law in local_laws(ctx) if law.conclusion.op in ops)


def through(ctx: Context, term: Term, law: Theorem, alike: Alike = by_algebra, place: int = 0) -> Theorem:
    """⊢ term = the law's right side, where its left side is the term but for an argument that `alike` equates."""
    return transitivity(in_argument(term, place, alike(ctx, term.args[place], law.left.args[place])), law)


def said_of(ctx: Context, fact: Theorem, value: Term, alike: Alike = by_algebra, place: int = 0) -> Theorem:
    """The fact with the value for one of its arguments, which `alike` equates with it."""
    return convert(in_argument(fact.statement, place, alike(ctx, fact.statement.args[place], value)), fact)


def with_stand_ins(ctx: Context, term: Term, stand_ins: Mapping[Term, Term]) -> Term:
    """The term with others put for some parts, outside binders and P and E. It need not be equal to the term."""
    return replaced(ctx, term, *[assume(equal(*pair)) for pair in stand_ins.items()]).right


def search_with_new(ctx: Context, facts: Iterable[Theorem | None], goal: Term, depth: int) -> Theorem | None:
    """Search again with those of the facts that are not known yet, if there are any."""
    new = [fact for fact in facts if fact and not ctx.known(fact.statement)]
    return ctx.knowing(new).search(goal, depth) if new else None
