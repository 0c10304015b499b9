"""The rules for equality. Between statements, `=` means "if and only if"."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from stepcheck.kernel.domains import argument_guard
from stepcheck.kernel.logic import hypotheses_beyond
from stepcheck.kernel.theorem import Theorem, derive, require
from stepcheck.terms import BINDERS, FALSE, OVER_OUTCOMES, TRUE, Term, bind, equal, instance, make


@lru_cache(maxsize=1 << 14)
def reflexivity(term: Term) -> Theorem:
    """⊢ t = t"""
    return derive(equal(term, term))


def symmetry(equation: Theorem) -> Theorem:
    """⊢ s = t  gives  ⊢ t = s"""
    _require_equations(equation)
    return derive(equal(equation.right, equation.left), [equation])


def transitivity(first: Theorem, second: Theorem) -> Theorem:
    """⊢ r = s  and  ⊢ s = t  give  ⊢ r = t"""
    _require_equations(first, second)
    require(first.right is second.left, "the equations do not meet")
    if first.left is first.right or second.left is second.right:
        return second if first.left is first.right else first
    return derive(equal(first.left, second.right), [first, second])


def convert(equation: Theorem, theorem: Theorem) -> Theorem:
    """⊢ p = q  and  ⊢ p  give  ⊢ q"""
    _require_equations(equation)
    require(equation.left is theorem.statement, "not the left side")
    return theorem if equation.left is equation.right else derive(equation.right, [equation, theorem])


def truth_value(theorem: Theorem) -> Theorem:
    """⊢ p  gives  ⊢ p = true;  ⊢ not p  gives  ⊢ p = false"""
    if theorem.statement.op == "not":
        return derive(equal(theorem.left, FALSE), [theorem])
    return derive(equal(theorem.statement, TRUE), [theorem])


def congruence(term: Term, equations: Sequence[Theorem]) -> Theorem:
    """⊢ sᵢ = tᵢ for each i  gives  ⊢ f(s) = f(t). Each equation may assume its argument's guard."""
    _require_equations(*equations)
    require(term.op not in BINDERS, "a binder is at its head")
    require(tuple([each.left for each in equations]) == term.args, "not its arguments")
    hypotheses: frozenset[Term] = frozenset()
    for place, equation in enumerate(equations):
        if equation.hypotheses:
            hypotheses |= equation.hypotheses - {argument_guard(term, place)}
    _require_fixed(term, hypotheses)
    return derive(equal(term, term.with_args(tuple([each.right for each in equations]))), equations, hypotheses)


def body_congruence(binder: Term, bound: Term, equation: Theorem) -> Theorem:
    """Γ, x in D ⊢ s = t  gives  Γ ⊢ op(s for x in D) = op(t for x in D), where x is fresh."""
    _require_equations(equation)
    require(binder.op in BINDERS and bound.op == "variable", "not a binder and a variable")
    require(instance(binder, bound) is equation.left, "not its body")
    hypotheses = hypotheses_beyond(binder, bound, equation)
    _require_fixed(binder, hypotheses)
    rewritten = bind(binder.op, binder.args[0], bound, equation.right)
    require(rewritten.data == binder.data, "the variable has another sort")
    return derive(equal(binder, rewritten), [equation], hypotheses)


def domain_congruence(binder: Term, equation: Theorem) -> Theorem:
    """⊢ D = D'  gives  ⊢ op(t for x in D) = op(t for x in D')"""
    _require_equations(equation)
    require(binder.op in BINDERS and binder.args[0] is equation.left, "not its domain")
    _require_fixed(binder, equation.hypotheses)
    return derive(equal(binder, make(binder.op, (equation.right, binder.args[1]), binder.data)), [equation])


def _require_equations(*theorems: Theorem) -> None:
    for theorem in theorems:
        require(theorem.statement.op == "eq", "not an equation")


def _require_fixed(term: Term, hypotheses: frozenset[Term]) -> None:
    """What is known of one outcome says nothing under an operator that looks at all of them."""
    require(term.op not in OVER_OUTCOMES or not any(each.random for each in hypotheses), "a hypothesis is random")
