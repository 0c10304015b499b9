"""Binders and substitution. Terms are locally nameless: open a binder with a fresh variable to work on its body."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

from stepcheck.terms.build import ANYTHING, variable
from stepcheck.terms.shapes import shape
from stepcheck.terms.sorts import Kind, Sort, Symbol
from stepcheck.terms.term import Term, make, sort_of
from stepcheck.terms.vocabulary import BINDERS, OVER_OUTCOMES

_REAL = Sort(Kind.REAL)
_KEEP_THEIR_SORT = ("partial", "gradient", "around", "at")


class CaptureError(ValueError):
    """A random value was put for a fixed variable under P or E, which would change what the term says."""


@lru_cache(maxsize=1 << 13)
def bind(op: str, domain: Term, bound: Term, body: Term, name: str = "") -> Term:
    """The binder `op` of the variable `bound` in `body`. Only written terms give it a `name`."""
    sort = sort_of(bound) if domain is ANYTHING or op in _KEEP_THEIR_SORT else _REAL

    def leaf(_: Term, depth: int) -> Term:
        return make("bound", (), (depth, sort))

    return make(op, (domain, _replace(body, lambda term, _: bound in term.free, leaf)), Symbol(name, sort))


@lru_cache(maxsize=1 << 12)
def function(bound: Term, body: Term) -> Term:
    """The function that sends the number `bound` to `body`."""
    real = variable("", _REAL, -1)
    return bind("lambda", ANYTHING, real, substitute(body, {bound: real}))


@lru_cache(maxsize=1 << 15)
def instance(binder: Term, value: Term) -> Term:
    """The body of `binder`, with `value` for its variable."""

    def leaf(term: Term, depth: int) -> Term:
        index, sort = term.data
        return _shifted(value, depth) if index == depth else make("bound", (), (index - 1, sort))

    return _replace(binder.args[1], lambda term, depth: term.loose > depth, leaf)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once, by closed terms. A family or function is replaced by a `lambda`."""
    return _replace(term, lambda part, _: not part.free.isdisjoint(values), lambda part, _: values[part])


def element_sort(binder: Term) -> Sort:
    """The narrowest sort that covers every value of the bound variable."""
    domain = binder.args[0]
    if domain is ANYTHING or binder.op in _KEEP_THEIR_SORT:
        return sort_of(binder)
    return _REAL if binder.op in ("derivative", "differentiable") else Sort(element_kind(domain))


def element_kind(domain: Term) -> Kind:
    if domain.op in ("filter", "abbreviation"):
        return element_kind(domain.args[0])
    if domain.op == "naturals" or (domain.op, domain.data) == ("approach", "nat"):
        return Kind.NAT
    if domain.op in ("range", "ray"):
        return Kind.NAT if domain.args[0].kind is Kind.NAT else Kind.INTEGER
    if domain.op == "integers":
        return Kind.INTEGER
    return Kind.ELEMENT if domain.kind is Kind.SET else Kind.REAL


def opened(binder: Term, *avoid: Term) -> tuple[Term, Term]:
    """A variable that is free neither in `binder` nor in `avoid`, and the body at that variable."""
    serials = [free.data.serial for term in (binder, *avoid) for free in term.free]
    fresh = variable(binder.data.name, element_sort(binder), max([0, *serials]) + 1)
    return fresh, instance(binder, fresh)


def _shifted(term: Term, by: int) -> Term:
    if not term.loose or not by:
        return term
    return _replace(
        term,
        lambda part, depth: part.loose > depth,
        lambda part, _: make("bound", (), (part.data[0] + by, part.data[1])),
    )


def _replace(root: Term, affected: Callable[[Term, int], bool], leaf: Callable[[Term, int], Term]) -> Term:
    """Rebuild `root` with `leaf` for each affected variable. Both callbacks are told how many binders lie above."""
    return _Replacement(affected, leaf).of(root, 0, False) if affected(root, 0) else root


class _Replacement:
    """Not a recursive closure, which would be a cycle for the garbage collector to find."""

    def __init__(self, affected: Callable[[Term, int], bool], leaf: Callable[[Term, int], Term]) -> None:
        self.affected, self.leaf = affected, leaf
        self.done: dict[tuple[Term, int, bool], Term] = {}

    def of(self, term: Term, depth: int, over_outcomes: bool) -> Term:
        if not term.args:
            value = self.leaf(term, depth)
            if over_outcomes and value.random and not term.random:
                raise CaptureError("a random value cannot stand for a fixed one under P or E")
            return value
        key = (term, depth, over_outcomes)
        if key not in self.done:
            inside, step = over_outcomes or term.op in OVER_OUTCOMES, term.op in BINDERS
            args = []
            for arg in term.args:
                args.append(self.of(arg, depth, inside) if self.affected(arg, depth) else arg)
                depth += step
            self.done[key] = _rebuilt(term, tuple(args))
        return self.done[key]


def _rebuilt(term: Term, args: tuple[Term, ...]) -> Term:
    head = args[0]
    if term.op == "apply" and head.op == "lambda":
        for arg in args[1:]:
            head = instance(head, arg)
        return head
    if term.op == "shaped" and shape(head) == args[1:]:
        return head
    return make(term.op, args, term.data)
