import pytest

from render.judged import read
from render.random_terms import DECLARATIONS
from stepcheck.render.latex import latex_text
from stepcheck.render.latex.escape import escaped
from stepcheck.render.latex.names import spelt
from stepcheck.render.latex.safe import joined, safe_math


def typeset(text, declarations=DECLARATIONS):
    """Without the spaces and the sizes of brackets, which carry no meaning."""
    script = read(f"{declarations}\ndefine it = {text}\n")
    return bare(latex_text(script.items[-1].head.args[0], script.notation))


def bare(latex):
    for size in ("\\biggl", "\\biggr", "\\bigl", "\\bigr", "\\,", "\\ ", " "):
        latex = latex.replace(size, "")
    return latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("y + 2*x - (x - y)", "y + 2x - (x - y)"),
        ("x * 2 * (-y)", r"x \cdot 2 (-y)"),
        ("2 * (1/2)", r"2 \cdot \frac{1}{2}"),
        ("(x/y)^2 + (-x)^2 + (x^2)^y", r"(\frac{x}{y})^{2} + (-x)^{2} + (x^{2})^{y}"),
        ("-x/2 + 1/(1 + 1/y)", r"-\frac{x}{2} + \frac{1}{1 + 1/y}"),
        ("x^(1/(2*y))", "x^{1/(2y)}"),
        ("x/y * n/k", r"\frac{x}{y} \frac{n}{k}"),
        ("(2*n)! * binom(n, k + 1)", r"(2n)! \binom{n}{k + 1}"),
        ("y*log(x) + log(x)*y + log(x)^2", r"y \log x + \log(x) y + (\log x)^{2}"),
        ("log(x^2) + exp(-x)", r"\log(x^{2}) + \mathrm{e}^{-x}"),
        ("x * sum(a[i] for i in 1..n)", r"x \sum_{i=1}^{n} a_{i}"),
        ("sum(a[i] for i in 1..n) * x", r"(\sum_{i=1}^{n} a_{i}) x"),
        ("sum(a[i] + 1 for i in 1..n)^2", r"(\sum_{i=1}^{n} (a_{i} + 1))^{2}"),
        ("y^(sum(a[i] for i in 1..n) / 2)", r"y^{(\sum_{i=1}^{n} a_{i})/2}"),
        (
            "sum(w[i, j] for i in 1..n for j in 1..n if j != i)",
            r"\sum_{i=1}^{n} \sum_{\substack{j=1 \\ {}j \ne i}}^{n} w_{ij}",
        ),
        ("integral(f(t) for t in 0..oo)", r"\int_{0}^{\infty} f(t) \mathrm{d}t"),
        ("lim(f(t) for t -> 0+)", r"\lim_{t \to 0^{+}} f(t)"),
        ("diff(f(x), x, 2)", r"\frac{\mathrm{d}^{2}}{\mathrm{d}x^{2}} f(x)"),
        ("at(x, y = 1) * n", r"(x \bigg|_{y=1}) n"),
        ("sum(a[k] for k in 1..n) + k", r"(\sum_{k=1}^{n} a_{k}) + k"),
        ("lim(f(t) for t : nat -> oo)", r"\lim_{t \to \infty, t \in \mathbb{N}} f(t)"),
        ("diff(x*y, x)", r"\frac{\partial}{\partial x} (xy)"),
        ("P(A, X > 0 | not B)", r"P(A, X > 0 \mid B^{\mathsf{c}})"),
        ("P(A or B and A)", r"P(A \cup (B \cap A))"),
        ("P(any(Z[i] > 0 for i in 1..n))", r"P(\bigcup_{i=1}^{n} \{Z_{i} > 0\})"),
        ("integral(t for t in I) + 1e-3", r"\int_{I} t \mathrm{d}t + 1 \times 10^{-3}"),
        ("y^(-n/2 * x) + y^(x/y/n)", "y^{-(n/2) x} + y^{(x/y)/n}"),
        ("E(X | Y)", r"\mathbb{E}[X \mid Y]"),
        ("v' * inv(M') * v + M[k, k + 1]", r"v^{\top} (M^{\top})^{-1} v + M_{k,k + 1}"),
        ("m * g(y) * s[k]", "m g(y) s_{k}"),
        ("(x if x > 0 else 0)", r"\begin{cases} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}"),
        ("iid(Z[i] for i in 1..n)", r"Z_{1}, \dots, Z_{n} \text{are i.i.d.}"),
    ],
)
def test_forms(text, latex):
    assert typeset(text) == bare(latex)


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("x1", "x_{1}"),
        ("theta_B", r"\theta_{B}"),
        ("sigma_max", r"\sigma_{\mathrm{max}}"),
        ("xbar", r"\bar{x}"),
        ("beta_hat_0", r"\hat{\beta}_{0}"),
        ("wstar", "w^{*}"),
        ("rate", r"\mathit{rate}"),
        ("learning_rate", r"\mathit{learning\_rate}"),
        ("_x", r"\mathit{\_x}"),
    ],
)
def test_names(name, latex):
    assert joined(spelt(name)) == latex


@pytest.mark.parametrize(
    ("declaration", "text", "latex"),
    [
        (r'let t[i] : real as "\theta_B"', "t[2]^2", r"\theta_{B,2}^{2}"),
        (r'let t[i] : real as "x^{(k)}"', "t[2]", r"x_{2}^{(k)}"),
        (r'let s : real as "\sigma^2"', "s^2", r"(\sigma^{2})^{2}"),
        (r'let d : real as "b-a"', "2 * d", "2(b-a)"),
        (r'let U : nat as "\#\mathcal{U}"', "U!", r"\#\mathcal{U}!"),
        (r'define p(n, t) = n*t as "p_{#1}(#2)"', "p(1 + 1, 2 - 1)", "p_{{1+1}}({2-1})"),
        (r'define q(t) = t^2 as "#1^2"', "q(1 + 2)", "{(1+2)}^{2}"),
        (r'let f(n, t) : real as "f_#1"', "f(1, 2)", "f_{{1}}(2)"),
        (r'let x : real as "\input{a}"', "x", r"\textnormal{\textbackslash{}input\{a\}}"),
    ],
)
def test_notation(declaration, text, latex):
    assert typeset(text, declaration) == bare(latex)


@pytest.mark.parametrize(
    "source",
    [r"\input{x}", "^^5cinput", "x^2^3", "x_", "{x", "x}", r"\frac{1}", r"\left( x",
     "a & b", r"a \\ b", "x % y", "#1", "$", "{" * 50 + "}" * 50, ""],
)  # fmt: skip
def test_unsafe_mathematics_is_refused(source):
    assert safe_math(source) is None


def test_safe_mathematics_is_written_afresh():
    atoms = safe_math(r"\frac12 θ'^2 \left[ \text{5\% \input} \right)")
    assert joined(atoms) == r"\frac{1}{2}\theta^{\prime2}\left[\text{5\% \textbackslash{}input}\right)"


def test_text_is_escaped_to_ascii():
    assert escaped("5% & a_b ^^5c é≤中\x1b") == r"5\% \& a\_b \^{}\^{}5c \'{e}\ensuremath{\le}{[}U+4E2D{]}{[}U+001B{]}"
