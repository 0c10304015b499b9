"""Terms in which each is a rational multiple of the one before: their quotients, and what they are made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from stepcheck.kernel import assume, factor
from stepcheck.search.context import Context
from stepcheck.search.polynomials import (
    as_power,
    coefficient,
    collected,
    constant_term,
    factors,
    is_arithmetic,
    is_literal_power,
    linear_in,
    monomials,
    negated,
    tidy,
    top_atoms,
)
from stepcheck.search.registry import Stuck, needed
from stepcheck.search.theories.factoring import oriented
from stepcheck.terms import (
    MINUS_ONE,
    ONE,
    SCALAR,
    TWO,
    WHOLE,
    ZERO,
    Term,
    add,
    minus,
    mul,
    node,
    number,
    over,
    power,
    substitute,
)

LONGEST_SHIFT = 12
HIGHEST_DEGREE = 24


def is_rational(term: Term, index: Term) -> bool:
    return (
        index not in term.free
        or term is index
        or (is_field_operation(term) and all(is_rational(arg, index) for arg in term.args))
    )


def is_field_operation(term: Term) -> bool:
    return is_arithmetic(term) and (term.op != "pow" or term.args[1].data.denominator == 1)


def may_be_hypergeometric(term: Term, index: Term) -> bool:
    """Whether the index occurs only in arithmetic, in exponents, and in the arguments of Gamma and binomials."""
    if index not in term.free or term is index:
        return term.kind in SCALAR
    if is_literal_power(term) and abs(term.args[1].data) > HIGHEST_DEGREE:
        return False
    if is_field_operation(term):
        return all(may_be_hypergeometric(arg, index) for arg in term.args)
    is_special = term.op in ("gamma", "binom") or (term.op == "pow" and index not in term.args[0].free)
    return is_special and all(is_rational(arg, index) for arg in term.args)


def factored(term: Term) -> Term:
    return factor(term, assume).right


def quotient(ctx: Context, top: Term, bottom: Term, index: Term) -> Term:
    """One term over the other, factored. Stuck unless that is a rational function of the index."""
    whole = _spelled_out(ctx, factored(over(top, bottom)))
    lowest: dict[Term, Fraction] = {}
    for atom in top_atoms(whole):
        if atom.op == "gamma":
            family, shift = _family(atom.args[0])
            lowest[family] = min(shift, lowest.get(family, shift))

    def from_lowest(atom: Term) -> Term:
        if atom.op != "gamma" or atom.args[0].op == "number":
            return atom
        family, shift = _family(atom.args[0])
        if shift - lowest[family] > LONGEST_SHIFT:
            return atom
        start = tidy(add(family, number(lowest[family])))
        return mul(node("gamma", start), *[add(start, number(step)) for step in range(int(shift - lowest[family]))])

    ctx.spend(2 + whole.size // 10)
    result = factored(_map_atoms(whole, from_lowest))
    if result is ZERO or not is_rational(result, index):
        raise Stuck
    return result


def term_ratio(ctx: Context, term: Term, index: Term) -> Term:
    return quotient(ctx, shifted(term, index, 1), term, index)


def shifted(term: Term, index: Term, by: int) -> Term:
    return substitute(term, {index: add(index, number(by))})


def _family(argument: Term) -> tuple[Term, Fraction]:
    """The argument as something plus a whole number."""
    shift = Fraction(constant_term(argument) // 1)
    return tidy(add(argument, number(-shift))), shift


def _map_atoms(term: Term, change: Callable[[Term], Term]) -> Term:
    return term.with_args(tuple(_map_atoms(arg, change) for arg in term.args)) if is_arithmetic(term) else change(term)


def _spelled_out(ctx: Context, term: Term) -> Term:
    """With binomials as Gammas, and each power as a product of those with a prime base and a plain exponent."""

    def gamma(argument: Term) -> Term:
        return node("gamma", tidy(argument))

    def spell(atom: Term) -> Term:
        if atom.op == "binom":
            top, bottom = atom.args
            return over(gamma(add(top, ONE)), mul(gamma(add(bottom, ONE)), gamma(add(minus(top, bottom), ONE))))
        if atom.op == "pow":
            bases = collected(oriented(ctx, ctx.normal(atom.args[0])).right)
            exponents = {base: tidy(mul(times, atom.args[1])) for base, times in bases.items()}
            return mul(*[_power(base, each) for base, exponent in exponents.items() for each in monomials(exponent)])
        return gamma(atom.args[0]) if atom.op == "gamma" else atom

    return _map_atoms(term, spell)


def _power(base: Term, exponent: Term) -> Term:
    scale = coefficient(exponent)
    unit = tidy(over(exponent, number(scale)))
    return power(power(base, unit), number(scale % 2 if base is MINUS_ONE else scale))


@dataclass
class Anatomy:
    """A term as a rational function times (x / y)^i times Gammas of c + i and of c - i, which are listed by their c."""

    x: Term = ONE
    y: Term = ONE
    rising_above: list[Term] = field(default_factory=list)
    falling_above: list[Term] = field(default_factory=list)
    rising_below: list[Term] = field(default_factory=list)
    falling_below: list[Term] = field(default_factory=list)
    doubled_below: list[Term] = field(default_factory=list)  # of c + 2 i
    poles: list[Term] = field(default_factory=list)  # the c of each factor i + c of the denominator


def anatomy(ctx: Context, term: Term, index: Term) -> Anatomy:
    found = Anatomy()
    for base, times in map(as_power, factors(factored(_spelled_out(ctx, term)))):
        if index not in base.free:
            continue
        if base.op == "pow":
            step = power(base.args[0], tidy(over(base.args[1], index)))
            if times.data > 0:
                found.x = mul(*factors(found.x), power(step, times))
            else:
                found.y = mul(*factors(found.y), power(step, number(-times.data)))
        elif base.op == "gamma":
            slope, offset = needed(linear_in(base.args[0], index))
            _gammas(found, slope, times).extend([offset] * abs(int(times.data)))
        elif times.data < 0 and (line := linear_in(base, index)):
            found.poles += [tidy(over(line[1], line[0]))] * int(-times.data)
    found.rising_below = [_absorbing(each, found.poles) for each in found.rising_below]
    found.doubled_below = [_absorbing(each, [add(c, c) for c in found.poles]) for each in found.doubled_below]
    found.falling_below = [_absorbing(each, [negated(c) for c in found.poles]) for each in found.falling_below]
    return found


def _gammas(found: Anatomy, slope: Term, times: Term) -> list[Term]:
    """The list in which Gamma(c + slope * i)^times belongs."""
    if slope is ONE:
        return found.rising_above if times.data > 0 else found.rising_below
    if slope is MINUS_ONE:
        return found.falling_above if times.data > 0 else found.falling_below
    if slope is TWO and times is MINUS_ONE:
        return found.doubled_below
    raise Stuck


def _absorbing(offset: Term, poles: Sequence[Term]) -> Term:
    """(i + c) Gamma(i + c) is Gamma(i + c + 1)."""
    gaps = [gap for pole in poles if (gap := whole_difference(pole, offset)) is not None and gap >= 0]
    return tidy(add(offset, number(max(gaps) + 1))) if gaps else offset


def whole_difference(first: Term, second: Term) -> int | None:
    gap = tidy(minus(first, second))
    return int(gap.data) if gap.op == "number" and gap.kind in WHOLE else None
