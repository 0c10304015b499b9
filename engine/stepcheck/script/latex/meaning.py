"""Phrases to terms, by way of the script's own rules, so that both notations are checked alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lark import Token

from stepcheck.script.context import Argument, Context
from stepcheck.script.errors import Syntax, rewritten
from stepcheck.script.latex.phrases import declared_as, indices_among
from stepcheck.script.tokens import retyped
from stepcheck.terms import ONE, RELATIONS, WHOLE, Kind, Term, node, shape
from stepcheck.tex.idioms import INFINITE, MINUS_ONE, UNIT, as_range, spelt_out, term_by_term, unprimed
from stepcheck.tex.matrices import written_out
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.vocabulary import COUNTERS, DISCRETE

Part = Node | Term  # a phrase, or what one has been found to mean

_CONSTANTS = {
    "Omega": "sure", "empty": "empty", "true": "true", "false": "false", "R_bb": "real", "Z_bb": "integer",
    "N_bb": "nat", "N_bb_0": "nat",
}  # fmt: skip
_CONNECTIVES = {"and": "conjunction", "or": "disjunction", "not": "negated"}
_ZERO = Node("number", "0")
_CONSTRUCTS = {
    "tuple": "a list of values", "set": "this kind of set", "whole": "a sum or integral with no limits",
    "dots": "an ellipsis whose pattern is not clear",
}  # fmt: skip


@dataclass(frozen=True)
class Translator:
    """Each phrase becomes one node of a script's syntax. Its parts wait until a rule asks for them, in its scope."""

    context: Context
    place: Syntax

    def _token(self, text: str) -> Token:
        return retyped(self.place.children[0], "NAME", text)

    def _tree(self, rule: str, *children: Any) -> Syntax:
        parts = [self._later(each) if isinstance(each, Node | Term) else each for each in children]
        return rewritten(self.place, rule, parts)

    def _later(self, part: Part) -> Syntax:
        return rewritten(self.place, "latex", [self.place.children[0], part])

    def _value(self, phrase: Node) -> Term:
        return self.context.term(self._later(phrase))

    def _by(self, rule: str, *children: Any) -> Term:
        return self.context.reading.rules[rule](self.context, self._tree(rule, *children))

    def _infix(self, rule: str, sign: Any, operands: Sequence[Part]) -> Term:
        return self._by(rule, *[each for operand in operands for each in (sign, operand)][1:])

    def _arguments(self, parts: Sequence[Part | Syntax]) -> Syntax:
        return self._tree("arguments", *parts)

    def _builtin(self, name: str, *arguments: Part | Syntax, given: Sequence[Node] = ()) -> Term:
        """No declaration hides it: `\\Gamma` is not the script's `gamma`."""
        builtins = self.context.reading.builtins
        if name not in builtins:
            raise Unreadable(f"`{name}` as it is used here")
        call = self._tree(
            "call", self._token(name), self._arguments(arguments), self._arguments(given) if given else None
        )
        return builtins[name](self.context, call)

    def _name(self, symbol: Node) -> Token:
        return self._token(declared_as(symbol.text, self.context.scope))

    def _written(self, phrase: Node) -> Syntax:
        """For a rule that looks at how its operand is written: as a name, a range or an interval."""
        phrase = as_range(phrase)
        if phrase.kind == "symbol" and (phrase.kids or self.context.scope.get(self._name(phrase))):
            name = self._tree("name", self._name(phrase))
            return self._tree("index", name, *phrase.kids) if phrase.kids else name
        if phrase.kind in ("range", "interval"):
            return self._tree("range", *phrase.kids)
        if phrase.kind == "tuple" and len(phrase.kids) == 2 and phrase.text:
            low, high = phrase.kids
            return self._tree("interval", phrase.text[0], low, ",", high, ")" if phrase.text[-1] == "(" else "]")
        return self._generator(phrase) if phrase[:2] == ("big", "each") else self._later(phrase)

    def term(self, phrase: Node) -> Term:
        kind, kids = phrase.kind, phrase.kids
        match kind:
            case "number" if phrase.text.count(".") < 2:
                return self._by("number", self._token(phrase.text))
            case "constant":
                return node("exp", ONE) if phrase.text == "e" else node(phrase.text)
            case "symbol":
                return self._symbol(phrase)
            case "call" if not phrase.text and not kids[0].kids:
                return self._by("call", self._name(kids[0]), self._arguments([*map(self._written, kids[1:])]), None)
            case "add":
                return self._infix("sum", "+", kids)
            case "neg":
                return self._by("signed", "-", *kids)
            case "mul" | "div":
                return self._infix("product", "*" if kind == "mul" else "/", kids)
            case "pow":
                base = self._value(kids[0])
                is_inverse = base.kind is Kind.MATRIX and kids[1] == MINUS_ONE
                return self._builtin("inv", base) if is_inverse else self._by("power", base, kids[1])
            case "factorial" | "transpose":
                return self._by(kind, *kids)
            case "function" if (other := spelt_out(phrase)) is not phrase:
                return self.term(other)
            case "function" | "law" | "binom":
                return self._builtin(phrase.text or kind, *kids)
            case "abs" | "norm" | "entry" | "filled" | "table":
                return self._matrix(phrase)
            case "range":
                return self._by("range", *kids)
            case "big":
                return self._binder(phrase)
            case "derivative" | "slope" | "at":
                return self._calculus(phrase)
        return self._statement(phrase) or self._chance(phrase)

    def _symbol(self, phrase: Node) -> Term:
        name = self._name(phrase)
        if not self.context.scope.get(name) and not phrase.kids:
            if phrase.text in _CONSTANTS:
                return self.context.reading.constants[_CONSTANTS[phrase.text]]
            if phrase.text == "0_vec":
                return self.term(_ZERO)
        written = self._tree("name", name)
        return self._by("index", written, *phrase.kids) if phrase.kids else self._by("name", name)

    def _matrix(self, phrase: Node) -> Term:
        kind, kids = phrase.kind, phrase.kids
        if kind == "table":
            return written_out([[self.context.number(self._later(each)) for each in line.kids] for line in kids])
        if kind == "filled":
            if phrase.text == "1" or (phrase.text == "I" and len(set(kids)) > 1):
                raise Unreadable(f"`{phrase.text}` with this subscript")
            return self._builtin("eye", kids[0]) if phrase.text == "I" else self._builtin("zeros", *kids)
        inner = self._value(kids[0])
        size = shape(inner)
        if kind == "entry":
            return self._by("index", inner, *indices_among(kids[1:], 2 if size and ONE not in size else 1))
        if size is None:
            return self._builtin(kind if self.context.is_vague(inner) else "abs", inner)
        if phrase.text == "spectral" and ONE not in size:
            raise Unreadable("the spectral norm of a matrix")
        return self._builtin("det" if kind == "abs" and size[1] is not ONE else "norm", inner)

    def _generator(self, phrase: Node) -> Syntax:
        variable, domain, body, *conditions = phrase.kids
        if variable.kind != "symbol":
            raise Unreadable("an operator over something that is not a variable")
        if variable.kids:  # x_1 of a family, as a variable of its own
            plain = Node("symbol", f"{variable.text}_{self.context.reading.nesting}")
            return self._generator(phrase.replaced(variable, plain))
        name = self._name(variable)
        if domain.kind == "approach":
            clause = self._tree("approach", name, self._limit_sort(phrase), domain.kids[0], domain.text or None)
        else:
            both = conditions[0] if len(conditions) == 1 else Node("and", "", tuple(conditions))
            clause = self._tree("clause", name, self._written(domain), both if conditions else None)
        nests = body[:2] == phrase[:2] == ("big", "each")
        innermost, *clauses = self._generator(body).children if nests else [body]
        return self._tree("generator", innermost, clause, *clauses)

    def _limit_sort(self, limit: Node) -> str:
        """As the limit says, or else the variable's declaration, or else its letter."""
        variable, approach, _, *conditions = limit.kids
        if conditions:
            sorts = {Node("relation", "member", (variable, Node("symbol", each))): each for each in ("N_bb", "R_bb")}
            if conditions[1:] or conditions[0] not in sorts:
                raise Unreadable("a limit with this condition")
            return _CONSTANTS[sorts[conditions[0]]]
        declared = self.context.scope.get(self._name(variable))
        counts = declared.kind in WHOLE if isinstance(declared, Term) else variable.text in COUNTERS
        return "nat" if counts and approach.kids[0] == INFINITE else "real"

    def _binder(self, phrase: Node) -> Term:
        if listed := term_by_term(phrase):
            return self.term(listed)
        op, generator = phrase.text, self._generator(phrase)
        if op == "filter":
            return self._by("subset", *generator.children[1].children)
        if op == "each":
            return self._by("tuple", *generator.children)
        return self._builtin("lim" if op == "limit" else op, generator)

    def _calculus(self, phrase: Node) -> Term:
        if phrase.kind == "slope":
            return self._slope(phrase)
        variable, *rest = phrase.kids
        by = self._written(variable)
        if phrase.kind == "derivative":
            return self._builtin("grad" if self._value(variable).kind is Kind.MATRIX else "diff", *rest, by)
        value, body = rest
        if INFINITE in (value, *value.kids[: value.kind == "neg"]):
            return self.term(Node("big", "limit", (variable, Node("approach", "", (value,)), body)))
        if variable.kind == "symbol" and not variable.kids and not self.context.scope.get(self._name(variable)):
            inner = self.context.inner()  # as in `[t^2]_{t=0}^{1}`, where nothing else speaks of t
            inner.scope.add(self._name(variable).value, inner.fresh(self._name(variable)))
            return Translator(inner, self.place).term(phrase)
        return self._builtin("at", body, self._tree("comparison", by, self._tree("relation", "="), value))

    def _slope(self, phrase: Node) -> Term:
        """`f''(a)`."""
        call, order = unprimed(phrase)
        if call.kind != "call":
            raise Unreadable("a prime on this function")
        function, point, *others = call.kids
        primed = function._replace(text=function.text + "_prime" * order)
        if self.context.scope.get(self._name(primed)):
            return self.term(call._replace(kids=(primed, point, *others)))
        if others:
            raise Unreadable("a prime on a function of several arguments")
        inner, variable = self.context.inner(), Node("symbol", "u" if function.text == "t" else "t")
        inner.scope.add(variable.text, Argument(self.context.number(self._later(point))))
        slope = call._replace(kids=(function, variable))
        arguments = slope, self._tree("name", self._token(variable.text)), Node("number", str(order))
        return Translator(inner, self.place)._builtin("diff", *arguments)

    def _statement(self, phrase: Node) -> Term | None:
        kind, kids = phrase.kind, phrase.kids
        match kind:
            case "and" | "or" | "not":
                return self._by(_CONNECTIVES[kind], *kids)
            case "iff" | "implies":
                return self._infix("arrows", RELATIONS[kind], kids)
            case "relation":
                return self._relation("eq" if phrase.text == "define" else phrase.text, *kids)
            case "property":
                return self._builtin(phrase.text, *map(self._written, kids[0].kids), given=kids[1].kids)
            case "cases" if kids[1:] == (NOTHING,):
                return self._value(kids[0])
            case "cases" if len(kids) > 2 and kids[1] is not NOTHING:
                return self._by("choice", kids[0], kids[1], phrase._replace(kids=kids[2:]))
            case "cases":
                raise Unreadable("cases that do not end in `otherwise`")
        return None

    def _relation(self, op: str, left: Node, right: Node) -> Term:
        if op == "outside":
            return node("not", self._relation("member", left, right))
        if op == "member" and right == Node("symbol", "R_bb_plus"):
            return self._relation("lt", _ZERO, left)
        if op == "member" and right.kind == "set" and as_range(right) is right and not right.text.strip(","):
            return self._by("disjunction", *[Node("relation", "eq", (left, each)) for each in right.kids])
        if op in ("member", "distributed"):
            return self._by("membership" if op == "member" else op, left, self._written(right))
        if op == "lt" and right == INFINITE:
            return self._finite(left)
        if op not in RELATIONS:
            raise Unreadable(f"a relation of the kind `{op}`")
        return self._infix("comparison", self._tree("relation", RELATIONS[op]), [left, right])

    def _finite(self, phrase: Node) -> Term:
        """`E|X|^k < oo` says that X has k moments."""
        if phrase[:2] == ("moment", "E") and phrase.kids[1:] == (Node("tuple"), NOTHING):
            (value, *others) = phrase.kids[0].kids
            size, order = value.kids if value.kind == "pow" else (value, UNIT)
            if size.kind == "abs" and not others:
                return self._builtin("moments", *size.kids, order)
        return self._builtin("defined", phrase)

    def _chance(self, phrase: Node) -> Term:
        kind, kids = phrase.kind, phrase.kids
        if kind == "chance" or (kind == "moment" and kids[2] is NOTHING):
            return self._builtin(phrase.text or "P", *kids[0].kids, given=kids[1].kids)
        if kind == "divergence":
            return self._builtin("KL", *kids)
        if kind == "density":
            return self._builtin("pmf" if kids[0].text in DISCRETE else "pdf", *kids)
        raise Unreadable(_CONSTRUCTS.get(kind, f"`{phrase.text or kind}` as it is used here"))
