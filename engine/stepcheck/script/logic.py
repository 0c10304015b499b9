"""Relations and connectives."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from stepcheck.script.binders import quantified
from stepcheck.script.calculus import varied
from stepcheck.script.context import NOUNS, Context, Rule, unabbreviated
from stepcheck.script.domains import membership
from stepcheck.script.errors import ScriptError, Syntax, rewritten, span_of
from stepcheck.script.matrices import Placed, alike
from stepcheck.terms import RELATIONS, SCALAR, Kind, Term, make, node

OPERATOR_OF = {sign: op for op, sign in RELATIONS.items()} | {"propto": "propto"}


def joined(op: str, terms: Sequence[Term]) -> Term:
    return make(op, tuple(terms)) if len(terms) > 1 else terms[0]


def links(context: Context, sides: Sequence[Placed], relations: Sequence[Syntax]) -> list[Term]:
    """The claim of each link of `e0 R e1 R e2 ...`."""
    places = [place for _, place in sides]
    comparable = all(term.kind in SCALAR or term.kind is Kind.MATRIX for term, _ in sides)
    terms = alike(context, sides, "compare") if comparable else [term for term, _ in sides]
    pairs = pairwise(zip(terms, places, strict=True))
    return [_link(context, relation, *pair) for relation, pair in zip(relations, pairs, strict=True)]


def _link(context: Context, relation: Syntax, left: Placed, right: Placed) -> Term:
    op = OPERATOR_OF[relation.children[0]]
    if op in ("eq", "ne"):
        _require_same_kind(context, left, right, "compare")
        if op == "ne" and left[0].kind is Kind.BOOL and (left[0].random or right[0].random):
            help = "write `not always(A = B)` if they differ at some outcome, or `A = (not B)` if at every outcome"
            raise ScriptError(relation, "`!=` between events can be read in two ways", help)
        return node(op, left[0], right[0])
    if left[0].kind is Kind.MATRIX and not context.is_vague(left[0], right[0]):
        message = f"vectors and matrices cannot be compared with `{relation.children[0]}`"
        raise ScriptError(relation, message, "compare their entries, or write `posdef(A)`")
    operands = [context.checked(term, Kind.REAL, place) for term, place in (left, right)]
    if op == "propto":
        point = varied(context, relation.children[2], None).point
        operands.append(point.args[0] if point.op == "shaped" else context.checked(point, Kind.REAL, relation))
    return node(op, *operands)


def _require_same_kind(context: Context, left: Placed, right: Placed, verb: str) -> None:
    for (term, place), (other, _) in ((right, left), (left, right)):
        if term.kind is Kind.INFINITE and not (verb == "compare" and unabbreviated(other).op == "limit"):
            context.checked(other if context.is_vague(other) else term, Kind.REAL, place)
    kinds = {Kind.REAL if term.kind in SCALAR or term.kind is Kind.INFINITE else term.kind for term, _ in (left, right)}
    if context.is_vague(left[0], right[0]):
        return
    if len(kinds) > 1:
        help = "put `a if c else b` in brackets" if verb != "compare" else ""
        raise ScriptError(right[1], f"cannot {verb} {NOUNS[left[0].kind]} and {NOUNS[right[0].kind]}", help)
    if verb == "compare" and not kinds <= {Kind.REAL, Kind.BOOL, Kind.MATRIX, Kind.SET}:
        help = "write `X ~ Normal(0, 1)`, or compare with `in`"
        raise ScriptError(right[1], f"{NOUNS[right[0].kind]} cannot stand in an equation", help)


def _comparison(context: Context, tree: Syntax) -> Term:
    relations = tree.children[1::2]
    for relation in relations:
        if relation.children[0] == "propto":
            raise ScriptError(relation, "`propto` can only link the sides of a step", "name the factor, and use `=`")
    return joined("and", links(context, [(context.term(side), side) for side in tree.children[::2]], relations))


def _arrows(context: Context, tree: Syntax) -> Term:
    arrows = tree.children[1::2]
    if other := next((arrow for arrow in arrows if arrow != arrows[0]), None):
        raise ScriptError(other, "`=>` and `<=>` together can be read in two ways", "add brackets")
    sides = [context.statement(side) for side in tree.children[::2]]
    if arrows[0] == "<=>":
        return joined("and", [node("iff", *pair) for pair in pairwise(sides)])
    conclusion = sides.pop()
    for premise in reversed(sides):
        conclusion = context.within_limits(node("implies", premise, conclusion), tree)
    return conclusion


def _choice(context: Context, tree: Syntax) -> Term:
    first, condition, second = tree.children
    branches = [(context.term(branch), branch) for branch in (first, second)]
    if all(term.kind is not Kind.MATRIX for term, _ in branches):
        _require_same_kind(context, branches[0], branches[1], "choose between")
    return node("if", context.statement(condition), *alike(context, branches, "choose between"))


def _distributed(context: Context, tree: Syntax) -> Term:
    value, law = tree.children
    term = context.number(value)
    if not term.random and not context.is_vague(term):
        raise ScriptError(value, "only a random value has a distribution", "declare it `random real` or `random nat`")
    return node("distributed", term, context.of_kind(law, Kind.LAW))


def _listed(context: Context, tree: Syntax) -> Term:
    """Statements joined by commas. In `a, b > 0` the bare values share the relation that follows them."""
    statements: list[Term] = []
    for before, after in pairwise(tree.children):
        _refuse_shared_bounds(before, after)
    shared: Syntax | None = None
    for item in reversed(tree.children):
        term = context.term(item)
        if term.kind is not Kind.BOOL and shared is not None:
            term = context.term(rewritten(item, shared.data, [item, *shared.children[1:]]))
        else:
            shares = item.data in ("comparison", "membership", "distributed") and len(item.children) <= 3
            shared = item if shares else None
        statements.append(context.checked(term, Kind.BOOL, item))
    return joined("and", statements[::-1])


def _refuse_shared_bounds(before: Syntax, after: Syntax) -> None:
    """`0 < a, b < 1` may put both between 0 and 1, or give each one bound."""
    if not all(each.data == "comparison" and len(each.children) == 3 for each in (before, after)):
        return
    (bound, first_sign, first), (second, second_sign, _) = before.children, after.children
    signs = {sign.children[0][0] for sign in (first_sign, second_sign)}
    names = first.data == second.data == "name" and first != second and bound.data != "name"
    if names and signs in ({"<"}, {">"}):
        help = "join separate statements with `and`; to bound both, write `a, b in (0, 1)`"
        raise ScriptError(span_of(first, second), "this comma can be read in two ways", help)


RULES: dict[str, Rule] = {
    "comparison": _comparison,
    "arrows": _arrows,
    "choice": _choice,
    "conjunction": lambda context, tree: node("and", *map(context.statement, tree.children)),
    "disjunction": lambda context, tree: node("or", *map(context.statement, tree.children)),
    "negated": lambda context, tree: node("not", context.statement(tree.children[0])),
    "membership": lambda context, tree: membership(context, context.term(tree.children[0]), tree.children[1]),
    "distributed": _distributed,
    "listed": _listed,
    "claims": quantified,
}
