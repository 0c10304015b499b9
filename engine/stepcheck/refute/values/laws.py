"""The named distributions: their supports, densities, moments and divergences."""

from __future__ import annotations

import math
from dataclasses import dataclass

from flint import arb, fmpq

from stepcheck.refute.values.arithmetic import compare, divide, finite, integer_power, inverse, is_whole, require, whole
from stepcheck.refute.values.functions import beta, binomial, digamma, erf, exp, floor, gamma, log, power, sqrt
from stepcheck.refute.values.signals import Undecided, Value
from stepcheck.refute.values.spans import PLAIN

_MOST_TERMS = 300


@dataclass(frozen=True)
class Law:
    """Bernoulli is a Binomial, and Exponential a Gamma. Build one with `law`."""

    name: str
    a: Value
    b: Value = 0

    @property
    def discrete(self) -> bool:
        return self.name in ("Binomial", "Poisson", "Geometric")

    @property
    def support(self) -> tuple[Value, Value]:
        """Its ends, with None for an infinite one."""
        ends = {"Binomial": (0, self.a), "Geometric": (1, None), "Uniform": (self.a, self.b), "Normal": (None, None)}
        return (0, 1) if self.name == "Beta" else ends.get(self.name, (0, None))

    def inner_density(self, x: Value) -> Value:
        """The density or mass at a point inside the support."""
        a, b = self.a, self.b
        match self.name:
            case "Binomial":
                return binomial(a, x) * power(b, x) * power(1 + -b, a + -x)
            case "Poisson":
                return divide(exp(-a) * power(a, x), gamma(x + 1))
            case "Geometric":
                return a * power(1 + -a, x + -1)
            case "Uniform":
                return inverse(b + -a)
            case "Normal":
                return divide(exp(-divide(integer_power(x + -a, 2), 2 * b)), sqrt(2 * arb.pi() * b))
            case "Gamma":
                return divide(power(b, a), gamma(a)) * power(x, a + -1) * exp(-b * x)
        return divide(power(x, a + -1) * power(1 + -x, b + -1), beta(a, b))

    def density(self, x: Value) -> Value:
        low, high = self.support
        if (low is not None and compare("lt", x, low)) or (high is not None and compare("gt", x, high)):
            return 0
        if self.discrete:
            return self.inner_density(x) if is_whole(x) else 0
        if any(end is not None and compare("eq", x, end) for end in (low, high)):
            raise Undecided  # a density's value at an end of its support is a matter of convention
        return self.inner_density(x)

    def mass(self, x: Value) -> Value:
        if not self.discrete:
            raise Undecided  # it may mean the density, or 0
        return self.density(x)

    def cumulative(self, x: Value) -> Value:
        a, b, (low, high) = self.a, self.b, self.support
        if low is not None and compare("lt" if self.discrete else "le", x, low):
            return 0
        if high is not None and compare("ge", x, high):
            return 1
        if self.name == "Geometric":
            return 1 + -power(1 + -a, x if is_whole(x) else floor(x))
        if self.discrete:
            return sum(self.inner_density(k) for k in _counting(low, floor(x)))
        if self.name == "Uniform":
            return divide(x + -a, b + -a)
        if self.name == "Normal":
            return (1 + erf(divide(x + -a, sqrt(2 * b)))) * fmpq(1, 2)
        if self.name == "Gamma" and type(a) is int and a == 1:
            return 1 + -exp(-b * x)
        if not all(isinstance(each, PLAIN) for each in (a, b, x)):
            raise Undecided
        if self.name == "Gamma":
            return finite(arb(b * x).gamma_lower(arb(a), regularized=1))
        return finite(arb(x).beta_lower(arb(a), arb(b), regularized=1))

    def moments(self, count: int) -> list[Value]:
        """E(X^k) for each k below `count`, each from those before it."""
        a, b = self.a, self.b
        found: list[Value] = [1]
        for k in range(1, count):
            match self.name:
                case "Binomial":
                    moment = sum(self.inner_density(x) * x**k for x in _counting(0, a))
                case "Poisson":
                    moment = a * sum(math.comb(k - 1, j) * found[j] for j in range(k))
                case "Geometric":
                    moment = 1 + divide(1 + -a, a) * sum(math.comb(k, j) * found[j] for j in range(k))
                case "Uniform":
                    moment = divide(integer_power(b, k + 1) + -integer_power(a, k + 1), (k + 1) * (b + -a))
                case "Normal":
                    moment = a * found[-1] + (k - 1) * b * found[max(k - 2, 0)]
                case _:
                    moment = found[-1] * divide(a + (k - 1), b if self.name == "Gamma" else a + b + (k - 1))
            found.append(moment)
        return found

    def divergence(self, other: Law) -> Value:
        """KL(self, other) for two laws of one family."""
        a, b, c, d = self.a, self.b, other.a, other.b
        match self.name if self.name == other.name else None:
            case "Binomial":
                masses = [(self.inner_density(k), other.density(k)) for k in _counting(0, a)]
                return sum(p * log(divide(p, q)) for p, q in masses if compare("gt", p))
            case "Poisson":
                return a * log(divide(a, c)) + c + -a
            case "Geometric":
                return divide(Law("Binomial", 1, a).divergence(Law("Binomial", 1, c)), a)
            case "Uniform":
                require(compare("le", c, a) and compare("le", b, d))
                return log(divide(d + -c, b + -a))
            case "Normal":
                return (log(divide(d, b)) + divide(b + integer_power(a + -c, 2), d) + -1) * fmpq(1, 2)
            case "Gamma":
                shapes = (a + -c) * digamma(a) + log(divide(gamma(c), gamma(a)))
                return shapes + c * log(divide(b, d)) + a * divide(d + -b, b)
            case "Beta":
                both = digamma(a + b)
                shapes = (a + -c) * (digamma(a) + -both) + (b + -d) * (digamma(b) + -both)
                return shapes + log(divide(beta(c, d), beta(a, b)))
        raise Undecided


def _counting(first: int, last: int) -> range:
    if last - first > _MOST_TERMS:
        raise Undecided
    return range(first, last + 1)


def law(name: str, *parameters: Value) -> Law:
    """The distribution as a script names it. It is undefined for invalid parameters."""
    if name in ("Bernoulli", "Exponential"):
        return law("Binomial" if name == "Bernoulli" else "Gamma", 1, *parameters)
    a, b = parameters[0], parameters[-1]
    if name == "Binomial":
        require(whole(a) >= 0 and compare("ge", b) and compare("le", b, 1))
        return Law(name, whole(a), b)
    if name == "Uniform":
        require(compare("lt", a, b))
    else:
        require(compare("gt", b) and (name == "Normal" or compare("gt", a)))
        require(name != "Geometric" or compare("le", a, 1))
    return Law(name, *parameters)
