"""Graded hints: the rule, then the part that it applies to, then the line.

Each comes from a step that the checker has proved: one of the teacher's solution, or one that follows the checker's
own proof. Where there is no such step, there is no hint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from stepcheck.check.files import Source
from stepcheck.check.results import Fact, FileResult, StepResult, Verdict
from stepcheck.render.changes import changes
from stepcheck.render.document.reasons import telling_facts
from stepcheck.render.findings import statement_text
from stepcheck.render.text import script_text
from stepcheck.script.model import Cases, Chain, Induction, Script, Step, has_hole, steps_of
from stepcheck.script.tokens import LINE_BREAK
from stepcheck.teaching.arithmetic import tidy
from stepcheck.teaching.links import SYMMETRIC, Link
from stepcheck.teaching.moves import Move, moves
from stepcheck.teaching.patterns import Spelling, fills, is_hole
from stepcheck.teaching.places import Place, is_gap, places
from stepcheck.terms import RELATIONS, TRUE, Term, bind, instance, node, opened

MOST_CANDIDATES = 4
Check = Callable[[Sequence[Source]], list[FileResult]]


@dataclass(frozen=True)
class Gap:
    """Where a student is stuck."""

    place: Place
    step: Step  # the first with a hole, or a bare `show`
    chain: Chain | None = None  # unless the whole argument is missing


@dataclass(frozen=True)
class Hints:
    source: str
    rule: str
    part: str
    line: str  # empty if there is none to give


def gaps(script: Script) -> list[Gap]:
    found = []
    for place in places(script.items):
        for chain in [item for item in place.items if isinstance(item, Chain)]:
            for step in chain.steps:
                if step.is_open and (step is chain.steps[0] or not has_hole(Link.of(step.claim).left)):
                    found.append(Gap(place, step, None if is_gap(chain) else chain))
        if place.result and place.is_blank and not steps_of(place.result.proof):
            found.append(Gap(place, place.result.show))
    return sorted(found, key=lambda gap: gap.step.sign)


def from_solution(script: Script, gap: Gap, solution: FileResult) -> Hints | None:
    """The solution's next move, if the student is at one of its lines."""
    source, ours, theirs = "the solution", Spelling(script), Spelling(solution.script)
    place = next((each for each in places(solution.script.items) if each.path == gap.place.path), None)
    if place is None:
        return None
    if gap.chain:
        link = Link.of(ours(gap.step.claim))
        lines = [(step, Link.of(theirs(step.claim))) for step in place.steps]
        steps = [step for step, each in lines if fills(link.left, each.left) and fills(link.right, each.right)]
        steps += [step for step, each in lines[::-1] if tidy(each.left) is tidy(link.left) and is_hole(link.right)]
    else:
        done = {ours(step.claim) for step in gap.place.steps}
        steps = [step for step in place.steps if theirs(step.claim) not in done]
    results = {result.step.index: result for result in solution.steps}
    if steps and results[steps[0].index].verdict is Verdict.PROVED:
        claim = _opened(steps[0].claim)[1]
        whole = not gap.chain or has_hole(Link.of(gap.step.claim).left)
        return Hints(
            source, _rule(results[steps[0].index]), _part(claim), script_text(claim) if whole else _rest(claim)
        )
    if gap.chain or steps or not place.result or results[place.result.show.index].verdict is not Verdict.PROVED:
        return None
    match place.items[-1] if place.items and gap.place.is_leaf else None:
        case Induction(variable=variable, start=start, known=known):
            header = f"induct {script_text(variable)} {'down ' * (known > 0)}from {script_text(start)}"
            return Hints(source, "induction", script_text(variable), f"{header}, then `base` and `step`")
        case Cases(cases=cases):
            conditions = [script_text(case.condition) for case in cases]
            return Hints(source, "a split into cases", conditions[0], ", then ".join(f"case {c}" for c in conditions))
    return None


def from_checker(script: Script, gap: Gap, check: Check) -> Hints | None:
    """Have the checker bridge the gap, and then confirm a line on its way."""
    goal = _goal(gap)
    if goal is None:
        return None
    binders, claim = _opened(goal)

    def proofs(chains: Sequence[Sequence[Term]]) -> list[list[StepResult]]:
        """For each list of claims, their results if all are proved where the gap is."""
        at = _line_for_probes(gap)
        texts = [[script_text(_closed(binders, each)) for each in claims] for claims in chains]
        lines = LINE_BREAK.split(script.source)
        sources = ["\n".join([*lines[: at - 1], *probe, *lines[at - 1 :]]) for probe in texts]
        files = check([Source(script.path, script.path.parent, text=text) for text in sources])
        found = [
            [each for each in file.steps if at <= each.step.sign.line < at + len(probe)]
            for file, probe in zip(files, texts, strict=True)
        ]
        return [each if {result.verdict for result in each} == {Verdict.PROVED} else [] for each in found]

    (whole,) = proofs([[claim]])
    if not whole:
        return None
    source, link = "the checker's proof", Link.of(claim)
    proposed = [*islice(_fitting(script, gap, link, whole[0].facts), MOST_CANDIDATES)]
    same = link.op if link.op in SYMMETRIC else "iff" if link.op == "implies" else "eq"
    halves = [[node(same, link.left, move.line), node(link.op, move.line, link.right)] for move in proposed]
    for (_, reason), (first, _), results in zip(proposed, halves, proofs(halves), strict=True):
        if results:
            rule = _described(reason) if isinstance(reason, Fact) else reason or _rule(results[0])
            return Hints(source, rule, _part(first), _rest(first) if gap.chain else script_text(first))
    return Hints(source, _rule(whole[0]), _part(claim), "")


def _fitting(script: Script, gap: Gap, link: Link, facts: Sequence[Fact]) -> Iterator[Move]:
    """The moves that fit the hole, and get somewhere. Only in a base may one go all the way."""
    spelt, wanted = Spelling(script), Link.of(gap.step.claim).right
    ends = {tidy(spelt(end)) for end in ([link.left] if gap.place.is_base else [link.left, link.right])}
    for move in moves(link.left, link.right, facts) if link.op in RELATIONS and link.left is not TRUE else ():
        is_new = tidy(spelt(move.line)) not in ends or (isinstance(move.reason, str) and bool(move.reason))
        if is_new and (not gap.chain or fills(spelt(wanted), spelt(move.line))):
            yield move


def _goal(gap: Gap) -> Term | None:
    """From the line before a hole to the next line that has none."""
    if gap.chain is None:
        return gap.place.goals[0] if gap.place.goals else None
    binders, claim = _opened(gap.step.claim)
    ops = []
    for step in gap.chain.steps[gap.chain.steps.index(gap.step) :]:
        later = step.claim
        for _, variable in binders:
            later = instance(later, variable)
        ops.append(later.op)
        if later.op in RELATIONS and not has_hole(later.args[1]) and not has_hole(claim.args[0]):
            op = min(ops, key=lambda each: (each in SYMMETRIC, each in ("le", "ge")))
            return _closed(binders, node(op, claim.args[0], later.args[1]))
    return None


def _line_for_probes(gap: Gap) -> int:
    if gap.chain or gap.step.is_open:
        return (gap.chain.steps[0] if gap.chain else gap.step).span.line
    return 1 + max([gap.step.span.end_line, *[hint.span.end_line for hint in gap.step.hints]])


def _opened(claim: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """The claim beneath its `for` clauses, and each clause's binder with its variable."""
    binders = []
    while claim.op == "all":
        variable, body = opened(claim)
        binders.append((claim, variable))
        claim = body
    return binders, claim


def _closed(binders: Sequence[tuple[Term, Term]], claim: Term) -> Term:
    for binder, variable in reversed(binders):
        claim = bind("all", binder.args[0], variable, claim, variable.data.name)
    return claim


def _rule(result: StepResult) -> str:
    """The author's `by`, or else the equations and laws that the proof used, or else its method."""
    facts = {fact.name: fact for fact in result.facts}
    cited = [
        _described(facts[hint.text]) if hint.text in facts else hint.text if hint.is_prose else f"`{hint.text}`"
        for hint in result.step.hints
    ]
    own = [fact for fact in result.facts if fact.line and Link.of(fact.statement).op in SYMMETRIC]
    return "; ".join(cited or map(_described, (own or telling_facts(result))[:2])) or result.method


def _described(fact: Fact) -> str:
    words = "the induction hypothesis" if fact.name == "ih" else fact.words or f"the {fact.source} on line {fact.line}"
    return f"{words}: {statement_text(fact)}"


def _part(claim: Term) -> str:
    link = Link.of(claim)
    found = changes(link.left, link.right, closed=True) if link.left is not TRUE else []
    return ", ".join(script_text(change.old) for change in found) or script_text(claim)


def _rest(claim: Term) -> str:
    """A link as it would continue a chain."""
    return f"{RELATIONS[claim.op]} {script_text(claim.args[1])}" if claim.op in RELATIONS else script_text(claim)
