"""For a refuted step: one more hypothesis, or one small edit, with which the kernel proves it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from stepcheck import refute
from stepcheck.check.briefs import ALL, Brief
from stepcheck.check.proving import Prover
from stepcheck.check.results import Fact
from stepcheck.check.scope import Hypothesis, Scope
from stepcheck.kernel import TooLargeError, assertion, meaning
from stepcheck.script.errors import START
from stepcheck.search import OutOfWork
from stepcheck.terms import Term

MOST_SUGGESTIONS = 4  # of each kind that are put to the prover


def advice(brief: Brief, budget: int) -> tuple[Term | None, Term | None]:
    """The rescue and the repair."""
    claim, scope = brief.claim, brief.scope

    def under(extra: Term) -> Scope:
        return scope.assuming(Hypothesis(Fact("hypothesis", "", extra), assertion(extra), START))

    def first_provable(suggestions: Iterable[tuple[Term, Term, Scope]]) -> Term | None:
        for place, (suggestion, amended, within) in enumerate(islice(suggestions, MOST_SUGGESTIONS)):
            scope.empty.engine.budget.refill(budget // (4 * (place + 1)))
            if _is_proved(Prover(within, amended, brief)):
                return suggestion
        return None

    brief.nearby(ALL)  # any of them may discharge what a proof assumed
    rescue = first_provable((each, claim, under(each)) for each in refute.rescuing_hypotheses(claim, scope.written))
    return rescue, first_provable((each, each, scope) for each in refute.likely_repairs(claim, scope.written))


def _is_proved(prover: Prover) -> bool:
    try:
        goal = meaning(prover.claim)
        main = prover.settle_conditions(assuming=False) and (prover.quickly(goal) or prover.by_search(goal))
        return bool(main and prover.finish(main).theorem.hypotheses <= prover.scope.cores)
    except (OutOfWork, TooLargeError):
        return False
