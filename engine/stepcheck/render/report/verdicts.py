"""What a report says of verdicts: the reason beside a step, the note under a chain, and the closing summary."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.render.findings import tally
from stepcheck.render.latex.escape import escaped
from stepcheck.render.report.model import Paragraph
from stepcheck.render.report.wording import Wording, listing, name, prose
from stepcheck.script.errors import counted

_MARKS = {
    Verdict.CONDITIONAL: "conditional",
    Verdict.REFUTED: "false",
    Verdict.UNKNOWN: "not proved",
    Verdict.ASSUMED: "assumed",
}
_MOST_FACTS = 2  # named beside one step


def reason(result: StepResult, citations: dict[str, str]) -> str:
    """The author's `by`, or else what the proof used; and a mark on a step that is not proved."""
    return f"{mark(result)} {justification(result, citations)}".strip()


def mark(result: StepResult) -> str:
    return rf"\verdict{{{_MARKS[result.verdict]}}}" if result.verdict in _MARKS else ""


def justification(result: StepResult, citations: dict[str, str]) -> str:
    spelt = ChainMap(citations, {fact.name: prose(fact.words) for fact in result.facts if fact.words})
    cited = [
        prose(hint.text) if hint.is_prose else spelt.get(hint.text) or name(hint.text) for hint in result.step.hints
    ]
    if not cited:
        used = [spelt[fact.name] for fact in result.facts if fact.name in spelt]
        cited = list(dict.fromkeys(used))[:_MOST_FACTS]
    return f"by {listing(cited)}" if cited else prose(result.method)


def note(result: StepResult, subject: str, wording: Wording) -> list[Paragraph]:
    """What a reader must know of a step that is not simply proved. `subject` opens a sentence about it."""
    heading, sentences = "Not proved", []
    match result.verdict:
        case Verdict.REFUTED:
            heading = "Erratum" if result.ok else "Refuted"
            sentences = [f"{subject} is false."]
            sentences += [wording.counterexample(result.witness)] if result.witness else []
            sentences += [f"It holds if {wording.found([result.rescue])}."] if result.rescue else []
            sentences += [f"What does hold is {wording.found([result.repair])}."] if result.repair else []
        case Verdict.CONDITIONAL:
            heading = "Erratum" if result.ok else "Conditional"
            sentences = [f"{subject} holds provided that {wording.found(result.needs)}, which is not assumed."]
        case Verdict.UNKNOWN:
            why = f": {escaped(result.reason.rstrip('.'))}" if result.reason else ""
            sentences = [f"{subject} was neither proved nor refuted{why}."]
        case _ if result.step.admitted:
            heading, sentences = "Assumed", [f"{subject} is admitted without proof."]
        case _:
            heading = "Note"
    if result.rests_on and not result.step.admitted:
        sentences.append(f"{'It' if sentences else subject} rests on {_trusted(result.rests_on)}.")
    if result.step.expect and not result.ok:
        sentences.append(f"{'It' if sentences else subject} was expected to be {result.step.expect}.")
    return [Paragraph(" ".join(sentences), heading, is_note=True)] if sentences else []


def summary(file: FileResult) -> str:
    trusted = dict.fromkeys(each for result in file.steps for each in result.rests_on)
    basis = (
        f"The results rest on {_trusted(trusted)}, and on"
        if trusted
        else "No step is admitted, and the results rest on"
    )
    failing = sum(not result.ok for result in file.steps)
    warning = rf" \textbf{{This derivation is not verified: {counted(failing, 'step')} did not pass.}}" * bool(failing)
    return f"The script has {tally(file.steps)}.{warning} {basis} no axioms beyond those of the checker's library."


def _trusted(rests_on: Iterable[str]) -> str:
    return listing([_admit(each) or f"the axiom ``{name(each)}''" for each in rests_on])


def _admit(entry: str) -> str | None:
    """An admit's place, without the folders of the machine that it was checked on."""
    found = re.fullmatch(r"admit at (?:.*[/\\])?(.*):(\d+)", entry, re.DOTALL)
    return found and rf"the step admitted on line~{found[2]} of \texttt{{{escaped(found[1])}}}"
