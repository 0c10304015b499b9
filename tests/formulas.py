"""Terms from script text, random formulas, and the exact value of a core term in the kernel's total logic."""

import operator
from fractions import Fraction
from functools import cache
from math import ceil, floor, isqrt, prod

from stepcheck.kernel import meaning
from stepcheck.script import parse_script
from stepcheck.terms import instance, number

DECLARATIONS = """
let x, y, z : real
let k : integer
let n, m : nat
let a[i], f(t), g(t), w(s, t) : real
let p, q : bool
let X, Y : random real
let N : random nat
let A, B : event
let S : set
let M : matrix(2, 2)
"""


@cache
def statement(text):
    """The written term, over DECLARATIONS."""
    script = parse_script(f"{DECLARATIONS}assume ({text})")
    assert not script.problems, (text, script.problems)
    return script.items[-1].statement


def written(text):
    return statement(f"defined({text})").args[0]


def core(text):
    return meaning(written(text))


x, y, z, k, n, m, p, q, X, Y, N, A = map(written, "xyzknmpqXYNA")


def formula(random, depth, forms, leaves=("x", "y", "k", "n", "0", "1", "2", "(-1)", "(1/2)")):
    """Script text, in which each {} of a form holds a smaller formula."""
    if depth == 0 or random.random() < 0.15:
        return random.choice(leaves)
    form = random.choice(forms)
    return f"({form.format(*[formula(random, depth - 1, forms, leaves) for _ in range(form.count('{}'))])})"


FIELD = ("{} + {}", "{} - {}", "{} * {}", "{} / {}", "{}^2", "{}^3", "{}^0", "{}^(-1)", "{}^(-2)")
ROOTS = ("sqrt({})", "{}^(3/2)", "{}^(-1/2)", "{}^(1/4)")
PIECES = ("abs({})", "sign({})", "floor({})", "ceil({})", "min({}, {})", "max({}, {})", "{} if {} < {} else {}")
_REALS = [Fraction(each) for each in ("0", "0", "1", "-1", "4", "-4", "1/4", "-1/2", "16", "9/4")]


def point(random):
    """Zeros and squares are common, so that divisions fail and roots are rational."""
    integer, natural = Fraction(random.choice([-2, -1, 0, 1, 4])), Fraction(random.choice([0, 1, 4]))
    return {x: random.choice(_REALS), y: random.choice(_REALS), k: integer, n: natural}


class IrrationalError(Exception):
    pass


def _power(base, exponent):
    if base == 0:
        return Fraction(exponent == 0)
    if exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0:
        return 7 + base * exponent  # any value will do where the language has none
    root = Fraction(isqrt(base.numerator), isqrt(base.denominator))
    if exponent.denominator % 2 or root**2 != base:
        raise IrrationalError
    return _power(root, 2 * exponent)


_OPERATIONS = {
    "add": lambda *terms: sum(terms), "mul": lambda *factors: prod(factors), "pow": _power,
    "abs": abs, "min": min, "max": max, "sign": lambda t: Fraction((t > 0) - (t < 0)),
    "floor": lambda t: Fraction(floor(t)), "ceil": lambda t: Fraction(ceil(t)), "indicator": Fraction,
    "if": lambda condition, then, otherwise: then if condition else otherwise,
    "eq": operator.eq, "lt": operator.lt, "le": operator.le, "not": operator.not_, "implies": operator.le,
    "and": lambda *each: all(each), "or": lambda *each: any(each), "true": lambda: True, "false": lambda: False,
}  # fmt: skip


def value(term, at):
    if term.op in ("number", "variable"):
        return at.get(term, term.data)
    if term.op in ("all", "any"):
        low, high = (value(end, at) for end in term.args[0].args)
        truths = [value(instance(term, number(i)), at) for i in range(ceil(low), floor(high) + 1)]
        return all(truths) if term.op == "all" else any(truths)
    return _OPERATIONS[term.op](*[value(arg, at) for arg in term.args])
