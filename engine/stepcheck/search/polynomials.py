"""Views of terms as polynomials. These only guide the search, and prove nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from stepcheck.kernel import assume, expand
from stepcheck.terms import BINDERS, ONE, OVER_OUTCOMES, SCALAR, ZERO, Kind, Term, add, mul, number, parts, power

Predicate = Callable[[Term], bool]
_COSTLY = {"sum", "prod", "series", "integral", "mean"}
_LOGIC = frozenset({"true", "false", "not", "and", "or", "implies", "eq", "lt", "le"})


def monomials(term: Term) -> list[Term]:
    return [] if term is ZERO else parts(term, "add")


def factors(term: Term) -> list[Term]:
    return [] if term is ONE else parts(term, "mul")


def coefficient(monomial: Term) -> Fraction:
    first = monomial.args[0] if monomial.op == "mul" else monomial
    return first.data if first.op == "number" else Fraction(1)


def constant_term(polynomial: Term) -> Fraction:
    return sum((each.data for each in monomials(polynomial) if each.op == "number"), Fraction())


def negated(polynomial: Term) -> Term:
    """A normal form's negative, in normal form."""

    def flipped(monomial: Term) -> Term:
        scale, rest = -coefficient(monomial), [each for each in factors(monomial) if each.op != "number"]
        return mul(*rest) if scale == 1 else mul(number(scale), *rest)

    return add(*map(flipped, monomials(polynomial)))


def without_constant(polynomial: Term) -> Term:
    return add(*[each for each in monomials(polynomial) if each.op != "number"])


def as_power(factor: Term) -> tuple[Term, Term]:
    """The base and the exponent, where that is a number."""
    return (factor.args[0], factor.args[1]) if is_literal_power(factor) else (factor, ONE)


def is_literal_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op == "number"


def is_arithmetic(term: Term) -> bool:
    return term.op in ("add", "mul", "number") or is_literal_power(term)


def split(monomial: Term, varies: Predicate) -> tuple[Term, Term]:
    """The product of the factors that do not vary, and of those that do."""
    each = factors(monomial)
    return mul(*[f for f in each if not varies(f)]), mul(*[f for f in each if varies(f)])


def grouped(polynomial: Term, varies: Predicate) -> list[tuple[Term, Term]]:
    """The polynomial as a sum of (coefficient, varying part), with each varying part once."""
    groups: dict[Term, list[Term]] = {}
    for monomial in monomials(polynomial):
        fixed, varying = split(monomial, varies)
        groups.setdefault(varying, []).append(fixed)
    return [(add(*fixed), varying) for varying, fixed in groups.items()]


def linear_in(polynomial: Term, atom: Term) -> tuple[Term, Term] | None:
    """(a, b) such that the polynomial is a * atom + b, where neither holds the atom."""
    groups = {varying: fixed for fixed, varying in grouped(polynomial, lambda factor: occurs(atom, factor))}
    return (groups[atom], groups.get(ONE, ZERO)) if atom in groups and groups.keys() <= {atom, ONE} else None


def looks_negative(polynomial: Term) -> bool:
    """A guess at which sign to try first: that at which every atom, and the chance of every event, is a half."""

    def value(monomial: Term) -> Fraction:
        varying = [each for each in factors(monomial) if each.op != "number"]
        return coefficient(monomial) / (1 << sum(len(factors(f.args[0])) if f.op == "mean" else 1 for f in varying))

    return sum(map(value, monomials(polynomial))) < 0


def occurs(part: Term, term: Term) -> bool:
    if part.op == "variable":
        return part in term.free
    return part is term or (part.size < term.size and part.free <= term.free and part in term.subterms())


@lru_cache(maxsize=1 << 14)
def tidy(term: Term) -> Term:
    """Multiplied out, as if every denominator and root were in order."""
    return expand(term, assume).right if is_arithmetic(term) and term.op != "number" else term


def collected(monomial: Term) -> dict[Term, Term]:
    """Each base with its whole exponent, which undoes the way that normal forms split powers."""
    exponents: dict[Term, Term] = {}
    for base, exponent in _powers(monomial, ONE):
        exponents[base] = add(exponents[base], exponent) if base in exponents else exponent
    return {base: total for base, exponent in exponents.items() if (total := tidy(exponent)) is not ZERO}


def _powers(term: Term, exponent: Term) -> Iterator[tuple[Term, Term]]:
    for each in factors(term):
        if each.op == "pow":
            yield from _powers(each.args[0], each.args[1] if exponent is ONE else mul(each.args[1], exponent))
        else:
            yield each, exponent


def product_of(powers: dict[Term, Term]) -> Term:
    return mul(*[power(base, exponent) for base, exponent in powers.items()])


def top_atoms(term: Term) -> list[Term]:
    """The largest parts that are neither arithmetic nor logic."""
    return list(_top_atoms(term))


@lru_cache(maxsize=1 << 14)
def _top_atoms(term: Term) -> tuple[Term, ...]:
    if is_arithmetic(term) or term.op in _LOGIC:
        return tuple(dict.fromkeys([atom for arg in term.args for atom in _top_atoms(arg)]))
    return (term,)


@lru_cache(maxsize=1 << 14)
def atoms(term: Term) -> tuple[Term, ...]:
    """Every closed part, at any depth, that is neither arithmetic nor logic."""
    return tuple(
        part
        for part in term.subterms()
        if not (part.loose or is_arithmetic(part) or part.op in _LOGIC or part.op == "lambda")
        and (part.kind in SCALAR or part.kind in (Kind.BOOL, Kind.MATRIX))
    )


@lru_cache(maxsize=1 << 14)
def costly(term: Term) -> frozenset[str]:
    """The operators in it that are costly to normalise, and that stay in the normal form."""
    return frozenset(_COSTLY.intersection(part.op for part in term.subterms()))


@lru_cache(maxsize=1 << 14)
def has_products(term: Term) -> bool:
    """Whether it multiplies unknowns, other than beneath a binder or a mean."""
    if term.op == "pow" or (term.op == "mul" and sum(arg.op != "number" for arg in term.args) > 1):
        return True
    return term.op not in BINDERS and term.op not in OVER_OUTCOMES and any(map(has_products, term.args))


def may_yield(stated: Term, present: frozenset[str]) -> bool:
    """Whether normalising a costly atom could bring out one that has only the costly operators `present`."""
    return bool(costly(stated)) and costly(stated) <= present
