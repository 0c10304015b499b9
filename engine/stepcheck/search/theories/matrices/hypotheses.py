"""Using equations between matrices: substitute for the letters that they define, and complete the rest into rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.kernel import Theorem, Word, convert, reflexivity, symmetry, transitivity
from stepcheck.search.context import Context
from stepcheck.search.polynomials import occurs, top_atoms
from stepcheck.search.registry import Move, Stuck, attempt, gather, mover, needed, tactic
from stepcheck.search.rewriting import back, chain, in_argument, replaced, then_simplify
from stepcheck.search.theories.matrices.completion import System
from stepcheck.search.theories.matrices.facts import instances_among, matrix_law
from stepcheck.search.theories.matrices.linear import is_within
from stepcheck.search.theories.matrices.ring import by_ring, multiplied_out
from stepcheck.search.theories.matrices.rules import (
    Rules,
    applied,
    as_difference,
    from_difference,
    one_step,
    oriented_rule,
    own_rules,
    reduced,
    solved,
    transposed_equation,
)
from stepcheck.search.theories.matrices.words import (
    bare,
    has_matrices,
    is_matrix_equation,
    is_square,
    less_matrix,
    letters,
    multiples,
    sized,
    transposed,
    word_of,
)
from stepcheck.terms import TRUE, ZERO, Kind, Term, equal, node

_DEFINABLE = ("shaped", "mean", "sum", "derivative")
_CARRIED = ("invertible", "posdef", "has_mean", "eq", "lt", "le", "not")  # the facts that are rewritten with the goal


class _Rewritten(Context):
    """Where a goal is searched for once the equations have been used on it."""


@tactic(13)
def by_matrix_equations(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    if not has_matrices(goal) or (goal.op == "eq" and goal.args[0].kind is Kind.BOOL):
        return None
    if is_within(ctx, _Rewritten):
        return None
    step = ctx.simplify(goal)
    problem = ctx.remember(("matrix equations", step.right), lambda: _Problem(ctx, step.right).reduce())
    return back(step, needed(problem).search(depth + 1))


class _Problem:
    """A goal and the facts about it, rewritten together."""

    def __init__(self, ctx: Context, goal: Term) -> None:
        self.ctx = ctx
        self.step = reflexivity(goal)
        self.equations: list[Theorem] = []  # each says that a combination is 0
        self.facts = [
            fact
            for fact in ctx.facts
            if fact.statement.op in _CARRIED and has_matrices(fact.statement) and not is_matrix_equation(fact.statement)
        ]

    def reduce(self) -> _Problem | None:
        """None if the equations change nothing."""
        before = self.ctx
        self._substitute()
        if self.step.right is not TRUE:
            self._complete()
        if self.ctx is before and self.step.right is self.step.left:
            return None
        self.ctx = _Rewritten(self.ctx.engine, self.ctx)
        return self

    def search(self, depth: int) -> Theorem | None:
        return back(self.step, self.ctx.search(self.step.right, depth))

    def _rewrite(self, rules: Rules) -> None:
        """The facts first, so that what they say of the new letters is known when the goal is normalised."""
        before = self.facts
        self.facts = [convert(applied(self.ctx, fact.statement, rules), fact) for fact in before]
        self.ctx = self.ctx.knowing(fact for fact in self.facts if fact not in before)
        self.step = transitivity(self.step, reduced(self.ctx, self.step.right, rules))

    def _substitute(self) -> None:
        """Use up the equations that define a letter, and keep the others."""
        pending = sorted(_equations_about(self.ctx, self.step.right), key=lambda each: each.left.op != "shaped")
        definitions: dict[Word, Theorem] = {}
        while pending and self.step.right is not TRUE:
            equation = pending.pop(0)
            if equation.left.op == "inv" and equation.left.args[0].op == "shaped":
                equation = attempt(self._inverted, equation) or equation
            zero = as_difference(self.ctx, equation)
            zero = transitivity(zero, reduced(self.ctx, zero.right, definitions))
            if zero.right.op == "zeros":
                continue
            if rule := _definition(self.ctx, zero, equation.left):
                if rule.left is transposed(rule.right):
                    self.ctx = self.ctx.knowing([rule])
                else:
                    definitions[rule.left,] = rule
                self._rewrite(definitions)
                pending, self.equations = [*self.equations, *pending], []
                if same := attempt(by_ring, self.ctx, rule.left, transposed(rule.left)):
                    pending.append(chain(symmetry(rule), same, transposed_equation(rule)))  # its value is symmetric too
            else:
                self.equations.append(zero)

    def _inverted(self, equation: Theorem) -> Theorem:
        """⊢ A = inv(B), from ⊢ inv(A) = B, where that defines A."""
        if occurs(equation.left.args[0], equation.right):
            raise Stuck
        law = matrix_law(self.ctx, "inverse_inverse", A=equation.left.args[0])
        invertible = needed(self.ctx.prove(sized("invertible", equation.left)))
        self.facts.append(convert(in_argument(invertible.statement, 0, equation), invertible))
        self.ctx = self.ctx.knowing(self.facts[-1:])
        return transitivity(symmetry(law), in_argument(law.left, 0, equation))

    def _complete(self) -> None:
        """Complete the kept equations into rules, until those settle the goal or their share is spent."""
        ctx, goal = self.ctx, self.step.right
        named = dict.fromkeys(
            letter for each in (goal, *[zero.right for zero in self.equations]) for letter in letters(each)
        )
        if self.equations:  # what is invertible may be cancelled from them
            factors = [each for each in named if each.op != "inv" and is_square(each)]
            factors += [fact.left for fact in self.facts if fact.statement.op in ("invertible", "posdef")]
            inverses = [ctx.normal(sized("inv", each)) for each in factors if ctx.prove(sized("invertible", each))]
            named |= dict.fromkeys(letter for each in inverses for letter in letters(each))
        system = System(ctx, [own_rules(ctx, letter) for letter in named], self.equations)

        def grow() -> None:
            for _ in system.growing():
                if reduced(ctx, goal, system.rules).right is TRUE:
                    return

        ctx.engine.budget.within(0.7, grow)
        self.step = transitivity(self.step, reduced(ctx, goal, system.rules))
        if self.step.right is not TRUE and (self.equations or self.step.right is not goal):
            self._rewrite(system.rules)
            self.ctx = self.ctx.knowing(gather(self._transposed_traces, system.rules))

    def _transposed_traces(self, rules: Rules) -> Iterator[Theorem]:
        """A rule may apply to the transpose of a trace's word alone, as A' = -A does to that of x' * A * x."""
        for atom in top_atoms(self.step.right):
            if atom.op == "trace":
                flipped = multiplied_out(self.ctx, transposed(atom.args[0])).right
                step = applied(self.ctx, node("trace", flipped), rules)
                if step.right is not step.left and self.ctx.normal(step.right) is not atom:
                    yield transitivity(by_ring(self.ctx, atom, step.left), step)


def _equations_about(ctx: Context, term: Term, general: bool = False) -> Iterator[Theorem]:
    """The known equations between matrices, oldest first; with `general`, only instances of quantified ones."""
    laws = [law for layer in reversed(ctx.layers) for law in layer.own_laws if is_matrix_equation(law.conclusion)]
    for law in laws:
        for instance in instances_among(law, term) if law.unknowns or not general else ():
            if equation := attempt(ctx.apply, *instance):
                yield equation


def _definition(ctx: Context, zero: Theorem, preferred: Term) -> Theorem | None:
    """⊢ letter = ..., where a letter stands alone in a combination that is 0, and nowhere else in it; or ⊢ A' = A."""
    alone = [word[0] for _, word in multiples(zero.right) if len(word) == 1 and bare(word[0]).op in _DEFINABLE]
    for letter in sorted(alone, key=lambda each: (each is not preferred, -each.size)):
        rule = attempt(solved, ctx, zero, (letter,))
        if rule and letter is transposed(rule.right):
            return rule
        if rule and not occurs(bare(letter), rule.right):
            turned = transposed_equation(rule)
            return rule if letter is bare(letter) else transitivity(by_ring(ctx, bare(letter), turned.left), turned)
    return None


@mover("matmul", "trace", "mean")
def _by_general_equations(ctx: Context, atom: Term, _: Sequence[Term]) -> Iterator[Move]:
    """An equation that holds for every index, at the indices in a word beneath a sum."""
    for place, equation in enumerate(_equations_about(ctx, atom, general=True) if has_matrices(atom) else ()):
        for turned in (equation, transposed_equation(equation)):
            zero = then_simplify(ctx, as_difference(ctx, turned))
            rule = _definition(ctx, zero, equation.left)
            rules = {word_of(rule.left): rule} if rule else oriented_rule(ctx, zero)
            yield ("general equation", place), one_step(ctx, atom, rules)


@tactic(33)
def by_coefficients(ctx: Context, goal: Term, depth: int) -> Theorem | None:
    """Two matrices are equal if each word has equal coefficients in them."""
    if not is_matrix_equation(goal):
        return None
    gap = ctx.simplify(less_matrix(*goal.args))
    if any(scale.op == "number" for scale, _ in multiples(gap.right)):
        return None
    vanishing = [needed(ctx.search(equal(scale, ZERO), depth + 1)) for scale, _ in multiples(gap.right)]
    return from_difference(ctx, goal, then_simplify(ctx, transitivity(gap, replaced(ctx, gap.right, *vanishing))))
