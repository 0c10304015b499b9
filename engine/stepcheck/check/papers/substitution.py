"""The kernel's check of a rewriting: each equation is a hypothesis with its range, and each use is an instance."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from stepcheck.check.papers.generality import symbol_of
from stepcheck.check.papers.rewriting import Form, Rule
from stepcheck.kernel import (
    Theorem,
    argument_guard,
    assume,
    body_congruence,
    congruence,
    convert,
    domain_congruence,
    meaning,
    reflexivity,
    symmetry,
    transitivity,
)
from stepcheck.search import Context, Law, laws_of
from stepcheck.search.registry import attempt, needed
from stepcheck.search.rewriting import bridge, rewrite
from stepcheck.terms import (
    ANYTHING,
    BINDERS,
    OVER_OUTCOMES,
    Term,
    bind,
    conjunction,
    equal,
    implication,
    instance,
    mul,
    node,
    sort_of,
    variable,
)
from stepcheck.tex.replacing import instantiated, is_square


def traced_back(ctx: Context, form: Form, theorem: Theorem) -> tuple[Theorem, frozenset[Term]] | None:
    """⊢ the claim as it was before it was rewritten, from ⊢ the form; and the hypotheses that state the equations."""
    stated: set[Term] = set()
    for step in reversed(form.rewrites):
        as_written = [replace(step.rule, parameters=frozenset())] if step.rule.parameters else []
        equations = [_Equation(each) for each in (step.rule, *as_written)]
        before, regrouped, after = (_stated(each, theorem) for each in (step.before, step.regrouped, step.after))
        first = attempt(_equated, ctx, before, regrouped, [])
        second = attempt(_equated, ctx, regrouped, after, equations)
        if first is None or second is None:
            return None
        theorem = convert(symmetry(transitivity(first, second)), theorem)
        stated.update(each.hypothesis for each in equations)
    return theorem, frozenset(stated)


def _stated(claim: Term, theorem: Theorem) -> Term:
    """As the theorem would state it. That of a proportion names its factor."""
    if claim.op != "propto":
        return meaning(claim)
    is_nonzero, equation = theorem.statement.args
    left, right = map(meaning, claim.args[:2])
    return node("and", is_nonzero, equal(left, mul(equation.args[1].args[0], right)))


@dataclass
class _Equation:
    """For all values of the parameters that are in the range, the sides are equal."""

    rule: Rule

    @cached_property
    def _core(self) -> Rule:
        """A square that is a parameter becomes a variable."""
        rule = self.rule
        squares = {each: variable(repr(each), sort_of(each.args[0]), -1) for each in rule.parameters if is_square(each)}
        left, right, *limits = (meaning(instantiated(each, squares)) for each in (rule.left, rule.right, *rule.range))
        parameters = frozenset(meaning(squares.get(each, each)) for each in rule.parameters)
        return replace(rule, left=left, right=right, range=tuple(limits), parameters=parameters)

    @cached_property
    def hypothesis(self) -> Term:
        rule = self._core
        said = implication(conjunction(*rule.range), equal(rule.left, rule.right))
        for each in sorted(rule.parameters, reverse=True):
            said = bind("all", ANYTHING, symbol_of(each), said)
        return node("always", said) if said.random else said

    @cached_property
    def _law(self) -> Law:
        return next(laws_of(assume(self.hypothesis)))

    def at(self, ctx: Context, term: Term, guarded: bool = False) -> Theorem | None:
        """⊢ term = the right side. If it is `guarded`, that is only where the range holds, and else the term stays."""
        found = self._core.values_at(term)
        if found is None:
            return None
        values = {unknown: found[each] for unknown, each in zip(self._law.unknowns, sorted(found), strict=True)}
        if (theorem := attempt(ctx.apply, self._law, values, depth=1)) or not guarded:
            return theorem if theorem and theorem.left is term else None
        law, count = ctx.instance(self._law, values)
        conditions, said = list[Term](), law.statement
        for _ in range(count):
            conditions, said = [*conditions, said.args[0]], said.args[1]
        return ctx.obvious(equal(term, node("if", conjunction(*conditions), said.args[1], term)), law)


def _equated(ctx: Context, before: Term, after: Term, equations: list[_Equation]) -> Theorem:
    """⊢ before = after, part by part where they have one form, and else by normal forms."""
    if before is after:
        return reflexivity(before)
    found = [theorem for each in equations if (theorem := each.at(ctx, before))]
    for theorem in found:
        if theorem.right is after:
            return theorem
    if found:
        return transitivity(found[-1], _equated(ctx, found[-1].right, after, []))
    is_alike = before.op == after.op and len(before.args) == len(after.args) > 0 and before.data == after.data
    if is_alike and (theorem := attempt(_by_parts, ctx, before, after, equations)):
        return theorem
    put = rewrite(ctx, before, lambda inner, part: attempt(equations[0].at, inner, part, True) if equations else None)
    return transitivity(put, bridge(ctx, put.right, after))


def _by_parts(ctx: Context, before: Term, after: Term, equations: list[_Equation]) -> Theorem:
    ctx = ctx.fixed if before.op in OVER_OUTCOMES else ctx
    if before.op in BINDERS:
        first = domain_congruence(before, _equated(ctx, before.args[0], after.args[0], equations))
        inner, bound, body = ctx.enter(first.right)
        inside = _equated(inner, body, instance(after, bound), equations)
        whole = transitivity(first, body_congruence(first.right, bound, inside))
        return needed(whole if whole.right is after else None)
    pairs = enumerate(zip(before.args, after.args, strict=True))
    return congruence(
        before, [_equated(ctx.assuming(argument_guard(before, at)), *pair, equations) for at, pair in pairs]
    )
