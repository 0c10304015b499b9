"""Induction that the author did not spell out: on the end of a range, the index of a recurrence, or an exponent."""

from __future__ import annotations

from functools import partial
from itertools import combinations

from stepcheck.kernel import Theorem, assume, discharge, induction, induction_goals, instantiate, modus_ponens, symmetry
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.polynomials import atoms, coefficient, monomials, tidy, top_atoms
from stepcheck.search.registry import attempt, needed, tactic
from stepcheck.search.rewriting import back, is_comparison, replaced
from stepcheck.search.tactics.sight import TOTALS
from stepcheck.search.theories.closed_forms import closed_form, is_hypergeometric_total
from stepcheck.search.theories.hypergeometric.formal import whole_difference
from stepcheck.search.theories.ranges import fitted_to
from stepcheck.search.theories.sums import solved_for
from stepcheck.search.theories.telescoping import related, same_term
from stepcheck.terms import (
    ONE,
    WHOLE,
    ZERO,
    Kind,
    Sort,
    Term,
    add,
    at_most,
    equal,
    implication,
    minus,
    sort_of,
    substitute,
    variable,
)

_SERIAL = 5 * 10**8  # of the variable of the induction


@tactic(19)
def by_creative_telescoping(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Zeilberger's method: a certificate gives the sum a recurrence, which the other side is shown to obey."""
    totals = [atom for atom in atoms(goal) if atom.op in TOTALS]
    if goal.op != "eq" or len(totals) != 1 or not is_hypergeometric_total(ctx, totals[0]):
        return None
    if isinstance(closed_form(ctx, totals[0]), Theorem):
        return None
    for target in _candidates(goal, totals[0].args[0].free & totals[0].args[1].free):
        if proof := ctx.engine.budget.within(0.8, partial(attempt, _inducted, ctx, goal, target, depth + 1, totals[0])):
            return proof
    return None


@tactic(44)
def by_induction(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    if not depth or not is_comparison(goal):
        return None
    recurrent = _recurrent_families(ctx)
    at_ends = {atom.args[0] for atom in top_atoms(goal) if atom.op == "apply" and goal.op == "eq"}
    places = [total.args[0] for total in _over_ranges(goal) if _is_explicit(total, recurrent | at_ends)]
    places += [atom for atom in atoms(goal) if atom.op == "apply" and atom.args[0] in recurrent]
    if goal.op != "eq" and not any(sort_of(each).parameters or each.random for each in goal.free):
        places += [atom.args[-1] for atom in atoms(goal) if atom.op in ("gamma", "pow")]
    for target in _candidates(goal, frozenset().union(*[place.free for place in places])):
        if proof := ctx.engine.budget.within(0.6, partial(attempt, _inducted, ctx, goal, target, depth)):
            return proof
    return None


def _over_ranges(goal: Term) -> list[Term]:
    return [atom for atom in atoms(goal) if atom.op in ("sum", "prod") and atom.args[0].op == "range"]


def _is_explicit(total: Term, related_families: set[Term]) -> bool:
    """Whether there is more to induction on its length than comparing term by term."""
    families = [each for each in total.free if sort_of(each).parameters]
    in_strides = any(each.op == "mul" and coefficient(each) > 0 for each in monomials(tidy(total.args[0].args[1])))
    return total.op == "prod" or in_strides or not families or not related_families.isdisjoint(families)


def _recurrent_families(ctx: Context) -> set[Term]:
    """Those of which a hypothesis relates neighbouring members."""
    found = set()
    for _, law in local_laws(ctx):
        members = [atom for atom in atoms(law.conclusion) if atom.op == "apply" and not atom.free.isdisjoint(law.free)]
        for first, second in combinations(members, 2):
            if first.args[0] is second.args[0] and any(map(whole_difference, first.args[1:], second.args[1:])):
                found.add(first.args[0])
    return found


def _candidates(goal: Term, variables: frozenset[Term]) -> list[Term]:
    """The whole variables to induct on; none within an induction that is under way."""
    if any(each.data.serial == _SERIAL for each in goal.free):
        return []
    return sorted(each for each in variables if sort_of(each) in (Sort(Kind.NAT), Sort(Kind.INTEGER)))[:2]


def _start(ctx: Context, goal: Term, target: Term) -> Term:
    """The greatest of the lower bounds that the hypotheses and the ranges suggest."""
    orders = [fact.statement for fact in ctx.facts if fact.statement.op in ("le", "lt") and fact.right is target]
    bounds = [ZERO, *[add(each.args[0], ONE) if each.op == "lt" else each.args[0] for each in orders]]
    for low, high in (total.args[0].args for total in _over_ranges(goal)):
        bounds += filter(None, [solved_for(target, equal(ZERO, tidy(minus(add(high, ONE), low))))])
    best = None
    for bound in map(tidy, bounds):
        if bound.kind in WHOLE and target not in bound.free and not bound.random and ctx.prove(at_most(bound, target)):
            best = bound if best is None or ctx.prove(at_most(best, bound)) else best
    return needed(best)


def _by_substitution(ctx: Context, goal: Term, hypothesis: Theorem) -> Theorem | None:
    """Where the hypothesis gives the value of a sum, and algebra does the rest."""
    for equation in (hypothesis, symmetry(hypothesis)) if goal.op == "eq" else ():
        if equation.left.op in ("sum", "prod"):
            step = replaced(ctx, goal, equation)
            return back(step, attempt(same_term, ctx, *step.right.args))
    return None


def _inducted(ctx: Context, goal: Term, target: Term, depth: int, total: Term | None = None) -> Theorem:
    """The goal holds at each value up to `target`, so that hypotheses about everything up to there can be used."""
    start = _start(ctx, goal, target)
    index = variable("", Kind.NAT if start.kind is Kind.NAT else Kind.INTEGER, _SERIAL)
    claim = implication(at_most(index, target), substitute(goal, {target: index}))
    base_goal, step_goal, _ = induction_goals(claim, index, start, 0, 1)
    reached, (known, wanted) = step_goal.args[0], step_goal.args[1].args
    inner = ctx.knowing(map(assume, (reached, wanted.args[0])))
    hypothesis = modus_ponens(assume(known), needed(inner.prove(known.args[0])))
    inner = inner.knowing([hypothesis])
    after, before = ({target: each} for each in (wanted.args[0].args[0], index))
    if total:
        shorter = [related(inner, substitute(total, after), [substitute(total, before)])]
    else:
        pairs = [(substitute(each, after), substitute(each.args[0], before)) for each in _over_ranges(goal)]
        shorter = [found for pair in pairs if (found := attempt(fitted_to, inner, *pair))]
    step = replaced(inner, wanted.args[1], *shorter)
    base = discharge(base_goal.args[0], needed(ctx.search(base_goal.args[1], depth)))
    proof = needed(back(step, _by_substitution(inner, step.right, hypothesis) or inner.search(step.right, depth)))
    proof = discharge(reached, discharge(known, discharge(wanted.args[0], proof)))
    proof = instantiate(induction(claim, index, start, 0, 1, base, proof), {index: target})
    for _ in range(3):
        proof = modus_ponens(proof, needed(ctx.prove(proof.left)))
    return proof
