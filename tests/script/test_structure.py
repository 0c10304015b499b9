"""Layout, notes, blocks and scopes."""

import re
from pathlib import Path

import pytest

from stepcheck.script import Span, parse_script, steps_of
from stepcheck.script.model import Cases, Chain, Prose
from stepcheck.terms import Kind


def read(source):
    script = parse_script(source)
    assert script.problems == ()
    return script


def test_each_link_has_its_own_notes_and_place():
    source = """let x : real
(x + 1)^2 = x^2 +
    2x + 1   @12a by one, "words"
  >= 0
    by admit expect refuted @slip
"""
    first, second = steps_of(read(source).items)
    assert (first.span, first.sign) == (Span(2, 1, 3, 11), Span(2, 11, 2, 12))
    assert (first.label, [(hint.text, hint.is_prose) for hint in first.hints]) == (
        "12a",
        [("one", False), ("words", True)],
    )
    assert (second.label, second.admitted, second.expect, second.hints) == ("slip", True, "refuted", ())
    assert first.claim.args[1] is second.claim.args[0]
    assert first.spans[first.claim.args[0].args[0]] == Span(2, 2, 2, 7)


def test_arrows_are_the_links_where_there_are_any():
    steps = steps_of(read("let x : real\n2x = 4 <=> x = 2 @1\n  => x > 0 @2").items)
    assert [(step.claim.op, step.label) for step in steps] == [("iff", "1"), ("implies", "2")]


def test_a_minus_continues_a_line_only_before_a_space():
    steps = steps_of(read("let x : real\nx = 1\n- x\n-x = 2").items)
    assert [repr(step.claim) for step in steps] == ["eq(x, add(1, neg(x)))", "eq(neg(x), 2)"]


def test_prose_does_not_break_a_chain():
    chain, prose = read('1 = 1\n"Schr\\"odinger # \\alpha"\n= 1').items
    assert (type(chain), len(chain.steps)) == (Chain, 2)
    assert prose == Prose(Span(2, 1, 2, 25), 'Schr\\"odinger # \\alpha')


def test_a_for_covers_every_link():
    steps = steps_of(read("i < i + 1 <= 2i for i in 1..3").items)
    assert [(step.claim.op, step.claim.args[1].op) for step in steps] == [("all", "lt"), ("all", "le")]


def test_places_count_the_characters_as_saved():
    (step,) = steps_of(read("let θ : real\r\n\tθ²\u00a0≥ 0\r\n").items)
    assert (step.span, step.sign) == (Span(2, 2, 2, 8), Span(2, 5, 2, 6))


@pytest.mark.parametrize(
    ("header", "step", "offsets"),
    [("from 0", "step", (0, 1)), ("from 0", "step n", (-1, 0)), ("down from 9", "step", (1, 0))],
)
def test_induction(header, step, offsets):
    source = (
        f"theorem t\nlet n : nat\nshow n = n\ninduct n {header}\nbase\n{step}\ncase n = 0\ncase n > 0\nn = n by ih\nqed"
    )
    script = read(source)
    (induction,) = script.items[0].proof
    assert (induction.known, induction.proved) == offsets
    assert (induction.base, type(induction.step[0]), len(induction.step[0].cases)) == ((), Cases, 2)
    assert [(step.index, step.sign.line) for step in steps_of(script.items)] == [(0, 3), (1, 9)]


def test_a_shadowing_variable_is_another_term():
    outer, theorem, chain = read("let x : real\ntheorem t [a, b]\nlet x : real\nshow x = x\nqed\nx = x").items
    assert theorem.tags == ("a", "b")
    assert (outer.variables[0].data.serial, theorem.show.claim.args[0].data.serial) == (0, 1)
    assert chain.steps[0].claim.args[0] is outer.variables[0]


@pytest.mark.parametrize(
    ("declaration", "kind", "facts"),
    [
        ("p : real in (0, 1)", Kind.REAL, ["and(lt(0, p), lt(p, 1))"]),
        ("k in 1..n", Kind.NAT, ["member(k, range(1, n))"]),
        ("R[i] : random V", Kind.ELEMENT, ["all(integers, member(apply(R, $0), V))"]),
        ("A : matrix(n, 2)", Kind.MATRIX, ["ge(n, 1)"]),
        ("T(a : V) : set", Kind.SET, []),
    ],
)
def test_declaration(declaration, kind, facts):
    let = read(f"let n : nat\nlet V : set\nlet {declaration}").items[-1]
    assert (let.variables[0].kind, [repr(fact) for fact in let.facts]) == (kind, facts)


def test_notation_is_keyed_by_symbol():
    script = read('let u : nat as "\\#U"\ndefine m = u as "\\mu"\nm = u')
    left, right = steps_of(script.items)[0].claim.args
    assert script.notation == {left.data: "\\mu", right.data: "\\#U"}


def test_a_hint_pairs_values_with_the_cited_variables():
    script = read("theorem t\nlet n : nat\nlet a[i] : real\nshow a[n] = a[n]\nqed\n1 = 1 by t(n := 2, a[i] := i^2)")
    theorem, chain = script.items
    (n, two), (a, square) = chain.steps[0].hints[0].values
    assert (n, a) == (theorem.setting[0].variables[0], theorem.setting[1].variables[0])
    assert (repr(two), repr(square)) == ("2", "lambda(anything, pow($0, 2))")


def test_the_scripts_in_the_manual_are_read():
    manual = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
    scripts = re.findall(r"```deriv\n(.*?)```", manual, re.DOTALL)
    assert len(scripts) > 3
    assert [parse_script(source).problems for source in scripts] == [()] * len(scripts)
