"""Terms in the author's notation, and declarations and hypotheses as sentences."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import groupby

from stepcheck.render.changes import Change
from stepcheck.render.document.highlights import HighlightingPrinter
from stepcheck.render.document.prose import TIE, listing, maths, name
from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.breaks import unmarked
from stepcheck.render.latex.measure import width
from stepcheck.render.latex.names import placeholders
from stepcheck.render.latex.safe import joined
from stepcheck.render.latex.terms import LatexPrinter
from stepcheck.render.printer import Level, has_sides, operand_level, visible
from stepcheck.render.written import as_written
from stepcheck.script.model import Assume, Let
from stepcheck.terms import ONE, Kind, Symbol, Term, at_most, shape, sort_of

_NATURALS = maths(r"\mathbb{N}")
_NOUNS = {
    (Kind.NAT, False): "natural number{s}",
    (Kind.INTEGER, False): "integer{s}",
    (Kind.REAL, False): "real number{s}",
    (Kind.BOOL, False): "statement{s}",
    (Kind.SET, False): "finite set{s}",
    (Kind.ELEMENT, False): "element{s}",
    (Kind.INTERVAL, False): "interval{s}",
    (Kind.APPROACH, False): "limit point{s}",
    (Kind.NAT, True): "random variable{s} with values in " + _NATURALS,
    (Kind.INTEGER, True): "integer random variable{s}",
    (Kind.REAL, True): "real random variable{s}",
    (Kind.BOOL, True): "event{s}",
    (Kind.ELEMENT, True): "random element{s}",
}
LONGEST_TAG = 13  # characters
_LONGEST_INLINE = 12.0  # ems, for a hypothesis that can be recalled by name
_VALUED = {Kind.NAT: _NATURALS, Kind.INTEGER: "integer", Kind.REAL: "real"}


class Wording:
    def __init__(self, notation: Mapping[Symbol, str], measure: float) -> None:
        self.notation, self.measure = notation, measure

    def printer(self, style: Style = Style.INLINE) -> LatexPrinter:
        return LatexPrinter(self.notation, style, self.measure)

    def inline(self, term: Term, binders: Iterable[Term] = ()) -> str:
        """`binders` are those above it, outermost first, if it mentions their variables."""
        printer = self.printer()
        with ExitStack() as entered:
            for binder in binders:
                entered.enter_context(printer.inside(printer.fresh(binder)))
            return maths(printer.text(term))

    def sides(self, claim: Term, changed: Sequence[Change] = ()) -> tuple[str, str]:
        """The left side, and the rest from the relation sign on; for any other statement, nothing and the whole."""
        printer = self.printer(Style.DISPLAY)
        if not has_sides(claim):
            return "", printer.text(claim)
        marking, wanted = HighlightingPrinter(self.notation, self.measure, changed), operand_level(claim.op)
        right = marking.operand(claim.args[1], claim, wanted)
        return printer.operand(claim.args[0], claim, wanted), printer.sign(claim.op, claim).lstrip() + right

    def found(self, terms: Iterable[Term]) -> str:
        """Statements that the checker made, and so perhaps core terms."""
        return listing([self.inline(as_written(term)) for term in terms])

    def declarations(self, lets: Sequence[Let]) -> str:
        """`Let $x$ and $y$ be real numbers, and $n$ a natural number, with ...`."""
        declared = [term for let in lets for term in let.written]
        facts = [fact for let in lets for fact in let.facts]
        sets = {term: fact for term in declared for fact in facts if _home(term, fact)}
        clauses = []
        for (one, several), group in groupby(declared, lambda term: self._nouns(term, sets.get(term))):
            names = [self.inline(term) for term in group]
            clauses.append((listing(names), several if len(names) > 1 else one))
        phrases = [f"{names} {'be ' * (not place)}{noun}" for place, (names, noun) in enumerate(clauses)]
        implied = {at_most(ONE, size) for term in declared for size in shape(term) or () if size.op == "number"}
        rest = [self.inline(fact) for fact in dict.fromkeys(facts) if fact not in implied and fact not in sets.values()]
        opening = f"{', '.join(phrases[:-1])}, and {phrases[-1]}" if phrases[1:] else phrases[0]
        return f"Let {opening}" + (f", with {listing(rest)}." if rest else ".")

    def _nouns(self, term: Term, membership: Term | None) -> tuple[str, str]:
        """What one such variable is, and what several are."""
        head = visible(term).args[0] if visible(term).op == "apply" else visible(term)
        sort = sort_of(head)
        if size := shape(term):
            rows, columns = [self.printer().small(each, wanted=Level.PRODUCT) for each in size]
            space = rows if size[1] is ONE else rf"{rows} \times {columns}"
            nouns = ("vector", "vectors") if size[1] is ONE else ("matrix", "matrices")
            where = maths(rf"\mathbb{{R}}^{{{space}}}")
            one, several = [f"{'random ' * sort.random}{noun} in {where}" for noun in nouns]
        else:
            home = _home(term, membership) if membership else None
            noun = _NOUNS.get((Kind.ELEMENT if home else sort.kind, sort.random), "value{s}")
            noun += f" of {self.inline(home)}" if home else ""
            if sort.parameters and not sort.indexed and sort.kind in _VALUED and not sort.random and not home:
                noun = _VALUED[sort.kind] + "-valued function{s}"
            one, several = noun.replace("{s}", ""), noun.replace("{s}", "s")
        return (several if sort.indexed else f"a{'n' * (one[0] in 'aeiou')} {one}"), several

    def definition(self, head: Term, style: Style) -> tuple[str, str]:
        """Its two sides. An event is defined as a set."""
        printer, body = self.printer(style), head.args[0]
        if head.kind is not Kind.BOOL:
            return printer.text(head), f"= {printer.text(body)}"
        return printer.text(head), f"= {printer.event(body)}" if head.random else rf"\iff {printer.text(body)}"

    def defined(self, head: Term) -> str:
        """A definition's bare name, unless its notation places the arguments."""
        bare = self.printer().name(head.data, len(head.args) - 1)
        return self.inline(head) if placeholders(bare) or head.data.sort.indexed else maths(joined(bare))

    def is_displayed(self, hypothesis: Assume) -> bool:
        text = unmarked(self.printer().text(hypothesis.statement))
        return 0 < len(hypothesis.name) <= LONGEST_TAG and width(text, display=False) > _LONGEST_INLINE

    def hypotheses(self, assumptions: Sequence[Assume]) -> str:
        phrases = [
            self.inline(each.statement) + (f"{TIE}({name(each.name)})" if each.name else "") for each in assumptions
        ]
        if len(phrases) > 1 and any(r"\text{" in phrase for phrase in phrases):  # clauses, which commas would muddle
            return ", that ".join(phrases[:-1]) + ", and that " + phrases[-1]
        return listing(phrases)

    def reminder(self, assumptions: Sequence[Assume]) -> str:
        """Of earlier hypotheses. One that was displayed under a name is recalled by that name."""
        named = [each for each in assumptions if self.is_displayed(each)]
        rest = [each for each in assumptions if each not in named]
        phrases = [listing([f"({name(each.name)})" for each in named])] * bool(named)
        phrases += [f"that {self.hypotheses(rest)}"] * bool(rest)
        return f"As before, assume {', and '.join(phrases)}."


def _home(declared: Term, fact: Term) -> Term | None:
    """The set that `fact` gives a declared element its values from, if that is what it says."""
    while fact.op in ("all", "always"):
        fact = fact.args[-1]
    about_it = fact.op == "member" and fact.args[1].kind is Kind.SET and fact.args[0].op == declared.op
    same = about_it and (
        fact.args[0] is declared or (declared.op == "apply" and fact.args[0].args[0] is declared.args[0])
    )
    return fact.args[1] if same and not fact.args[1].loose else None
