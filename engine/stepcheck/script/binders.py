"""`for` clauses, and the big operators that take them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stepcheck.script import domains
from stepcheck.script.calls import arguments
from stepcheck.script.context import Context, Rule, too_deep
from stepcheck.script.errors import MAX_NESTING, ScriptError, Syntax
from stepcheck.script.matrices import number_or_matrix, shape_at
from stepcheck.terms import NATURALS, ZERO, Kind, Term, bind, element_kind, node


class Bound(NamedTuple):
    op: str
    domain: Term
    variable: Term


def opened(context: Context, op: str, clauses: Sequence[Syntax]) -> tuple[Context, list[Bound]]:
    """The context inside the clauses of the operator `op`, and what they bind, outermost first."""
    inner = context.inner()
    bounds: list[Bound] = []
    for clause in clauses:
        if (clause.data == "approach") != (op in ("limit", "eventually")):
            form = "x in a..b" if clause.data == "approach" else "x -> a"
            raise ScriptError(clause, f"expected `for {form}`", "`->` belongs in `lim`, and `in` everywhere else")
        if clause.data == "approach":
            names, condition, over = clause.children[:1], None, _approach(inner, clause)
        else:
            *names, written, condition = clause.children
            over = domains.interval(inner, written) if op in ("integral", "almost") else domains.domain(inner, written)
            if condition is not None and op in ("integral", "almost"):
                raise ScriptError(condition, "an interval cannot be filtered", "use `indicator(...)` in the body")
        for name in names:
            variable = inner.fresh(name, element_kind(over), vague=inner.is_vague(over))
            inner.scope.add(name.value, variable)
            bounds.append(_bound(inner, op, over, variable, clause))
        if condition is not None:
            last = bounds.pop()
            bounds.append(last._replace(domain=_closed(last._replace(op="filter"), inner.statement(condition))))
        if len(bounds) > MAX_NESTING:
            raise too_deep(clause)
    return inner, bounds


def closed(bounds: Sequence[Bound], body: Term) -> Term:
    for bound in reversed(bounds):
        body = _closed(bound, body)
    return body


def _closed(bound: Bound, body: Term) -> Term:
    return bind(bound.op, bound.domain, bound.variable, body, bound.variable.data.name)


def _approach(context: Context, clause: Syntax) -> Term:
    _, sort, point, side = clause.children
    if sort not in (None, "nat", "real"):
        raise ScriptError(sort, "a limit's variable is `real` or `nat`", "write `for n : nat -> oo` for a sequence")
    return domains.approach(context, point, "nat" if sort == "nat" else str(side or ""))


def _bound(context: Context, op: str, over: Term, variable: Term, clause: Syntax) -> Bound:
    """Refuse a domain that is too large for the operator. A sum over a ray is a series."""
    if op not in ("sum", "prod", "tuple") or over.kind is Kind.SET or context.is_vague(over):
        return Bound(op, over, variable)
    place = clause.children[-2]
    if op == "prod":
        help = "write `lim(prod(... for i in 1..n) for n : nat -> oo)`"
        raise ScriptError(place, "a product must run over a finite set", help)
    over = node("ray", ZERO) if over is NATURALS else over
    source = over
    while source.op in ("filter", "abbreviation"):
        source = source.args[0]
    if op == "tuple" or source.op != "ray":
        message = "a tuple needs a finite set of indices" if op == "tuple" else "a sum cannot run over this set"
        raise ScriptError(place, message, "use a range such as `1..n`" + " or `0..oo`" * (op == "sum"))
    return Bound("series", over, variable)


def over_clauses(context: Context, op: str, tree: Syntax, read: Callable[[Context, Syntax], Term]) -> Term:
    """`tree` is a body, which `read` reads, followed by clauses."""
    body, *clauses = tree.children
    inner, bounds = opened(context, op, clauses)
    term = closed(bounds, read(inner, body))
    if term.kind is Kind.MATRIX and not context.is_vague(term):
        shape_at(term, body)
    return term


def quantified(context: Context, tree: Syntax) -> Term:
    return over_clauses(context, "all", tree, Context.statement)


def _generator(context: Context, tree: Syntax) -> Term:
    def claim(inner: Context, body: Syntax) -> Term:
        term = inner.term(body)
        if term.kind is not Kind.BOOL and not inner.is_vague(term):
            help = "put it in `sum(...)`, `prod(...)` or `integral(...)`"
            raise ScriptError(tree.children[1], "this `for` belongs to no operator", help)
        return term

    return over_clauses(context, "all", tree, claim)


def _subset(context: Context, tree: Syntax) -> Term:
    return opened(context, "filter", [tree])[1][0].domain


def _operator(op: str, read: Callable[[Context, Syntax], Term], example: str) -> Rule:
    def rule(context: Context, call: Syntax) -> Term:
        (argument,) = arguments(call, 1, 1)
        if argument.data != "generator":
            name = call.children[0]
            raise ScriptError(argument, f"`{name}` needs a `for`", f"write `{name}(... for {example})`")
        return over_clauses(context, op, argument, read)

    return rule


def _element(context: Context, tree: Syntax) -> Term:
    return context.of_kind(tree, Kind.ELEMENT)


RULES: dict[str, Rule] = {
    "generator": _generator,
    "subset": _subset,
    "tuple": lambda context, tree: over_clauses(context, "tuple", tree, _element),
}
BUILTINS: dict[str, Rule] = {
    "sum": _operator("sum", number_or_matrix, "i in 1..n"),
    "prod": _operator("prod", Context.number, "i in 1..n"),
    "integral": _operator("integral", number_or_matrix, "x in 0..1"),
    "lim": _operator("limit", number_or_matrix, "x -> 0"),
    "all": _operator("all", Context.statement, "i in 1..n"),
    "any": _operator("any", Context.statement, "i in 1..n"),
    "eventually": _operator("eventually", Context.statement, "x -> 0"),
    "almost": _operator("almost", Context.statement, "x in 0..1"),
}
