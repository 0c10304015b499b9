"""SymPy's assumptions as sorts and statements."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import sympy

from stepcheck.symbolic.vocabulary import ASSUMPTIONS, Untranslatable
from stepcheck.terms import INTEGERS, ONE, REALS, TWO, ZERO, Kind, Term, add, negation, node

# Each implies some of those after it, which then need not be stated.
PREDICATES: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: node("eq", x, ZERO),
    "positive": lambda x: node("gt", x, ZERO),
    "negative": lambda x: node("lt", x, ZERO),
    "nonnegative": lambda x: node("ge", x, ZERO),
    "nonpositive": lambda x: node("le", x, ZERO),
    "even": lambda x: node("member", node("div", x, TWO), INTEGERS),
    "odd": lambda x: node("member", node("div", add(x, ONE), TWO), INTEGERS),
    "integer": lambda x: node("member", x, INTEGERS),
    "noninteger": lambda x: negation(node("member", x, INTEGERS)),
    "nonzero": lambda x: node("ne", x, ZERO),
    "real": lambda x: node("member", x, REALS),
}
_STRONGEST_FIRST = ("prime", "composite", "imaginary", "infinite", "irrational", "rational", "transcendental")


def described(name: str, assumptions: Mapping[str, bool]) -> tuple[Kind, list[Callable[[Term], Term]]]:
    """The kind of a symbol's values, and what else holds of them. To drop an assumption could refute a true step."""
    if assumptions.get("real") is False or not assumptions.get("commutative", True):
        raise Untranslatable(f"the symbol `{name}` is not a real number")
    if not assumptions.get("real") and (assumptions.get("complex") or assumptions.get("extended_real")):
        raise Untranslatable(f"the symbol `{name}` may be complex or infinite: give it `real=True`")
    wanted = _implied({**assumptions, "real": True})
    kind = Kind.REAL if not wanted.get("integer") else Kind.NAT if wanted.get("nonnegative") else Kind.INTEGER
    stated = {"real": True, **ASSUMPTIONS[kind]}
    facts = []
    for predicate, fact in PREDICATES.items():
        if wanted.get(predicate) and not _implied(stated).get(predicate):
            stated[predicate] = True
            facts.append(fact)
    if lost := sorted(wanted.keys() - _implied(stated).keys()):
        word = next((each for each in _STRONGEST_FIRST if each in lost and wanted[each]), lost[0])
        raise Untranslatable(f"the symbol `{name}` has `{word}={wanted[word]}`, which no hypothesis can say")
    return kind, facts


def _implied(assumptions: Mapping[str, bool]) -> dict[str, bool]:
    return dict(sympy.Dummy(**assumptions).assumptions0)
