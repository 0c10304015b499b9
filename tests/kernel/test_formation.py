"""No theorem has an ill-formed term in it. Without that check, each of the first four tests proves a falsehood."""

import pytest

from formulas import core, p, written, x, y
from stepcheck import kernel
from stepcheck.kernel import TRUTH, KernelError, Solver, reflexivity
from stepcheck.kernel.formation import SIGNATURES
from stepcheck.terms import (
    ANYTHING,
    FALSE,
    INFINITY,
    MINUS_ONE,
    ONE,
    REALS,
    TRUE,
    ZERO,
    Kind,
    Sort,
    Symbol,
    add,
    at_most,
    equal,
    function,
    make,
    node,
    variable,
)
from stepcheck.terms.vocabulary import OPERATORS

REAL, NAT, RANDOM = Sort(Kind.REAL), Sort(Kind.NAT), Sort(Kind.REAL, random=True)
f, w = written("f(x)").args[0], written("w(x, y)").args[0]


def bound(index, sort):
    return make("bound", (), (index, sort))


def binder(op, domain, body, sort=REAL):
    return make(op, (domain, body), Symbol("", sort))


def zero_is_one(absurdity):
    return kernel.by_solver(equal(ZERO, ONE), [absurdity], Solver.QUICK)


def test_an_implication_with_three_sides_is_not_read_in_two_ways():
    with pytest.raises(KernelError):
        vacuous, _ = kernel.by_solver(node("implies", TRUE, FALSE, FALSE), [], Solver.QUICK)
        kernel.modus_ponens(vacuous, TRUTH)


def test_a_bound_variable_cannot_claim_to_be_natural():
    minus_one = binder("sum", node("range", MINUS_ONE, MINUS_ONE), bound(0, NAT))
    with pytest.raises(KernelError):
        kernel.by_signs(at_most(ZERO, minus_one), lambda _: ())


def test_an_infinite_end_cannot_be_disguised():
    end = node("if", TRUE, INFINITY, INFINITY)
    hidden, plain = node("interval", end, ZERO), node("interval", INFINITY, ZERO)
    with pytest.raises(KernelError):
        same = kernel.congruence(hidden, [kernel.choose(end, TRUTH), reflexivity(ZERO)])
        members = kernel.congruence(node("member", ONE, hidden), [reflexivity(ONE), same])
        unfolded = kernel.transitivity(members, kernel.unfold_member(ONE, plain))
        zero_is_one(kernel.transitivity(kernel.symmetry(kernel.unfold_member(ONE, hidden)), unfolded))


def test_a_function_cannot_be_applied_to_itself():
    coded, liar = node("if", TRUE, f, ZERO), function(x, add(node("apply", x, x), ONE))
    with pytest.raises(KernelError):
        applied = kernel.congruence(node("apply", coded, y), [kernel.choose(coded, TRUTH), reflexivity(y)])
        zero_is_one(kernel.modus_ponens(kernel.instantiate(applied, {f: liar, y: node("if", TRUE, liar, ZERO)}), TRUTH))


@pytest.mark.parametrize(
    "term",
    [
        written("x - y"),
        written("x / y"),
        add(x, p),
        add(x, f),
        add(x, INFINITY),
        add(x, core("M")),
        equal(x, p),
        equal(f, w),
        equal(INFINITY, x),
        node("not", p, p),
        node("neg", node("neg", INFINITY)),
        node("apply", f, x, y),
        node("apply", w, x),
        node("apply", f, p),
        node("member", x, ANYTHING),
        node("continuous", add(x, p)),
        variable("end", Kind.INFINITE),
        binder("sum", REALS, ONE),
        binder("prod", core("S"), core("M")),
        binder("all", REALS, x),
        binder("all", REALS, TRUE, NAT),
        binder("lambda", ANYTHING, bound(0, NAT), NAT),
        binder("sum", core("S"), node("mean", bound(0, RANDOM))),
        binder("sum", core("S"), binder("sum", core("S"), bound(1, NAT))),
        binder("sum", core("S"), binder("derivative", bound(0, NAT), ONE)),
    ],
    ids=repr,
)
def test_an_ill_formed_term_is_refused(term):
    with pytest.raises(KernelError):
        reflexivity(term)


def test_each_variable_carries_the_sort_of_its_own_binder():
    inner = binder("any", REALS, equal(bound(0, REAL), bound(1, NAT)))
    statement = binder("all", ANYTHING, inner, NAT)
    assert kernel.assume(statement).statement is statement


def test_every_signature_is_that_of_an_operator():
    assert SIGNATURES.keys() - OPERATORS.keys() == {"number", "variable", "bound"}
