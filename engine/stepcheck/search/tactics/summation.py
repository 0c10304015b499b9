"""Comparing and evaluating sums as the author wrote them, before normal forms take them apart."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import permutations

from stepcheck.kernel import Solver, Theorem, modus_ponens, reflexivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms, is_literal_power, top_atoms
from stepcheck.search.registry import attempt, gather, needed, tactic
from stepcheck.search.rewriting import back, is_comparison, replaced
from stepcheck.search.tactics import averages, termwise
from stepcheck.search.tactics.cases import split
from stepcheck.search.tactics.sight import Sight, has_total, statements_about
from stepcheck.search.tactics.solving import by_arithmetic
from stepcheck.search.theories.closed_forms import DOMAIN_OF, closed_form
from stepcheck.search.theories.hypergeometric.formal import is_field_operation
from stepcheck.search.theories.linear import Linear
from stepcheck.search.theories.logic import settled
from stepcheck.search.theories.using import with_stand_ins
from stepcheck.terms import ZERO, Term, at_most, conjunction, implication

_SOURCES = (
    termwise.single_terms,
    termwise.bounded_terms,
    averages.positive_averages,
    averages.jensen,
    averages.tangents,
    averages.cauchy_schwarz,
    termwise.triangle_inequality,
    termwise.partial_sums,
    termwise.against_stated,
    termwise.factorwise,
)


@tactic(16)
def term_by_term(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    low, high = goal.args if goal.op == "le" else (ZERO, ZERO)
    if low.op not in DOMAIN_OF or low.op != high.op or low.args[0] is not high.args[0]:
        return None
    linear, below = Linear.of(ctx, low)
    above = Linear.of(ctx, high)[1]
    order = needed(linear.inner.search(at_most(below, above), depth + 1))
    return linear.law("monotone", linear.throughout(order), f=below, g=above)


@tactic(18)
def by_closed_forms(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    totals = [atom for atom in atoms(goal) if atom.op in DOMAIN_OF and not atom.random]
    outcomes = [closed_form(ctx, total) for total in totals]
    known = [each for each in outcomes if isinstance(each, Theorem)]
    if goal.op != "eq" and None in outcomes:  # it is more likely to hold term by term
        return None
    if obstacle := next((each for each in outcomes if isinstance(each, Term) and not settled(ctx, each)), None):
        return split(ctx, goal, obstacle, depth + 1)
    step = replaced(ctx, goal, *known) if known else reflexivity(goal)
    return back(step, ctx.search(step.right, depth + 1)) if step.right is not goal else None


@tactic(25)
def by_inequalities_of_sums(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    if not (goal.op in ("not", "or") or is_comparison(goal)):
        return None
    stated = statements_about(ctx, goal)
    if not any(map(has_total, (goal, *stated))):
        return None
    sight = Sight(ctx, atoms(conjunction(goal, ctx.normal(goal))), stated)
    for source in (termwise.single_terms,) if goal.op == "eq" else _SOURCES:
        found = ctx.remember((source, goal), partial(gather, source, sight), [])
        facts = [fact for fact in found if fact and not ctx.known(fact.statement)]
        if facts and (proof := ctx.engine.budget.within(0.5, _from_facts, ctx, facts, goal, depth)):
            return proof
    return None


def _from_facts(ctx: Context, facts: Sequence[Theorem], goal: Term, depth: int) -> Theorem | None:
    """By arithmetic; or with a bound in place of what it bounds; or by a search that knows some sums to be positive."""
    has_roots = any(is_literal_power(part) and not is_field_operation(part) for part in goal.subterms())
    for fact in facts if has_roots else ():  # multiplying out under a root would hide the fact
        if fact.statement.op == "and" and (proof := attempt(ctx.obvious, goal, fact, solver=Solver.REAL)):
            return proof
    informed = ctx.knowing(facts)
    if proof := informed.prove(goal) or by_arithmetic(informed, goal, depth):
        return proof
    for fact in facts if depth and goal.op in ("le", "lt") else ():
        for part, bound in permutations(fact.statement.args) if fact.statement.op == "le" else ():
            stronger = with_stand_ins(ctx, goal, {part: bound}) if part in top_atoms(goal) else goal
            enough = stronger is not goal and informed.prove(implication(stronger, goal))
            if enough and (proof := ctx.engine.budget.within(0.6, ctx.search, stronger, depth)):
                return modus_ponens(enough, proof)
    return informed.search(goal, depth + 1) if depth and all(fact.statement.op == "lt" for fact in facts) else None
