import random
import re
from dataclasses import replace

import pytest

from render.judged import claim, judged
from render.random_terms import DECLARATIONS, random_text
from stepcheck.check.results import Fact, Verdict
from stepcheck.refute.witness import Witness
from stepcheck.render.document.compose import sections
from stepcheck.render.document.prose import spans
from stepcheck.render.latex.breaks import CHANGED, PAGE, UNCHANGED, unhighlighted, unmarked
from stepcheck.render.report import formats, report_text
from stepcheck.render.terminal import results_text
from stepcheck.terms import variable


def last_link(text, **outcome):
    (section,) = sections([judged(f"{DECLARATIONS}\n{text}\n", outcome)], PAGE)
    return [part for part in section.body if part.kind == "chain"][-1].links[-1]


def plain(text):
    return " ".join("".join(unmarked(span.text) for span in spans(text)).split())


def law(words, statement, *tags):
    return Fact("library theorem", words.replace(" ", "_"), claim(DECLARATIONS, statement), words=words, tags=tags)


@pytest.mark.parametrize(
    ("step", "highlighted", "changes"),
    [
        ("x + log(x*y) = x + log(y*x)", "= x + \\log(«y x»)", [("x y", "y x")]),
        ("x/(1 + x) = 1/(1 + x)", "= \\frac{«1»}{1 + x}", [("x", "1")]),
        (
            "y + (x - 1)^2 + 1 = y + x^2 - 2*x + 1 + 1",
            "= y« + x^{2}»« - 2 x» + 1 + 1",
            [("(x - 1)^{2}", "x^{2} - 2 x + 1")],
        ),
        ("x + y + 1 - 1 = x + y", "= x« + y»", [("y + 1 - 1", "y")]),
        ("sum(2*a[i] for i in 1..n) = sum(3*a[i] for i in 1..k)", "= «\\sum_{i=1}^{k} 3 a_{i}»", []),
        ("sum(a[i] for i in 1..n) = sum(a[i + 1] for i in 1..n)", "= \\sum_{i=1}^{n} a_{i« + 1»}", [("i", "i + 1")]),
        ("2*x = 2*3", "= 2 \\cdot «3»", [("x", "3")]),
        ("sum(x for i in 1..n) = sum(x for i in 1..k)", "= \\sum_{i=1}^{«k»} x", [("n", "k")]),
        ("x = x", "= x", []),
    ],
)
def test_what_changes_is_highlighted_and_listed(step, highlighted, changes):
    link = last_link(step)
    assert unmarked(link.highlighted).replace(CHANGED, "«").replace(UNCHANGED, "»") == highlighted
    assert [(plain(old), plain(new)) for old, new in link.details.changes] == changes


def test_a_highlight_never_alters_the_formula():
    rng, marked = random.Random(5), 0
    for _ in range(150):
        left = random_text(rng, "number", 4)
        place = rng.choice([*re.finditer(r"\b[xy]\b(?= [-+*/] )|^", left)])
        right = f"{left[: place.start()]}{'(2*y)' if place[0] else '3*'}{left[place.end() :]}"
        link = last_link(f"{left} = {right}")
        marked += CHANGED in link.highlighted
        assert unmarked(unhighlighted(link.highlighted)) == unmarked(link.formula)
    assert marked > 140


ROUTINE = (law("the powers of one", "1^x = 1", "simplify"), law("a square is not negative", "x^2 >= 0", "bound"))
CHOSEN = tuple(law(f"the {word} law", "x = x", "rewrite") for word in ("first", "second", "third"))


@pytest.mark.parametrize(
    ("step", "facts", "reason"),
    [
        ("x = y", ROUTINE, "algebra"),
        ("2 + 2 = 4", (), "arithmetic"),
        ("P(A | B) = P(A, B) / P(B)", (), "by the definition of conditional probability"),
        ("P(A) = P(A, B) + P(A, not B)", (), "by the laws of probability"),
        ("2 * P(A) = 1", (Fact("hypothesis", "", claim(DECLARATIONS, "P(A) = 1/2")),), "by assumption"),
        (
            "2 * log(x / y) <= 2 * (x / y - 1)",
            tuple(
                Fact("library axiom", "law", claim(DECLARATIONS, text), words=words)
                for text, words in [("log(x * y) = log(x) + log(y)", "a product"), ("log(x) <= x - 1", "the tangent")]
            ),
            "by the tangent",
        ),
        ("x = y", ROUTINE + CHOSEN, "by the first law and the second law"),
        ('x = y by "symmetry"', CHOSEN, "by symmetry"),
        ("x = y by a_square_is_not_negative", ROUTINE, "as a square is not negative"),
        (
            "log(x*y) = x",
            (*ROUTINE, law("the log of a product", "log(x*y) = log(x) + log(y)")),
            "by the log of a product",
        ),
        ("x = y by total", (), "by the law of total probability"),
        ("diff(x^2, x) = 2*x", ROUTINE, "differentiating"),
        ("define twice = 2*x\ntwice + 1 = 2*x + 1", CHOSEN, "by definition"),
        ("assume h: x = 1\nx + 1 = 2", (Fact("hypothesis", "h", claim(DECLARATIONS, "x = 1")),), "by (h)"),
        ("assume h: x = 1\ny/x = y*(1/x)", (Fact("hypothesis", "h", claim(DECLARATIONS, "x = 2 + k")),), "algebra"),
    ],
)
def test_reasons_are_few_and_telling(step, facts, reason):
    link = last_link(step, method="algebra", facts=facts)
    assert plain(link.reason) == reason
    assert len(link.details.facts) + len(link.details.minor_facts) == len(facts)


def test_a_step_that_is_not_proved_is_given_no_rule():
    link = last_link("define twice = 2*x\ntwice = 2*x", verdict=Verdict.UNKNOWN)
    assert (link.mark, link.reason, link.details.rule) == ("not proved", "", "")


def test_an_event_is_printed_as_a_set():
    (section,) = sections([judged(f"{DECLARATIONS}\ndefine C = X > 0\n(X > 1) = (A and B)\n")], PAGE)
    *_, definition, chain = section.body
    assert plain(definition.text).endswith(r"C = \{X > 0\}.")
    assert unmarked(f"{chain.left} {chain.links[0].formula}") == r"\{X > 1\} = A \cap B"


def test_a_long_hypothesis_is_displayed_once_and_recalled_by_name():
    long = " + ".join(f"x^{k}" for k in range(2, 12))
    source = f"let x : real\nassume model: {long} = 1\nassume x > 0\ntheorem t\nshow x < 1\nqed\n"
    latex = report_text([judged(source)], formats.latex(fragment=False))
    assert latex.count("x^{11}") == 1
    assert r"\tag{model}" in latex
    assert "As before, assume (model), and that $x > 0$." in latex


def test_the_summary_says_what_is_relied_on():
    witness = Witness((), "1", "2", numerical=True)
    file = judged(
        "1 = 1\n1 = 2\n", {"laws": ("a", "b"), "rests_on": ("magic",)}, {"verdict": Verdict.REFUTED, "witness": witness}
    )
    summary = plain(sections([file], PAGE)[0].summary)
    for expected in ["takes on trust the axiom “magic”", "kernel", "Z3", "2 facts", "some on numerical estimates"]:
        assert expected in summary


SETTERS = [
    lambda file: results_text([file]),
    *[
        lambda file, each=each: report_text([file], each)
        for each in (formats.latex(False), formats.markdown(), formats.html())
    ],
]


@pytest.mark.parametrize("setter", SETTERS)
def test_every_format_shows_notes_and_prefers_a_rescue_to_a_weaker_relation(setter):
    def term(text):
        return claim("let x : real", text)

    witness = Witness(((variable("x"), "-1"),), "1", "-1", notes=("a repeats with period 2",))
    refuted = {"verdict": Verdict.REFUTED, "witness": witness, "rescue": term("x >= 0"), "repair": term("abs(x) >= x")}
    file = judged("let x : real\nabs(x) = x\n", refuted)

    def offers_repair(**changed):
        return bool(
            re.search("does hold|small change", setter(replace(file, steps=(replace(file.steps[0], **changed),))))
        )

    assert "a repeats with period 2" in setter(file)
    assert not offers_repair()
    assert offers_repair(rescue=None)
    assert offers_repair(repair=term("abs(x) = abs(-x)"))
