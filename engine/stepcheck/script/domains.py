"""Ranges, intervals and sets: what `in` and `for` refer to."""

from __future__ import annotations

from stepcheck.script.context import NOUNS, Context, Rule, unabbreviated, unbracketed
from stepcheck.script.errors import ScriptError, Syntax
from stepcheck.terms import INFINITY, INTEGERS, NATURALS, REALS, Kind, Term, bind, conjunction, less, make, node

SORT_DOMAINS = {"nat": NATURALS, "integer": INTEGERS, "real": REALS}
_DOMAIN_KINDS = (Kind.SET, Kind.DOMAIN, Kind.INTERVAL)
_MINUS_INFINITY = node("neg", INFINITY)


def _end(context: Context, tree: Syntax) -> Term:
    term = context.term(tree)
    return term if term.kind is Kind.INFINITE else context.checked(term, Kind.REAL, tree)


def domain(context: Context, tree: Syntax) -> Term:
    """A set of any size. Only an integral runs backwards: here `(a, b)` is empty unless a < b."""
    term = _named_or_written(context, tree)
    plain = unabbreviated(term)
    if plain.kind is Kind.INTERVAL and plain.op in ("if", "at"):
        help = f"put the `{plain.op}` in the ends of the interval, or around the statement"
        raise ScriptError(tree, f"an interval made by `{plain.op}` can only be integrated over", help)
    if plain.op != "interval" or _runs_forwards(*map(unabbreviated, plain.args)):
        return term
    low, high = (context.checked(end, Kind.REAL, tree) for end in plain.args)
    point = context.fresh("x")
    return bind("filter", REALS, point, conjunction(less(low, point), less(point, high)), "x")


def _runs_forwards(low: Term, high: Term) -> bool:
    return low is _MINUS_INFINITY or high is INFINITY or (low.op == high.op == "number" and low.data <= high.data)


def _named_or_written(context: Context, tree: Syntax) -> Term:
    """Here `real` is the sort even where a number has that name."""
    if tree.data == "name" and tree.children[0] in SORT_DOMAINS:
        shadow = context.scope.get(tree.children[0])
        if not (isinstance(shadow, Term) and shadow.kind in _DOMAIN_KINDS):
            return SORT_DOMAINS[tree.children[0]]
    term = context.term(tree)
    if term.kind not in _DOMAIN_KINDS and not context.is_vague(term):
        raise ScriptError(tree, f"expected a range or set, found {NOUNS[term.kind]}", "a range is written `1..n`")
    return term


def interval(context: Context, tree: Syntax) -> Term:
    """What an integral runs over: there, `a..b` is not a range of integers."""
    tree = unbracketed(tree)
    if tree.data in ("range", "interval"):
        ends = tree.children if tree.data == "range" else tree.children[1::2]
        return node("interval", *[_end(context, each) for each in ends])
    term = _named_or_written(context, tree)
    if term is REALS:
        return node("interval", _MINUS_INFINITY, INFINITY)
    return context.checked(term, Kind.INTERVAL, tree)


def approach(context: Context, tree: Syntax, side: str) -> Term:
    """The way to the point `tree`: from one side ("+", "-"), from both (""), or through the naturals ("nat")."""
    point = context.term(tree)
    if point.kind is Kind.APPROACH and not side:
        return point
    if side == "nat" and point is not INFINITY:
        raise ScriptError(tree, "a sequence can only tend to `oo`", "write `for n : nat -> oo`")
    if point.kind is Kind.INFINITE:
        return make("approach", (point,), side if side == "nat" else "")
    return make("approach", (context.checked(point, Kind.REAL, tree),), side)


def membership(context: Context, value: Term, tree: Syntax) -> Term:
    """`value in tree`. An interval that is written out becomes inequalities."""
    if tree.data != "interval":
        return node("member", context.checked(value, Kind.ELEMENT, tree), domain(context, tree))
    opener, lower, _, upper, closer = tree.children
    value = context.checked(value, Kind.REAL, tree)
    low, high = _end(context, lower), _end(context, upper)
    bounds = []
    if low is not _MINUS_INFINITY:
        bounds.append(node("lt" if opener == "(" else "le", context.checked(low, Kind.REAL, lower), value))
    if high is not INFINITY:
        bounds.append(node("lt" if closer == ")" else "le", value, context.checked(high, Kind.REAL, upper)))
    return conjunction(*bounds) if bounds else node("member", value, REALS)


def _range(context: Context, tree: Syntax) -> Term:
    lower, upper = tree.children
    low, high = _end(context, lower), _end(context, upper)
    if low.kind is Kind.INFINITE:
        help = "sum over `0..oo`, with `-i` for the index; a claim about every integer takes `for i in integer`"
        raise ScriptError(lower, "a range of integers must start at a finite number", help)
    return node("ray", low) if high is INFINITY else node("range", low, context.checked(high, Kind.REAL, upper))


def _interval(context: Context, tree: Syntax) -> Term:
    if (tree.children[0], tree.children[-1]) == ("(", ")"):
        return interval(context, tree)
    point = context.fresh("x")
    return bind("filter", REALS, point, membership(context, point, tree), "x")


RULES: dict[str, Rule] = {"range": _range, "interval": _interval}
