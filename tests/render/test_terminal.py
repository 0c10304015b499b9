import json
from pathlib import Path

from render.judged import claim, judged
from stepcheck.check.results import Fact, FileResult, Verdict
from stepcheck.refute.witness import Space, Witness
from stepcheck.render.data import results_json
from stepcheck.render.terminal import explanation, library_text, results_text
from stepcheck.script import parse_script
from stepcheck.terms import variable

REAL = "let x : real\n"
X = variable("x")
REFUTED = {"verdict": Verdict.REFUTED, "witness": Witness(((X, "1"),), "4", "5")}


def test_a_refuted_step_shows_its_witness_and_points_at_the_slip():
    repair = claim(REAL, "(x + 1)^2 = x^2 + 2*x + 1")
    file = judged(REAL + "(x + 1)^2 = x^2 + 3*x + 1  @7\n", REFUTED | {"repair": repair})
    assert results_text([file]) == (
        "refuted: step (7) is false\n"
        " --> proof.deriv:2:19\n"
        "  |\n"
        "2 | (x + 1)^2 = x^2 + 3*x + 1  @7\n"
        "  |                   ^ perhaps `2`\n"
        "  = counterexample: x = 1\n"
        "  = left side:  4\n"
        "  = right side: 5\n"
        "  = help: one small change gives a step that is proved:\n"
        "          (x + 1)^2 = x^2 + 2 * x + 1\n"
        "\n"
        "failed: 1 file, 1 step: 1 refuted"
    )


def test_a_slip_is_never_placed_in_another_copy_of_its_bracket():
    repair = claim(REAL, "x * (x + 3) - x = x * (x + 2)")
    text = results_text([judged(REAL + "x * (x + 3) - x = x * (x + 3)\n", REFUTED | {"repair": repair})])
    assert "--> proof.deriv:2:17" in text
    assert "perhaps" not in text


def test_one_bad_line_is_reported_once_but_counted_twice():
    file = judged(REAL + "x + x\n  = 3*x\n  = 2*x\n", REFUTED, REFUTED)
    text = results_text([file])
    assert text.count("-->") == 1
    assert "--> proof.deriv:3:3" in text
    assert text.endswith("2 steps: 2 refuted")
    assert [step["verdict"] for step in json.loads(results_json([file]))["files"][0]["steps"]] == ["refuted"] * 2


def test_passing_steps_are_quiet_unless_they_rest_on_trust():
    source = REAL + "x = x\nx = x + 1 expect refuted\n"
    assert results_text([judged(source, {}, REFUTED)]) == "ok: 1 file, 2 steps: 1 proved, 1 refuted as expected"
    assert "is false, as expected" in results_text([judged(source, {}, REFUTED)], verbose=True)
    assert "= rests on: magic" in results_text([judged(source, {"rests_on": ("magic",)}, REFUTED)])
    assert "holds, but is marked `expect refuted`" in results_text([judged(source)])


def test_needs_are_ready_to_paste():
    file = judged(REAL + "x / x = 1\n", {"verdict": Verdict.CONDITIONAL, "needs": (claim(REAL, "x != 0"),)})
    assert "= needs: assume x != 0" in results_text([file])


def test_a_probability_space_is_a_table():
    space = Space(("1/3", "2/3"), ((variable("A"), ("true", "false")),))
    file = judged("let A : event\nP(A) = 1\n", REFUTED | {"witness": Witness((), "1/3", "1", space)})
    rows = [line.split()[-2:] for line in results_text([file]).splitlines()[5:8]]
    assert rows == [["probability", "A"], ["1/3", "true"], ["2/3", "false"]]


def test_users_text_stays_text():
    file = judged(REAL + "\tx = 1  # \x1b[2J\u202e\n", REFUTED, path="a\x1b.deriv")
    text = results_text([file])
    assert "\x1b" not in text
    assert "2 |     x = 1  # \\x1b[2J\\u202e\n  |       ^^^\n" in text
    assert results_text([file], colour=True).startswith("\x1b[1;31mrefuted\x1b[0m")


def test_errors_show_their_place_and_help():
    script = parse_script("let alpha : real\nalpah = 1\n", Path("e.deriv"))
    text = results_text([FileResult(script, script.problems, ())])
    assert "2 | alpah = 1\n  | ^^^^^\n  = help: did you mean `alpha`?" in text
    assert text.endswith("; 1 error")


def test_json_has_the_fields_of_the_contract():
    file = judged(REAL + "x\n  = 1 +\n    2  @5\n", REFUTED | {"rescue": claim(REAL, "x = 3")})
    (step,) = json.loads(results_json([file]))["files"][0]["steps"]
    counterexample = {"values": {"x": "1"}, "left": "4", "right": "5", "numerical": False, "notes": [], "space": None}
    wanted = {"line": 3, "end_line": 4, "label": "5", "verdict": "refuted", "needs": [], "rests_on": [], "seconds": 0}
    assert step.items() >= (wanted | {"counterexample": counterexample, "rescue": "x = 3"}).items()


def test_an_explanation_names_facts_and_axioms():
    positive = claim(REAL, "x > 0")
    axiom = Fact(
        "library axiom", "exp_log", claim(REAL + "define l = log(x)", "exp(l) = x"), words="inverse of the logarithm"
    )
    outcome = {"method": "rewriting", "conditions": (positive,), "facts": (Fact("hypothesis", "pos", positive, 2),)}
    file = judged(REAL + "assume pos: x > 0\nexp(log(x)) = x\n", outcome | {"laws": ("exp_log",)})
    text = " ".join(explanation(file.script, file.steps, lambda laws: [axiom for _ in laws]).split())
    assert "= method: rewriting" in text
    assert "= side conditions: x > 0 = facts used: hypothesis pos on line 2 x > 0" in text
    assert text.endswith("library axiom exp_log (inverse of the logarithm) exp(log(x)) = x")
    assert library_text([axiom]) == "exp_log (axiom): inverse of the logarithm\n    exp(log(x)) = x\n1 fact"
