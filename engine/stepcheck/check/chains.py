"""What a chain's links add up to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from stepcheck.check.answers import Answers
from stepcheck.check.results import Fact
from stepcheck.check.scope import Lemma
from stepcheck.kernel import Theorem, conjuncts, everywhere, here, meaning, transitivity
from stepcheck.script.model import Chain
from stepcheck.terms import Term, node

_STRONGEST_FIRST = (
    ("eq",),
    ("iff",),
    ("implies", "iff"),
    ("le", "eq"),
    ("ge", "eq"),
    ("lt", "le", "eq"),
    ("gt", "ge", "eq"),
)


def joined(chain: Chain, links: Sequence[Theorem | None], answers: Answers) -> Lemma | None:
    """The relation between the ends of a chain, if every link holds and they point the same way."""
    claims = [step.claim for step in chain.steps]
    ops = {claim.op for claim in claims}
    relation = next((each[0] for each in _STRONGEST_FIRST if ops <= set(each)), None)
    theorems = [link for link in links if link]
    if len(claims) < 2 or relation is None or len(theorems) < len(claims):
        return None
    parts = [each for link in theorems for each in conjuncts(here(link) if link.statement.op == "always" else link)]
    by_statement = {part.statement: part for part in parts}
    steps = [by_statement.get(meaning(claim)) for claim in claims]
    written = node(relation, claims[0].args[0], claims[-1].args[1])
    whole = _composed([step for step in steps if step], meaning(written), answers) if all(steps) else None
    if whole is None:
        return None
    whole = everywhere(whole) if whole.statement.random else whole
    return Lemma(Fact("step", "", written, chain.steps[-1].sign.line), whole)


def _composed(steps: Sequence[Theorem], goal: Term, answers: Answers) -> Theorem | None:
    if any(step.statement.op != "eq" for step in steps):
        return answers.by_logic(goal, steps)
    return reduce(transitivity, steps)
