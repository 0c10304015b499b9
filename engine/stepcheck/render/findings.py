"""What is said of verdicts in the same words wherever they are shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from stepcheck.check.results import Fact, StepResult, Verdict
from stepcheck.render.text import script_text
from stepcheck.render.written import unfolded
from stepcheck.script.plurals import counted
from stepcheck.terms import Term

_WEAKER = {"eq": ("le", "ge"), "lt": ("le", "ne"), "gt": ("ge", "ne"), "iff": ("implies",)}


def statement_text(fact: Fact) -> str:
    """The library's own definitions are written out, since a user's script cannot name them."""
    return script_text(unfolded(fact.statement) if fact.source.startswith("library") else fact.statement)


def mentions(fact: Fact, words: Iterable[str]) -> bool:
    """Whether each word occurs in the fact's name, description or statement, in either case."""
    text = f"{fact.name} {fact.words} {statement_text(fact)}".casefold()
    return all(word.casefold() in text for word in words)


def advised_repair(result: StepResult) -> Term | None:
    """A missing hypothesis explains a false step better than a weaker relation does."""
    return None if result.rescue and result.repair and _weakens(result.step.claim, result.repair) else result.repair


def _weakens(claim: Term, repair: Term) -> bool:
    while claim.op == repair.op and claim.op in ("all", "always") and claim.args[:-1] == repair.args[:-1]:
        claim, repair = claim.args[-1], repair.args[-1]
    return set(claim.args) == set(repair.args) and repair.op in _WEAKER.get(claim.op, ())


def tally(results: Iterable[StepResult]) -> str:
    """Such as `5 steps: 4 proved, 1 refuted as expected`."""
    counts = Counter(
        ("unread" if each.step.unread else each.verdict, each.verdict == each.step.expect) for each in results
    )
    kinds = [
        f"{counts[verdict, expected]} {verdict}{' as expected' * expected}"
        for verdict in (*Verdict, "unread")
        for expected in (False, True)
        if counts[verdict, expected]
    ]
    return counted(counts.total(), "step") + (": " + ", ".join(kinds) if kinds else "")
