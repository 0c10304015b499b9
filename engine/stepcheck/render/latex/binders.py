"""Sums, integrals, limits, derivatives, quantifiers and sets in LaTeX."""

from __future__ import annotations

import re

from stepcheck.render.latex.arithmetic import ArithmeticPrinter, Style
from stepcheck.render.latex.breaks import AT_CLAUSE, unmarked
from stepcheck.render.printer import INVISIBLE, Level, Printed, as_interval, listed, split_domain, visible
from stepcheck.terms import BINDERS, INFINITY, Kind, Symbol, Term, conjunction, sort_of
from stepcheck.tex.vocabulary import COUNTERS, FURTHER_RANGES, QUANTIFYING

_TIMES = re.compile(r"\\cdot|\\times")  # either would seem to end the body of a product
_OPEN_ENDED = ("sum", "series", "prod", "limit")
_LARGE_OPERATORS = {"sum": r"\sum", "series": r"\sum", "prod": r"\prod", "all": r"\bigcap", "any": r"\bigcup"}


def words(text: str) -> str:
    """Words between two formulas, before which a line may break."""
    return rf"\ {AT_CLAUSE}\text{{{text}}}\ "


def _has_other_variables(body: Term) -> bool:
    return any(
        free.kind in (Kind.REAL, Kind.MATRIX) and (sort_of(free).indexed or not sort_of(free).parameters)
        for free in body.free
    )


class BinderPrinter(ArithmeticPrinter):
    over_outcomes = False  # within P or E, where `all` and `any` of events are intersection and union

    def binder(self, term: Term) -> Printed:
        domain, body = term.args
        if term.op in ("derivative", "partial", "gradient"):
            return self._derivative(term)
        symbol = self.fresh(term)
        with self.inside(symbol):
            variable = self.named(symbol).text
        match term.op:
            case "all" | "any" if not (self.over_outcomes and term.random):
                return self._quantified(term, symbol, variable)
            case "almost" | "eventually":
                return self._quantified(term, symbol, variable)
            case "sum" | "series" | "prod" | "all" | "any":
                head = _LARGE_OPERATORS[term.op] + self._limits(term, symbol, variable)
                operand = self._operand(body, symbol)
                if term.op == "prod" and _TIMES.search(operand) and visible(body).op in ("mul", "decimal"):
                    operand = self.bracketed(operand)
                return self.open_ended(f"{head} {operand}")
            case "limit":
                below = self._approach(domain, symbol, variable)
                return self.open_ended(rf"\lim_{{{below}}} {self._operand(body, symbol)}")
            case "integral":
                ends = [self.small(end) for end in (domain.args if domain.op == "interval" else [domain])]
                text = rf"\int_{{{'}^{'.join(ends)}}} {self._operand(body, symbol)} \,\mathrm{{d}}{variable}"
                return Printed(text, Level.FACTOR)
            case "at":
                where = f"{variable}={self.small(domain)}"
                bar = r"\bigg|" if self.style is Style.DISPLAY else r"\big|"
                with self.inside(symbol):
                    operand = self.followed(self.printed(body), Level.PRODUCT)
                return Printed(f"{operand}{bar}_{{{where}}}", Level.SIGNED)
            case "filter":
                base, conditions = split_domain(term)
                members = rf"{variable} \in {self.text(base)}"
                with self.inside(symbol):
                    return Printed(self.bracketed(f"{members} {AT_CLAUSE}: {self.commas(conditions)}", r"\{", r"\}"))
        limits = self._limits(term, symbol, variable)
        with self.inside(symbol):
            if term.op == "lambda":
                return Printed(rf"{variable} \mapsto {self.text(body)}", Level.RELATION)
            return Printed(self.bracketed(self.text(body)) + limits, Level.FACTOR)

    def would_capture(self, term: Term, following: Term) -> bool:
        open_names = set()
        while term.op in (*_OPEN_ENDED, *INVISIBLE, "mul", "neg", "derivative", "partial", "gradient"):
            open_names.add(term.data.name if term.op in _OPEN_ENDED else "")
            term = term.args[0 if term.op in INVISIBLE else -1]
        if not open_names - {""}:
            return False
        unusual = {part.data.name for part in following.subterms() if part.op in BINDERS and part.op not in _OPEN_ENDED}
        return not open_names.isdisjoint(self.names_in(following) | unusual - {""})

    def _operand(self, body: Term, symbol: Symbol) -> str:
        with self.inside(symbol):
            printed = self.printed(body)
        if printed.level <= Level.RELATION and body.random:
            return self.bracketed(printed.text, r"\{", r"\}")
        return self.fitted(printed, Level.PRODUCT)

    def _limits(self, binder: Term, symbol: Symbol, variable: str) -> str:
        base, conditions = split_domain(binder)
        above = ""
        if base.op in ("range", "ray"):
            below = f"{variable}={self.small(base.args[0])}"
            above = "^{" + (self.small(base.args[1]) if base.args[1:] else r"\infty") + "}"
        else:
            with self.styled(Style.SCRIPT):
                below = unmarked(self._extent(base, variable))
        with self.inside(symbol):
            rows = [
                below,
                *[self.small(part, wanted=Level.OR) for condition in conditions for part in listed(condition)],
            ]
        stack = r" \\ {}".join(rows)
        return (rf"_{{\substack{{{stack}}}}}" if conditions else f"_{{{below}}}") + above

    def _extent(self, domain: Term, variable: str) -> str:
        if domain.kind is Kind.APPROACH:
            side = domain.data if domain.data in ("+", "-") else ""
            goal = domain.args[0] if domain.op == "approach" else domain
            with self.styled(Style.SCRIPT):
                point = self.raised(goal, side).text if side else self.text(goal)
            return rf"{variable} \to {unmarked(point)}"
        if interval := as_interval(domain):
            return rf"{variable} \in {self.bracketed(self.commas(interval[1:3]), interval[0], interval[3])}"
        return variable if domain.op == "anything" else rf"{variable} \in {self.text(domain)}"

    def _approach(self, domain: Term, symbol: Symbol, variable: str) -> str:
        """Whether it tends to infinity through the naturals or the reals is said, unless its letter tells."""
        extent, is_sequence = self._extent(domain, variable), domain.data == "nat"
        if domain.args != (INFINITY,) or is_sequence == (symbol.name in COUNTERS):
            return extent
        return rf"{extent},\, {variable} \in \mathbb{{{'N' if is_sequence else 'R'}}}"

    def _quantified(self, term: Term, symbol: Symbol, variable: str) -> Printed:
        body, *ranges = self._ranges(term, symbol, variable)
        return Printed(body + words(QUANTIFYING[term.op]) + "".join(ranges), Level.ARROW)

    def _ranges(self, term: Term, symbol: Symbol, variable: str) -> list[str]:
        """The innermost statement, then the range of each of a run of like quantifiers."""
        (base, conditions), body = split_domain(term), term.args[1]
        extent = self._approach(base, symbol, variable) if base.kind is Kind.APPROACH else self._extent(base, variable)
        with self.inside(symbol):
            extent += words("with") + self.text(conjunction(*conditions), Level.OR) if conditions else ""
            if body.op != term.op or term.op not in FURTHER_RANGES:
                return [self.text(body, Level.OR if body.op in QUANTIFYING else Level.ARROW), extent]
            extent += words(FURTHER_RANGES[term.op] if conditions else "and")
            inner = self.fresh(body)
            innermost, *ranges = self._ranges(body, inner, self.named(inner).text)
        return [innermost, extent, *ranges]

    def _derivative(self, term: Term) -> Printed:
        point, varied = term.args[0], self.varied(term)
        symbol = varied or self.fresh(term)
        variable = self.small(point, Style.INLINE, Level.ATOM) if varied else self.named(symbol).text
        operand, order = self.differentiated(term, symbol, Level.FACTOR)
        raised = f"^{{{order}}}" * (order > 1)
        if term.op == "gradient":
            head = rf"\nabla_{{{variable}}}"
        else:
            d = r"\partial " if term.op == "partial" or _has_other_variables(term.args[1]) else r"\mathrm{d}"
            head = rf"\frac{{{d}{raised}}}{{{d}{variable}{raised}}}"
        if varied:
            return self.open_ended(f"{head} {operand}")
        return Printed(rf"{head} {operand}\Big|_{{{variable}={self.small(visible(point))}}}", Level.SIGNED)
