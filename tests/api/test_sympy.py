import pickle
import random

import pytest
import sympy as s
from sympy import Rational

from stepcheck import InputError, check_step, check_text
from stepcheck.api.symbols import Symbols, in_callers_symbols
from stepcheck.render.text import script_text
from stepcheck.script import parse_script, steps_of

x, y, j, k, n = s.symbols("x y j k n")
m, p = s.Symbol("m", integer=True), s.Symbol("p", positive=True)
f, a = s.Function("f"), s.IndexedBase("a")
A, B = s.MatrixSymbol("A", n, n), s.MatrixSymbol("B", n, n)
w, gamma = s.IndexedBase("w", positive=True), s.Symbol("gamma", positive=True)

VERDICTS = [
    ("proved", (x + 1) ** 2, "x^2 + 2x + 1"),
    ("proved", s.log(p * y), s.log(p) + s.log(y), y > 0),
    ("proved", s.Abs(x * y), x * y, [s.Q.positive(x), s.Contains(y, s.Interval(0, 1))]),
    ("conditional", s.log(p * y), s.log(p) + s.log(y)),
    ("refuted", s.sqrt(x**2), x),
    ("proved", s.log(w[j] * w[k]), s.log(w[j]) + s.log(w[k])),
    ("proved", s.Symbol("z", nonzero=True), r"\frac{z^2}{z}"),
    ("proved", s.Symbol("c", even=True) / 2, "floor(c / 2)"),
    ("proved", s.Sum(k, (k, 1, n)), n * (n + 1) / 2),
    ("proved", s.Sum(a[k], (k, 1, n + 1)), s.Sum(a[k], (k, 1, n)) + a[n + 1]),
    ("proved", s.Sum(1, (k, 1, m)), m),
    ("proved", s.Sum(k, (k, 5, 1)), -9),
    ("refuted", s.Sum(k, (k, 5, 1)), 0),
    ("proved", s.Product(k, (k, 5, 2)), Rational(1, 12)),
    ("proved", s.Sum(1, (j, 3, k), (k, 0, 1)), -3),
    ("proved", s.Sum(x**k, (k, 0, s.oo)), 1 / (1 - x), (x > 0) & (x < 1)),
    ("proved", s.Integral(x * y, (x, 0, x)), x**2 * y / 2),
    ("proved", s.Integral(p, (p, -1, 0)), Rational(-1, 2)),
    ("proved", s.Derivative(s.sin(x), x, 2), -s.sin(x)),
    ("proved", s.Subs(x - y, (x, y), (y, x)), y - x),
    ("proved", s.Limit(s.Abs(x) / x, x, 0), 1),
    ("proved", s.Limit(s.Abs(x) / x, x, 0, "-"), -1),
    ("proved", s.Piecewise((x, x > 0), (-x, True)), s.Abs(x)),
    ("proved", 0.5 * x, x / 2),
    ("refuted", s.Symbol("pi"), s.pi),
    ("refuted", s.Symbol("e"), s.E),
    ("refuted", s.Function("sin")(x), s.sin(x)),
    ("refuted", s.Dummy("x"), x),
    ("refuted", s.Symbol("a b"), s.Symbol("a_b")),
    ("refuted", s.Symbol("x) = (x # \n"), x),
    ("proved", s.Symbol(r"\theta_{1}") ** 2, r"\theta_1^2"),
    ("proved", s.Symbol("ж") + s.Symbol("α²"), "ж + alpha_2"),
    ("proved", s.gamma(gamma + 1), gamma * s.gamma(gamma)),
    ("proved", s.Transpose(A * B), B.T * A.T),
    ("proved", A[0, 0], "A[1, 1]"),
    ("refuted", A * B, B * A),
    ("refuted", s.Sum(A, (k, 1, 2)) * s.Sum(B, (k, 1, 2)), s.Sum(B, (k, 1, 2)) * s.Sum(A, (k, 1, 2))),
    ("conditional", A**-2, "inv(A) * inv(A)"),
]
REFUSED = [
    (s.I * x, "numbers are real"),
    (s.zoo, "divided by zero"),
    (0.1 * x, "rounded"),
    (x + s.Symbol("x", positive=True), "two different things named `x`"),
    (x + s.Function("x")(y), "two different things named `x`"),
    (s.Symbol("q", prime=True), "prime=True"),
    (s.Symbol("q", rational=True), "rational=True"),
    (s.Symbol("q", complex=True), "may be complex"),
    (s.Symbol("q", imaginary=True), "not a real"),
    (s.Symbol("q", commutative=False), "not a real"),
    (s.Piecewise((x, x > 0)), "last branch"),
    (s.Integral(x, x), "both its limits"),
    (s.Sum(a[k], (k, -s.oo, 0)), "infinite range"),
    (s.Derivative(f(x), (x, n)), "order"),
    (s.zeta(x), "`zeta`"),
    (s.Matrix([x]), "MatrixSymbol"),
]


@pytest.mark.parametrize("case", VERDICTS, ids=lambda case: str(case[1]))
def test_verdicts(case):
    assert check_step(*case[1:]).verdict == case[0]


@pytest.mark.parametrize(("expression", "message"), REFUSED, ids=str)
def test_what_would_change_its_meaning_is_refused(expression, message):
    with pytest.raises(InputError, match=f"^lhs: .*{message}"):
        check_step(expression, 0)


def test_a_python_comparison_and_a_second_declaration_are_refused():
    with pytest.raises(InputError, match="Ne"):
        check_step(x / y * y, x, y != 0)
    with pytest.raises(InputError, match="SymPy symbol"):
        check_step(p, "abs(p)", "let p : real")


@pytest.mark.parametrize(
    "expression",
    [
        p * s.sqrt(x) / (1 + s.exp(-y)),
        s.Sum(a[k] * s.binomial(n, k), (k, 1, n)),
        s.Integral(f(s.Symbol("t", real=True)), (s.Symbol("t", real=True), 0, s.oo)),
        s.Derivative(f(x), x, 2),
        A.I * B.T + 2 * A,
        s.Piecewise((x, x > 0), (m, True)),
    ],
    ids=str,
)
def test_a_side_comes_back_in_the_callers_symbols(expression):
    back = pickle.loads(pickle.dumps(check_step(expression, expression, budget=1))).lhs.to_sympy()
    assert back.as_dummy() == expression.as_dummy()


def side(text):
    script = parse_script(f"let x, y : real\nlet m : integer\ndefine twice = 2x\n{text} = 0")
    return in_callers_symbols(steps_of(script.items)[0].claim.args[0], {"x": x, "y": y, "m": m})


def test_scripts_keep_their_meaning_in_sympy():
    assert side("sum(k for k in 5..m)").subs(m, 1).doit() == 0
    assert side("prod(k for k in 1..4 if k != 2)").doit() == 12
    assert side("integral(twice * x for x in 0..1)").doit() == x
    assert side("at(diff(x^3, x), x = y + 1)").doit().expand() == (3 * (y + 1) ** 2).expand()
    assert side("lim(abs(x) / x for x -> 0-)").doit() == -1
    assert side("0.1 + 0.2 - 0.3") == 0
    (step,) = check_text("let X : random real\nE(X) = 0  by admit").steps
    with pytest.raises(ValueError, match="random"):
        step.lhs.to_sympy()


def test_sympify_takes_the_term_and_not_the_text():
    assert s.sympify(check_step("S^2", "S * S").lhs) == s.Symbol("S", real=True) ** 2


def test_each_function_keeps_its_value_through_script_text():
    """SymPy's own numbers are the oracle, wherever ours are real."""
    unary = [s.cot, s.sec, s.csc, s.coth, s.sech, s.csch, s.asinh, s.acosh, s.atanh, s.erfc, s.frac, s.Heaviside]
    unary += [s.digamma, s.sign, s.ceiling, s.sqrt, s.cbrt, lambda t: t ** Rational(-3, 2), lambda t: (-2) ** m * t]
    binary = [s.Mod, s.Min, s.KroneckerDelta, s.beta, lambda t, u: s.binomial(t, m), lambda t, u: -t / (-3 * u) ** 2]
    binary += [lambda t, u: s.log(t, u, evaluate=False), lambda t, u: t ** (u**-1), lambda t, u: (t**u) ** -m]
    draw = random.Random(0)
    for expression in [each(x) for each in unary] + [each(x, y) for each in binary]:
        back = side(f"({script_text(Symbols([expression]).term(expression))})")
        points = [
            {x: Rational(top, 7), y: Rational(draw.choice([-5, 3]), 2), m: draw.randint(-2, 3)} for top in (-9, 2, 12)
        ]
        points.append({x: Rational(3, 2), y: Rational(3, 2), m: 2})
        pairs = [(expression.subs(point).n(), back.subs(point).n()) for point in points]
        real = [(float(wanted), float(found)) for wanted, found in pairs if found.is_real]
        assert real, expression
        assert all(found == pytest.approx(wanted) for wanted, found in real), expression
