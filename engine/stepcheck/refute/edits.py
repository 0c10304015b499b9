"""The small edits by which a slip differs from what was meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from stepcheck.terms import (
    BINDERS,
    ONE,
    RELATIONS,
    SCALAR,
    TWO,
    WHOLE,
    Kind,
    Term,
    add,
    make,
    mul,
    node,
    number,
    shape,
    within,
)

Edit = tuple[int, Term]  # how unlikely the slip is, and the edited term

_MOST_PARTS = 600  # of a term that is edited: the work grows as their square
_NUMERIC = (Kind.NAT, Kind.INTEGER, Kind.REAL, Kind.MATRIX)
_OTHER_OPERATORS = {
    "eq": ("le", "ge"), "lt": ("le", "gt"), "gt": ("ge", "lt"), "le": ("ge",), "ge": ("le",), "ne": ("eq",),
    "iff": ("implies",), "and": ("or",), "or": ("and",), "all": ("any",), "any": ("all",), "min": ("max",),
    "max": ("min",), "sin": ("cos",), "cos": ("sin",), "sinh": ("cosh",), "cosh": ("sinh",), "floor": ("ceil",),
    "ceil": ("floor",), "sum": ("prod",), "prod": ("sum",),
}  # fmt: skip
_REVERSIBLE = ("div", "binom", "beta", "P", "KL", "Normal", "Gamma", "Beta", "range")
_REMOVABLE = ("neg", "sqrt", "abs", "inv", "transpose", "not", "exp", "log", "ln", "factorial")


def small_edits(term: Term) -> Iterator[Term]:
    """Each distinct term that differs by one small edit: the likeliest first, and a right side before a left one."""
    if len(list(term.subterms())) > _MOST_PARTS:
        return
    editor = _Editor(term)
    if term.op in RELATIONS:
        left, right = term.args
        edits = [(cost, term.with_args((left, new))) for cost, new in editor.edits(right)]
        edits += [(cost + 10, term.with_args((new, right))) for cost, new in editor.edits(left)]
        edits += [(30, node(op, left, right)) for op in _OTHER_OPERATORS.get(term.op, ()) if _is_ordered(left, op)]
    else:
        edits = list(editor.edits(term))
    edits.sort(key=lambda edit: (edit[0], edit[1].size))
    yield from (new for new in dict.fromkeys(new for _, new in edits) if new is not term)


def _is_ordered(side: Term, relation: str) -> bool:
    return side.kind in SCALAR or relation not in ("le", "ge")


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else node("neg", term)


def _shifted(term: Term, step: int) -> Term:
    """`term + step`, merged with a number that already ends it."""
    *rest, last = term.args if term.op == "add" else (term,)
    written = last.args[0] if last.op == "neg" else last
    if written.op != "number":
        rest, total = [*rest, last], Fraction(step)
    else:
        total = (written.data if written is last else -written.data) + step
    return add(*rest, *([number(total)] if total > 0 else [node("neg", number(-total))] if total else []))


def _times(factor: Term, term: Term) -> Term:
    if term.op in ("neg", "div"):
        return term.with_args((_times(factor, term.args[0]), *term.args[1:]))
    return factor if term is ONE else mul(factor, *(term.args if term.op == "mul" else [term]))


def _doubled_and_halved(term: Term) -> list[Term]:
    """A number or a fraction stays one."""
    top, bottom = term.args if term.op == "div" else (term, ONE)
    if top.op != "number" or bottom.op != "number" or not bottom.data:
        return [_times(TWO, term), node("div", term, TWO)]
    values = [factor * top.data / bottom.data for factor in (2, Fraction(1, 2))]
    return [
        node("div", number(each.numerator), number(each.denominator)) if each.denominator > 1 else number(each)
        for each in values
    ]


def _fits(old: Term, new: Term) -> bool:
    """Whether `new` can stand where `old` does."""
    if Kind.MATRIX in (old.kind, new.kind):
        return old.kind is new.kind and shape(old) == shape(new) and _conforms(new)
    return old.kind is new.kind or (old.kind in SCALAR and new.kind in SCALAR)


def _conforms(term: Term) -> bool:
    sizes = [shape(arg) for arg in term.args if arg.kind is Kind.MATRIX] if term.op == "mul" else []
    return all(a and b and a[1] is b[0] for a, b in pairwise(sizes))


class _Editor:
    def __init__(self, whole: Term) -> None:
        subterms = list(whole.subterms())
        plain = [term for term in subterms if not term.loose and term.kind in _NUMERIC]
        self.names = [term for term in plain if _is_name(term)][:12]
        self.entries = [term for term in subterms if term.loose == 1 and _is_name(term)][:8]  # such as x[i]
        self.factors = [arg for term in subterms if term.op in ("mul", "div") for arg in term.args if arg in plain]

    def edits(self, term: Term, scope: Sequence[Term] = (), parent: str = "") -> Iterator[Edit]:
        yield from ((cost, new) for cost, new in self.here(term, [*scope, *self.names], parent) if _fits(term, new))
        if term.op in ("abbreviation", "decimal", "shaped", "variable"):
            return
        for place, arg in enumerate(term.args):
            if place == 0 and term.op in ("apply", "derivative", "partial", "gradient"):
                continue
            inner = [*_scope_of(term, scope), *self.entries] if term.op in BINDERS and place else scope
            role = "exponent" if (term.op, place) == ("pow", 1) else term.op
            for cost, new in self.edits(arg, inner, role):
                yield cost, term.with_args((*term.args[:place], new, *term.args[place + 1 :]))

    def here(self, term: Term, names: Sequence[Term], parent: str) -> Iterator[Edit]:
        """The edits of this node itself, and not of its operands."""
        op, args = term.op, term.args
        yield from ((3, make(other, args, term.data)) for other in _OTHER_OPERATORS.get(op, ()) if _suits(term, other))
        if op in _REMOVABLE or op == "pow":
            yield (0 if op == "neg" else 2), args[0]
        if op in ("mul", "add") or (op == "div" and args[1].kind in SCALAR):
            for place in range(op == "div", len(args)):
                rest = (*args[:place], *args[place + 1 :])
                yield (4 if op == "add" else 1 if args[place] is TWO else 2), (add if op == "add" else mul)(*rest)
        if op in _REVERSIBLE and args[1].op not in ("true", "given"):
            yield 2, term.with_args(args[::-1])
        if op in ("apply", "entry") and len(args) == 3:
            yield 1, term.with_args((args[0], args[2], args[1]))
        if op == "mul" and term.kind is Kind.MATRIX:
            yield from ((2, term.with_args(_swapped(args, i, j))) for i, j in combinations(range(len(args)), 2))
        if op in ("add", "mul", "div", "P", "eq") and term.size < 40:
            yield from _exchanges(term)
        if op == "P" or op == "E":
            yield 4, term.with_args((args[0], make("true")))
        if term.kind is Kind.BOOL and term.random and op in ("variable", "apply"):
            yield 3, node("not", term)
        if _is_name(term) or op == "bound" or (op == "number" and parent in ("range", "ray")):
            yield from ((3, name) for name in names if _may_be_confused(term, name))
        if (term.kind in _NUMERIC and op != "variable") or term.kind in SCALAR:
            yield from self.arithmetic(term, names, parent)

    def arithmetic(self, term: Term, names: Sequence[Term], parent: str) -> Iterator[Edit]:
        index = parent in ("range", "ray", "apply", "entry", "binom", "factorial", "gamma", "beta", "exponent")
        if term.kind in SCALAR and (index or term.op == "number" or (parent != "add" and term.kind in WHOLE)):
            yield from ((1 if index else 3, _shifted(term, step)) for step in (1, -1))
        elif term.op == "add" and term.kind in SCALAR:
            yield from ((4, _shifted(term, step)) for step in (1, -1))
        if parent in ("range", "ray", "entry"):
            return
        if parent not in ("mul", "div", "neg"):
            yield 0, _negated(term)
            yield from ((1, each) for each in _doubled_and_halved(term))
            for factor in dict.fromkeys([*names, *self.factors]):
                if factor.kind in SCALAR and factor.op != "number" and (term.random or not factor.random):
                    yield 5, _times(factor, term)
                    yield 6, node("div", term, factor)
        if term.kind is Kind.MATRIX:
            size = shape(term)
            yield 2, node("transpose", term)
            yield from [(2, node("inv", term))] if size and size[0] is size[1] else []
        elif term.op != "number":
            yield 2, node("pow", term, TWO)
            yield 3, node("div", ONE, term)
            yield 4, node("sqrt", term)
            yield from [(2, node("abs", term))] if _is_name(term) else []


def _suits(term: Term, other: str) -> bool:
    return _is_ordered(term.args[0], other) and (term.kind is not Kind.MATRIX or other == "sum")


def _may_be_confused(term: Term, name: Term) -> bool:
    alike = within(name.kind, term.kind) or {name.kind, term.kind} <= WHOLE or "bound" in (term.op, name.op)
    return alike and name.random == term.random


def _is_name(term: Term) -> bool:
    """Whether it is a variable or an entry that has a value of its own."""
    if term.op == "variable":
        return not term.data.sort.parameters and term.kind is not Kind.MATRIX
    return term.op == "shaped" or (term.op in ("apply", "abbreviation") and len(term.args) <= 3)


def _scope_of(binder: Term, outer: Sequence[Term]) -> list[Term]:
    """The bound variables and entries that can be named inside a binder."""
    indices = [make("bound", (), (each.data[0] + 1, each.data[1])) for each in outer if each.op == "bound"]
    own = make("bound", (), (0, binder.data.sort))
    return [*([own] if _is_index(own) else []), *indices, *dict.fromkeys(_entries(binder.args[1]))]


def _is_index(bound: Term) -> bool:
    return bound.kind in SCALAR and not bound.data[1].parameters


def _entries(term: Term) -> Iterator[Term]:
    if term.loose and _is_name(term):
        yield term
    elif term.loose and term.op not in BINDERS:
        for arg in term.args:
            yield from _entries(arg)


def _swapped(args: tuple[Term, ...], i: int, j: int) -> tuple[Term, ...]:
    return tuple(args[j] if k == i else args[i] if k == j else arg for k, arg in enumerate(args))


def _exchanges(term: Term) -> Iterator[Edit]:
    """The term with two of its variables in each other's places."""
    leaves = [each for each in term.subterms() if each.op in ("variable", "shaped") and _is_name(each)]
    for a, b in combinations(leaves[:6], 2):
        if (a.kind, a.random, shape(a)) == (b.kind, b.random, shape(b)):
            yield 4, _exchanged(term, {a: b, b: a})


def _exchanged(term: Term, pair: dict[Term, Term]) -> Term:
    if term in pair or term.op in ("abbreviation", "shaped"):
        return pair.get(term, term)
    return term.with_args(tuple(_exchanged(arg, pair) for arg in term.args))
