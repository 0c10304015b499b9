"""A claim with the hypotheses that bear on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from flint import fmpq

from stepcheck.refute.meaning.constructions import Constructions, constructions
from stepcheck.refute.meaning.quantifiers import is_out_of_reach
from stepcheck.refute.meaning.syntax import is_infinite, unfolded, varying
from stepcheck.refute.values.arithmetic import exact
from stepcheck.refute.values.signals import Value
from stepcheck.terms import TRUE, Kind, Term, element_sort, head_of, make, node, opened, substitute, variable


def conjuncts(statement: Term) -> list[Term]:
    """Statements that together say the same, provided that all of them are true."""
    inner = unfolded(statement)
    if inner.op == "and":
        return [part for arg in inner.args for part in conjuncts(arg)]
    if inner.op == "all" and len(parts := conjuncts(inner.args[1])) > 1:
        return [inner.with_args((inner.args[0], part)) for part in parts]
    return [] if inner is TRUE else [inner]


@lru_cache(maxsize=256)
def groups(statements: tuple[Term, ...]) -> list[tuple[frozenset[Term], tuple[Term, ...]]]:
    """The statements in groups that share no variable, each with its variables."""
    ordered = list(dict.fromkeys(part for statement in statements for part in conjuncts(statement)))
    found: list[tuple[frozenset[Term], list[int]]] = []
    for place, statement in enumerate(ordered):
        joined = [group for group in found if not group[0].isdisjoint(statement.free)]
        found = [group for group in found if group[0].isdisjoint(statement.free)]
        variables = statement.free.union(*[group[0] for group in joined])
        found.append((variables, sorted([place, *(each for group in joined for each in group[1])])))
    return [(variables, tuple(ordered[place] for place in places)) for variables, places in found]


@dataclass(frozen=True)
class Problem:
    claim: Term
    hypotheses: tuple[Term, ...]
    unrelated: tuple[tuple[Term, ...], ...] = ()  # groups that share no variable with the claim

    @cached_property
    def is_hopeless(self) -> bool:
        """Whether a hypothesis can be confirmed at no point, so that none is worth trying."""
        return any(map(is_out_of_reach, self.hypotheses))

    @cached_property
    def subterms(self) -> list[Term]:
        return list(node("and", self.claim, *self.hypotheses).subterms())

    @cached_property
    def constants(self) -> list[Value]:
        """The numbers that are written, with their neighbours."""
        written = [fmpq(term.data.numerator, term.data.denominator) for term in self.subterms if term.op == "number"]
        nearby = [(1, 1), (1, 0), (1, -1), (-1, 0)]
        return list(dict.fromkeys(exact(sign * each + step) for each in written for sign, step in nearby))

    @cached_property
    def marks(self) -> dict[Term, set[str]]:
        """For each variable, the kinds of place in which it stands."""
        marks: dict[Term, set[str]] = {}

        def mark(name: str, variables: Sequence[Term] | frozenset[Term]) -> None:
            for each in variables:
                marks.setdefault(each, set()).add(name)

        for term in self.subterms:
            if term.op in ("series", "limit", "integral", "derivative"):
                mark("formula", varying(term.args[1]))
            elif term.op in ("all", "any", "each") and is_infinite(term.args[0]):
                mark("everywhere", varying(term.args[1]))
            elif term.op == "eq" and term.random and term.args[0].kind is not Kind.BOOL:
                mark("matched", term.free)
            elif term.op == "shaped":
                mark("dimension", term.args[1].free | term.args[2].free)
        for term in node("and", TRUE, *self.hypotheses).subterms():
            if term.op in ("continuous", "smooth", "symmetric", "posdef", "distributed"):
                mark(term.op, [head_of(term.args[0])])
            elif term.op in ("iid", "identical", "partition", "disjoint"):
                mark(term.op, term.free)
            elif term.op == "independent":
                mark("given", term.args[0].free)
                mark("independent" if term.args[0] is TRUE else "conditional", node("and", *term.args[1:]).free)
            elif term.op == "eq" and term.args[0].op == "P":
                mark("product" if term.args[1].op in ("prod", "mul", "abbreviation") else "chance", term.free)
            elif term.op == "eq":
                mark("equation", term.free)
        return marks

    @cached_property
    def constructions(self) -> list[Constructions]:
        """The ways of building the variables, which attempts take in turn."""
        recurring = any("everywhere" in marks for marks in self.marks.values())
        return [constructions(self.hypotheses, recur) for recur in ((True, False) if recurring else (False,))]


def _with_concrete_domains(statements: list[Term]) -> list[Term]:
    """The statements with a typical form in place of each variable that stands for an interval or an approach."""
    forms = {}
    for each in sorted(node("and", *statements).free):
        name, sort, serial = each.data
        first, last = (variable(f"{name}_{end}", Kind.REAL, serial) for end in ("from", "to"))
        if each.kind is Kind.INTERVAL and not sort.parameters:
            forms[each] = node("interval", first, last)
        elif each.kind is Kind.APPROACH and not sort.parameters:
            forms[each] = make("approach", (last,), "")
    return [substitute(each, forms) for each in statements] if forms else statements


def problem(claim: Term, hypotheses: Sequence[Term]) -> Problem:
    """Outer quantifiers of the claim are opened, so that a witness names the index."""
    claim, *hypotheses = _with_concrete_domains([claim, *hypotheses])
    claim = unfolded(claim)
    while claim.op == "all" and not claim.args[0].random:
        fresh, body = opened(claim, *hypotheses)
        if element_sort(claim).kind is Kind.MATRIX:
            break
        hypotheses.append(node("member", fresh, claim.args[0]))
        claim = unfolded(body)
    found = groups(tuple(hypotheses))
    related = tuple(each for variables, group in found if not variables.isdisjoint(claim.free) for each in group)
    return Problem(claim, related, tuple(group for variables, group in found if variables.isdisjoint(claim.free)))
