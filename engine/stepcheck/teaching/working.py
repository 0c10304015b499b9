"""Whether a submission shows its working, and does not leave the proof to the checker."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from stepcheck.render.text import script_text
from stepcheck.script.model import Chain, Result, Step, has_hole, steps_of, walk
from stepcheck.script.plurals import counted
from stepcheck.teaching.arithmetic import tidy
from stepcheck.teaching.links import SYMMETRIC, Link, is_leap, leads_to
from stepcheck.teaching.outcomes import Objection, Outcome
from stepcheck.teaching.places import Place, places
from stepcheck.teaching.statement import Comparison, open_ends
from stepcheck.terms import Term, equal

Answers = Mapping[tuple[int, int], Term]  # by the index of the worksheet's step, and its side
_SPARE_SYMBOLS = 2  # `1/2 * x` is as simple as `x / 2`
_RENAMINGS = ("variable", "apply", "shaped", "lambda")


class Working:
    """Of a submission that keeps the worksheet's statement."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._spelt = comparison, comparison.ours
        self._items = comparison.submission.items

    def _link(self, step: Step) -> Link:
        return Link.of(self._spelt(step.claim))

    def _is_own(self, step: Step) -> bool:
        return step.index not in self._comparison.given and not step.is_open

    @property
    def sizes(self) -> list[tuple[Step, int]]:
        steps = [step for item in walk(self._items) if isinstance(item, Chain) for step in item.steps]
        return [(step, self._link(step).size) for step in steps if self._is_own(step)]

    @property
    def answers(self) -> Answers:
        return {key: line for key, (_, line, _) in self._ends().items()}

    def objections(self, step_limit: int, answers: Answers, one_step: bool) -> Iterator[Objection]:
        given = {place.path: place for place in places(self._comparison.worksheet.items)}
        for place in places(self._items):
            if place.is_leaf and (place.path not in given or given[place.path].is_blank):
                yield from self._shortfall(place)
        yield from self._copies()
        yield from self._other_answers(answers)
        leaps = {} if one_step else {step.index: step for step in self._leaps()}
        for step in leaps.values():
            help = "show the lines in between; tidying, renaming or adding 0 does not count as one"
            yield Objection(step.span, "this goes from the question to the answer in one step", help, Outcome.TOO_BIG)
        for step, size in self.sizes:
            if size > step_limit and step.index not in leaps:
                message = f"this step changes {counted(size, 'operation')} at once, and the limit is {step_limit}"
                yield Objection(step.span, message, "work on one part at a time", Outcome.TOO_BIG)

    def _shortfall(self, place: Place) -> Iterator[Objection]:
        assert place.span is not None
        steps, claim = (*place.earlier, *place.steps), script_text(place.goals[0])
        links, known = [self._link(step) for step in steps], [*map(self._spelt, place.hypotheses)]
        goals = [Link.of(self._spelt(goal)) for goal in place.goals]
        if any(step.is_open for step in steps):
            return
        is_plain = place.is_base and tidy(goals[0].left) is tidy(goals[0].right)
        if not steps:
            yield Objection(place.span, f"no steps are given for {claim}", "write them out", Outcome.UNFINISHED)
        elif not (is_plain or any(leads_to(goal, links, known) for goal in goals)):
            help = "write a chain that starts at one side and ends at the other"
            yield Objection(place.span, f"the steps do not add up to {claim}", help, Outcome.UNFINISHED)

    def _leaps(self) -> Iterator[Step]:
        for place in places(self._items):
            if place.goals and not place.is_base:
                goal, known = Link.of(self._spelt(place.goals[0])), [*map(self._spelt, place.hypotheses)]
                steps = filter(self._is_own, (*place.earlier, *place.steps))
                yield from (step for step in steps if is_leap(goal, self._link(step), known))
        for stretch in self._comparison.stretches:
            if len(stretch.given) > 1:
                links = [self._link(step) for step in stretch.written]
                op = next((link.op for link in links if link.op not in SYMMETRIC), links[0].op)
                goal = Link(op, links[0].left, links[-1].right)
                yield from (step for step in filter(self._is_own, stretch.written) if is_leap(goal, self._link(step)))

    def _tasks(self) -> Iterator[tuple[Term, Sequence[Step]]]:
        """What the worksheet asks to be shown, and the steps that were written for it."""
        for item in walk(self._items):
            if isinstance(item, Result) and item.show.index in self._comparison.given:
                yield item.show.claim, steps_of((item,))
        for stretch in self._comparison.stretches:
            first, last = stretch.written[0].claim, stretch.written[-1].claim
            if len(stretch.given) > 1 and first.op == last.op == "eq":
                yield equal(first.args[0], last.args[1]), stretch.written

    def _copies(self) -> Iterator[Objection]:
        """Citations of the library's own statement of a task, but for those that the worksheet makes itself."""
        offered = {hint.text for step in steps_of(self._comparison.worksheet.items) for hint in step.hints}
        for claim, steps in self._tasks():
            for hint in [hint for step in steps for hint in step.hints if not hint.is_prose]:
                if hint.text not in offered and not has_hole(claim) and _restates(hint.text, claim):
                    message = f"`{hint.text}` is the library's copy of what is to be shown"
                    yield Objection(hint.span, message, "derive it from other facts")

    def _ends(self) -> dict[tuple[int, int], tuple[Step, Term, Term]]:
        """For each open end of the worksheet: the step that fills it, its line, and the line that was worked from."""
        found = {}
        wanted = {(step.index, side) for step, side in open_ends(self._comparison.worksheet)}
        for stretch in self._comparison.stretches:
            first, last = stretch.written[0], stretch.written[-1]
            left, right = self._link(first).left, self._link(last).right
            found[stretch.given[0].index, 0] = first, left, right
            found[stretch.given[-1].index, 1] = last, right, left
        return {key: end for key, end in found.items() if key in wanted}

    def _other_answers(self, answers: Answers) -> Iterator[Objection]:
        for key, (step, line, start) in self._ends().items():
            answer = answers[key]
            is_simple = line is not start and line.size <= answer.size + _SPARE_SYMBOLS
            if not step.is_open and not (tidy(line) is tidy(answer) and (is_simple or tidy(start) is not tidy(answer))):
                message = "this is not yet the form that the worksheet asks for"
                yield Objection(step.span, message, "carry the chain on", Outcome.UNFINISHED)


@cache
def _restates(name: str, claim: Term) -> bool:
    """Whether the library's fact of that name is the claim, in other letters or with its sides exchanged."""
    from stepcheck.kernel import meaning
    from stepcheck.library import entries
    from stepcheck.search import Rulebook
    from stepcheck.search.matching import matches

    goal = meaning(claim)
    goals = [goal, goal.with_args(goal.args[::-1])] if goal.op == "eq" else [goal]
    laws = [law for law in Rulebook(entries()).get(name, ()) if not set(law.conclusion.args) <= law.free]
    found = (values for law in laws for each in goals for values in matches(law.conclusion, each, law.free))
    return any(all(value.op in _RENAMINGS for value in values.values()) for values in found)
