"""The sums and products that a goal and its hypotheses speak of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from stepcheck.search.context import Context
from stepcheck.search.instances import local_laws
from stepcheck.search.polynomials import atoms
from stepcheck.search.registry import attempt
from stepcheck.search.rewriting import is_comparison
from stepcheck.search.theories.linear import Linear
from stepcheck.terms import ONE, SCALAR, WHOLE, Term, sort_of

MOST_TOTALS = 8
TOTALS = ("sum", "series", "prod")


def has_total(statement: Term) -> bool:
    return any(atom.op in TOTALS for atom in atoms(statement))


def _is_about_numbers(statement: Term) -> bool:
    return is_comparison(statement.args[0] if statement.op == "not" else statement)


def statements_about(ctx: Context, goal: Term) -> list[Term]:
    """The comparisons that share a variable with the goal; one about the sum of each row is taken at the rows here."""
    found = [fact.statement for fact in ctx.facts]
    for _, law in local_laws(ctx):
        if len(law.unknowns) == 1 and any(part.op in TOTALS for part in law.conclusion.args):
            for row in sorted(each for each in goal.free if each.kind in WHOLE and not sort_of(each).parameters):
                at_row = dict.fromkeys(law.unknowns, row)
                if row not in law.conclusion.free and (fact := attempt(ctx.apply, law, at_row)):
                    found.append(fact.statement)
    return [each for each in found if _is_about_numbers(each) and not each.free.isdisjoint(goal.free)]


@dataclass(frozen=True)
class Sight:
    ctx: Context
    wanted: Sequence[Term]  # the atoms of the goal, as written and in normal form
    stated: Sequence[Term]  # the hypotheses that share a variable with it

    @cached_property
    def atoms(self) -> list[Term]:
        return list(dict.fromkeys([*self.wanted, *[atom for each in self.stated for atom in atoms(each)]]))

    def totals(self, *ops: str) -> list[Term]:
        return [atom for atom in self.atoms if atom.op in ops and atom.kind in SCALAR][:MOST_TOTALS]

    def by_domain(self) -> Iterator[tuple[Linear, list[Term]]]:
        """Each finite sum that the goal has, with 1 and the other normal bodies that are summed over its set."""
        totals = self.totals("sum")
        for model in {each.args[0]: each for each in totals if each in self.wanted}.values():
            linear, _ = Linear.of(self.ctx, model)
            bodies = [
                linear.inner.normal(Linear.of(self.ctx, each)[1]) for each in totals if each.args[0] is model.args[0]
            ]
            yield linear, list(dict.fromkeys([*bodies, ONE]))

    def as_written(self, linear: Linear, normal: Term) -> Term:
        """The first body in sight that has this normal form."""
        bodies = [Linear.of(self.ctx, each)[1] for each in self.totals("sum") if each.args[0] is linear.domain]
        return next((body for body in bodies if linear.inner.normal(body) is normal), normal)

    def value(self, total: Term) -> Term:
        """What a hypothesis says that the sum comes to; failing that, the sum."""
        sides = [pair for each in self.stated if each.op == "eq" for pair in (each.args, each.args[::-1])]
        return next((b for a, b in sides if a.op == total.op and self.ctx.normal(a) is self.ctx.normal(total)), total)
