"""`P`, `E`, and the facts that can be assumed of events and random values."""

from __future__ import annotations

from collections.abc import Callable

from stepcheck.script.binders import over_clauses
from stepcheck.script.calls import arguments
from stepcheck.script.context import Context, Rule, unbracketed
from stepcheck.script.errors import ScriptError, Syntax
from stepcheck.script.logic import joined
from stepcheck.script.matrices import described, number_or_matrix, shape_at
from stepcheck.terms import ONE, TRUE, Kind, Term, node


def _event_or_value(context: Context, tree: Syntax) -> Term:
    term = context.term(tree)
    return term if term.kind in (Kind.BOOL, Kind.MATRIX) else context.checked(term, Kind.ELEMENT, tree)


def _given(context: Context, call: Syntax) -> Term:
    """What follows `|`: an event, which is `true` if there is no `|`, or `given(*random values)`."""
    listed = call.children[2]
    if listed is None:
        return TRUE
    terms = [_event_or_value(context, each) for each in listed.children]
    values = [(term, each) for term, each in zip(terms, listed.children, strict=True) if term.kind is not Kind.BOOL]
    values = [(term, each) for term, each in values if term.random or not context.is_vague(term)]
    if not values:
        return joined("and", terms)
    for term, each in values:
        if not term.random:
            raise ScriptError(each, "only an event or a random value can be given", "write an event, as in `X = x`")
    if any(term.kind is Kind.BOOL for term in terms):
        help = "give a value to each, as in `X = x, A`, or use `indicator(A)` as a random value"
        raise ScriptError(listed, "events and random values cannot be given together", help)
    return node("given", *terms)


def _probability(context: Context, call: Syntax) -> Term:
    events = [context.statement(each) for each in arguments(call, 1, None, conditional=True)]
    return node("P", joined("and", events), _given(context, call))


def _expectation(context: Context, call: Syntax) -> Term:
    (value,) = arguments(call, 1, 1, conditional=True)
    return node("E", number_or_matrix(context, value), _given(context, call))


def _spread(context: Context, call: Syntax) -> Term:
    """`Var(X)`, `Cov(X, Y)`, and `Cov(v)` of a vector."""
    name = call.children[0]
    trees = arguments(call, 1, 1 if name == "Var" else 2, conditional=True)
    terms = [number_or_matrix(context, each) for each in trees]
    if not context.is_vague(*terms):
        vectors = [term.kind is Kind.MATRIX for term in terms]
        for term, each in zip(terms, trees, strict=True):
            if term.kind is Kind.MATRIX and (shape_at(term, each)[1] is not ONE or not all(vectors)):
                raise ScriptError(each, f"`{name}` takes numbers alone or vectors alone, not {described(term)} here")
        if name == "Cov" and vectors == [False]:
            raise ScriptError(trees[0], "`Cov` of a number needs a second one", "write `Cov(X, Y)` or `Var(X)`")
    return node("Var" if len(terms) == 1 else "Cov", *terms, _given(context, call))


def _collection(op: str, read: Callable[[Context, Syntax], Term]) -> Rule:
    def rule(context: Context, call: Syntax) -> Term:
        conditional = op == "independent"
        items = [
            over_clauses(context, "each", each, read) if each.data == "generator" else read(context, each)
            for each in map(unbracketed, arguments(call, 1, None, conditional))
        ]
        if len(items) == 1 and items[0].op != "each":  # a list or vector is one value, and the claim would be empty
            help = f"list them, or write `{op}(X[i] for i in 1..n)`, with no square brackets around the `for`"
            raise ScriptError(call.children[1], f"`{op}` needs several members, and this is one", help)
        return node(op, _given(context, call), *items) if conditional else node(op, *items)

    return rule


def _identical(context: Context, call: Syntax) -> Term:
    return node("identical", *[_event_or_value(context, each) for each in arguments(call, 2, 2)])


def _moments(context: Context, call: Syntax) -> Term:
    value, order = arguments(call, 2, 2)
    return node("moments", number_or_matrix(context, value), context.number(order))


BUILTINS: dict[str, Rule] = {
    "P": _probability,
    "E": _expectation,
    "Var": _spread,
    "Cov": _spread,
    "moments": _moments,
    "independent": _collection("independent", _event_or_value),
    "iid": _collection("iid", _event_or_value),
    "identical": _identical,
    "partition": _collection("partition", Context.statement),
    "disjoint": _collection("disjoint", Context.statement),
}
