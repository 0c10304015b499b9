"""The small change, if there is one, after which a failing step is proved."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, permutations

from stepcheck import refute
from stepcheck.check.papers.attempts import QUICK, SEARCH_BUT_DOUBTFUL, Attempts
from stepcheck.check.papers.generality import DERIVATIVES
from stepcheck.check.papers.premises import Premise
from stepcheck.check.papers.rewriting import Form, Rule, lacks_its_variable, unfolded
from stepcheck.check.papers.trials import glance, screen
from stepcheck.terms import ONE, SCALAR, ZERO, Term, bind, opened, substitute
from stepcheck.tex.replacing import replaced

MOST_EDITS = 300  # that are tried at one point
MOST_GLANCES = 40  # that are sampled
MOST_REPAIRS = 3  # that are put to the prover
LARGEST_CLAIM = 400
_SHORT = 3
_Edit = tuple[Term, Form]


def repair_of(
    claim: Term, rules: Sequence[Rule], facts: Sequence[Premise], attempts: Attempts, only_right: bool
) -> Term | None:
    """`rules` unfold the claim's names."""
    if claim.size > LARGEST_CLAIM:
        return None
    small = list(islice(refute.small_edits(claim), MOST_EDITS))
    copied = sorted(_everywhere(claim, small), key=lambda each: each.size)
    edits = dict.fromkeys([*rebound(claim), *copied, *small, *islice(_repeated(claim), MOST_EDITS)])
    allowed = [each for each in edits if not only_right or each.args[0] is claim.args[0]]
    as_written = ((each, Form(each)) for each in allowed)
    in_full = ((each, unfolded(Form(each), rules)) for each in allowed[: MOST_EDITS // 3 * bool(rules)])
    unsampled = ((each, Form(each)) for each in _strays(claim) if glance(each, facts) is None)
    likely = chain(_likely(as_written, Form(claim), facts), _likely(in_full, unfolded(Form(claim), rules), facts))
    informative = (each for each in likely if _is_informative(each[0], claim, facts))
    for edited, form in chain(islice(informative, MOST_REPAIRS), islice(unsampled, MOST_REPAIRS)):
        if any(attempts.attempt(form, facts, effort) for effort in (QUICK, SEARCH_BUT_DOUBTFUL)):
            return edited
    return None


def _likely(edits: Iterable[_Edit], failing: Form, facts: Sequence[Premise]) -> Iterator[_Edit]:
    passes = screen(failing.claim, facts)
    screened = islice((each for each in edits if passes(each[1].claim)), MOST_GLANCES)
    yield from (each for each in screened if glance(each[1].claim, facts))


def _is_informative(edited: Term, claim: Term, facts: Sequence[Premise]) -> bool:
    """Not a change of relation for the weaker, nor one that makes a part cancel itself or repeats a premise."""
    cancels = any(
        part.op == "add" and any(each.op == "neg" and each.args[0] in part.args for each in part.args)
        for part in set(edited.subterms()).difference(claim.subterms())
    )
    is_known = any(set(edited.args) == set(each.statement.args) for each in facts)
    return (edited.op == "eq") == (claim.op == "eq") and not (cancels or is_known or lacks_its_variable(edited))


def rebound(claim: Term) -> Iterator[Term]:
    """Where an operator's variable is missing from its body, and a stray one stands there: `Z` under d/dz."""
    binders = [part for part in claim.subterms() if part.op in (*DERIVATIVES, "sum", "prod")]
    for part in [part for part in binders if not part.loose]:
        variable, body = opened(part)
        for stray in sorted(body.free) if variable not in body.free and body.args else ():
            name, sort, _ = stray.data
            alike = [each for each in binders if each.op == part.op and each.data.name.lower() == name.lower()]
            is_number = stray.kind in SCALAR and not (sort.random or sort.parameters)
            for domain in dict.fromkeys(each.args[0] for each in alike if is_number and not each.args[0].loose):
                meant = bind(part.op, domain, variable, substitute(body, {stray: variable}), alike[0].data.name)
                yield replaced(claim, {part: meant})


def _everywhere(claim: Term, edits: Sequence[Term]) -> Iterator[Term]:
    """An edit of a short part, made wherever that part stands on the right side, as when a slip was copied."""
    left, right = claim.args
    for edited in [each for each in edits if each.args[0] is left and each.args[1] is not right]:
        old, new = right, edited.args[1]
        while old.op == new.op and len(old.args) == len(new.args) and old.size > _SHORT:
            old, new = next(
                (pair for pair in zip(old.args, new.args, strict=True) if pair[0] is not pair[1]), (ZERO, ONE)
            )
        if old.args and old.size <= _SHORT and not (old.loose or new.loose):
            yield from {claim.with_args((left, replaced(right, {old: new})))} - {edited, claim}


def _strays(claim: Term) -> Iterator[Term]:
    """A symbol that comes from nowhere, replaced by one of the left side's; first those that have gone missing."""
    left, right = claim.args[:2]
    for stray in sorted(right.free - left.free):
        alike = [each for each in left.free if each.data.sort == stray.data.sort]
        for meant in sorted(alike, key=lambda each: (sum(part.args.count(each) for part in right.subterms()), each)):
            yield substitute(claim, {stray: meant})


def _repeated(claim: Term) -> Iterator[Term]:
    """One wrong argument all through one term, as when the term was copied."""
    arguments = [arg for part in claim.subterms() if part.op == "apply" for arg in part.args[1:] if not arg.args]
    for place, side in reversed(list(enumerate(claim.args[:2]))):
        for at, term in reversed(list(enumerate(side.args))) if side.op == "add" else ():
            for old, new in permutations(dict.fromkeys(each for each in arguments if not each.loose), 2):
                calls = [part for part in term.subterms() if part.op == "apply" and old in part.args and not part.loose]
                if len(calls) > 1:
                    changed = replaced(term, {call: replaced(call, {old: new}) for call in calls})
                    edited = side.with_args((*side.args[:at], changed, *side.args[at + 1 :]))
                    yield claim.with_args((*claim.args[:place], edited, *claim.args[place + 1 :]))
