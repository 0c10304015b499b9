"""Every operator, with its arguments and the kind of its value.

A *written* term keeps what the author wrote. The kernel lowers it to a *core* term, which has none of the operators
marked (written) and no names on its binders. Only core terms have those marked (core).

A binder's arguments are `(domain, body)`, and its data is a Symbol: the author's name for the bound variable, and
the sort of its occurrences. That sort is real unless the domain is `anything`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from stepcheck.terms.sorts import WHOLE, Kind

KindRule = Callable[[Sequence[Kind]], Kind]

FUNCTIONS = (
    "exp", "log", "ln", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
    "gamma", "digamma", "erf",
)  # fmt: skip
DISTRIBUTIONS = {
    "Bernoulli": 1, "Binomial": 2, "Poisson": 1, "Geometric": 1,
    "Uniform": 2, "Normal": 2, "Exponential": 1, "Gamma": 2, "Beta": 2,
}  # fmt: skip
RELATIONS = {"eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "iff": "<=>", "implies": "=>"}


def _widest(kinds: Sequence[Kind]) -> Kind:
    if Kind.MATRIX in kinds:
        return Kind.MATRIX
    if WHOLE.issuperset(kinds):
        return Kind.INTEGER if Kind.INTEGER in kinds else Kind.NAT
    return Kind.REAL


def _negated(kinds: Sequence[Kind]) -> Kind:
    return Kind.INFINITE if kinds[0] is Kind.INFINITE else _widest([*kinds, Kind.INTEGER])


def _quotient(kinds: Sequence[Kind]) -> Kind:
    return _widest([*kinds, Kind.REAL])


def _power(kinds: Sequence[Kind]) -> Kind:
    return _widest(kinds) if kinds[1] is Kind.NAT else _quotient(kinds)


def _branches(kinds: Sequence[Kind]) -> Kind:
    return kinds[1] if kinds[1] is kinds[2] else _widest(kinds[1:])


def _of_body(kinds: Sequence[Kind]) -> Kind:
    return _widest(kinds[1:])


def _like_first(kinds: Sequence[Kind]) -> Kind:
    return _quotient(kinds[:1])


def _substituted(kinds: Sequence[Kind]) -> Kind:
    """The body's kind assumes the variable's sort, which the value need not have: at(n, n = -1)."""
    return Kind.REAL if kinds[1] in WHOLE else kinds[1]


BINDERS: dict[str, Kind | KindRule] = {
    "sum": _of_body,  # over a finite set
    "prod": _of_body,
    "series": _quotient,  # a sum over a ray, perhaps filtered
    "integral": _quotient,  # over an interval
    "limit": _quotient,  # along an approach
    "derivative": _quotient,  # the domain is the point at which it is taken
    "partial": _quotient,  # (written) diff(e, z[j]): the domain is `z[j]`, and the family or matrix z is bound
    "gradient": Kind.MATRIX,  # (written) the domain is the vector or matrix at which it is taken
    "at": _substituted,  # (written) the domain is the value put in
    "all": Kind.BOOL,
    "any": Kind.BOOL,
    "eventually": Kind.BOOL,  # along an approach
    "almost": Kind.BOOL,  # at all but finitely many points of an interval
    "around": Kind.BOOL,  # (written) at every matrix near the domain
    # (core) That the series, integral, limit or derivative with the same arguments exists.
    **dict.fromkeys(["summable", "integrable", "converges", "differentiable"], Kind.BOOL),
    "diverges": Kind.BOOL,  # (core) the body tends to +oo along an approach
    "mutual": Kind.BOOL,  # (core) the body is `conditioned`, and its values are mutually independent
    "filter": lambda kinds: Kind.SET if kinds[0] is Kind.SET else Kind.DOMAIN,
    "tuple": Kind.ELEMENT,
    "each": lambda kinds: kinds[1],  # (written) `X[i] for i in 1..n` inside independent, iid, partition or disjoint
    "lambda": lambda kinds: kinds[1],  # what a family or function is replaced by; nested for more parameters
}

OPERATORS: dict[str, Kind | KindRule] = {
    **BINDERS,
    # Besides these: `number` (data: a Fraction), `variable` (data: a Symbol), `bound` (data: de Bruijn index, Sort).
    "apply": lambda kinds: kinds[0],  # (family or function, *arguments)
    "abbreviation": lambda kinds: kinds[0],  # (written) (expansion, *arguments); data: the definition's Symbol
    "decimal": lambda kinds: kinds[0],  # (written) (number); data: its digits
    "pi": Kind.REAL,
    "e": Kind.REAL,  # (core) exp(x) is e^x
    "oo": Kind.INFINITE,  # -oo is neg(oo)
    # Arithmetic. add and mul take two or more arguments, and a - b is add(a, neg(b)). Written, they serve matrices too.
    "add": _widest,
    "mul": _widest,
    "pow": _power,
    "neg": _negated,  # (written, but for -oo)
    "div": _quotient,  # (written)
    "factorial": Kind.NAT,  # (written)
    "beta": Kind.REAL,  # (written)
    "binom": lambda kinds: _widest(kinds[:1]),
    **dict.fromkeys(FUNCTIONS, Kind.REAL),  # exp, ln and sqrt are (written)
    "abs": lambda kinds: Kind.NAT if kinds[0] in WHOLE else Kind.REAL,
    "sign": Kind.INTEGER,
    "floor": Kind.INTEGER,
    "ceil": Kind.INTEGER,
    "min": _widest,  # two or more arguments
    "max": _widest,
    "if": _branches,  # (condition, then, otherwise)
    "indicator": Kind.NAT,
    # Statements. `and` and `or` take two or more arguments. ne, gt, ge, iff, sure and empty are (written).
    **dict.fromkeys(["true", "false", "sure", "empty", "not", "and", "or", *RELATIONS], Kind.BOOL),
    "member": Kind.BOOL,  # (value, set or domain)
    "defined": Kind.BOOL,  # (written)
    "exists": Kind.BOOL,  # (written) this series, integral, limit, derivative, gradient or KL has a value
    "propto": Kind.BOOL,  # (written) (left, right, variable), only as a step
    "continuous": Kind.BOOL,  # (function)
    "smooth": Kind.BOOL,  # (function)
    # Domains.
    "range": Kind.SET,  # (lower, upper): the integers from one to the other
    "ray": Kind.DOMAIN,  # (lower): the integers from there on
    "interval": Kind.INTERVAL,  # (from, to), either perhaps infinite: its members lie strictly between
    "approach": Kind.APPROACH,  # (point), perhaps infinite; data: "", "+" or "-", or "nat" for a sequence
    "tuples": Kind.SET,  # (values, indices), both finite sets
    "indices": Kind.SET,  # (tuple)
    "item": Kind.ELEMENT,  # (tuple, index)
    **dict.fromkeys(["naturals", "integers", "reals"], Kind.DOMAIN),
    "anything": Kind.DOMAIN,  # every value of the bound variable's sort
    # Probability. `given` is `true` when absent, an event, or `given(*random values)`.
    "P": Kind.REAL,  # (written) (event, given)
    "E": _like_first,  # (value, given); in core terms, only given one random value
    "mean": _like_first,  # (core) (value); P(A) is the mean of an indicator
    "has_mean": Kind.BOOL,  # (core) (value)
    "Var": _like_first,  # (written) (value, given)
    "Cov": _quotient,  # (written) (value, value, given); Cov(v) of a random vector is Var
    "given": Kind.ELEMENT,
    "always": Kind.BOOL,  # (event): it holds at every outcome
    "independent": Kind.BOOL,  # (given, *items): events, random values or `each`; in core terms, two values
    "conditioned": Kind.ELEMENT,  # (core) (value, given)
    "identical": Kind.BOOL,  # (value, value): they have the same distribution
    "iid": Kind.BOOL,  # (written) (*items)
    "partition": Kind.BOOL,  # (written) (*items)
    "disjoint": Kind.BOOL,  # (written) (*items)
    "moments": Kind.BOOL,  # (written) (value, order)
    "distributed": Kind.BOOL,  # (value, distribution)
    **dict.fromkeys(DISTRIBUTIONS, Kind.LAW),
    **dict.fromkeys(["pdf", "pmf", "cdf"], Kind.REAL),  # (distribution, value)
    "KL": Kind.REAL,  # (distribution, distribution)
    "has_KL": Kind.BOOL,  # (core)
    # Matrices. To the kernel they are infinite arrays, zero outside their shape, so sums and products always make
    # sense; in core terms inv, det, invertible, posdef and matpow take the size as a last argument.
    "shaped": Kind.MATRIX,  # (variable or application, rows, columns): every matrix variable stands inside one
    "scalar": Kind.REAL,  # (1x1 matrix) as a number; nobody writes it
    "entry": Kind.REAL,  # (matrix, row, column); v[i] has column 1
    "transpose": Kind.MATRIX,
    "inv": Kind.MATRIX,
    "eye": Kind.MATRIX,  # (size)
    "zeros": Kind.MATRIX,  # (rows, columns)
    **dict.fromkeys(["det", "trace", "norm"], Kind.REAL),
    **dict.fromkeys(["symmetric", "invertible", "posdef"], Kind.BOOL),
    "matadd": Kind.MATRIX,  # (core)
    "matmul": Kind.MATRIX,  # (core)
    "scale": Kind.MATRIX,  # (core) (number, matrix)
    "matpow": Kind.MATRIX,  # (core) (matrix, exponent, size)
    "basis": Kind.MATRIX,  # (index, length): that column of the identity, or zero if there is none
    "code": Kind.ELEMENT,  # (core) (matrix): a number that determines it
}

# These bind the outcome: they look at their arguments over the whole probability space.
OVER_OUTCOMES = frozenset({
    "P", "E", "Var", "Cov", "mean", "has_mean", "moments", "always", "distributed",
    "mutual", "independent", "identical", "iid", "partition", "disjoint",
})  # fmt: skip
