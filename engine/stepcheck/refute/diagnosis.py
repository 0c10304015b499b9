"""Why a claim fails: the hypothesis that it lacks, or the slip that it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations
from random import Random

from stepcheck.refute.edits import small_edits
from stepcheck.refute.judgement import Finding, Judgement, all_hold, judge
from stepcheck.refute.meaning import Evaluator
from stepcheck.refute.meaning.constructions import head
from stepcheck.refute.sampling import Allowance, judgements, thorough_judgements
from stepcheck.refute.search.mending import Goal, Mender
from stepcheck.refute.search.problem import Problem, conjuncts, problem
from stepcheck.refute.search.trials import trial
from stepcheck.refute.values.signals import Budget
from stepcheck.terms import (
    BINDERS,
    ONE,
    RELATIONS,
    SCALAR,
    TRUE,
    WHOLE,
    ZERO,
    Kind,
    Term,
    make,
    node,
    number,
    shape,
)

_POOL = Allowance(40, 40_000, 400_000)
_CONFIRMATION = Allowance(40, 15_000, 400_000)
_SCREENING = 1_200_000  # the work for trying all candidates at known points
_MOST = 3
_MOST_CONFIRMATIONS = 10
_TRUE = (Finding.HOLDS, Finding.CLOSE)


def _known_points(task: Problem) -> tuple[list[Judgement], list[Judgement]]:
    """Points at which the claim fails, and the others."""
    found = list(judgements(task, _POOL))
    failing = [each for each in found if each.finding is Finding.FAILS]
    if not failing:
        later = thorough_judgements(task)
        failing = list(islice((each for each in later if each.finding is Finding.FAILS), 1))
    return failing, [each for each in found if each.finding is not Finding.FAILS]


def _survivors(claim: Term, hypotheses: Sequence[Term], failing: list[Judgement]) -> list[Judgement]:
    """The points at which the claim holds, if it fails at none. One at which it fails joins `failing`."""
    holding = []
    for found in judgements(problem(claim, hypotheses), _CONFIRMATION):
        if found.finding is Finding.FAILS:
            failing.insert(1, found)
            return []
        holding += [found] if found.finding in _TRUE else []
    return holding


def _still_fails(task: Problem, candidate: Term, known: Judgement, budget: Budget, seed: int) -> bool:
    """Whether the claim fails again once a failing point is moved just enough to satisfy the candidate."""
    hypotheses = [*task.hypotheses, *conjuncts(candidate)]
    mender = Mender(Evaluator(known.ev.point, budget), Random(seed))
    met = mender.meet([Goal(each) for each in hypotheses], 6)
    return met and judge(mender.ev, task.claim, hypotheses).finding is Finding.FAILS


def _resumed(known: Judgement, budget: Budget) -> Evaluator:
    """The evaluator of a known point, which remembers the values of the parts that an edit leaves alone."""
    known.ev.budget = budget
    return known.ev


def likely_repairs(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    task = problem(claim, hypotheses)
    failing, others = _known_points(task)
    budget = Budget(_SCREENING)

    def passes(edited: Term) -> bool:
        for known in [*failing[:6], *others[:4]]:
            found = trial(judge, _resumed(known, budget), edited, task.hypotheses if edited.op == "propto" else ())
            if not found or found.finding is Finding.FAILS:
                return False
            if known is failing[0] and found.finding in (Finding.UNDEFINED, Finding.UNKNOWN):
                return False
        return True

    repairs: list[Term] = []
    confirmations = 0
    for edited in _edits_inside(claim) if failing else ():
        inner = problem(edited, hypotheses).claim if edited.op == "all" else edited
        if (len(inner.args) > 1 and inner.args[0] is inner.args[1]) or not passes(inner):
            continue
        repairs += [edited] if _survivors(edited, hypotheses, failing) else []
        confirmations += 1
        if len(repairs) == _MOST or confirmations == _MOST_CONFIRMATIONS:
            break
    return repairs


def _edits_inside(claim: Term) -> Iterator[Term]:
    if claim.op in ("all", "always"):
        return (claim.with_args((*claim.args[:-1], body)) for body in _edits_inside(claim.args[-1]))
    if claim.op == "propto":
        sides = small_edits(node("eq", *claim.args[:2]))
        return (node("propto", *each.args, claim.args[2]) for each in sides if each.op == "eq")
    return small_edits(claim)


def _conditions(subject: Term) -> list[Term]:
    """What is commonly assumed of a value, weakest first."""
    if subject.kind is Kind.MATRIX:
        size = shape(subject)
        return (
            [node(op, subject) for op in ("symmetric", "invertible", "posdef")] if size and size[0] is size[1] else []
        )
    if subject.kind is Kind.BOOL:
        return [node("gt", node("P", subject, TRUE), ZERO)] if subject.random else []
    if subject.kind is Kind.NAT:
        return [node("ge", subject, number(k)) for k in (1, 2)] + [node("le", subject, ONE)]
    if subject.kind not in (Kind.INTEGER, Kind.REAL):
        return []
    bounds = [("ne", ZERO), ("ge", ZERO), ("gt", ZERO), ("ne", ONE), ("le", ONE), ("lt", ONE), ("ge", ONE), ("gt", ONE)]
    found = [node(op, subject, bound) for op, bound in [*bounds, ("le", ZERO), ("lt", ZERO), ("ge", number(2))]]
    found += [node("and", node(op, ZERO, subject), node(op, subject, ONE)) for op in ("le", "lt")]
    return found + ([node("eq", node("E", subject, TRUE), ZERO)] if subject.random else [])


def _family_conditions(binder: Term) -> Iterator[Term]:
    """Conditions on the entries that a sum, product or quantifier runs over."""
    domain, body = binder.args
    for entry in body.subterms():
        if (
            entry.op == "apply"
            and head(entry).op == "variable"
            and [arg.op for arg in entry.args[1:]] == ["bound"]
            and entry.loose == 1
        ):
            yield from (make("all", (domain, each), binder.data) for each in _conditions(entry))
            items = make("each", (domain, entry), binder.data)
            if entry.random:
                yield node("independent", TRUE, items)
                yield node("disjoint" if entry.kind is Kind.BOOL else "iid", items)
                yield from [node("partition", items)] if entry.kind is Kind.BOOL else []
            elif entry.kind is Kind.REAL:
                yield from (node("eq", make("sum", (domain, entry), binder.data), total) for total in (ONE, ZERO))


def _candidates(claim: Term) -> Iterator[Term]:
    closed = [term for term in claim.subterms() if not term.loose]
    names = [
        term for term in closed if term.op == "shaped" or (term.op == "variable" and not term.data.sort.parameters)
    ]
    for name in names:
        yield from _conditions(name)
    for term in closed:
        if term.op in BINDERS and term.args[0].kind is Kind.SET:
            yield from _family_conditions(term)
    numbers = [name for name in names if name.kind in SCALAR and not name.random]
    yield from (node("ne", a, b) for a, b in combinations(numbers, 2))
    for op in ("le", "lt"):
        yield from (node(op, a, b) for a, b in permutations(numbers, 2) if (a.kind in WHOLE) == (b.kind in WHOLE))
    random = [name for name in names if name.random and name.kind is not Kind.MATRIX]
    for a, b in combinations(random, 2):
        if Kind.BOOL not in (a.kind, b.kind):
            yield node("eq", node("Cov", a, b, TRUE), ZERO)
        yield node("independent", TRUE, a, b)
        yield from (node("independent", c, a, b) for c in random if c.kind is Kind.BOOL and c not in (a, b))
        yield from [node("disjoint", a, b), node("partition", a, b)] if a.kind is b.kind is Kind.BOOL else []
    if len(random) > 2:
        yield node("independent", TRUE, *random)


def _pins(candidate: Term, holding: list[Judgement]) -> bool:
    """Whether a number that the candidate mentions is left with only one value."""
    budget = Budget(_SCREENING)
    numbers = [
        each
        for each in sorted(candidate.free)
        if each.kind in SCALAR and not each.random and not each.data.sort.parameters
    ]
    return any(len({str(trial(_resumed(known, budget).value, each)) for known in holding}) == 1 for each in numbers)


def rescuing_hypotheses(claim: Term, hypotheses: Sequence[Term]) -> list[Term]:
    task = problem(claim, hypotheses)
    failing, _ = _known_points(task)
    budget = Budget(_SCREENING)
    rescues: list[Term] = []
    confirmations = 0
    for candidate in dict.fromkeys(_candidates(claim)) if failing else ():
        if _restates(candidate, claim) or any(
            trial(all_hold, _resumed(known, budget), [candidate]) is not False for known in failing
        ):
            continue
        if any(trial(_still_fails, task, candidate, known, budget, k) for k, known in enumerate((failing * 4)[:4])):
            continue
        holding = _survivors(claim, [*hypotheses, candidate], failing)
        rescues += [candidate] if holding and not _pins(candidate, holding) else []
        confirmations += 1
        if len(rescues) == _MOST or confirmations == _MOST_CONFIRMATIONS:
            break
    return rescues


def _restates(candidate: Term, claim: Term) -> bool:
    return candidate is claim or (claim.op in RELATIONS and set(candidate.args) == set(claim.args))
