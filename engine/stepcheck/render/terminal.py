"""Verdicts, errors and explanations for a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from stepcheck.check.results import Fact, FileResult, StepResult, Verdict
from stepcheck.refute.witness import Witness
from stepcheck.render.changes import changes
from stepcheck.render.findings import advised_repair, from_sign, statement_text, tally
from stepcheck.render.screen import Screen, Style, table
from stepcheck.render.text import script_text
from stepcheck.script.model import Chain, Script, Span, Step, walk
from stepcheck.script.plurals import counted
from stepcheck.terms import Term

_STYLES = {
    Verdict.PROVED: Style.GREEN,
    Verdict.CONDITIONAL: Style.YELLOW,
    Verdict.REFUTED: Style.RED,
    Verdict.UNKNOWN: Style.YELLOW,
    Verdict.ASSUMED: Style.CYAN,
    Verdict.OPEN: Style.BLUE,
}
_HEADLINES = {
    Verdict.PROVED: "holds",
    Verdict.CONDITIONAL: "needs more than is assumed",
    Verdict.REFUTED: "is false",
    Verdict.UNKNOWN: "was neither proved nor refuted",
    Verdict.ASSUMED: "is taken on trust",
    Verdict.OPEN: "is still to be done",
}


def results_text(files: Sequence[FileResult], *, verbose: bool = False, colour: bool = False) -> str:
    """A diagnostic for whatever needs attention, then one line of counts."""
    screen = Screen(colour)
    for file in files:
        _errors(screen, file)
        slips = _slips(file)
        seconds = {second.step.index for second in slips.values()}
        for result in file.steps:
            is_trusting = result.rests_on or result.verdict in (Verdict.ASSUMED, Verdict.OPEN)
            wanted = verbose or not result.ok or (is_trusting and not result.step.in_paper)
            if wanted and result.step.index not in seconds:
                verdict_on(screen, file.script, result, slips.get(result.step.index))
                screen.line()
    _summary(screen, files)
    return str(screen)


def explanation(
    script: Script,
    results: Iterable[StepResult],
    axioms_under: Callable[[Iterable[str]], list[Fact]],
    *,
    colour: bool = False,
) -> str:
    """All that is known of these steps."""
    screen = Screen(colour)
    for result in results:
        verdict_on(screen, script, result)
        screen.note("claim", script_text(result.step.claim))
        grounds_of(screen, result)
        if result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL):
            axioms = [line for axiom in axioms_under(result.laws) for line in _fact_lines(axiom)]
            screen.note("foundations", *axioms or ["no library axiom"])
        screen.line()
    return str(screen).rstrip()


def library_text(facts: Sequence[Fact], *, colour: bool = False) -> str:
    screen = Screen(colour)
    for fact in facts:
        words = f": {fact.words}" if fact.words else ""
        screen.line((fact.name, Style.BOLD), f" ({fact.source.removeprefix('library ')}){words}")
        screen.line("    ", statement_text(fact))
    screen.line(counted(len(facts), "fact"))
    return str(screen)


def grounds_of(screen: Screen, result: StepResult) -> None:
    screen.note("side conditions", *map(script_text, result.conditions))
    screen.note("facts used", *[line for fact in result.facts for line in _fact_lines(fact)])


def _fact_lines(fact: Fact) -> list[str]:
    place = f"on line {fact.line}" if fact.line else ""
    title = " ".join(filter(None, [fact.source, fact.name, fact.words and f"({fact.words})", place]))
    return [title, "    " + statement_text(fact)]


def _errors(screen: Screen, file: FileResult) -> None:
    for problem in file.problems:
        screen.diagnostic("error", Style.RED, problem.message, file.script, problem.span)
        screen.note("help", *problem.help.splitlines())
        screen.line()


def _summary(screen: Screen, files: Sequence[FileResult]) -> None:
    results = [result for file in files for result in file.steps]
    errors = sum(len(file.problems) for file in files)
    trusting = sum(
        bool(result.rests_on) for result in results if result.verdict is Verdict.PROVED and not result.step.in_paper
    )
    counts = [f"{counted(len(files), 'file')}, {tally(results)}"]
    counts += [f"{trusting} proved from the script's own axioms"] * bool(trusting)
    counts += [counted(errors, "error")] * bool(errors)
    outcome = ("ok", Style.GREEN) if all(file.ok for file in files) else ("failed", Style.RED)
    screen.line(outcome, ": " + "; ".join(counts))


def _slips(file: FileResult) -> dict[int, StepResult]:
    """Where both links beside one line of a chain are refuted: the second link, by the first one's index."""
    refuted = {each.step.index: each for each in file.steps if each.verdict is Verdict.REFUTED and not each.step.expect}
    slips = {}
    for item in walk(file.script.items):
        for first, second in pairwise(item.steps if isinstance(item, Chain) else ()):
            if first.index in refuted and second.index in refuted:
                slips[first.index] = refuted.pop(second.index)
    return slips


def verdict_on(screen: Screen, script: Script, result: StepResult, next_link: StepResult | None = None) -> None:
    """`next_link` is the step after it, if both are refuted, so that the line between them is blamed once."""
    step = result.step
    name = f"step ({step.label})" if step.label else "this step"
    headline = f"{name} {_HEADLINES[result.verdict]}"
    if next_link:
        headline = "this line follows neither from the one before it nor into the next"
    elif step.expect:
        headline += ", as expected" if result.ok else f", but is marked `expect {step.expect}`"
    span, remark = _pointer(result, next_link)
    screen.diagnostic(
        result.verdict,
        _STYLES[result.verdict] if result.ok or not step.expect else Style.RED,
        headline,
        script,
        span,
        remark,
    )
    if result.witness:
        _witness(screen, result.witness)
    if result.reason:
        screen.note("reason", result.reason)
    if result.held:
        screen.note("note", f"it held at {counted(result.held, 'sample point')}, which proves nothing")
    if result.method:
        screen.note("method", result.method)
    if result.rests_on:
        screen.note("rests on", ", ".join(result.rests_on))
    screen.note("needs", *[f"assume {script_text(need)}" for need in result.needs])
    if next_link:
        screen.note("note", f"the step on line {next_link.step.sign.line} is refuted too")
    if result.rescue:
        screen.note("help", "it is proved with one more hypothesis:", f"assume {script_text(result.rescue)}")
    if repair := advised_repair(result) or (next_link and advised_repair(next_link)):
        screen.note("help", "one small change gives a step that is proved:", script_text(repair))
    if step.expect and result.verdict is Verdict.PROVED:
        screen.note("help", f"remove `expect {step.expect}`")


def _pointer(result: StepResult, next_link: StepResult | None) -> tuple[Span, str]:
    """What to underline: the part that a repair changes, or else the step from its sign on."""
    step = result.step
    for each in (result, next_link):
        repair = advised_repair(each) if each else None
        match changes(each.step.claim, repair, closed=True) if each and repair else []:
            case [change] if change.above and change.old in step.spans and _stands_once(change.old, step):
                return step.spans[change.old], f"perhaps `{script_text(change.new)}`"
    return from_sign(step), ""


def _stands_once(part: Term, step: Step) -> bool:
    """A step knows only where a part first stands. Each term that holds this one must stand once, too."""
    holders = [term for term in step.claim.subterms() for arg in term.args if arg is part]
    return part is step.claim or (len(holders) == 1 and _stands_once(holders[0], step))


def _witness(screen: Screen, witness: Witness) -> None:
    values = ", ".join(f"{script_text(term)} = {value}" for term, value in witness.values)
    lines = [values] if values else []
    if space := witness.space:
        header = ["probability", *[script_text(term) for term, _ in space.columns]]
        lines += table([header, *zip(space.probabilities, *[column for _, column in space.columns], strict=True)])
    screen.note("counterexample", *lines, *witness.notes)
    about = "about " * witness.numerical
    if witness.right:
        screen.note("left side", f" {about}{witness.left}")
        screen.note("right side", about + witness.right)
    elif witness.left:
        screen.note("the claim", witness.left)
    if witness.numerical:
        screen.note("note", "the sides are numerical estimates, far apart for their error")
