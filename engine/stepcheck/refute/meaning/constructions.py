"""Hypotheses that say how to build a variable: its law, the set it lies in, or a recurrence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepcheck.refute.meaning.syntax import is_infinite, shift, unfolded, within_binders
from stepcheck.terms import OVER_OUTCOMES, Kind, Term, head_of, within

MIRRORED = {"eq": "eq", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


@dataclass(frozen=True)
class Construction:
    """`statement` says that `variable`, at the indices `places`, stands in `relation` to `source`."""

    statement: Term
    variable: Term
    domains: tuple[Term, ...]  # of the statement's quantifiers, outermost first
    places: tuple[tuple[int | None, int], ...]  # each index is a bound variable (or none) plus a whole number
    relation: str
    source: Term


@dataclass(frozen=True)
class Constructions:
    laws: dict[Term, list[Construction]]
    homes: dict[Term, Construction]
    recurrences: dict[Term, Construction]
    parents: list[Term]  # the random variables that are assumed independent


def _candidates(statement: Term) -> Iterator[Construction]:
    domains, body = [], unfolded(statement)
    while body.op == "all":
        domains.append(body.args[0])
        body = unfolded(body.args[1])
    if body.op not in ("distributed", "member", *MIRRORED):
        return
    left, right = body.args
    readings = [(body.op, left, right), *([(MIRRORED[body.op], right, left)] if body.op in MIRRORED else [])]
    for relation, subject, source in readings:
        entry = subject.args[0] if subject.op == "shaped" else subject
        places = [place for index in entry.args[1:] if (place := shift(index))]
        bound = sorted(variable for variable, _ in places if variable is not None)
        if (
            head_of(entry).op == "variable"
            and len(places) == len(entry.args[1:])
            and bound == list(range(len(domains)))
        ):
            yield Construction(statement, head_of(entry), tuple(domains), tuple(places), relation, source)


def _looks_back(rule: Construction, earlier: dict[Term, Construction], defined: Sequence[Term]) -> bool:
    """Whether the recurrence reads what recurrences define only at lower indices, or as an earlier one defines it."""
    if any(each in rule.source.free and each not in earlier and not each.data.sort.indexed for each in defined):
        return False  # a function has no lower arguments to start from
    for term, depth in within_binders(rule.source):
        if term.op in OVER_OUTCOMES:
            return False
        if term.op == "apply" and term.args[0] in defined:
            read = shift(term.args[1])
            if len(term.args) > 2 or len(rule.places) > 1 or not read or read[0] != depth:
                return False
            lag = rule.places[0][1] - read[1]
            grounded = rule.variable.data.sort.indexed and rule.domains[0].op in ("naturals", "ray")
            if not grounded or lag < (0 if term.args[0] in earlier else 1):
                return False
    return True


def _can_recur(rule: Construction) -> bool:
    sort = rule.variable.data.sort
    return (
        rule.relation in MIRRORED
        and any(map(is_infinite, rule.domains))
        and (sort.random or not rule.source.random)
        and within(rule.source.kind, sort.kind)
        and (rule.relation == "eq" or sort.kind in (Kind.REAL, Kind.INTEGER))
    )


def constructions(hypotheses: Sequence[Term], recur: bool) -> Constructions:
    """The first hypothesis of each kind about each variable. Recurrences are left out unless `recur`."""
    apart = [term for each in hypotheses for term in each.subterms() if term.op in ("independent", "iid")]
    found = Constructions({}, {}, {}, sorted({each for term in apart for each in term.free if each.random}))
    rules = [rule for statement in hypotheses for rule in _candidates(statement)]
    for rule in rules:
        if rule.variable in rule.source.free or rule.source.random:
            continue
        if rule.relation == "distributed" and rule.variable.random:
            found.laws.setdefault(rule.variable, []).append(rule)
        elif rule.relation == "member" and rule.variable.kind is Kind.ELEMENT and not is_infinite(rule.source):
            found.homes.setdefault(rule.variable, rule)
    built = {*found.laws, *found.homes}  # a recurrence could lead away from the law, or out of the set
    recurring = [rule for rule in rules if recur and _can_recur(rule) and rule.variable not in built]
    for rule in recurring:
        used = any(rule.statement is other.statement for other in found.recurrences.values())
        if not used and _looks_back(rule, found.recurrences, [other.variable for other in recurring]):
            found.recurrences.setdefault(rule.variable, rule)
    return found
