from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from lsp.editing import SHARED

pytestmark = SHARED
SCRIPT = """\
import "names-base.deriv"
let x, θ : real
let a[k] : real
assume pos: x > 0
define half(x) = x / 2
lemma halves
  let z : real
  assume small: z < 1
  show half(z) + half(z) = z
  half(z) + half(z) = z  @inner
qed
log(x^2) = 2 * log(x)  by pos @12a
x = half(x) + half(x)  by halves(z := x), 12a
twice(theta) = θ + θ  by twice, doubling
theorem shadows
  let x : nat
  show sum(a[x] for x in 1..x) = sum(a[j] for j in 1..x)
  induct x from 0
  base
    let b : real
  step
    x >= 0  by ih
qed
gamma(x + 1) = x * gamma(x)  by gamma_successor
"""
BASE = "let hidden : real\ndefine twice(u) = 2 * u\ntheorem doubling\n  show twice(hidden) = hidden + hidden\nqed\n"


@pytest.fixture
def script(editor):
    (editor.folder / "names-base.deriv").write_text(BASE)
    return SCRIPT


async def test_each_name_leads_to_its_declaration(editor, script):
    document = editor.begin(script + "x = = (\n")
    uses = {
        "log(‸x^2)": "let ‸x, θ", "twice(th‸eta)": "θ : real", "= θ‸ + θ": "θ : real", "= ‸x / 2": "half(‸x) =",
        "show ‸half": "half(x) = x", "+ half(‸z)": "z : real", "by p‸os": "pos:", "by ‸halves": "halves\n",
        "), ‸12a": "@12a", "), 12‸a": "@12a", "‸z := x": "z : real", "z := ‸x": "let ‸x, θ", "sum(a[‸x]": "for ‸x in",
        "1..‸x) =": "x : nat", "‸a[j]": "a[k]", "a[‸j]": "j in", "by ‸ih": "step\n", "gamma(‸x + 1)": "let ‸x, θ",
    }  # fmt: skip
    for use, declaration in uses.items():
        found = await document.definition(use)
        assert (use, found.uri, found.range.start) == (use, document.uri, document.position(declaration))
    assert await document.definition("log") is None


async def test_parameters_and_filters_are_bound_within_their_brackets(editor):
    document = editor.begin("let i : nat\n{b in V if b > i} = W  by thm(g[i] := 2*i, c := 3*i)\n")
    for use, declaration in {"if ‸b": "b in", "> ‸i": "i : nat", "2*‸i": "g[‸i]", "3*‸i": "i : nat"}.items():
        assert (use, (await document.definition(use)).range.start) == (use, document.position(declaration))


async def test_names_lead_into_imports_and_the_library(editor, script):
    document = editor.begin(script)
    uses = {
        "names-base": "let hidden",
        "twice(theta": "twice(u)",
        "doubling": "doubling",
        "gamma_successor": "gamma_successor",
    }
    for use, there in uses.items():
        found = await document.definition(use)
        line = Path(to_fs_path(found.uri)).read_text().split("\n")[found.range.start.line]
        assert found.uri != document.uri
        assert line[found.range.start.character :].startswith(there)


async def test_completion_keeps_to_the_scope_though_the_text_does_not_parse(editor, script):
    document = editor.begin(script.replace("half(z) = z  @inner", "(ha").replace("by ih", "by ") + "x = = (")
    offered = {
        "+ (ha‸": ("x θ z half twice binom", "pos hidden b gamma_successor"),
        "x = = (‸": ("x θ a half", "z k j b"),
        "sum(a[‸j]": ("j x", "z"),
        "x >= 0  by ‸": ("ih pos 12a halves doubling half gamma_successor admit", "x b small shadows binom"),
        "let z : ‸real": ("real nat vector random", "binom"),
        "qed\n‸log": ("let theorem x", "z"),
    }
    for place, (wanted, unwanted) in offered.items():
        found = (await document.completions(place)).keys()
        assert (place, set(wanted.split()) - found, set(unwanted.split()) & found) == (place, set(), set())
    fact = (await document.completions("x >= 0  by ‸"))["gamma_successor"]
    assert "gamma(" in (await editor.client.completion_item_resolve_async(fact)).documentation


async def test_prose_is_not_completed(editor):
    document = editor.begin('let x : real  # about x\n"and x"\n"so x')
    assert [await document.completions(place) for place in ("about x‸", "and x‸", "so x‸")] == [{}, {}, {}]


@pytest.mark.parametrize(("name", "form"), [("names.tex", "% stepcheck: {}"), ("names.md", "<!-- stepcheck: {} -->")])
async def test_a_papers_comments_have_names(editor, name, form):
    text = f"Let (so\n{form.format('let rate : real')}\nthe rate is\n𝒳 {form.format('assume rate > 0')}\n"
    document = editor.begin(text, name)
    assert "rate" in await document.completions("assume ra‸te")
    assert (await document.definition("assume ra‸te")).range.start == document.position("rate : real")
    assert await document.completions("the ra‸te") == await document.completions("‸𝒳") == {}


async def test_hover_gives_the_rule_the_conditions_and_the_witness(editor):
    steps = "gamma(x + 1) / x\n  = gamma(x)  by gamma_successor\n  = gamma(x) + x - 1\n"
    document = await editor.open(f'let x : real as "```"\nassume pos: x > 0\n{steps}')
    proved, refuted = await document.hover("= gamma(x)  by"), await document.hover("+ x - 1")
    assert proved.startswith("**proved**\n")
    assert all(each in proved for each in ("method: ", "x != 0", "hypothesis pos on line 2", "recurrence of Gamma"))
    assert all(each in refuted for each in ("**refuted**", "counterexample: x = ", "left side: ", "right side: "))
    assert (await document.hover("gamma_successor")).startswith("**library ")
    assert await document.hover("x > 0") == '**variable**\n````deriv\nlet x : real as "```"\n````'
    assert await document.hover("assume") is None
