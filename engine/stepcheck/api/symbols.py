"""A caller's SymPy symbols as the variables of a script, and back."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

import sympy

from stepcheck.script.functions import CONSTANTS
from stepcheck.script.layout import KEYWORDS
from stepcheck.script.reader import BUILT_IN_NAMES
from stepcheck.script.tokens import RESERVED, lines_of_tokens
from stepcheck.symbolic.assumptions import described
from stepcheck.symbolic.reading import Reader
from stepcheck.symbolic.vocabulary import Expression, Untranslatable
from stepcheck.symbolic.writing import Writer
from stepcheck.terms import INTEGERS, REALS, Kind, Sort, Term, bind, mul, node, variable

_USUAL_VARIABLES = {"beta", "gamma", "Beta", "Gamma", "E", "P"}  # built-in names that a symbol may keep
_TAKEN = {*BUILT_IN_NAMES, *CONSTANTS, *KEYWORDS, *RESERVED, "by", "as", "expect", "propto"} - _USUAL_VARIABLES


class Symbols(Reader):
    """Reads all the expressions of one step. A symbol that assumes nothing is a real, unless it is in `naturals`."""

    def __init__(self, expressions: Collection[Expression], naturals: Collection[str] = ()) -> None:
        super().__init__()
        self.heads: dict[str, Expression] = {}  # by their names in the script
        self.written: dict[str, Term] = {}  # each as a `let` would give it, but for those that assume nothing
        self.facts: list[Term] = []
        self._terms: dict[tuple[Expression, int], Term] = {}
        functions = [head for head in (sympy.beta, sympy.gamma) if any(each.has(head) for each in expressions)]
        self._taken = _TAKEN | {head.__name__ for head in functions}
        for symbol in {symbol for each in expressions for symbol in each.atoms(sympy.Symbol)}:
            if _is_plain(symbol) and self.name(symbol) in naturals:
                self.know_natural(symbol)

    def name(self, symbol: Expression) -> str:
        r"""`\theta_{1}` and `θ_1` are both `theta_1`."""
        spelt = re.sub(r"[\\{}]", "", str(symbol.name)).replace("'", "_prime")
        words = [token.value for line in lines_of_tokens(spelt.replace("#", "_")) for token in line]
        name = re.sub(r"^(?=\d|$)|\W", "_", "_".join(words))
        return name + "_" * (name in self._taken or isinstance(symbol, sympy.Dummy))

    def term(self, expression: Expression) -> Term:
        if type(expression) is sympy.Mul and expression.is_commutative:  # in the order in which SymPy prints it
            return mul(*map(self.term, sorted(expression.args, key=sympy.default_sort_key)))
        is_root = type(expression) is sympy.Pow and expression.exp is sympy.S.Half
        return node("sqrt", self.term(expression.base)) if is_root else super().term(expression)

    def free(self, head: Expression, arity: int = 0) -> Term:
        if (head, arity) not in self._terms:
            self._terms[head, arity] = self._declared(head, arity)
        return self._terms[head, arity]

    def _declared(self, head: Expression, arity: int) -> Term:
        name = self._unused_name(head)
        self.heads[name] = head
        if isinstance(head, sympy.MatrixSymbol):
            self.written[name] = node("shaped", variable(name, Kind.MATRIX), *map(self.term, head.shape))
            return self.written[name]
        is_indexed = isinstance(head, sympy.IndexedBase)
        assumptions = head.default_assumptions if arity and not is_indexed else head.assumptions0
        kind, facts = described(str(head.name), dict(assumptions))
        parameters = [variable("i" if is_indexed else "t", Kind.REAL, -1 - place) for place in range(arity)]
        own = variable(name, Sort(kind, False, (Kind.INTEGER if is_indexed else Kind.REAL,) * arity, is_indexed))
        for fact in facts:
            statement = fact(node("apply", own, *parameters) if arity else own)
            for each in parameters:
                statement = bind("all", INTEGERS if is_indexed else REALS, each, statement, each.data.name)
            self.facts.append(statement)
        if arity or not _is_plain(head):
            self.written[name] = own
        return own

    def _unused_name(self, head: Expression) -> str:
        name = self.name(head)
        while other := [each for taken, each in self.heads.items() if taken == name]:
            if other[0].name == head.name and not any(isinstance(each, sympy.Dummy) for each in (head, *other)):
                raise Untranslatable(f"SymPy has two different things named `{head.name}` here: make it once")
            name += "_"
        return name


def _is_plain(symbol: Expression) -> bool:
    return bool(symbol.assumptions0 == {"commutative": True})


def in_callers_symbols(term: Term, heads: Mapping[str, Expression]) -> Expression:
    writer = Writer()
    plain = {name: head for name, head in heads.items() if isinstance(head, sympy.Symbol) and _is_plain(head)}
    writer.heads |= {each: heads[each.data.name] for each in term.free if each.data.name in heads.keys() - plain.keys()}
    expression = writer.expression(term)  # in which a plain symbol still has the sort that was inferred for it
    return expression.xreplace(
        {own: plain[each.data.name] for each, own in writer.heads.items() if each.data.name in plain}
    )
