"""`$...$` as people write it. What the reports write is in tests/render/test_round_trip.py."""

import pytest

from render.judged import claim
from stepcheck.script import parse_script

DECLARATIONS = """
let x, y, x1, ybar, d, e, gamma, T : real
let n, k : nat
let a[i], w[i, j], theta_B[i], f(t), E(t) : real
let M : matrix(2, 2)
let v : vector(2)
let A : event
let X : random real
let V : set
define m = x + y
define mean(b) = sum(b[i] for i in 1..n) / n
"""


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        (r"x_1 + \bar{y} + \theta_{B,2} > e^x", "x1 + ybar + theta_B[2] > e^x"),
        (r"\mathrm{e}^x = E(x) + \mathbb{P}(A^{\mathrm{c}})", "exp(x) = E(x) + P(not A)"),
        (r"w_{2n} = a_{2n} + M_{12} + v_{12}", "w[2, n] = a[2*n] + M[1, 2] + v[12]"),
        (r"\mathrm{mean}(a) = \sum_{i \in \{1, 2\}} a_i", "mean(a) = a[1] + a[2]"),
        (r"\sum_{j=1}^n a_j + j = 0", "sum(a[j] + j for j in 1..n) = 0"),
        (r"a_1 + \dots + a_k = 0", "sum(a[i] for i in 1..k) = 0"),
        (r"\sum_{i=1, i < 2 \text{ or } i > 3}^n i = 0", "sum(i for i in 1..n if i < 2 or i > 3) = 0"),
        (r"\sum_{u \in V} 1 = |M| + |\mathbf{v}| + \|x\|", "sum(1 for u in V) = det(M) + norm(v) + abs(x)"),
        (r"f(t) > 0 \ \forall t \in (0, 1]", "f(t) > 0 for t in (0, 1]"),
        (r"\lim_{n \to \infty} a_n = \lim_{T \to \infty} T", "lim(a[n] for n : nat -> oo) = lim(T for T -> oo)"),
        (r"\lim_{t \to a_1^-} t = 0", "lim(t for t -> a[1]-) = 0"),
        (r"\left. m \right|_{y=2} = \frac{d}{dx} m", "at(m, y = 2) = diff(m, x)"),
        (r"\cot x = \mathcal{N}(x; 0, 1)", "1 / tan(x) = pdf(Normal(0, 1), x)"),
        (r"x \in \{1, 2\} \iff x \notin \mathbb{N}", "x = 1 or x = 2 <=> not x in nat"),
        (r"\mathbb{E}|X|^2 < \infty", "moments(X, 2)"),
    ],
)
def test_it_means_what_the_script_would_say(latex, meant):
    assert claim(DECLARATIONS, f"${latex}$") is claim(DECLARATIONS, meant)


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        (r"\Gamma(x)", "gamma(x)"),
        (r"f''(2)", "derivative(2, derivative($0, apply(f, $0)))"),
        (r"[t^2]_{t=0}^{1}", "add(at(1, pow($0, 2)), neg(at(0, pow($0, 2))))"),
        (r"\det \begin{pmatrix} x \end{pmatrix}", "det(mul(x, basis(1, 1)))"),
    ],
)
def test_what_the_script_would_say_otherwise(latex, meant):
    assert repr(claim(DECLARATIONS, f"${latex}$ = 0").args[0]) == meant


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        (r"\sum_{k=1}^n a_k + k", "this can be read in two ways"),
        (r"\frac{d x}{d y}", "cannot read a `d` that may be the variable or a differential"),
        (r"\sum_j a_j", "cannot read a sum or integral with no limits"),
        (r"\int_S x \, dx", "`S` is not declared"),
        (r"\begin{cases} 1 & x > 0 \\ 0 & x < 0 \end{cases}", "cannot read cases that do not end in `otherwise`"),
        (r"\mathbb{E}_q[X]", "cannot read `E` as it is used here"),
        (r"\frac{\partial}{\partial X} X", "`X` is random, so it cannot be varied"),
        (r"M + x", "shape mismatch"),
        (r"\|M\|_2", "cannot read the spectral norm of a matrix"),
    ],
)
def test_nothing_is_guessed(latex, message):
    (problem,) = parse_script(f"{DECLARATIONS}${latex}$ = 0").problems
    assert problem.message.startswith(message)
