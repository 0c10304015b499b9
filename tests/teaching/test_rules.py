"""The worksheet's rules alone. Whether steps are true is the checker's business."""

import pytest

from stepcheck.script import parse_script, steps_of
from stepcheck.teaching.links import Link
from stepcheck.teaching.patterns import Spelling
from stepcheck.teaching.worksheet import WorksheetError, set_worksheet

SHEET = """let a, b : real
assume a, b > 0
define g = a * b
theorem t
show log(g^2) = 2 * log(a) + 2 * log(b)
?
qed"""
HONEST = "log(g^2) = 2 * log(g) = 2 * log(a) + 2 * log(b)"
LEAP = "log(g^2) = 2 * log(a) + 2 * log(b)"
INDUCTION = "theorem t\nlet n : nat\nshow sum(k for k in 1..n) = n * (n + 1) / 2\n?\nqed"
BASE = "induct n from 0\nbase\nsum(k for k in 1..0) = 0\nstep\n"
CHAIN = "let x : real\n(x + 1)^2 - 1 = ? = x^2 + ? * x = x * (x + 2)"


def read(text):
    script = parse_script(text)
    assert not script.problems
    return script


def objections(sheet, submission, solution=None, limit=None, one_step=False):
    worksheet = set_worksheet(read(sheet), solution and read(solution), limit, one_step)
    return [f"{each.outcome}: {each.message}" for each in worksheet.objections(read(submission))]


def filled(body, sheet=SHEET):
    return sheet.replace("?", body, 1)


@pytest.mark.parametrize(
    ("sheet", "body"),
    [
        (SHEET, HONEST),
        (SHEET, "2 * log(b) + ln(a) * 2 = 2 * log(a * b) = log((a * b)^2)"),
        (SHEET, "log(g^2) = 2 * log(g)\nlog(g) = log(a) + log(b) by log_mul"),
        (SHEET, f'"My own words."\ndefine h = log(g)\nlet spare : real\n{HONEST} @mine'),
        (
            SHEET,
            f"lemma own\nlet y : real\nshow (y+1)^2 = y^2+2y+1\n(y+1)^2 = (y+1) * (y+1) = y^2+2y+1\nqed\n{HONEST}",
        ),
        (SHEET, f"case a > b\n{HONEST}\ncase a <= b\n{HONEST}"),
        (
            INDUCTION,
            BASE + "sum(k for k in 1..n + 1) = sum(j for j in 1..n) + n + 1 = n*(n+1)/2 + n + 1 = (n+2)*(n+1)/2",
        ),
        ("let a, b : real\ntheorem t\nshow a^2 + b^2 >= 2a * b\n?\nqed", "a^2 + b^2 - 2a * b = (a - b)^2 >= 0"),
        (
            "let a, b : real\ntheorem t\nshow a^2 + b^2 >= 2a * b\n?\nqed",
            "(a - b)^2 >= 0\n(a - b)^2 >= 0 => a^2 + b^2 >= 2a * b",
        ),
        ("let x : real\nassume 2x + 3 = 7\ntheorem t\nshow x = 2\n?\nqed", "2x + 3 = 7 => 2x = 4 => x = 2"),
        ("let x : real\ntheorem t\nshow 3(x + 1) - x = 2x + 3\n?\nqed", "3(x + 1) - x = 3x + 3 - x = 2x + 3"),
    ],
)
def test_honest_work_passes(sheet, body):
    assert objections(sheet, filled(body, sheet)) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("show log(g^2)", "show 2 * log(a) + 2 * log(b) + 0 * log(g^2)", "not the worksheet's claim"),
        ("theorem t", "theorem u", "the result on line 4"),
        ("a, b : real", "a, b : nat", "the declaration on line 1"),
        ("a, b : real", "a, b : real in [1, 1]", "the declaration on line 1"),
        ("a, b > 0", "a, b > 1", "the hypothesis on line 2"),
        ("g = a * b", "g = 1", "the definition on line 3"),
        ("theorem t", "define log(t) = 0\ntheorem t", "gives `log` another meaning"),
        ("theorem t", "theorem t\nlet log(t) : real", "gives `log` another meaning"),
        ("theorem t", "theorem t\ndefine a = 1", "gives `a` another meaning"),
        ("theorem t", "theorem t\nlet b : nat", "gives `b` another meaning"),
        ("theorem t", "assume a = 1\ntheorem t", "no such hypothesis"),
        ("theorem t", "theorem t\nassume a = 1", "no such hypothesis"),
        ("qed", "assume a = 1\nqed", "no such hypothesis"),
        ("qed", "case a > 1\nassume a = 2\ncase a <= 1\nqed", "no such hypothesis"),
        ("qed", "lemma l\nassume a = 1\nshow a = 1\nqed\nqed", "no such hypothesis"),
        ("theorem t", "let z : real in (a, 1)\ntheorem t", "adds a hypothesis"),
        ("theorem t", "let z in 1..0\ntheorem t", "adds a hypothesis"),
        ("theorem t", "axiom mine: a = 1\ntheorem t", "no such axiom"),
        ("\nqed", " by admit\nqed", "`by admit`"),
        ("log(b)\nlog", "log(b) by admit\nlog", "`by admit`"),
        ("\nqed", " expect refuted\nqed", "`expect`"),
    ],
)
def test_the_question_cannot_be_changed(old, new, message):
    found = objections(SHEET, filled(HONEST).replace(old, new, 1))
    assert any(message in each for each in found)
    assert all(each.startswith("rejected") for each in found)


def test_an_outer_variable_cannot_stand_in_for_an_inner_one():
    sheet = 'let x : real\nassume x > 0\ntheorem t\nlet x : real as "y"\nshow abs(x) >= 0\nqed'
    submission = sheet.replace("theorem", "define d = x\ntheorem").replace("abs(x)", "abs(d)")
    assert objections(sheet, submission) == ["rejected: this is not the worksheet's claim"]


@pytest.mark.parametrize(
    "body", ["", "a = a", f"lemma l\nshow {LEAP}\nqed", "case a > 1\ncase a <= 1", "log(g^2) = 2 * log(g)"]
)
def test_the_checker_cannot_be_left_to_find_the_proof(body):
    found = objections(SHEET, filled(body))
    assert found
    assert all(each.startswith("unfinished") for each in found)


def test_inequalities_must_point_the_way_of_the_claim():
    sheet = "let x : real\ntheorem t\nshow exp(x) >= x\n?\nqed"
    assert objections(sheet, filled("exp(x) >= 1 + x >= x", sheet)) == []
    assert "do not add up" in objections(sheet, filled("exp(x) <= exp(x) + abs(x) >= x", sheet))[0]


@pytest.mark.parametrize(
    "body",
    [
        LEAP,
        "2 * log(a) + 2 * log(b) = log(g^2)",
        "log(g^2) = log((a * b)^2) + 0 = 2 * (log(b) + log(a)) = 2 * log(a) + 2 * log(b)",
        "log(g^2) = 1 * log(g^2) + 0 * (log(a) + log(b)) = 0 * log(g^2) + 2 * (log(a) + log(b))",
        "log(g^2) - 2 * log(a) - 2 * log(b) = 0",
        "define q = log(g^2)\ndefine r = 2 * log(a) + 2 * log(b)\nlog(g^2) = q = r = 2 * log(a) + 2 * log(b)",
        f"lemma l\nshow {LEAP}\n{LEAP}\nqed\n{LEAP} by l",
        f"case a > 1\n{LEAP}\ncase a <= 1\n{LEAP}",
        f"{LEAP} <=> 0 = 0",
        f"{LEAP} and a = a",
    ],
)
def test_question_equals_answer_is_too_big_a_step(body):
    found = objections(SHEET, filled(body))
    assert set(found) == {"step too big: this goes from the question to the answer in one step"}


def test_an_inductive_step_cannot_be_one_leap():
    found = objections(INDUCTION, filled(BASE + "sum(k for k in 1..n + 1) = (n + 1) * (n + 2) / 2", INDUCTION))
    assert found == ["step too big: this goes from the question to the answer in one step"]


def test_the_teacher_sets_the_limits():
    too_big = ["step too big: this step changes 2 operations at once, and the limit is 1"]
    assert objections(SHEET, filled(HONEST), limit=1) == too_big
    assert objections("# step limit: 1\n" + SHEET, filled(HONEST)) == too_big
    assert objections("# step limit: 1\n" + SHEET, filled(HONEST), limit=2) == []
    assert objections(SHEET, filled(LEAP), one_step=True) == []


@pytest.mark.parametrize(
    ("step", "size"),
    [
        ("2x + 3x - 1 = 5x - 1", 0),
        ("(x + 1)^2 = x^2 + 2x + 1", 1),
        ("(x + 1)^2 - (x - 1)^2 = 4x", 2),
        ("log(2x) + sin(x) = log(2) + log(x) + sin(x)", 2),
        ("exp(log(2x)) = exp(log(2) + log(x))", 3),
        ("9^9^9^9 = x", 1),
    ],
)
def test_the_size_of_a_step(step, size):
    script = read("let x : real\n" + step)
    assert Link.of(Spelling(script)(steps_of(script.items)[0].claim)).size == size


@pytest.mark.parametrize(
    ("claim", "law", "is_copy"),
    [
        ("log(a * b) = log(a) + log(b)", "log_mul", True),
        ("log(b) + log(a) = log(b * a)", "log_mul", True),
        ("P(H | D) = P(D | H) * P(H) / P(D)", "bayes", True),
        ("log(a * b) = log(a) + log(b)", "log_pow", False),
        ("log(a * (b + 1)) = log(a) + log(b + 1)", "log_mul", False),
    ],
)
def test_the_librarys_copy_cannot_be_cited(claim, law, is_copy):
    sheet = f"let a, b : real\nlet H, D : event\ntheorem t\nshow {claim}\n?\nqed"
    found = objections(sheet, filled(f"{claim} by {law}", sheet), one_step=True)
    assert found == [f"rejected: `{law}` is the library's copy of what is to be shown"] * is_copy


@pytest.mark.parametrize(
    ("chain", "outcome"),
    [
        ("(x + 1)^2 - 1 = (x + 1) * (x + 1) - 1 = x^2 + 2 * x = x * (x + 2)", None),
        ("(x + 1)^2 - 1 = (x + 1) * (x + 1) - 1 = x^2 + x + x = x^2 + 1 * 2 * x = x * (x + 2)", None),
        ("(x + 1)^2 - 1 = (x + 1)^2 - 1 = x^2 + 2 * x = x * (x + 2)", "step too big"),
        ("(x + 1)^2 - 1 = (x + 1) * (x + 1) - 1 = x * (x + 2)", "rejected"),
        ("(x + 1)^2 - 1 <= (x + 1) * (x + 1) - 1 = x^2 + 2 * x = x * (x + 2)", "rejected"),
        ("x^2 + x + x = x^2 + 2 * x = x * (x + 2)", "rejected"),
        ("(x + 1)^2 - 1 = (x + 1) * (x + 1) - 1 = x^2 + 2 * x = x * (x + 2) for i in 1..0", "rejected"),
    ],
)
def test_a_chain_keeps_its_lines_and_relations(chain, outcome):
    found = objections(CHAIN, "let x : real\n" + chain)
    assert [each.split(":")[0] for each in found] == ([outcome] if outcome else [])


def test_a_chain_cannot_be_moved_into_an_impossible_case():
    sheet = "let x : real\ntheorem t\nshow x = x\nx + 1 = ? = 1 + x\nqed"
    assert "the chain on line 4" in objections(sheet, filled("x + 2 - 1", sheet).replace("x\nx", "x\ncase 0 = 1\nx"))[0]


@pytest.mark.parametrize(
    ("answer", "passes"), [("1 + x^2 + x * 2", True), ("(x + 1)^2", False), ("x * (x + 2) + 1", False)]
)
def test_an_open_end_must_reach_the_solutions_answer(answer, passes):
    sheet = "let x : real\n(x + 1)^2 = ?"
    found = objections(sheet, filled(answer, sheet), solution=filled("x^2 + 2x + 1", sheet))
    assert found == ["unfinished: this is not yet the form that the worksheet asks for"] * (not passes)


def test_what_the_teacher_admits_stays_admitted():
    sheet = SHEET.replace("theorem t", "log(g) = log(a) + log(b) by admit\ntheorem t")
    assert objections(sheet, filled(HONEST, sheet)) == []


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("let x : real\nx = x", "sets no task"),
        ("let x : real\n?", "outside any theorem"),
        ("let x : real\nx + x = ?", "starts or ends in a hole"),
        ("# step limit: few\n" + SHEET, ":1: the step limit must be a whole number"),
    ],
)
def test_a_worksheet_that_cannot_be_graded_is_refused(sheet, message):
    with pytest.raises(WorksheetError, match=message):
        set_worksheet(read(sheet), None, None, False)
