"""Numbers and the arithmetic operators."""

from __future__ import annotations

from fractions import Fraction

from lark import Token

from stepcheck.script.context import Context, Rule
from stepcheck.script.errors import MAX_DIGITS, ScriptError, Syntax
from stepcheck.script.matrices import Placed, alike, as_matrix, number_or_matrix, product, transposed
from stepcheck.terms import Kind, Term, make, node, number


def _literal(context: Context, token: Token) -> Term:
    text = token.value
    digits, _, exponent = text.lower().partition("e")
    if len(text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        raise ScriptError(token, f"a number may have at most {MAX_DIGITS:,} digits", "write it as a power, like `10^k`")
    if exponent and context.scope.get(text[len(digits)] + exponent * exponent.isdigit()):
        help = f"write `{digits} * 10^({exponent})`, or `{digits} * {text[len(digits) :]}`"
        raise ScriptError(token, f"`{text}` can be read in two ways", help)
    if text.startswith("-"):
        return node("neg", number(-int(text)))
    return number(int(text)) if text.isdigit() else make("decimal", (number(Fraction(text)),), text)


def _sum(context: Context, tree: Syntax) -> Term:
    operands = [(number_or_matrix(context, each), each) for each in tree.children[::2]]
    first, *rest = alike(context, operands, "add")
    signs = tree.children[1::2]
    return node("add", first, *[t if sign == "+" else node("neg", t) for sign, t in zip(signs, rest, strict=True)])


def _product(context: Context, tree: Syntax) -> Term:
    first, *rest = tree.children
    factors: list[Placed] = [(number_or_matrix(context, first), first)]
    for sign, operand in zip(rest[::2], rest[1::2], strict=True):
        term = number_or_matrix(context, operand)
        if sign == "*":
            factors.append((term, operand))
            continue
        try:
            divisor = context.checked(term, Kind.REAL, operand)
        except ScriptError:
            raise ScriptError(operand, "cannot divide by a vector or matrix", "multiply by `inv(...)`") from None
        factors = [(context.within_limits(node("div", product(context, factors), divisor), operand), operand)]
    return product(context, factors)


def _signed(context: Context, tree: Syntax) -> Term:
    sign, operand = tree.children
    term = context.term(operand)
    if term.kind is Kind.INFINITE and term.op == "neg" and sign == "-":
        return term.args[0]
    if term.kind not in (Kind.MATRIX, Kind.INFINITE):
        term = context.checked(term, Kind.REAL, operand)
    return node("neg", term) if sign == "-" else term


def _power(context: Context, tree: Syntax) -> Term:
    left, right = tree.children
    base = context.term(left)
    exponent = _literal(context, right) if isinstance(right, Token) else context.term(right)
    if Kind.SET in (base.kind, exponent.kind):
        if base.kind is Kind.SET and exponent.kind is not Kind.SET and not context.is_vague(exponent):
            raise ScriptError(right, "tuples are indexed by a finite set", "write `V^(1..n)`")
        return node("tuples", context.checked(base, Kind.SET, left), exponent)
    if base.kind is Kind.MATRIX:
        base = as_matrix(context, base, left, square=True)
    else:
        base = context.checked(base, Kind.REAL, left)
    return node("pow", base, context.checked(exponent, Kind.REAL, right))


def _factorial(context: Context, tree: Syntax) -> Term:
    (operand,) = tree.children
    if operand.data == "factorial":
        raise ScriptError(tree, "`!!` can be read in two ways", "write `(n!)!`, or a double factorial with `prod(...)`")
    return node("factorial", context.number(operand))


RULES: dict[str, Rule] = {
    "number": lambda context, tree: _literal(context, tree.children[0]),
    "sum": _sum,
    "product": _product,
    "signed": _signed,
    "power": _power,
    "superscript": _power,
    "factorial": _factorial,
    "transpose": transposed,
}
