"""Equations between matrices, as rules that replace one word by lighter ones."""

from __future__ import annotations

from collections.abc import Mapping

from stepcheck.kernel import Theorem, Word, congruence, product, reflexivity, symmetry, transitivity, word_order
from stepcheck.search.context import Context
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import attempt, needed
from stepcheck.search.rewriting import chain, in_argument, rewrite, then_simplify
from stepcheck.search.theories.matrices.facts import matrix_law
from stepcheck.search.theories.matrices.ring import by_ring, multiplied_out
from stepcheck.search.theories.matrices.words import (
    bare,
    has_matrices,
    less_matrix,
    multiples,
    rotations,
    scaled,
    times,
    transposed,
    word_of,
)
from stepcheck.terms import MINUS_ONE, ONE, Kind, Term, node, nonzero, over, shape

Rules = Mapping[Word, Theorem]  # each word, with ⊢ word = what replaces it


def weight(word: Word) -> int:
    """A matrix outweighs u * v', which would fall apart into numbers between other vectors."""

    def of(letter: Term) -> int:
        if letter.op == "eye":
            return 0
        if ONE in (shape(letter) or ()):
            return 1
        return 4 if bare(letter).op == "inv" else 3

    return sum(map(of, word))


def _order(word: Word) -> tuple[object, ...]:
    """An order that multiplication keeps."""
    return weight(word), *word_order(word)


def heaviest(matrix: Term) -> tuple[Term, Word]:
    return needed(max(multiples(matrix), key=lambda each: _order(each[1]), default=None))


def as_difference(ctx: Context, equation: Theorem) -> Theorem:
    """⊢ 0 = L - R multiplied out, from ⊢ L = R."""
    step = in_argument(less_matrix(equation.right, equation.right), 0, symmetry(equation))
    return chain(symmetry(multiplied_out(ctx, step.left)), step, multiplied_out(ctx, step.right))


def from_difference(ctx: Context, goal: Term, vanishes: Theorem) -> Theorem:
    """⊢ L = R, from ⊢ L - R = 0."""
    left, right = goal.args
    step = in_argument(node("matadd", vanishes.left, right), 0, vanishes)
    return chain(by_ring(ctx, left, step.left), step, by_ring(ctx, step.right, right))


def solved(ctx: Context, zero: Theorem, word: Word) -> Theorem:
    """⊢ word = the rest over minus its coefficient, from ⊢ 0 = a combination."""
    scale = next(scale for scale, each in multiples(zero.right) if each == word)
    needed(ctx.prove(nonzero(scale)))
    padded = node("matadd", product(word), scaled(over(MINUS_ONE, scale), zero.left))
    step = in_argument(padded, 1, in_argument(padded.args[1], 1, zero))
    return chain(by_ring(ctx, product(word), padded), step, multiplied_out(ctx, step.right))


def oriented_rule(ctx: Context, zero: Theorem) -> Rules:
    """The rule for the heaviest word that a combination which is 0 can be solved for."""
    words = sorted((word for _, word in multiples(zero.right)), key=_order, reverse=True)
    for word in words:
        is_part = any(other != word and find_in(other, word) is not None for other in words)
        if weight(word) and not is_part and (rule := attempt(solved, ctx, zero, word)):
            return {word: rule}
    return {}


def transposed_equation(equation: Theorem) -> Theorem:
    return congruence(transposed(equation.left), [equation])


def own_rules(ctx: Context, letter: Term) -> Rules:
    """That an inverse cancels, and that a power commutes with its base; and the same of their transposes."""

    def find() -> Rules:
        if letter.op == "inv":
            laws = [matrix_law(ctx, name, A=letter.args[0]) for name in ("inverse_left", "inverse_right")]
        else:
            laws = [matrix_law(ctx, "matrix_power_commutes", A=letter.args[0], k=letter.args[1])]
        rules: dict[Word, Theorem] = {}
        for equation in (*laws, *map(transposed_equation, laws)):
            rules |= oriented_rule(ctx, as_difference(ctx, equation))
        return rules

    if ctx.parent and ctx.bound and ctx.bound not in letter.free:
        return own_rules(ctx.parent, letter)
    found = ctx.remember(("rules", letter), lambda: attempt(find)) if letter.op in ("inv", "matpow") else None
    return found or {}


def find_in(word: Word, part: Word) -> int | None:
    return next((place for place in range(len(word) - len(part) + 1) if word[place : place + len(part)] == part), None)


def applied_at(ctx: Context, word: Word, place: int, rule: Theorem) -> Theorem:
    """⊢ word = the word with the rule's left side, which starts at that place, replaced."""
    regrouped = times(*word[:place], rule.left, *word[place + len(word_of(rule.left)) :])
    if regrouped is rule.left:
        return rule
    return transitivity(by_ring(ctx, product(word), regrouped), in_argument(regrouped, place, rule))


def one_step(ctx: Context, term: Term, rules: Rules) -> Theorem | None:
    """Apply a rule to a word, or to some rotation of the word in a trace."""
    word = word_of(term.args[0] if term.op == "trace" else term)
    for part, rule in rules.items():
        if part[0] not in word or (term.op == "trace" and _is_circular(rule)):
            continue
        for turn in rotations(word) if term.op == "trace" else [word]:
            if (place := find_in(turn, part)) is not None:
                step = applied_at(ctx, turn, place, rule)
                step = congruence(node("trace", step.left), [step]) if term.op == "trace" else step
                return transitivity(by_ring(ctx, term, step.left), step)
    return None


def _is_circular(rule: Theorem) -> bool:
    """Whether its own coefficients hold its word, as in A * x = (x' * A * x) * x."""
    word = word_of(rule.left)
    traces = [word_of(atom.args[0]) for atom in atoms(rule.right) if atom.op == "trace"]
    return any(find_in(turn, word) is not None for each in traces for turn in rotations(each))


def applied(ctx: Context, term: Term, rules: Rules) -> Theorem:
    """⊢ term = the term with a rule applied to each outermost word that takes one."""
    fixed = {word: rule for word, rule in rules.items() if not any(each.random for each in rule.hypotheses)}

    def visit(inner: Context, part: Term) -> Theorem | None:
        if not has_matrices(part) or part.op == "variable":
            return reflexivity(part)
        usable = fixed if inner.fixed is inner else rules
        step = attempt(one_step, inner, part, usable) if part.kind is Kind.MATRIX or part.op == "trace" else None
        return step or (reflexivity(part) if part.op == "shaped" else None)

    ctx.spend(1 + term.size // 60)
    return rewrite(ctx, term, visit) if rules else reflexivity(term)


def reduced(ctx: Context, term: Term, rules: Rules) -> Theorem:
    """⊢ term = a normal form in which no rule applies, at any depth."""
    equation, seen = reflexivity(term), {term}
    while True:
        equation = then_simplify(ctx, transitivity(equation, applied(ctx, equation.right, rules)))
        if equation.right in seen:
            return equation
        seen.add(equation.right)
