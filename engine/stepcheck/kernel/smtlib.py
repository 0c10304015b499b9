"""Core terms as SMT-LIB text. The intended meaning of the terms is always a model of what is written."""

from __future__ import annotations

from collections.abc import Hashable
from decimal import Decimal

from stepcheck.kernel.domains import membership
from stepcheck.terms import (
    ANYTHING,
    INTEGERS,
    OVER_OUTCOMES,
    SCALAR,
    WHOLE,
    Kind,
    Term,
    conjunction,
    implication,
    mul,
    opened,
    sort_of,
)

MAX_DEGREE = 6  # a higher power is an atom: Z3 does not count its work on those
_CONNECTIVES = {"true": "true", "false": "false", "not": "not", "and": "and", "or": "or", "implies": "=>"}
_ORDERS = {"eq": "=", "lt": "<", "le": "<="}


class Problem:
    """Whatever Z3 has no word for is an atom: an uninterpreted function of the numbers and statements inside it."""

    def __init__(self, functions: bool, quantifiers: bool, products: bool) -> None:
        self.functions, self.quantifiers, self.products = functions, quantifiers, products
        self.declarations: list[str] = []
        self.is_linear = True
        self._symbols: dict[Hashable, str] = {}
        self._texts: dict[Term, str] = {}
        self._bound: list[Term] = []

    def text(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = self._translate(term) or self._atom(term)
        return self._texts[term]

    def _sort(self, term: Term) -> str:
        return "Bool" if term.kind is Kind.BOOL else "Int" if term.kind in WHOLE and self.functions else "Real"

    def _as(self, sort: str, term: Term) -> str:
        return f"(to_real {self.text(term)})" if (sort, self._sort(term)) == ("Real", "Int") else self.text(term)

    def _translate(self, term: Term) -> str | None:
        op, args, sort = term.op, term.args, self._sort(term)
        if op == "number":
            return _numeral(term.data.numerator, term.data.denominator, sort)
        if op in _CONNECTIVES:
            return f"({_CONNECTIVES[op]} {' '.join(map(self.text, args))})" if args else op
        if op in _ORDERS and all(map(_is_plain, args)):
            shared = "Real" if "Real" in map(self._sort, args) else ""
            return f"({_ORDERS[op]} {self._as(shared, args[0])} {self._as(shared, args[1])})"
        if op == "member":
            spelled = membership(*args)
            if spelled is not term:
                return self.text(spelled)
            if args[1] is INTEGERS and self.functions:
                return f"(is_int {self.text(args[0])})"
            return None
        if op in ("all", "any"):
            return self._quantifier(term)
        if op == "if":
            return f"(ite {self.text(args[0])} {self._as(sort, args[1])} {self._as(sort, args[2])})"
        return self._arithmetic(term, sort)

    def _arithmetic(self, term: Term, sort: str) -> str | None:
        op, args = term.op, term.args
        zero, one, minus_one = ("0", "1", "(- 1)") if sort == "Int" else ("0.0", "1.0", "(- 1.0)")
        match op:
            case "mul" if events := [arg.args[0] for arg in args if arg.op == "indicator"]:  # so that it stays linear
                rest = mul(*[arg for arg in args if arg.op != "indicator"])
                return f"(ite {self.text(conjunction(*events))} {self._as(sort, rest)} {zero})"
            case "mul" if not self.products and args[0].op == "number" and len(args) > 2:
                return self._as(sort, mul(args[0], mul(*args[1:])))
            case "mul" | "pow" if not self.products and (op == "pow" or args[0].op != "number"):
                return None
            case "add" | "mul":
                self.is_linear &= op == "add" or (len(args) == 2 and args[0].op == "number")
                return f"({'+' if op == 'add' else '*'} {' '.join([self._as(sort, arg) for arg in args])})"
            case "pow" if args[1].op == "number":
                return self._power(term, sort)
            case "indicator":
                return f"(ite {self.text(args[0])} {one} {zero})"
            case "abs":
                return f"(let ((a {self.text(args[0])})) (ite (< a 0) (- a) a))"
            case "sign":
                return f"(let ((a {self.text(args[0])})) (ite (< a 0) {minus_one} (ite (> a 0) {one} {zero})))"
            case "min" | "max":
                text = self._as(sort, args[0])
                for arg in args[1:]:
                    text = f"(let ((a {text}) (b {self._as(sort, arg)})) (ite ({'<' if op == 'min' else '>'} a b) a b))"
                return text
            case "floor" if self.functions:
                return f"(to_int {self._as('Real', args[0])})"
            case "ceil" if self.functions:
                return f"(- (to_int (- {self._as('Real', args[0])})))"
        return None

    def _power(self, term: Term, sort: str) -> str | None:
        base, exponent = term.args[0], term.args[1].data
        top, order = exponent.numerator, exponent.denominator
        if max(abs(top), order) > MAX_DEGREE or (term.args[1].kind is not Kind.NAT and self._is_bound(base)):
            return None
        text, self.is_linear = self._as(sort, base), False
        if order > 1:  # of a negative base there is no root, and the power is some other number
            root = self._defined(
                ("root", base, order), f"(=> (>= {text} 0) (and (>= @ 0) (= (* {'@ ' * order}) {text})))"
            )
            if top == 1:
                return root
            inverse = self._defined(("inverse", base, order), f"(ite (= {root} 0) (= @ 0) (= (* @ {root}) 1))")
            product = f"(* 1.0 {f'{root if top > 0 else inverse} ' * abs(top)})"
            return self._defined(term, f"(=> (>= {text} 0) (= @ {product}))")
        if top < 0:
            text = self._defined(("inverse", base), f"(ite (= {text} 0) (= @ 0) (= (* @ {text}) 1))")
        return f"(let ((a {text})) (* {_numeral(1, 1, sort)}{' a' * abs(top)}))" if top else _numeral(1, 1, sort)

    def _defined(self, key: Hashable, constraint: str) -> str:
        """A real constant that meets `constraint`, in which it is written @."""
        if key not in self._symbols:
            name = self._declare(key, [], "Real")
            self.declarations.append(f"(assert {constraint.replace('@', name)})")
        return self._symbols[key]

    def _declare(self, key: Hashable, parameters: list[str], sort: str) -> str:
        name = self._symbols[key] = f"s{len(self._symbols)}"
        self.declarations.append(f"(declare-fun {name} ({' '.join(parameters)}) {sort})")
        return name

    def _is_bound(self, term: Term) -> bool:
        return not term.free.isdisjoint(self._bound)

    def _quantifier(self, term: Term) -> str | None:
        sort = sort_of(term)
        if not self.quantifiers or (term.args[0] is ANYTHING and (sort.kind not in SCALAR or any(sort[1:]))):
            return None
        bound, body = opened(term, *self._bound)
        guard = membership(bound, term.args[0])
        outer = self._texts
        name = f"v{len(self._bound)}"
        self._texts = {each: text for each, text in outer.items() if bound not in each.free} | {bound: name}
        self._bound.append(bound)
        floor = f"(>= {name} 0)" if bound.kind is Kind.NAT else "true"
        if term.op == "all":
            text = f"(forall (({name} {self._sort(bound)})) (=> {floor} {self.text(implication(guard, body))}))"
        else:
            text = f"(exists (({name} {self._sort(bound)})) (and {floor} {self.text(conjunction(guard, body))}))"
        self._bound.pop()
        self._texts = outer
        return text

    def _atom(self, term: Term) -> str:
        inner: list[Term] = []
        skeleton = _skeleton(term, inner, False) if self.functions else term
        sorts = [self._sort(each) if self.quantifiers or each.kind is Kind.BOOL else "Real" for each in inner]
        key = (skeleton, *sorts, self._sort(term))
        text = self._symbols.get(key) or self._declare(key, sorts, self._sort(term))
        if inner:
            text = f"({text} {' '.join(map(self._as, sorts, inner))})"
        if term.kind is Kind.NAT and not self._is_bound(term):
            self.declarations.append(f"(assert (>= {text} 0))")
        return text


def _is_plain(term: Term) -> bool:
    """Whether the term is a number or a statement, and not a family or function of them."""
    is_function = term.op == "lambda" or (term.op == "variable" and sort_of(term).parameters)
    return not is_function and (term.kind in SCALAR or term.kind is Kind.BOOL)


def _skeleton(term: Term, inner: list[Term], over_outcomes: bool) -> Hashable:
    """The shape of `term` once its largest closed plain parts have been moved to `inner`."""
    over_outcomes = over_outcomes or term.op in OVER_OUTCOMES
    shape: list[Hashable] = [term.op, term.data]
    for arg in term.args:
        if _is_plain(arg) and not arg.loose and not (over_outcomes and arg.random):
            inner.append(arg)
            shape.append(None)
        else:
            shape.append(_skeleton(arg, inner, over_outcomes))
    return tuple(shape)


def _numeral(top: int, bottom: int, sort: str) -> str:
    above, below = Decimal(abs(top)), Decimal(bottom)  # Python refuses to print an int of over 4,300 digits
    text = str(above) if sort == "Int" else f"{above}.0" if bottom == 1 else f"(/ {above}.0 {below}.0)"
    return f"(- {text})" if top < 0 else text
