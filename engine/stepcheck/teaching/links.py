"""What steps add up to, judged by how they are written and with no help from the prover."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from stepcheck.render.printer import has_sides
from stepcheck.teaching.arithmetic import Sum, collected, combined, operations, single
from stepcheck.terms import TRUE, Term, node

SYMMETRIC = frozenset({"eq", "iff"})
_DIRECTIONS = {"le": ("le", 1), "lt": ("le", 1), "ge": ("le", -1), "gt": ("le", -1)}
Reading = Callable[[Term], Sum]


@dataclass(frozen=True)
class Link:
    """A claim, beneath its `for` clauses. One that has no sides is read as `true => claim`."""

    op: str
    left: Term
    right: Term
    domains: tuple[Term, ...] = ()

    @staticmethod
    def of(claim: Term) -> Link:
        domains = []
        while claim.op == "all":
            domains.append(claim.args[0])
            claim = claim.args[1]
        if has_sides(claim):
            return Link(claim.op, claim.args[0], claim.args[1], (*domains, *claim.args[2:]))
        return Link("implies", TRUE, claim, tuple(domains))

    @property
    def statement(self) -> Term:
        return self.right if self.left is TRUE else node(self.op, self.left, self.right)

    @property
    def conjuncts(self) -> list[Link]:
        if self.left is TRUE and self.right.op == "and":
            return [part for each in self.right.args for part in Link.of(each).conjuncts]
        return [self]

    @property
    def size(self) -> int:
        """How many operations it removes or how many it brings in, whichever is more."""
        before, after = operations(self.left), operations(self.right)
        return max(len(before - after), len(after - before))

    @property
    def family(self) -> str:
        return _DIRECTIONS.get(self.op, (self.op, 1))[0]

    def rise(self, read: Reading) -> Sum:
        """The right side less the left, or for `>` and `>=` the left less the right."""
        sign = _DIRECTIONS.get(self.op, ("", 1))[1]
        return combined((sign, read(self.right)), (-sign, read(self.left)))


def leads_to(goal: Link, links: Sequence[Link], hypotheses: Sequence[Term] = ()) -> bool:
    """Whether the links join the goal's sides, or lead to the goal from a statement that is known."""
    links = [part for link in links for part in link.conjuncts]
    read = collected if goal.rise(collected) else single  # where arithmetic is all that is asked, it has to be shown
    span = _Span(link.rise(read) for link in links if link.op in SYMMETRIC)
    for known in (*hypotheses, *[link.statement for link in links]):
        span.add(Link("iff", TRUE, known).rise(read))

    def joined(wanted: Link) -> bool:
        rest = span.reduced(wanted.rise(read))
        if wanted.op in SYMMETRIC:
            weaker = "le" if wanted.op == "eq" else "implies"
            return not rest or (
                joined(Link(weaker, wanted.left, wanted.right)) and joined(Link(weaker, wanted.right, wanted.left))
            )
        rises = [span.reduced(link.rise(read)) for link in links if link.family == wanted.family]
        runs = (accumulate(rises[start:], lambda a, b: combined((1, a), (1, b))) for start in range(len(rises)))
        return not rest or any(_is_multiple(total, rest) for run in runs for total in run)

    def reached(wanted: Link) -> bool:
        if joined(wanted) or joined(Link("implies", TRUE, wanted.statement)):
            return True
        return wanted.op == "implies" and wanted.left is not TRUE and leads_to(Link.of(wanted.right), links, hypotheses)

    return joined(Link("implies", TRUE, goal.statement)) or all(map(reached, goal.conjuncts))


def is_leap(goal: Link, link: Link, hypotheses: Sequence[Term] = ()) -> bool:
    """Whether this link alone does all that there is to do."""
    return leads_to(goal, [link], hypotheses) and not leads_to(goal, [], hypotheses)


def _is_multiple(total: Sum, other: Sum) -> bool:
    ratios = {total[product] / coefficient for product, coefficient in other.items() if product in total}
    return total.keys() == other.keys() and len(ratios) == 1 and min(ratios) > 0


class _Span:
    """The linear combinations of some sums, by Gaussian elimination."""

    def __init__(self, sums: Iterable[Sum]) -> None:
        self._rows: list[Sum] = []  # each is free of the first product of every row before it
        for each in sums:
            self.add(each)

    def add(self, total: Sum) -> None:
        if rest := self.reduced(total):
            self._rows.append(rest)

    def reduced(self, total: Sum) -> Sum:
        for row in self._rows:
            pivot = next(iter(row))
            if pivot in total:
                total = combined((1, total), (-total[pivot] / row[pivot], row))
        return total
