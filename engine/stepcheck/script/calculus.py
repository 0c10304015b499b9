"""`diff`, `grad` and `at`: the operators that bind a variable which is already in scope."""

from __future__ import annotations

from typing import NamedTuple

from stepcheck.script.calls import arguments
from stepcheck.script.context import Argument, Context, Definition, Family, Rule
from stepcheck.script.errors import MAX_ORDER, Place, ScriptError, Syntax
from stepcheck.script.matrices import alike, number_or_matrix
from stepcheck.terms import CaptureError, Kind, Sort, Term, bind, instance, node, shape, sort_of, substitute


class Varied(NamedTuple):
    context: Context  # where the body is read
    variable: Term  # what to bind in the body
    point: Term  # its value outside


def varied(context: Context, tree: Syntax, kind: Kind | None) -> Varied:
    """The variable that `tree` names. For a definition's parameter that is a fresh one, and its argument the point."""
    if tree.data != "name":
        raise ScriptError(tree, "expected the name of a variable")
    name = tree.children[0]
    meaning = context.meaning(name)
    if isinstance(meaning, Definition):
        help = "vary a declared variable, or make it a parameter of the definition"
        raise ScriptError(tree, f"`{name}` is a definition, not a variable", help)
    point = context.term(tree)
    if kind is Kind.REAL and point.kind is Kind.MATRIX:
        raise ScriptError(tree, f"`{name}` is not a number", f"write `grad(e, {name})`, or vary one entry")
    if kind:
        context.checked(point, kind, tree)
    if not isinstance(meaning, Argument):
        variable = point.args[0] if point.op == "shaped" else point
        if variable.op != "variable":
            raise ScriptError(tree, f"`{name}` is a constant, not a variable")
        if kind and variable.random:
            raise ScriptError(tree, f"`{name}` is random, so it cannot be varied", "use `at(diff(e, x), x = X)`")
        return Varied(context, variable, point)
    inner, dimensions = context.inner(), shape(point)
    sort = Sort(kind or point.kind, random=point.random and not kind)
    variable = inner.fresh(name, sort, vague=context.is_vague(point))
    inner.scope.add(name.value, Argument(node("shaped", variable, *dimensions) if dimensions else variable))
    return Varied(inner, variable, point)


def _total_order(term: Term) -> int:
    return 1 + _total_order(term.args[1]) if term.op in ("derivative", "partial") else 0


def _bind(op: str, point: Term, variable: Term, body: Term, place: Place) -> Term:
    binder = bind(op, point, variable, body, variable.data.name)
    if _total_order(binder) > MAX_ORDER:
        raise ScriptError(place, f"the order of a derivative may be at most {MAX_ORDER} in all")
    declared = [size for part in body.subterms() if part.op == "shaped" for size in part.args[1:]]
    if any(variable in size.free for size in (*declared, *(shape(body) or ()))):
        message = f"`{variable.data.name}` is the size of a matrix here, so it cannot be varied"
        raise ScriptError(place, message, "declare another matrix, of the size that you mean")
    if point.random:
        try:
            _put_in_points(binder)
        except CaptureError:
            message = f"a random value cannot stand for `{variable.data.name}` under `P` or `E`"
            raise ScriptError(place, message, "condition on it instead, as in `E(Y | X)`") from None
    return binder


def _put_in_points(binder: Term) -> None:
    """Raise CaptureError if a random point reaches a fixed variable under P or E, perhaps through an inner binder."""
    for part in instance(binder, binder.args[0]).subterms():
        if part.op in ("at", "derivative", "gradient") and part.args[0].random:
            _put_in_points(part)


def _refuse_lookalike(variable: Term, point: Term, body: Term, place: Place) -> None:
    """After `define score(w) = diff(loss, w)`, the `w` in `loss` is not the parameter, and `score(w)` would be 0."""
    argument = point.args[0] if point.op == "shaped" else point
    if argument.op == "variable" and argument in body.free and variable not in body.free:
        message = f"what is varied does not mention the parameter `{variable.data.name}`"
        raise ScriptError(place, message, "pass the parameter on to it, or vary the declared variable")


def _order(context: Context, tree: Syntax) -> int:
    order = context.number(tree)
    if order.op != "number" or not 1 <= order.data <= MAX_ORDER:
        raise ScriptError(tree, f"the order of a derivative must be a whole number from 1 to {MAX_ORDER}, written out")
    return int(order.data)


def _diff(context: Context, call: Syntax) -> Term:
    body, by, *rest = arguments(call, 2, 3)
    order = _order(context, rest[0]) if rest else 1
    if by.data == "index":
        return _partial(context, body, by, order)
    inner, variable, point = varied(context, by, Kind.REAL)
    term = number_or_matrix(inner, body)
    _refuse_lookalike(variable, point, term, by)
    for _ in range(order - 1):
        term = _bind("derivative", variable, variable, term, by)
    return _bind("derivative", point, variable, term, by)


def _partial(context: Context, body: Syntax, by: Syntax, order: int) -> Term:
    """`diff(e, z[j])` binds the whole family or matrix `z`."""
    head = by.children[0]
    family = context.meaning(head.children[0]) if head.data == "name" else None
    if isinstance(family, Family):
        inner, variable, point = context, family.variable, family.variable
    else:
        inner, variable, point = varied(context, head, Kind.MATRIX)
    entry, term = inner.number(by), number_or_matrix(inner, body)
    if entry.op == "scalar":
        raise ScriptError(by, "this is a matrix, not an entry of one", "declare the family `real`")
    if entry.random:
        raise ScriptError(by, "this is random, so it cannot be varied")
    _refuse_lookalike(variable, point, term, by)
    for _ in range(order):
        term = _bind("partial", entry, variable, term, by)
    return term if inner is context else _bind("at", point, variable, term, by)


def _grad(context: Context, call: Syntax) -> Term:
    body, by = arguments(call, 2, 2)
    inner, variable, point = varied(context, by, Kind.MATRIX)
    term = inner.number(body)
    _refuse_lookalike(variable, point, term, by)
    return _bind("gradient", point, variable, term, by)


def _at(context: Context, call: Syntax) -> Term:
    body, *equations = arguments(call, 2, MAX_ORDER)
    inner, values = context, {}
    for equation in equations:
        if equation.data != "comparison" or [sign.children[0] for sign in equation.children[1::2]] != ["="]:
            raise ScriptError(equation, "expected a variable and its value", "write `at(e, x = 0)`")
        name, _, written = equation.children
        inner, variable, point = varied(inner, name, None)
        if variable in values:
            raise ScriptError(name, f"`{variable.data.name}` is given two values")
        if point.kind is Kind.INTERVAL:
            raise ScriptError(name, "`at` cannot put in an interval", "write the interval in its place")
        value = context.term(written)
        if not context.is_vague(point):
            value = alike(context, [(point, name), (value, written)], "exchange")[1]
            value = context.checked(value, point.kind, written)
        values[variable] = point, value, written
    # The values go in all at once, so none of them is in reach of another's binder.
    renamed = {variable: context.fresh(variable.data.name, sort_of(variable)) for variable in values}
    original = inner.term(body)
    term = substitute(original, renamed)
    for variable, (point, value, written) in values.items():
        _refuse_lookalike(variable, point, original, written)
        term = _bind("at", value, renamed[variable], term, written)
    return term


BUILTINS: dict[str, Rule] = {"diff": _diff, "grad": _grad, "at": _at}
