"""Finding the instances of laws that speak of given atoms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from stepcheck.kernel import Theorem, assume
from stepcheck.search.context import Context
from stepcheck.search.laws import Law, Trigger, triggers_in
from stepcheck.search.matching import Values, matches
from stepcheck.search.polynomials import atoms, costly, may_yield, top_atoms
from stepcheck.search.registry import attempt
from stepcheck.terms import Term, substitute

Instance = tuple[Law, Values]
MOST_INSTANCES = 12  # of one law at one atom
LARGE = 40  # symbols in an equation


def local_laws(ctx: Context) -> Iterator[tuple[Context, Law]]:
    """The laws that the facts in scope give, each with the layer that it belongs to."""
    return ((layer, law) for layer in ctx.layers for law in layer.own_laws)


def normal_conclusion(layer: Context, law: Law) -> Term:
    def compute() -> Term:
        inner = layer.knowing(map(assume, law.conditions))
        return inner.normal(law.conclusion)

    return layer.remember(("conclusion", law), compute, law.conclusion)


def word_for_word(ctx: Context, law: Law, pattern: Term, term: Term) -> Theorem | None:
    """The law at values that make the pattern this very term."""
    for values in matches(pattern, term, law.free) if pattern.free - law.free <= term.free else ():
        is_exact = len(values) == len(law.free) and substitute(pattern, values) is term
        if is_exact and (proof := attempt(ctx.apply, law, values)):
            return proof
    return None


def local_triggers(layer: Context, law: Law) -> list[Trigger]:
    """A hypothesis is looked for both as it was written and in normal form."""
    return list(dict.fromkeys([*law.triggers, *triggers_in(normal_conclusion(layer, law), law.free)]))


def local_instances(ctx: Context, atom: Term, others: Sequence[Term] = ()) -> Iterator[Instance]:
    for layer, law in local_laws(ctx):
        if law.unknowns and may_concern(law, atom):
            triggers = law.triggers if _is_remote(law.conclusion, atom) else local_triggers(layer, law)
            yield from triggered(ctx, law, triggers, atom, others)


def _is_remote(conclusion: Term, atom: Term) -> bool:
    """Whether its normal form would cost more than it is likely to say of the atom."""
    return bool(costly(conclusion)) and (not costly(atom) or (conclusion.op == "eq" and conclusion.size > LARGE))


@lru_cache(maxsize=1 << 14)
def may_concern(law: Law, atom: Term) -> bool:
    """Whether the atom could be one of the law's, as written or in normal form, without normalising it."""
    named = law.conclusion.free - law.free
    if named and named.isdisjoint(atom.free) and not any(law.unknowns.values()):
        return False
    if not costly(law.conclusion):
        return True
    outermost = top_atoms(law.conclusion)
    if not atom.args:
        return atom in outermost
    return any(may_yield(each, costly(atom)) or (each.op == atom.op and not costly(each)) for each in outermost)


def library_instances(ctx: Context, tag: str, atom: Term, others: Sequence[Term] = ()) -> Iterator[Instance]:
    for law in ctx.engine.rulebook.with_role(tag, atom.op):
        if law.unknowns:
            yield from triggered(ctx, law, law.triggers, atom, others)
        elif atom in atoms(law.conclusion):
            yield law, {}


def triggered(
    ctx: Context, law: Law, triggers: Iterable[Trigger], atom: Term, others: Sequence[Term]
) -> Iterator[Instance]:
    """Instances in which `atom` is the first pattern of a trigger, and some of `others` are the rest."""
    distinct: dict[tuple[Term, ...], Values] = {}
    for trigger in triggers:
        if not trigger or trigger[0].op == atom.op:
            fits = _fitting(law, trigger, (atom,), others, {})
            for values in islice((each for found in fits for each in completed(ctx, law, found)), MOST_INSTANCES):
                distinct[tuple([values[unknown] for unknown in law.unknowns])] = values
    return ((law, values) for values in distinct.values())


def _fitting(
    law: Law, patterns: Trigger, candidates: Sequence[Term], others: Sequence[Term], values: Values
) -> Iterator[Values]:
    """The first pattern is one of the candidates, and each later one is another of `others`."""
    if not patterns:
        yield values
        return
    for candidate in candidates:
        for found in matches(patterns[0], candidate, law.free, values) if candidate.op == patterns[0].op else ():
            rest = [each for each in others if each is not candidate] if patterns[1:] else ()
            yield from _fitting(law, patterns[1:], rest, rest, found)


def completed(ctx: Context, law: Law, values: Values) -> Iterator[Values]:
    """Values for the unknowns that matching left open: from the facts that fit a condition, or the law's own."""
    missing = law.free - values.keys()
    if not missing:
        yield values
        return
    if all(law.unknowns[unknown] for unknown in missing):
        yield {unknown: values.get(unknown) or original or unknown for unknown, original in law.unknowns.items()}
    for condition in law.conditions:
        if not condition.free.isdisjoint(missing) and condition.op not in ("lt", "le", "member"):
            for fact in ctx.facts:
                if fact.statement.op == condition.op:
                    for found in matches(condition, fact.statement, law.free, values):
                        if len(found) > len(values):
                            yield from completed(ctx, law, found)
            return
