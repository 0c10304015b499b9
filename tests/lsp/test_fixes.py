import pytest

from lsp.editing import SHARED

pytestmark = SHARED
FIXES = {
    "needs, before the chain": (
        "let x, y : real\n1 = 1\nx / x + y / y\n  ‸= 2\n",
        "let x, y : real\n1 = 1\nassume x != 0\nassume y != 0\nx / x + y / y\n  = 2\n",
    ),
    "a rescue, in the innermost result": (
        "theorem t\n  show 1 = 1\n  lemma l\n    let x : real\n    show x <= x^2 + 1\n    abs(x) ‸= x\n  qed\nqed\n",
        "theorem t\n  show 1 = 1\n  lemma l\n    let x : real\n    assume x >= 0\n"
        "    show x <= x^2 + 1\n    abs(x) = x\n  qed\nqed\n",
    ),
    "needs of an induction": (
        "let r : real\nlet n : nat\ntheorem t\n  show n + r / r = n + 1\n"
        "  induct n from 0\n  base\n    r / r ‸= 1\n  step\nqed\n",
        "let r : real\nlet n : nat\ntheorem t\n  assume r != 0\n  show n + r / r = n + 1\n"
        "  induct n from 0\n  base\n    r / r = 1\n  step\nqed\n",
    ),
    "needs of a variable that the proof declares": (
        "let x : real\ntheorem t\n  show x = x\n  let x : real\n  x / x ‸= 1\nqed\n",
        "let x : real\ntheorem t\n  show x = x\n  let x : real\n  assume x != 0\n  x / x = 1\nqed\n",
    ),
    "line breaks are the file's own": (
        "let x : real\r\nx / x ‸= 1\r\n",
        "let x : real\r\nassume x != 0\r\nx / x = 1\r\n",
    ),
    "a repair keeps spelling and notes": (
        "let θ : real\n(θ + 1)² ‸= θ² + 3θ + 1  by algebra @7 # 3θ\n",
        "let θ : real\n(θ + 1)² = θ² + 2θ + 1  by algebra @7 # 3θ\n",
    ),
    "a repair within a chain": (
        "let a, b : real\n(a - b)^2 = (a - b)*(a - b) @1\n  ‸= a^2 + 2*a*b + b^2 @2\n  = b^2 - 2*a*b + a^2\n",
        "let a, b : real\n(a - b)^2 = (a - b)*(a - b) @1\n  = a^2 - 2*a*b + b^2 @2\n  = b^2 - 2*a*b + a^2\n",
    ),
    "a repair under a binder": (
        "let a[i] : real\nlet n : nat\nsum(2*a[i] for i in 1..n) ‸= sum(a[i] - a[i] for i in 1..n)\n",
        None,
    ),
    "a repair of LaTeX in a script": ("let x : real\n(x + 1)^2 ‸= $x^2 - 2x + 1$\n", None),
    "repair.tex": (
        "\\begin{align}\n(a - b)^2 &= (a-b)(a-b) \\\\\n ‸&= a^2 + 2ab + b^{2} \\label{x}\n\\end{align}\n",
        "\\begin{align}\n(a - b)^2 &= (a-b)(a-b) \\\\\n &= a^2 - 2ab + b^{2} \\label{x}\n\\end{align}\n",
    ),
    "braces.tex": ("\\[ (a + b)^3 / 2 = (a + b)(a + b)^2 / 2 ‸= \\tfrac12 (b + a)^{2} \\]\n", None),
    "needs.tex": ("So\n\\[\n  y / y + 1 ‸= 2\n\\]\n", "So\n% stepcheck: assume y != 0\n\\[\n  y / y + 1 = 2\n\\]\n"),
    "needs.md": ("$$ y / y + y ‸= y + 1 $$\n", "<!-- stepcheck: assume y != 0 -->\n$$ y / y + y = y + 1 $$\n"),
}


@pytest.mark.parametrize("name", FIXES)
async def test_a_fix_mends_its_step(editor, name):
    marked, expected = FIXES[name]
    document = await editor.open(marked.replace("‸", ""), name if "." in name else None)
    assert document.diagnostics
    fixed, *_ = (await document.fixes(marked)).values()
    assert fixed == (expected or fixed)
    assert fixed.count("{") == fixed.count("}")
    assert (await document.type(fixed).settled()).diagnostics == []


async def test_both_remedies_are_offered(editor):
    document = await editor.open("let x : real\nsqrt(x^2) = x\n")
    assert list(await document.fixes("sqrt")) == ["Add `assume x >= 0`", "Change `x` to `abs(x)`"]


async def test_a_step_that_passes_is_left_alone(editor):
    document = await editor.open("let x : real\nx / x = 1 expect conditional\nx + x = 2x\n")
    assert await document.fixes("= 1") == await document.fixes("= 2x") == {}
