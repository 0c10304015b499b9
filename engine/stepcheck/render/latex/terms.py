"""Written terms as LaTeX, in the author's order and notation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import ClassVar

from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.binders import BinderPrinter, words
from stepcheck.render.latex.breaks import AT_CLAUSE, AT_RELATION, AT_SUM, unmarked
from stepcheck.render.latex.measure import width
from stepcheck.render.printer import Level, Printed, digits_of, entry_indices, listed, visible
from stepcheck.render.written import as_written
from stepcheck.terms import BINDERS, ONE, TRUE, Kind, Symbol, Term, instance
from stepcheck.tex.vocabulary import DENSITIES, OF_ONE, OF_SEVERAL

_RELATIONS = {
    "eq": "=", "ne": r"\ne", "lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge", "member": r"\in",
    "distributed": r"\sim", "propto": r"\propto", "iff": r"\iff", "implies": r"\implies",
}  # fmt: skip
_CONSTANTS = {
    "pi": r"\pi", "oo": r"\infty", "sure": r"\Omega", "empty": r"\emptyset", "true": r"\text{true}",
    "false": r"\text{false}", "naturals": r"\mathbb{N}", "integers": r"\mathbb{Z}", "reals": r"\mathbb{R}",
}  # fmt: skip
_FUNCTIONS = {
    **{name: "\\" + name for name in ("log", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det")},
    **{"a" + name: r"\arc" + name for name in ("sin", "cos", "tan")},
    "trace": r"\operatorname{tr}",
}
_CALLS = {
    "gamma": r"\Gamma", "digamma": r"\psi", "beta": r"\mathrm{B}", "min": r"\min", "max": r"\max",
    "sign": r"\operatorname{sgn}", "Normal": r"\mathcal{N}", "interval": "",
}  # fmt: skip
_FENCES = {
    "abs": (r"\lvert", r"\rvert"), "norm": (r"\lVert", r"\rVert"),
    "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil"),
}  # fmt: skip
_PROPERTIES = OF_ONE | OF_SEVERAL
_WIDEST_EXPONENT = 6.5  # ems, past which e^x is written exp(x)


def latex_text(term: Term, notation: Mapping[Symbol, str] | None = None) -> str:
    """For a display, on one line. Core terms are respelt first."""
    return unmarked(LatexPrinter(notation or {}, Style.DISPLAY).text(as_written(term)))


class LatexPrinter(BinderPrinter):
    SIGNS: ClassVar = {
        **{op: f" {AT_RELATION}{sign} " for op, sign in _RELATIONS.items()},
        **{op: f" {AT_CLAUSE}{_RELATIONS[op]} " for op in ("iff", "implies")},
        "add": f" {AT_SUM}+ ",
        "neg": f" {AT_SUM}- ",
        "and": words("and"),
        "or": words("or"),
    }

    def sign(self, op: str, term: Term) -> str:
        if op in ("and", "or") and _is_set(term):
            return f" {AT_SUM}" + (r"\cap " if op == "and" else r"\cup ")
        if op == "propto":
            return rf" {AT_RELATION}\propto_{{{self.small(term.args[2])}}} "
        return self.SIGNS[op]

    def operand(self, term: Term, parent: Term, wanted: Level) -> str:
        if parent.op in ("and", "or") and term.op in ("and", "or") and _is_set(term):
            wanted = Level.NOT  # by custom, intersection binds no tighter than union
        if parent.op in ("eq", "ne") and term.kind is Kind.BOOL and term.random:
            return self.event(term)
        return self.text(term, wanted)

    def form(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op in BINDERS:
            return self.binder(term)
        if op in _CONSTANTS:
            return Printed(_CONSTANTS[op])
        if op in _FUNCTIONS:
            return self.function(_FUNCTIONS[op], args[0])
        if op in _FENCES:
            return Printed(self.bracketed(self.text(args[0]), *_FENCES[op]))
        if op in _PROPERTIES:
            return self._property(term)
        called = self._arithmetic(term) or self._indexed(term) or self._probability(term) or self._logic(term)
        return called or Printed(_CALLS.get(op, rf"\operatorname{{{op}}}") + self.bracketed(self.commas(args)))

    def _arithmetic(self, term: Term) -> Printed | None:
        args = term.args
        match term.op:
            case "number" | "decimal":
                digits, _, exponent = digits_of(term).lower().partition("e")
                return (
                    Printed(rf"{digits} \times 10^{{{int(exponent)}}}", Level.PRODUCT) if exponent else Printed(digits)
                )
            case "neg":
                return self.negative(self.printed(args[0]))
            case "mul":
                return self.product(args)
            case "div":
                return self.quotient(*args)
            case "pow" | "tuples":
                return self.raised(args[0], self.small(args[1]))
            case "inv":
                return self.raised(args[0], "-1")
            case "transpose":
                return self.raised(args[0], r"\top")
            case "factorial":
                return Printed(self.base(args[0], Level.ATOM) + "!", Level.POWER)
            case "sqrt":
                return self.root(args[0])
            case "binom":
                return Printed(rf"\binom{{{self.small(args[0], Style.INLINE)}}}{{{self.small(args[1], Style.INLINE)}}}")
            case "exp":
                return self._exponential(args[0])
        return None

    def _exponential(self, exponent: Term) -> Printed:
        if exponent.size < 40 and not any(part.op in (*BINDERS, "exp") for part in exponent.subterms()):
            raised = self.small(exponent)
            if width(raised) < _WIDEST_EXPONENT:
                return (
                    Printed(r"\mathrm{e}") if exponent is ONE else Printed(rf"\mathrm{{e}}^{{{raised}}}", Level.POWER)
                )
        return Printed(r"\exp" + self.bracketed(self.text(exponent)))

    def _indexed(self, term: Term, indices: tuple[Term, ...] = ()) -> Printed | None:
        args = term.args
        match term.op:
            case "variable" | "bound":
                return self.named(self.symbol(term), (), indices)
            case "abbreviation":
                return self.named(term.data, args[1:], indices)
            case "apply" if args[0].op in ("variable", "bound"):
                return self.named(self.symbol(args[0]), args[1:], indices)
            case "entry" | "item":
                whole, indices = visible(args[0]), entry_indices(term)
                if whole.op in ("variable", "bound") or (whole.op == "abbreviation" and not whole.args[1:]):
                    return self._indexed(whole, indices)
                return Printed(f"{self.bracketed(self.text(whole))}_{{{self.indices(indices)}}}", Level.POWER)
            case "eye":
                return Printed(f"I_{{{self.small(args[0])}}}")
            case "zeros":
                rows, columns = [self.small(arg, wanted=Level.FACTOR) for arg in args]
                return Printed(rf"0_{{{rows}}}" if columns == "1" else rf"0_{{{rows} \times {columns}}}")
        return None

    def _probability(self, term: Term) -> Printed | None:
        args = term.args
        match term.op:
            case "P":
                return Printed("P" + self.bracketed(self._conditioned(listed(args[0]), args[1])))
            case "E":
                return Printed(r"\mathbb{E}" + self.bracketed(self._conditioned(args[:1], args[1]), "[", "]"))
            case "Var" | "Cov":
                return Printed(rf"\operatorname{{{term.op}}}" + self.bracketed(self._conditioned(args[:-1], args[-1])))
            case "indicator":
                return Printed(r"\mathbf{1}" + self.bracketed(self._conditioned(args, TRUE), r"\{", r"\}"))
            case "pdf" | "pmf" | "cdf":
                return Printed(f"{DENSITIES[term.op]}_{{{self.small(args[0])}}}{self.bracketed(self.text(args[1]))}")
            case "KL":
                laws = rf" \,\|\, {AT_CLAUSE}".join([self.text(law) for law in args])
                return Printed(r"\operatorname{KL}" + self.bracketed(laws))
            case "moments":
                size = self.bracketed(self.text(args[0]), *_FENCES["abs"])
                raised = "" if args[1] is ONE else f"^{{{self.small(args[1])}}}"
                return Printed(rf"\mathbb{{E}}{size}{raised} < \infty", Level.RELATION)
        return None

    def event(self, term: Term) -> str:
        """As a set of outcomes."""
        text = self._conditioned([term], TRUE)
        return text if _is_set(term) or term.op in ("all", "any", "if") else self.bracketed(text, r"\{", r"\}")

    def _conditioned(self, values: Iterable[Term], given: Term) -> str:
        outer, self.over_outcomes = self.over_outcomes, True
        text = self.commas(values) + ("" if given is TRUE else rf" {AT_CLAUSE}\mid {self.commas(listed(given))}")
        self.over_outcomes = outer
        return text

    def _logic(self, term: Term) -> Printed | None:
        args = term.args
        match term.op:
            case "not" if _is_set(term):
                return self.raised(args[0], r"\mathsf{c}")
            case "not" if args[0].op == "member":
                return Printed(r" \notin ".join([self.text(arg, Level.SUM) for arg in args[0].args]), Level.RELATION)
            case "not":
                return Printed(r"\neg " + self.text(args[0], Level.FACTOR), Level.NOT)
            case "range" | "ray":
                ends = [self.text(args[0]), r"\dots", *[self.text(upper) for upper in args[1:]]]
                return Printed(self.bracketed(", ".join(ends), r"\{", r"\}"))
            case "if":
                return self._choice(term)
        return None

    def _choice(self, term: Term) -> Printed:
        branches = []
        with self.styled(Style.INLINE):
            while term.op == "if":
                condition, then, term = term.args
                branches.append((self.text(then, Level.RELATION), rf"\text{{if }} {self.text(condition, Level.OR)}"))
            branches.append((self.text(term, Level.RELATION), r"\text{otherwise}"))
        for before in ("&", r"\\ \quad") if self.style is Style.DISPLAY else ():  # each condition beside, or below
            rows = unmarked(r" \\ ".join(f"{value} {before} {when}" for value, when in branches))
            cases = rf"\begin{{cases}} {rows} \end{{cases}}"
            if width(cases) < self.widest:
                return Printed(cases, Level.SUM)
        return Printed(self.bracketed(rf",\ {AT_CLAUSE}".join(rf"{value}\ {AT_SUM}{when}" for value, when in branches)))

    def _property(self, term: Term) -> Printed:
        given, items = (term.args[0], term.args[1:]) if term.op == "independent" else (TRUE, term.args)
        *others, last = [self._item(item, alone=len(items) == 1) for item in items]
        text = (
            (f", {AT_CLAUSE}".join(others) + words("and") if others else "")
            + last
            + words(_PROPERTIES[term.op]).removesuffix("\\ ")
        )
        text += "" if given is TRUE else words("given") + self._conditioned(listed(given), TRUE)
        return Printed(text, Level.NOT if term.op in OF_ONE else Level.ARROW)

    def _item(self, item: Term, alone: bool) -> str:
        """One of the things that are independent, say. A family on its own is spelt out as `X_1, ..., X_n`."""
        if alone and _is_run(item):
            first, last = [self._item(instance(item, end), alone=False) for end in item.args[0].args]
            return rf"{first}, \dots, {AT_CLAUSE}{last}"
        printed = self.printed(item)
        if printed.level > Level.RELATION or _is_set(item) or (alone and printed.level is Level.RELATION):
            return printed.text
        return self.bracketed(printed.text, *((r"\{", r"\}") if item.random else "()"))


def _is_run(item: Term) -> bool:
    """Whether its first and last members show what lies between."""
    if item.op != "each" or item.args[0].op != "range":
        return False
    (first, last), body = item.args[0].args, item.args[1]
    varies = instance(item, first) is not instance(item, last)
    return first.op in ("number", "variable") and varies and not any(part.op in BINDERS for part in body.subterms())


def _is_set(term: Term) -> bool:
    """Whether it is an event built from named events alone, which reads best in the notation of sets."""
    if term.op in ("and", "or", "not"):
        return all(map(_is_set, term.args))
    named = term.op in ("variable", "bound", "apply", "abbreviation") and term.random and term.kind is Kind.BOOL
    return named or term.op in ("sure", "empty")
