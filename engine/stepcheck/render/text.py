"""Terms as script text, which reads back to the same term."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from stepcheck.render.printer import (
    Level,
    Printed,
    Printer,
    as_interval,
    digits_of,
    entry_indices,
    listed,
    split_domain,
)
from stepcheck.render.written import as_written
from stepcheck.terms import BINDERS, ONE, RELATIONS, TRUE, Kind, Symbol, Term

_NAMES = {
    "naturals": "nat", "integers": "integer", "reals": "real", "series": "sum", "limit": "lim",
    "derivative": "diff", "partial": "diff", "gradient": "grad",
}  # fmt: skip
_NESTING = ("sum", "series", "prod", "integral", "all", "any", "each")


def script_text(term: Term) -> str:
    """An outermost `all` is printed as `CLAIM for ...`, as it would stand after `assume`."""
    printer, term = _ScriptPrinter(), as_written(term)
    return printer.comprehension(term) if term.op == "all" else printer.text(term)


class _ScriptPrinter(Printer):
    SIGNS: ClassVar = {
        op: f" {sign} "
        for op, sign in (
            RELATIONS | {"add": "+", "neg": "-", "and": "and", "or": "or", "member": "in", "distributed": "~"}
        ).items()
    }

    def sign(self, op: str, term: Term) -> str:
        return f" propto[{self.text(term.args[2])}] " if op == "propto" else self.SIGNS[op]

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def form(self, term: Term) -> Printed:
        args, text = term.args, self.text
        match term.op:
            case "neg":
                return Printed("-" + text(args[0], Level.POWER), Level.FACTOR)
            case "mul":
                first = text(args[0], Level.FACTOR if args[0].op == "mul" else Level.PRODUCT)
                return Printed(" * ".join([first, *[text(arg, Level.POWER) for arg in args[1:]]]), Level.PRODUCT)
            case "div":
                return Printed(f"{text(args[0], Level.PRODUCT)} / {text(args[1], Level.POWER)}", Level.PRODUCT)
            case "pow":
                return Printed(f"{text(args[0], Level.POSTFIX)}^{text(args[1], Level.POWER)}", Level.POWER)
            case "tuples":
                return Printed(f"{text(args[0], Level.ATOM)}^{text(args[1], Level.ATOM)}", Level.POWER)
            case "factorial":
                return Printed(text(args[0], Level.ATOM) + "!", Level.POSTFIX)
            case "transpose":
                return Printed(text(args[0], Level.ATOM) + "'", Level.POSTFIX)
            case "not":
                return Printed("not " + text(args[0], Level.NOT), Level.NOT)
            case "range" | "ray":
                upper = text(args[1], Level.SUM) if args[1:] else "oo"
                return Printed(f"{text(args[0], Level.SUM)}..{upper}", Level.SUM)
        return Printed(self._binder(term) if term.op in BINDERS else self._atom(term))

    def _atom(self, term: Term) -> str:
        args, text = term.args, self.text
        match term.op:
            case "number" | "decimal":
                return digits_of(term)
            case "variable" | "bound":
                return self.symbol(term).name
            case "abbreviation":
                return self._applied(term.data, args[1:])
            case "apply" if args[0].op in ("variable", "bound"):
                return self._applied(self.symbol(args[0]), args[1:])
            case "entry" | "item":
                return f"{text(args[0], Level.POSTFIX)}[{self._commas(entry_indices(term))}]"
            case "zeros" if args[1] is ONE:
                return f"zeros({text(args[0])})"
            case "interval":
                return f"({self._commas(args)})"
            case "if":
                condition, then, otherwise = [text(arg, Level.OR) for arg in args]
                return f"({then} if {condition} else {otherwise})"
            case "P":
                return self._conditioned("P", listed(args[0]), args[1])
            case "E" | "Var" | "Cov":
                return self._conditioned(term.op, args[:-1], args[-1])
            case "independent":
                return self._conditioned(term.op, args[1:], args[0])
        name = _NAMES.get(term.op, term.op)
        return f"{name}({self._commas(args)})" if args else name

    def _commas(self, terms: Iterable[Term]) -> str:
        return ", ".join([self.text(term) for term in terms])

    def _applied(self, symbol: Symbol, arguments: tuple[Term, ...]) -> str:
        if not arguments:
            return symbol.name
        inner = self._commas(arguments)
        return f"{symbol.name}[{inner}]" if symbol.sort.indexed else f"{symbol.name}({inner})"

    def _conditioned(self, name: str, values: Iterable[Term], given: Term) -> str:
        condition = "" if given is TRUE else f" | {self._commas(listed(given))}"
        return f"{name}({self._commas(values)}{condition})"

    def _binder(self, term: Term) -> str:
        domain, body = term.args
        match term.op:
            case "derivative" | "partial" | "gradient":
                return self._derivative(term)
            case "at":
                value = self.text(domain, Level.SUM)
                with self.inside(self.fresh(term)) as symbol:
                    return f"at({self.text(body)}, {symbol.name} = {value})"
            case "filter":
                symbol = self.fresh(term)
                return f"{{{symbol.name} {self._range(symbol, term)}}}"
            case "tuple":
                return f"[{self.comprehension(term)}]"
            case "each":
                return self.comprehension(term)
        return f"{_NAMES.get(term.op, term.op)}({self.comprehension(term)})"

    def _derivative(self, term: Term) -> str:
        varied, point = self.varied(term), self.text(term.args[0], Level.SUM)
        symbol = varied or self.fresh(term)
        body, order = self.differentiated(term, symbol, Level.ARROW)
        call = f"{_NAMES[term.op]}({body}, {point if varied else symbol.name}{f', {order}' if order > 1 else ''})"
        return call if varied else f"at({call}, {symbol.name} = {point})"

    def comprehension(self, term: Term) -> str:
        return " ".join(self._clauses(term))

    def _clauses(self, term: Term) -> list[str]:
        """The innermost body, then a `for` clause for each of a run of like binders."""
        body, symbol = term.args[1], self.fresh(term)
        clause = f"for {symbol.name} {self._range(symbol, term)}"
        nests = term.op in _NESTING and _NAMES.get(body.op, body.op) == _NAMES.get(term.op, term.op)
        with self.inside(symbol):
            innermost, *clauses = self._clauses(body) if nests else [self.text(body)]
        return [innermost, clause, *clauses]

    def _range(self, symbol: Symbol, binder: Term) -> str:
        base, conditions = split_domain(binder)
        if base.op == "approach":
            point = self.text(base.args[0], Level.SUM)
            extent = f": nat -> {point}" if base.data == "nat" else f"-> {point}{base.data or ''}"
        elif base.kind is Kind.APPROACH:
            extent = f"-> {self.text(base)}"
        elif base.op == "interval" and binder.op in ("integral", "almost"):
            extent = "in " + "..".join([self.text(end, Level.SUM) for end in base.args])
        elif interval := as_interval(base):
            extent = f"in {interval[0]}{self._commas(interval[1:3])}{interval[3]}"
        elif base.op == "anything":
            extent = f"in {'random ' * symbol.sort.random}{symbol.sort.kind}"
        else:
            extent = f"in {self.text(base, Level.SUM)}"
        with self.inside(symbol):
            return " if ".join([extent, *[self.text(condition, Level.OR) for condition in conditions]])
