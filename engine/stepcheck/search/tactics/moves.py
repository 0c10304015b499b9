"""Best-first search over equations that may help: hypotheses, the library's `rewrite` laws, and theories' moves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from heapq import heappop, heappush

from stepcheck.kernel import TRUTH, Theorem, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws, local_triggers, may_concern, normal_conclusion, triggered
from stepcheck.search.laws import Law
from stepcheck.search.matching import Values
from stepcheck.search.polynomials import atoms, costly, top_atoms
from stepcheck.search.registry import MOVERS, Move, attempt, gather, tactic
from stepcheck.search.rewriting import as_zero, back, bridge, is_comparison, isolate, rewrite, sites, then_simplify
from stepcheck.terms import TRUE, Term

Site = tuple[Context, Term]
STATES_BY_DEPTH = (5, 14, 30)
MOST_SITES = 60


@tactic(20)
def by_moves(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Most often some moves make the two sides the same, which is quicker to see than any other proof."""
    reached = []
    for state in _states(ctx, goal, STATES_BY_DEPTH[min(depth, 2)]):
        if state.right is TRUE:
            return back(state, TRUTH)
        reached.append(state)
    for state in reached:
        if proof := ctx.prove(state.right):
            return back(state, proof)
    return None


@tactic(60)
def by_moves_then_tactics(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    reached = list(_states(ctx, goal, STATES_BY_DEPTH[0]))[1:] if depth else []
    for state in sorted(reached, key=lambda state: _cost(state.right))[:3]:
        if proof := ctx.engine.budget.within(0.5, ctx.search, state.right, depth):
            return back(state, proof)
    return None


def _states(ctx: Context, goal: Term, count: int) -> Iterator[Theorem]:
    """Equations goal = statement, the simplest statements first."""
    start = ctx.simplify(goal)
    seen = {start.right}
    queue = [(0, 0, 0, start)]
    while queue and count:
        count -= 1
        _, _, length, state = heappop(queue)
        yield state
        for step in _successors(ctx, state.right) if count else ():
            if step.right is TRUE:
                yield transitivity(state, step)
            if step.right not in seen:
                seen.add(step.right)
                heappush(queue, (_cost(step.right) + 3 * length, len(seen), length + 1, transitivity(state, step)))


def _cost(statement: Term) -> int:
    heavy = [atom for atom in atoms(statement) if atom.args]
    return sum(atom.size + 6 for atom in heavy) + 2 * len(atoms(statement)) + statement.size // 4


def _successors(ctx: Context, statement: Term) -> Iterator[Theorem]:
    """⊢ statement = what each move makes of it. Moves with one key are made together, and also singly if few."""
    places = [site for site in sites(ctx, statement) if _is_atom(site[1])][:MOST_SITES]
    stated = [
        atom
        for layer, law in local_laws(ctx)
        if is_comparison(law.conclusion) and any(may_concern(law, atom) for _, atom in places if costly(atom))
        for atom in atoms(normal_conclusion(layer, law))
        if atom.args and atom.free.isdisjoint(law.free)
    ]
    together: dict[Hashable, dict[Site, Theorem]] = defaultdict(dict)
    for inner, atom in places:
        visible = [other for where, other in places if where in inner.layers or where.fixed in inner.layers]
        others = tuple(dict.fromkeys([*visible, *stated]))
        for key, equation in _moves(inner, atom, others):
            if equation:
                together[key].setdefault((inner, atom), equation)
    for group in together.values():
        singles = [{site: equation} for site, equation in group.items()] if 1 < len(group) <= 3 else []
        for chosen in (group, *singles):
            key = ("move", statement, *chosen.values())
            yield ctx.remember(key, partial(_made, ctx, statement, chosen))


def _made(ctx: Context, statement: Term, chosen: dict[Site, Theorem]) -> Theorem:
    ctx.spend(2 + statement.size // 20)
    return then_simplify(ctx, rewrite(ctx, statement, lambda inner, part: chosen.get((inner, part))))


def _is_atom(term: Term) -> bool:
    return bool(term.free or term.args) and term in atoms(term)[:1]


def _moves(ctx: Context, atom: Term, others: Sequence[Term]) -> list[Move]:
    found = ctx.remember(("law moves", atom), lambda: list(_by_laws(ctx, atom)), [])
    for each in MOVERS.get(atom.op, ()):
        found = found + ctx.remember((each, atom, others), partial(gather, each, ctx, atom, others), [])
    return found


def _by_laws(ctx: Context, atom: Term) -> Iterator[Move]:
    for layer, law in local_laws(ctx):
        if law.conclusion.op != "eq" or not may_concern(law, atom):
            continue
        if not law.unknowns:
            if atom in top_atoms(normal_conclusion(layer, law)) or atom in top_atoms(law.conclusion):
                yield (law, atom), attempt(_solved, ctx, law, {}, atom)
            continue
        for place, trigger in enumerate(local_triggers(layer, law)):
            for count, (_, values) in enumerate(triggered(ctx, law, [trigger], atom, ())):
                yield (law, place, count), attempt(_solved, ctx, law, values, atom)
    for law in ctx.engine.rulebook.with_role("rewrite", atom.op):
        triggers = [(each,) for each in top_atoms(law.conclusion.args[0])]
        for count, (_, values) in enumerate(triggered(ctx, law, triggers, atom, ())):
            yield (law, count), attempt(_solved, ctx, law, values, atom)


def _solved(ctx: Context, law: Law, values: Values, atom: Term) -> Theorem | None:
    """⊢ atom = ..., from an instance of the law."""
    equation = ctx.apply(law, values)
    if is_comparison(equation.statement):
        return isolate(ctx, as_zero(ctx, equation), atom)
    for turned in (equation, symmetry(equation)):
        if ctx.normal(turned.left) is atom:
            return transitivity(bridge(ctx, atom, turned.left), turned)
    return None
