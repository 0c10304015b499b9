import pytest

from stepcheck.check.checker import check_script
from stepcheck.check.results import FileResult
from stepcheck.script import parse_script
from stepcheck.teaching.hints import from_checker, from_solution, gaps

LETTERS = "let a, b, c : real\nlet n : nat\nassume a, b, c > 0\n"
ODD = "theorem t\nshow sum(2k - 1 for k in 1..n) = n^2\n"
STEP = "sum(2k - 1 for k in 1..n + 1) = sum(2k - 1 for k in 1..n) + 2n + 1 = n^2 + 2n + 1 by ih = (n + 1)^2"
SOLVED = f"{ODD}induct n from 0\nbase\nstep\n{STEP}\nqed"


def checked(text):
    script = parse_script(text)
    return FileResult(script, script.problems, () if script.problems else tuple(check_script(script)))


def hint(text, solution=None):
    script = parse_script(LETTERS + text)
    gap = gaps(script)[0]
    if solution:
        return from_solution(script, gap, checked(LETTERS + solution))
    return from_checker(script, gap, lambda sources: [checked(each.text) for each in sources])


@pytest.mark.parametrize(
    ("text", "rule", "part", "line"),
    [
        (
            "log(a * b) + log(c^2) = ? = log(a) + log(b) + 2 * log(c)",
            "log(x * y)",
            "log(a * b)",
            "= log(a) + log(b) + log(c^2)",
        ),
        ("assume h: a = b + 1\na^2 - 1 = ? = b * (b + 2)", "a = b + 1", "a", "= (b + 1)^2 - 1"),
        (
            "(a + 1)^2 * (b + 1)^2 * i = ? = (a^2 + 2a + 1) * (b^2 + 2b + 1) * i for i in 1..n",
            "algebra",
            "(a + 1)^2",
            "= (a^2 + 2 * a + 1) * (b + 1)^2 * i",
        ),
        (
            "let H, D : event\nassume P(D) > 0\nP(H | D) = ? = 1 - P(not H | D)",
            "definition",
            "P(H | D)",
            "= P(H, D) / P(D)",
        ),
        (
            "diff(a * sin(a), a) = ? = sin(a) + a * cos(a)",
            "the product rule",
            "diff(a * sin(a), a)",
            "= diff(a, a) * sin(a) + a * diff(sin(a), a)",
        ),
        ("theorem t\nshow (a + 1)^2 = a^2 + 2a + 1\nqed", "algebra", "(a + 1)^2", ""),
    ],
)
def test_hints_from_the_checkers_proof(text, rule, part, line):
    found = hint(text)
    assert rule in found.rule
    assert (found.part, found.line) == (part, line)


@pytest.mark.parametrize("text", ["a + b = ? = a * b", "a + b = ?", "?"])
def test_no_hint_is_invented(text):
    assert hint(text) is None


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        (ODD + "qed", "induction", "induct n from 0, then `base` and `step`"),
        (SOLVED.replace(STEP, "?"), "", "sum(2 * k - 1 for k in 1..n + 1) = sum(2 * k - 1 for k in 1..n) + 2 * n + 1"),
        (
            SOLVED.replace(STEP, "1 + 2n + sum(2j - 1 for j in 1..n) = ?"),
            "the induction hypothesis",
            "= n^2 + 2 * n + 1",
        ),
    ],
)
def test_hints_follow_the_solution_from_where_the_student_is(text, rule, line):
    found = hint(text, SOLVED)
    assert rule in found.rule
    assert found.line == line


def test_a_false_line_of_a_solution_is_no_hint():
    assert hint("a + a = ? = 2a", "a + a = a^2 = 2a") is None
