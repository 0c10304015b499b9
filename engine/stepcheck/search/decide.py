"""Quick proofs, cheapest first: by form, by signs, by normal form, by laws, and then by the solver."""

from __future__ import annotations

from collections.abc import Callable

from stepcheck.kernel import (
    Solver,
    Theorem,
    conjoin,
    discharge,
    everywhere,
    generalize,
    reflexivity,
    unfold_member,
)
from stepcheck.search.bearing import all_that_bears_on
from stepcheck.search.context import Context
from stepcheck.search.instances import completed, local_laws, normal_conclusion, word_for_word
from stepcheck.search.laws import Law
from stepcheck.search.matching import matches
from stepcheck.search.polynomials import costly, has_products
from stepcheck.search.premises import premises, with_guards
from stepcheck.search.registry import PROVERS, attempt, needed
from stepcheck.search.rewriting import back, restated
from stepcheck.search.signs import by_factors, by_known_signs, signs_of_products
from stepcheck.terms import FALSE, Term

Prove = Callable[[Context, Term], Theorem | None]
_INEQUALITIES = frozenset({"lt", "le", "not", "or"})
_FOR_THE_SOLVER = frozenset({"eq", "lt", "le", "not", "or", "member", "variable", "apply", "false", "any", "if"})


def decide(ctx: Context, goal: Term) -> Theorem | None:
    if goal.op == "eq" and goal.args[0] is goal.args[1]:
        return reflexivity(goal.args[0])
    if is_compound(goal):
        return by_parts(ctx, goal, Context.prove)
    if proof := by_known_signs(ctx, goal) or as_stated(ctx, goal):
        return proof
    if goal.op in _INEQUALITIES and goal.free and (facts := all_that_bears_on(ctx, goal)) is not None:
        return ctx.solve(goal, with_guards(ctx, goal, facts), Solver.QUICK)
    if proof := _by_provers(ctx, goal):
        return proof
    step = ctx.simplify(goal)
    normal = step.right
    if normal is not goal and (proof := ctx.known(normal) or by_known_signs(ctx, normal) or _by_provers(ctx, normal)):
        return back(step, proof)
    if proof := ctx.prove(normal) if normal.op == "all" else by_factors(ctx, normal, probe=False):
        return back(step, proof)
    if goal.op not in _FOR_THE_SOLVER and (proof := by_laws(ctx, goal, 0)):
        return proof
    is_aside = ctx.engine.nesting > 0  # then a proof is seldom to be had, and seldom needed
    absurd = list(ctx.own_facts) if goal is FALSE else []  # then it is the latest assumption that must fail
    if normal.op in _FOR_THE_SOLVER or is_compound(normal):
        known = [*premises(ctx, [goal, normal, *absurd]), *signs_of_products(ctx, normal)]
        proof = ctx.solve(normal, known, Solver.LINEAR if is_aside and _is_linear(ctx, normal) else Solver.QUICK)
    return back(step, proof if proof or is_aside else by_factors(ctx, normal, probe=True))


def _is_linear(ctx: Context, goal: Term) -> bool:
    """Whether the goal and the plainer facts about it are. The products that laws bring in seldom help."""
    about = (fact.statement for fact in ctx.facts if not fact.statement.free.isdisjoint(goal.free))
    return not has_products(goal) and not any(has_products(each) and not costly(each) for each in about)


def is_compound(goal: Term) -> bool:
    return goal.op in ("and", "implies", "all", "always") or (goal.op == "member" and _spelled(goal).right is not goal)


def by_parts(ctx: Context, goal: Term, prove: Prove) -> Theorem | None:
    """Prove a compound goal from its parts."""
    match goal.op:
        case "and":
            return attempt(lambda: conjoin(*[needed(prove(ctx, part)) for part in goal.args]))
        case "implies":
            proof = prove(ctx.assuming(goal.args[0]), goal.args[1])
            return proof and _stated(ctx, goal, discharge(goal.args[0], proof))
        case "all":
            inner, bound, body = ctx.enter(goal)
            proof = prove(inner, body)
            return proof and generalize(bound, goal.args[0], proof)
        case "always":
            proof = prove(ctx.fixed, goal.args[0])
            return proof and everywhere(proof)
    return back(_spelled(goal), prove(ctx, _spelled(goal).right))


def _stated(ctx: Context, goal: Term, proof: Theorem) -> Theorem:
    return proof if proof.statement is goal else ctx.obvious(goal, proof)


def _spelled(member: Term) -> Theorem:
    return unfold_member(*member.args)


def as_stated(ctx: Context, goal: Term) -> Theorem | None:
    """An instance of a known statement, word for word, which needs no normal form."""
    for _, law in local_laws(ctx) if goal.op != "eq" else ():
        is_candidate = law.conclusion.op == goal.op and (law.unknowns or law.conditions)
        if is_candidate and (proof := word_for_word(ctx, law, law.conclusion, goal)):
            return proof
    return None


def _by_provers(ctx: Context, goal: Term) -> Theorem | None:
    return next((proof for rule in PROVERS.get(goal.op, ()) if (proof := attempt(rule, ctx, goal))), None)


def by_laws(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """By a hypothesis, or a `backward` law, whose conclusion is the goal as it stands or in normal form."""
    forms = dict.fromkeys([goal, ctx.normal(goal)])
    candidates: list[tuple[Law, Term]] = [
        (law, pattern)
        for layer, law in local_laws(ctx)
        if law.conclusion.op == goal.op and costly(law.conclusion) == costly(goal)
        for pattern in dict.fromkeys([law.conclusion, normal_conclusion(layer, law)])
    ]
    candidates += [(law, law.conclusion) for law in ctx.engine.rulebook.with_role("backward", goal.op)]
    for law, pattern in candidates:
        for form in forms:
            for found in matches(pattern, form, law.free):
                for values in completed(ctx, law, found):
                    proof = attempt(ctx.apply, law, values, depth=depth)
                    if proof and (proof := attempt(restated, ctx, proof, goal)):
                        return proof
    return None
