"""The rules for implication, conjunction, quantifiers, outcomes and induction."""

from __future__ import annotations

from collections.abc import Mapping

from stepcheck.kernel.domains import binder_guard, membership
from stepcheck.kernel.theorem import Ground, Theorem, derive, require
from stepcheck.terms import (
    INTEGERS,
    NATURALS,
    REALS,
    SCALAR,
    TRUE,
    WHOLE,
    Kind,
    Sort,
    Term,
    add,
    at_most,
    bind,
    conjunction,
    element_sort,
    equal,
    implication,
    instance,
    node,
    number,
    sort_of,
    substitute,
    variable,
    within,
)

TRUTH = derive(TRUE)
_NUMBERS = {Kind.NAT: NATURALS, Kind.INTEGER: INTEGERS}


def assume(statement: Term) -> Theorem:
    """p ⊢ p"""
    return TRUTH if statement is TRUE else derive(statement, (), frozenset([statement]))


def postulate(statement: Term, ground: Ground) -> Theorem:
    """⊢ p, without proof. Everything derived from it names `ground`."""
    return derive(statement, (), None, frozenset([ground]))


def discharge(premise: Term, theorem: Theorem) -> Theorem:
    """Γ, p ⊢ q  gives  Γ ⊢ p => q"""
    return derive(implication(premise, theorem.statement), [theorem], theorem.hypotheses - {premise})


def modus_ponens(conditional: Theorem, premise: Theorem) -> Theorem:
    """⊢ p => q  and  ⊢ p  give  ⊢ q"""
    require(conditional.statement.op == "implies" and conditional.left is premise.statement, "not its premise")
    return derive(conditional.right, [conditional, premise])


def conjoin(*theorems: Theorem) -> Theorem:
    """⊢ p  and  ⊢ q  give  ⊢ p and q"""
    return derive(node("and", *[theorem.statement for theorem in theorems]) if theorems else TRUE, theorems)


def conjuncts(theorem: Theorem) -> list[Theorem]:
    """⊢ p and q  gives  ⊢ p  and  ⊢ q, however they nest."""
    if theorem.statement.op != "and":
        return [] if theorem.statement is TRUE else [theorem]
    return [each for part in theorem.statement.args for each in conjuncts(derive(part, [theorem]))]


def some_disjunct(statement: Term, theorem: Theorem) -> Theorem:
    """⊢ p  gives  ⊢ p or q"""
    require(statement.op == "or" and theorem.statement in statement.args, "not one of its disjuncts")
    return derive(statement, [theorem])


def choose(term: Term, theorem: Theorem) -> Theorem:
    """⊢ p  gives  ⊢ (s if p else t) = s;  ⊢ not p  gives  ⊢ (s if p else t) = t"""
    require(term.op == "if", "not a choice")
    condition, then, otherwise = term.args
    require(theorem.statement in (condition, node("not", condition)), "not its condition")
    return derive(equal(term, then if theorem.statement is condition else otherwise), [theorem])


def unfold_member(value: Term, domain: Term) -> Theorem:
    """⊢ (x in D) = what that means"""
    return derive(equal(node("member", value, domain), membership(value, domain)))


def generalize(bound: Term, domain: Term, theorem: Theorem) -> Theorem:
    """Γ, x in D ⊢ p  gives  Γ ⊢ all(p for x in D), where x is free in neither Γ nor D."""
    require(bound.op == "variable", "not a variable")
    statement = bind("all", domain, bound, theorem.statement)
    return derive(statement, [theorem], hypotheses_beyond(statement, bound, theorem))


def hypotheses_beyond(binder: Term, bound: Term, theorem: Theorem) -> frozenset[Term]:
    """The hypotheses that are left when `theorem`, about `bound`, is used for every value that `binder` binds."""
    needed, sort = element_sort(binder), sort_of(bound)
    require(bound not in binder.free, "the variable is not fresh")
    require(sort[1:] == needed[1:] and within(needed.kind, sort.kind), "the variable does not cover the domain")
    left = theorem.hypotheses - {binder_guard(binder, bound)}
    require(not any(bound in hypothesis.free for hypothesis in left), "a hypothesis mentions the variable")
    return left


def specialize(theorem: Theorem, value: Term) -> Theorem:
    """⊢ all(p for x in D)  gives  ⊢ t in D => p[t/x]"""
    binder = theorem.statement
    require(binder.op == "all", "not a universal statement")
    condition = conjunction(_sort_condition(value, sort_of(binder)), binder_guard(binder, value))
    return derive(implication(condition, instance(binder, value)), [theorem])


def instantiate(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """Γ ⊢ p  gives  Γ ⊢ (t has the sort of x) => p[t/x], where x is not free in Γ."""
    require(all(name.op == "variable" for name in values), "not a variable")
    require(all(h.free.isdisjoint(values) for h in theorem.hypotheses), "a hypothesis mentions the variable")
    condition = conjunction(*[_sort_condition(value, sort_of(name)) for name, value in values.items()])
    return derive(node("implies", condition, substitute(theorem.statement, values)), [theorem])


def everywhere(theorem: Theorem) -> Theorem:
    """Γ ⊢ p  gives  Γ ⊢ always(p), where nothing in Γ is random."""
    require(not any(hypothesis.random for hypothesis in theorem.hypotheses), "a hypothesis is random")
    return derive(node("always", theorem.statement), [theorem])


def here(theorem: Theorem) -> Theorem:
    """⊢ always(p)  gives  ⊢ p"""
    require(theorem.statement.op == "always", "not a statement about every outcome")
    return derive(theorem.left, [theorem])


def induction_goals(claim: Term, index: Term, start: Term, known: int, proved: int) -> tuple[Term, Term, Term]:
    """The base, the step and the conclusion, where the step goes from `index + known` to `index + proved`."""
    require(index.op == "variable" and sort_of(index) in (Sort(Kind.NAT), Sort(Kind.INTEGER)), "not an integer")
    require(not start.random and index not in start.free, "not a fixed start")
    require((known, proved) in ((0, 1), (-1, 0), (1, 0)), "not a step of one")

    def shifted(by: int) -> Term:
        return add(index, number(by)) if by else index

    def reached(value: Term) -> Term:
        return at_most(start, value) if known < proved else at_most(value, start)

    def at(value: Term) -> Term:
        return substitute(claim, {index: value})

    step = implication(reached(shifted(known)), implication(at(shifted(known)), at(shifted(proved))))
    covered = conjunction(_sort_condition(start, sort_of(index)), reached(index))
    return at(start), step, implication(covered, claim)


def induction(claim: Term, index: Term, start: Term, known: int, proved: int, base: Theorem, step: Theorem) -> Theorem:
    """⊢ p(a)  and  Γ ⊢ a <= n => p(n) => p(n + 1)  give  Γ ⊢ a <= n => p(n), where n is not free in Γ."""
    base_goal, step_goal, conclusion = induction_goals(claim, index, start, known, proved)
    require(base.statement is base_goal and step.statement is step_goal, "not the base and the step")
    require(not any(index in hypothesis.free for hypothesis in step.hypotheses), "a hypothesis mentions the index")
    return derive(conclusion, [base, step])


def _sort_condition(value: Term, sort: Sort) -> Term:
    """What must hold for `value` to have `sort`. Only integrality and sign can be left to a proof."""
    require(not value.loose, "not a closed term")
    is_function = value.op == "lambda" or (value.op == "variable" and sort_of(value).parameters)
    require(bool(is_function) == bool(sort.parameters), "the wrong number of parameters")
    if sort.parameters:
        serial = max([0, *[free.data.serial for free in value.free]]) + 1
        arguments = [variable("", Kind.REAL, serial + place) for place in range(len(sort.parameters))]
        if value.op == "variable":
            require(len(sort_of(value).parameters) == len(arguments), "the wrong number of parameters")
            value = node("apply", value, *arguments)
        else:
            for argument in arguments:
                require(value.op == "lambda" and sort_of(value) == Sort(Kind.REAL), "not a function of numbers")
                value = instance(value, argument)
        condition = _sort_condition(value, Sort(sort.kind, sort.random))
        for argument in reversed(arguments):
            condition = TRUE if condition is TRUE else bind("all", REALS, argument, condition)
        return condition
    if within(value.kind, sort.kind):
        return TRUE
    require(sort.kind in WHOLE and value.kind in SCALAR, "the wrong sort")
    condition = node("member", value, _NUMBERS[sort.kind])
    return node("always", condition) if sort.random else condition
