"""Each mistake gives one problem, at the right text, with the fix."""

import random

import pytest

from stepcheck.script import parse_script, steps_of

SETTING = """let x, y, sigma : real
let n, m : nat
let a[i] : real
let X : random real
let W : matrix(n, m)
let V : set
let v in V
"""
THEOREM = "theorem t\nshow n = n\n"


@pytest.mark.parametrize(
    ("source", "culprit", "words"),
    [
        ("sigam = sigam + 1", "sigam", "did you mean `sigma`?"),
        ("xy = 1", "xy", "`x * y`"),
        ("x y = 1", "y", "`x * y`"),
        ("x(y + 1) = 1", "x", "`x * (...)`"),
        ("x**2 = 1", "**", "`^`"),
        ("assume (X > 0) != empty", "!=", "not always(A = B)"),
        ("x == 1", "==", "write `=`"),
        ("|x| = 1", "|", "abs(x)"),
        ("(x + 1 = 2\nx = x", "(", "never closed"),
        ("x + 1) = 2", ")", "closes nothing"),
        ("(x + 1] = 2", "]", "write `)`"),
        ("x = 1 +", "+", "expected an expression"),
        ("1/2x = 1", "2x", "two ways"),
        ("x^2y = 1", "2y", "two ways"),
        ("1/--2x = 1", "2x", "two ways"),
        ("assume 0 < x, y < 1", "x, y", "two ways"),
        ('"prose', '"', "never closed"),
        ("x = 1 ☃", "☃", "snowman"),
        ("asume x > 0", "asume", "`assume`"),
        ("let z : rael\nz = z", "rael", "`real`"),
        ("let z real\nz = z", "real", "let x, y : real"),
        ("define d = q + 1\nd = d\nd = 2", "q", "not declared"),
        ("define f(k) = f(k - 1)\nf(1) = 1", "f", "recurrence"),
        ("define f(k) = k + 1\nf(x > 0) = 1", "f(x > 0)", "in this use of `f`"),
        ("define loss = x^2\ndefine g(x) = diff(loss, x)\ng(x) = 0", "g(x)", "does not mention the parameter"),
        ("sum(i for i = 1..n) = 1", "=", "`for i in 1..n`"),
        ("x + 1", "x + 1", "claims nothing"),
        ("a(1) = 1", "a(1)", "`a[i]`"),
        ("a[1, 2] = 1", "a[1, 2]", "1 index, not 2"),
        ("E[X] = 1", "E[X]", "round brackets"),
        ("x + oo = 1", "oo", "only be a bound"),
        ("v + 1 = 1", "v", "element"),
        ("x' = 1", "x'", "diff"),
        ("W * (W) = W", "(W)", "cannot multiply a n × m matrix by a n × m matrix"),
        ("W + W' = W", "W'", "transpose one"),
        ("det(W) = 1", "W", "square"),
        ("prod(a[i] for i in 1..oo) = 1", "1..oo", "finite"),
        ("sum(a[i] for i in -oo..0) = 1", "-oo", "finite"),
        ("at(E(x * X), x = X) = 1", "X", "under `P` or `E`"),
        ("E(X | x) = 1", "x", "random value"),
        ("x = x by ih", "ih", "no induction hypothesis"),
        ("x = x by 2\ny = y @2", "2", "cited before"),
        ("x = x expect proved", "proved", "`refuted` or `conditional`"),
        ("theorem\nshow x = x\nqed", "theorem", "expected a name"),
        (THEOREM, "theorem t", "no `qed`"),
        ("theorem t\nx = x\nqed", "theorem t", "no `show`"),
        ("qed", "qed", "closes nothing"),
        ("case x > 0", "case", "belongs in a proof"),
        (THEOREM + "n = n by t\nqed", "t", "its own proof"),
        (THEOREM + "induct x from 0\nbase\nstep\nqed", "x", "integer variable"),
        (THEOREM + "induct n from n + 1\nbase\nstep\nqed", "n + 1", "does not mention"),
        (THEOREM + "case X > 0\nqed", "X > 0", "outcome"),
        (THEOREM + "let q : real\nqed\nq = 1", "q", "not declared"),
    ],
)
def test_mistake(source, culprit, words):
    script = parse_script(SETTING + source)
    (problem,) = script.problems
    line = script.source.splitlines()[problem.span.line - 1]
    assert line[problem.span.column - 1 : problem.span.end_column - 1] == culprit
    assert words in f"{problem.message} {problem.help}"


def test_every_mistake_is_reported_in_one_run():
    script = parse_script("let x : real\n(x = 1\nx == 1\np + q = x\nx = x\nx ** 2 = 1")
    assert [(each.span.line, each.span.column) for each in script.problems] == [(2, 1), (3, 3), (4, 1), (4, 5), (6, 3)]


def chained(count, body):
    return "define d0(x) = x\n" + "".join(f"define d{k + 1}(x) = {body.format(k)}\n" for k in range(count))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("exp(" * 3000 + "1" + ")" * 3000 + " = 1", "nested more than"),
        ("sum(" * 300 + "1" + " for i in 1..2)" * 300 + " = 1", "nested more than"),
        ("1" + "/2" * 3000 + " = 1", "nested more than"),
        (chained(60, "d{0}(x) + 1"), "nested more than"),
        (chained(40, "d{0}(x) * d{0}(x)"), "symbols"),
        ("9" * 5000 + " = 1", "digits"),
        ("1e999999999 = 1", "digits"),
        ("lemma a\nshow true\n" * 500, "blocks may be nested"),
        ("#" * 2_000_001, "at most 2,000,000"),
    ],
    ids=lambda value: value[:16],
)
def test_limit(source, words):
    assert any(words in problem.message for problem in parse_script(source).problems)


@pytest.mark.parametrize("sign", "+-*")
def test_a_long_sum_or_product_is_flat(sign):
    (step,) = steps_of(parse_script(sign.join(map(str, range(2000))) + " = 0").items)
    assert len(step.claim.args[0].args) == 2000


def test_a_long_chain_is_read():
    assert len(steps_of(parse_script("0" + "\n= 0" * 10_000).items)) == 10_000


def test_a_damaged_script_gives_problems_within_the_text_and_never_an_exception():
    source = """define g ( k , z ) = sum ( k [ i ] * z for i in 1 .. n if i != m ) + diff ( z ^ 2 , z )
    theorem t [ tag ] \n let u : vector ( n ) \n assume h : x , y in ( 0 , 1 ] \n show g ( a , x ) = E ( X | X > 0 ) @1
    induct n from 0 \n base \n step \n case x > 0 \n grad ( u ' * W * W ' * u , u ) = zeros ( n ) by ih \n qed
    lim ( at ( x , x = y ) for y -> 0 + ) = ( 1 if v in { w in V if w = v } else 2 ) by t ( x := 1 , a [ i ] := i )
    """
    assert parse_script(SETTING + source).problems == ()
    words, chance = source.split(" "), random.Random(1)
    for _ in range(400):
        damaged = list(words)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(words))] = chance.choice(words)
        script = parse_script(SETTING + " ".join(damaged))
        lines = script.source.split("\n")
        assert all(each.span.column <= len(lines[each.span.line - 1]) for each in script.problems)
