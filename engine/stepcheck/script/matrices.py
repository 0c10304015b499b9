"""Check the shapes in sums, products and comparisons."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.script.context import Context, unabbreviated
from stepcheck.script.errors import Place, ScriptError, Syntax
from stepcheck.terms import ONE, WHOLE, ZERO, Kind, Term, mul, node, shape
from stepcheck.terms.shapes import Shape

Placed = tuple[Term, Place]


def shape_at(term: Term, place: Place) -> Shape:
    found = shape(term)
    if found is None:
        raise ScriptError(place, "the shape of this matrix depends on a bound variable")
    return found


def described(term: Term) -> str:
    found = shape(term)
    if found is None:
        return "a number"
    rows, columns = (_size(each) for each in found)
    return f"a vector of length {rows}" if found[1] is ONE else f"a {rows} × {columns} matrix"


def _size(term: Term) -> str:
    if term.op in ("add", "mul"):
        return "(" + (" + " if term.op == "add" else "*").join(map(_size, term.args)).replace("+ -", "- ") + ")"
    return "-" + _size(term.args[0]) if term.op == "neg" else repr(term)


def dimension(context: Context, tree: Syntax) -> Term:
    term = unabbreviated(context.number(tree))
    if not context.is_vague(term) and (term.kind not in WHOLE or term.random or term is ZERO or term.op == "neg"):
        raise ScriptError(tree, "a dimension must be a fixed integer, at least 1", "use a variable declared `nat`")
    return term


def number_or_matrix(context: Context, tree: Syntax) -> Term:
    term = context.term(tree)
    return term if term.kind is Kind.MATRIX else context.checked(term, Kind.REAL, tree)


def as_matrix(context: Context, term: Term, place: Place, square: bool = False) -> Term:
    """A 1 × 1 product becomes a matrix again."""
    if unabbreviated(term).op == "scalar":
        term = unabbreviated(term).args[0]
    context.checked(term, Kind.MATRIX, place)
    if square and not context.is_vague(term) and len(set(shape_at(term, place))) > 1:
        raise ScriptError(place, f"expected a square matrix, found {described(term)}")
    return term


def alike(context: Context, operands: Sequence[Placed], verb: str) -> list[Term]:
    """The operands, all numbers or all of one shape. `zeros(n)` and `0` take the shape of the others."""
    terms = [term for term, _ in operands]
    matrices = [(term, place) for term, place in operands if term.kind is Kind.MATRIX]
    if not matrices or context.is_vague(*terms):
        return terms
    model, where = next((each for each in matrices if each[0].op != "zeros"), matrices[0])
    wanted = shape_at(model, where)
    if wanted == (ONE, ONE) and len(matrices) < len(terms):
        return [context.checked(term, Kind.REAL, place) for term, place in operands]
    fitted = []
    for term, place in operands:
        if term is ZERO or term is node("zeros", wanted[0], ONE):
            term = node("zeros", *wanted)
        if shape(term) != wanted:
            help = "a multiple of the identity is written `c * eye(n)`" if wanted[0] is wanted[1] else ""
            if term.kind is Kind.MATRIX:
                help = "transpose one of them with `'`" if shape(term) == wanted[::-1] else "the shapes must be equal"
            raise ScriptError(place, f"shape mismatch: cannot {verb} {described(model)} and {described(term)}", help)
        fitted.append(term)
    return fitted


def product(context: Context, factors: Sequence[Placed]) -> Term:
    """A product that is 1 × 1 is a number, and so is a leading part such as `x' * y` in `x' * y * A`."""
    terms = [term for term, _ in factors]
    if len(terms) == 1 or all(term.kind is not Kind.MATRIX for term in terms) or context.is_vague(*terms):
        return mul(*terms)
    done: list[Term] = []
    so_far: Shape | None = None
    for term, place in factors:
        if term.kind is Kind.MATRIX:
            rows, columns = shape_at(term, place)
            if so_far == (ONE, ONE) and rows is not ONE:
                done, so_far = [context.within_limits(node("scalar", mul(*done)), place)], None
            if so_far and so_far[1] is not rows:
                message = f"shape mismatch: cannot multiply {described(mul(*done))} by {described(term)}"
                help = "the columns on the left must match the rows on the right; is a `'` missing?"
                raise ScriptError(place, message, help)
            so_far = (so_far[0] if so_far else rows, columns)
        done.append(term)
    return node("scalar", mul(*done)) if so_far == (ONE, ONE) else mul(*done)


def transposed(context: Context, tree: Syntax) -> Term:
    term = context.term(tree.children[0])
    if term.kind is Kind.MATRIX or context.is_vague(term):
        return node("transpose", term)
    if unabbreviated(term).op == "scalar":
        return node("scalar", node("transpose", as_matrix(context, term, tree)))
    if any(part.op == "scalar" for part in term.subterms()):
        return context.checked(term, Kind.REAL, tree)
    help = "write a derivative as `diff(e, x)`, and a second variable as `x2`"
    raise ScriptError(tree, "only a vector or matrix can be transposed", help)
