"""Which earlier statements are handed to the prover as hypotheses, besides those that rewrite the claim."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.check.papers.premises import Premise
from stepcheck.check.papers.rewriting import Form
from stepcheck.check.papers.trials import glance
from stepcheck.terms import Kind, Term

MOST_FACTS = 8
MOST_EQUATIONS = 3
_LARGEST_FACT = 16


def facts_about(form: Form, premises: Sequence[Premise]) -> list[Premise]:
    """Signs, ranges, distributions and independence. Of two about the same thing, the later stands."""
    latest: dict[tuple[bool, frozenset[Term]], Premise] = {}
    claim, found = form.claim, []
    symbols = claim.free.union(*[each.free for each in form.range])
    for each in premises:
        statement = each.statement
        subject = statement.args[0] if statement.op == "distributed" else statement
        is_fact = statement.op not in ("eq", "propto", "true") and statement is not claim
        is_fact = is_fact and (subject is statement or subject.random)  # nothing is random in a step with no mean
        is_wanted = each.is_cited or subject.size < _LARGEST_FACT or each.is_convention or each.is_comment
        if is_fact and is_wanted and _is_about(subject, symbols):
            later = latest.setdefault((statement.op == "distributed", subject.free), each)
            found += [each] * _are_together(later, each)
    return [
        *found[:MOST_FACTS],
        *[each for each in premises if each.statement.op == "eq" and each.statement in form.range],
    ]


def _are_together(first: Premise, second: Premise) -> bool:
    """Whether they stand in one sentence, as the links of `0 < p < 1` do."""
    return first.is_convention or second.is_convention or first.sentence == second.sentence


def _is_about(statement: Term, symbols: frozenset[Term]) -> bool:
    own = {each for each in statement.free if each.kind is not Kind.SET}
    return bool(own) and own <= symbols


def equations_about(form: Form, premises: Sequence[Premise]) -> list[Premise]:
    """Those whose sides may not stand in the claim as they are, such as the equation that it is derived from."""
    used = form.premises
    found: list[Premise] = []
    for each in [each for each in premises if each.statement.op == "eq" and each not in used]:
        statement = each.statement
        is_near = statement.free <= form.claim.free or (each.is_cited and statement.args[0].free <= form.claim.free)
        is_rule = statement.args[0].op == "variable" and statement.args[1].op == "number"
        if statement.free and is_near and not is_rule and len(found) < MOST_EQUATIONS and not glance(statement, ()):
            found.append(each)
    return found
