"""Choosing what the solver is told: facts connected to the goal, and what laws say of the atoms in sight."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from stepcheck.kernel import Theorem, assume, discharge, modus_ponens
from stepcheck.search.context import Context
from stepcheck.search.instances import LARGE, Instance, library_instances, local_instances
from stepcheck.search.polynomials import atoms, costly, is_arithmetic, may_yield, top_atoms
from stepcheck.search.registry import FACT_SOURCES, attempt, gather, needed
from stepcheck.search.rewriting import is_comparison, normalized
from stepcheck.terms import FALSE, TRUE, Term, conjunction

Head = tuple[str, Term]  # an operator, with a variable beneath it
MOST_ATOMS = 40
MOST_NESTING = 3
_PIECEWISE_LINEAR = ("abs", "min", "max", "sign", "floor", "ceil")
_QUANTIFIERS = ("all", "any")
_READABLE = frozenset({"not", "and", "or", "implies", "eq", "lt", "le", "member", "variable", "apply", "true", "false"})


def premises(ctx: Context, goals: Sequence[Term], thorough: bool = False) -> list[Theorem]:
    """Normal forms of the facts that may bear on `goals`, which are forms of one statement."""
    return ctx.aside(_Selection(ctx, goals, thorough).gathered)


def with_guards(ctx: Context, goal: Term, facts: list[Theorem]) -> list[Theorem]:
    """The facts, the latest plain assumptions, and what the theories add about the goal's atoms."""
    added = [fact for source in FACT_SOURCES for fact in gather(source, ctx, atoms(goal))]
    return list(dict.fromkeys([*facts, *_guards(ctx), *added]))


def _guards(ctx: Context) -> list[Theorem]:
    """One that cannot hold proves anything, whatever it is about."""
    return [fact for fact in ctx.own_facts.values() if ctx.parent and is_plain(fact.statement)]


class _Selection:
    def __init__(self, ctx: Context, goals: Sequence[Term], thorough: bool) -> None:
        self.ctx, self.thorough, self.nesting = ctx, thorough, ctx.engine.nesting
        self.chosen: dict[Term, Theorem] = {}
        self.in_sight: dict[Term, None] = {}  # the atoms that laws are asked about
        self.mentioned: set[Term] = set()
        self.heads: set[Head] = set()
        self.largest = 20 + 3 * goals[-1 if goals[0] is FALSE else 0].size  # of a costly fact, for a side condition
        self.wants_bounds = thorough or goals[-1].op != "eq" or not is_comparison(goals[-1])
        self.costly: frozenset[str] = frozenset()
        for goal in goals:
            self._note(goal, True)
        self.own = list(self.in_sight)
        quantified = any(atom.op in _QUANTIFIERS for atom in self.in_sight)
        self.unused = [fact for fact in ctx.facts if _is_usable(fact.statement, quantified, self.in_sight)]

    def gathered(self) -> list[Theorem]:
        ctx, asked = self.ctx, 0
        self._take(fact for fact in _guards(ctx) if fact in self.unused)
        self._take_connected()
        if self.nesting >= MOST_NESTING:
            return list(self.chosen.values())
        for _ in range(3 if self.thorough else 2):
            in_sight = list(self.in_sight)[: MOST_ATOMS * (2 if self.thorough else 1)]
            for atom in in_sight[asked:]:
                about = _about(ctx, atom, self.wants_bounds)
                self._take(each for each in about if self.thorough or not self._is_too_costly(each.statement))
            asked = len(in_sight)
            self._take_connected()
        for source in FACT_SOURCES:
            self._take(gather(source, ctx, in_sight))
        for atom in in_sight if self.thorough else ():
            is_own = atom in self.own
            compared = library_instances(ctx, "compare", atom, in_sight if is_own else self.own)
            found = [each for each in compared if is_own or len(each[0].triggers[0]) > 1]
            found += local_instances(ctx, atom, in_sight)
            self._take(_as_premises(ctx, found))
        self._take_connected()
        return list(self.chosen.values())

    def _note(self, statement: Term, in_sight: bool) -> None:
        mentioned, heads = _contents(statement)
        self.mentioned |= mentioned
        self.heads |= heads
        if in_sight:
            self.costly |= costly(statement)
            self.in_sight.update(dict.fromkeys(atoms(statement)))

    def _take(self, theorems: Iterable[Theorem]) -> None:
        for theorem in theorems:
            plain = is_plain(theorem.statement)
            fact = theorem if plain else normalized(self.ctx, theorem)
            if fact.statement is not TRUE and fact.statement not in self.chosen:
                self.chosen[fact.statement] = fact
                for form in (theorem, fact):
                    self._note(form.statement, plain or not self.nesting)

    def _take_connected(self) -> None:
        while near := [fact for fact in self.unused if self._is_near(fact.statement)]:
            self.unused = [fact for fact in self.unused if fact not in near]
            self._take(near)

    def _is_too_costly(self, statement: Term) -> bool:
        return _conclusion(statement).size > self.largest and bool(costly(statement))

    def _is_near(self, statement: Term) -> bool:
        """A fact that is costly to normalise must speak of something like what is in sight."""
        if not statement.free or statement.free.isdisjoint(self.mentioned):
            return not statement.free
        conclusion = _conclusion(statement)
        if costly(statement):
            if not self.thorough and self._is_too_costly(statement):
                return False
            outermost = top_atoms(conclusion)
            named = [*(conclusion.args if not self.nesting else ()), *[atom for atom in outermost if atom.args]]
            is_worth_a_guess = not self.nesting or conclusion.size <= LARGE
            is_alike = is_worth_a_guess and any(may_yield(atom, self.costly) for atom in outermost)
            return is_alike or not self.mentioned.isdisjoint(named)
        is_heavy, heads, variables = _handles(conclusion)
        if self.thorough or not heads.isdisjoint(self.heads):
            return True
        return not (is_heavy and self.nesting) and not variables.isdisjoint(self.mentioned)


def _heads(found: Iterable[Term]) -> frozenset[Head]:
    return frozenset((atom.op, variable) for atom in found for variable in atom.free)


@lru_cache(maxsize=1 << 14)
def _contents(statement: Term) -> tuple[frozenset[Term], frozenset[Head]]:
    return statement.free.union(atoms(statement)), _heads(each for each in atoms(statement) if each.op != "apply")


@lru_cache(maxsize=1 << 12)
def _handles(statement: Term) -> tuple[bool, frozenset[Head], frozenset[Term]]:
    """Whether any outermost atom is not plain; the heads of those; and the variables of the others."""
    heavy = [atom for atom in top_atoms(statement) if not is_plain(atom)]
    plain = [atom.free for atom in top_atoms(statement) if is_plain(atom)]
    return bool(heavy), _heads(heavy), frozenset().union(*plain)


def _is_usable(fact: Term, quantified: bool, in_sight: Container[Term]) -> bool:
    """What a membership means is among the facts too."""
    is_repeated = fact.op == "member" and fact.args[1].op in ("range", "ray", "filter")
    return not is_repeated and (_is_readable(fact, quantified) or fact in in_sight)


def _conclusion(statement: Term) -> Term:
    return _conclusion(statement.args[1]) if statement.op == "implies" else statement


def contradiction(ctx: Context, about: Term = TRUE) -> Theorem | None:
    """A quick proof of `false` from the facts, and from what laws say of their atoms and of those in `about`."""
    stated = conjunction(about, *[fact.statement for fact in ctx.facts if _is_readable(fact.statement, False)])
    return attempt(ctx.obvious, FALSE, *premises(ctx, [stated, ctx.normal(stated)], thorough=True))


def bounds(ctx: Context, atom: Term) -> list[Instance]:
    """The instances of hypotheses, and of the library's bounds, that the atom sets off."""
    if atom.op == "variable":
        return []
    return ctx.remember(
        ("bounds", atom), lambda: [*local_instances(ctx, atom), *library_instances(ctx, "bound", atom)], []
    )


def _about(ctx: Context, atom: Term, with_library: bool) -> list[Theorem]:
    if atom.op == "variable":
        return []
    find = bounds if with_library else local_instances
    return ctx.remember((find, atom, ctx.engine.nesting > 1), lambda: _as_premises(ctx, find(ctx, atom)), [])


def _as_premises(ctx: Context, instances: Iterable[Instance]) -> list[Theorem]:
    found = [attempt(_as_premise, ctx, each) for each in instances if _is_readable(each[0].conclusion, True)]
    return [theorem for theorem in found if theorem]


def _as_premise(ctx: Context, instance: Instance) -> Theorem:
    """Conditions that the solver can read are left to it; the others are proved."""
    theorem, count = ctx.instance(*instance)
    kept = []
    for _ in range(count):
        condition = theorem.left
        proof = ctx.known(condition)
        if proof is None and _is_readable(condition, False):
            kept.append(condition)
            proof = assume(condition)
        theorem = modus_ponens(theorem, proof or needed(ctx.prove(condition)))
    for condition in reversed(kept):
        theorem = discharge(condition, theorem)
    return theorem


@lru_cache(maxsize=1 << 14)
def _is_readable(statement: Term, quantified: bool) -> bool:
    """Whether the solver can make anything of it."""
    if statement.op in ("not", "and", "or", "implies"):
        return all(_is_readable(part, quantified) for part in statement.args)
    return statement.op in _READABLE or (quantified and statement.op in _QUANTIFIERS)


@lru_cache(maxsize=1 << 14)
def is_plain(term: Term) -> bool:
    """Whether it is linear in variables, and in families at such indices, so that the solver needs no normal form."""
    if term.op == "pow" or (term.op == "mul" and sum(arg.op != "number" for arg in term.args) > 1):
        return False
    known = is_arithmetic(term) or term.op in _READABLE or term.op in _PIECEWISE_LINEAR or term.op in ("range", "ray")
    return not term.args or (known and all(map(is_plain, term.args)))
