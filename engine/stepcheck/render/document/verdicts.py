"""What a report says of verdicts: the mark beside a step, the note under a chain, and the closing summary."""

from __future__ import annotations

import re
from collections.abc import Iterable

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.render.document.model import Note
from stepcheck.render.document.prose import TIE, Role, code, listing, name, span
from stepcheck.render.document.witnesses import counterexample
from stepcheck.render.document.wording import Wording
from stepcheck.render.findings import advised_repair, tally
from stepcheck.script.plurals import counted

_MARKS = {
    Verdict.CONDITIONAL: "conditional",
    Verdict.REFUTED: "false",
    Verdict.UNKNOWN: "not proved",
    Verdict.ASSUMED: "assumed",
    Verdict.OPEN: "open",
}


def mark(result: StepResult) -> str:
    return _MARKS.get(result.verdict, "")


def note(result: StepResult, subject: str, wording: Wording) -> list[Note]:
    """What a reader must know of a step that is not simply proved. `subject` opens a sentence about it."""
    heading, sentences = "Not proved", []
    match result.verdict:
        case Verdict.REFUTED:
            heading, sentences = "Erratum" if result.ok else "Refuted", [f"{subject} is false."]
            sentences += [f"It holds if {wording.found([result.rescue])}."] if result.rescue else []
            if repair := advised_repair(result):
                sentences.append(f"What does hold{' without that' * bool(result.rescue)} is {wording.found([repair])}.")
        case Verdict.CONDITIONAL:
            heading = "Erratum" if result.ok else "Conditional"
            sentences = [f"{subject} holds provided that {wording.found(result.needs)}, which is not assumed."]
        case Verdict.UNKNOWN:
            why = f": {result.reason.rstrip('.')}" if result.reason else ""
            sentences = [f"{subject} was neither proved nor refuted{why}."]
        case _ if result.step.admitted:
            heading, sentences = "Assumed", [f"{subject} is admitted without proof."]
        case _:
            heading = "Note"
    if result.rests_on and not result.step.admitted:
        sentences.append(f"{'It' if sentences else subject} rests on {_trusted(result.rests_on)}.")
    if result.step.expect and not result.ok:
        sentences.append(f"{'It' if sentences else subject} was expected to be {result.step.expect}.")
    if not sentences:
        return []
    shown = counterexample(result.witness, wording) if result.witness else None
    return [Note(result.verdict.value, heading, sentences[0], shown, " ".join(sentences[1:]))]


def summary(file: FileResult) -> str:
    """The counts, and all that they rely on."""
    sentences = [f"The script has {tally(file.steps)}."]
    if failing := sum(not result.ok for result in file.steps):
        sentences.append(
            span(Role.STRONG, f"This derivation is not verified: {counted(failing, 'step')} did not pass.")
        )
    if any(result.verdict is Verdict.OPEN for result in file.steps):
        sentences.append(span(Role.STRONG, "This is a worksheet: its open steps are not verified."))
    if trusted := dict.fromkeys(each for result in file.steps for each in result.rests_on):
        sentences.append(f"It takes on trust {_trusted(trusted)}.")
    else:
        sentences.append("No step rests on an admitted step or on an axiom of the author's.")
    if any(result.verdict not in (Verdict.REFUTED, Verdict.UNKNOWN, Verdict.OPEN) for result in file.steps):
        laws = len({law for result in file.steps for law in result.laws})
        library = f", and on {counted(laws, 'fact')} from its library of axioms and theorems" * bool(laws)
        sentences.append(f"The proofs rely on the checker's kernel, with the Z3 solver that it may call{library}.")
    if witnesses := [result.witness for result in file.steps if result.witness]:
        estimated = any(witness.numerical for witness in witnesses)
        sentences.append("Counterexamples rely on its evaluator" + ", some on numerical estimates" * estimated + ".")
    return " ".join([*sentences, "The hypotheses are taken as given, and the prose is not checked."])


def _trusted(rests_on: Iterable[str]) -> str:
    return listing([_admit(each) or f"the axiom “{name(each)}”" for each in rests_on])


def _admit(entry: str) -> str | None:
    """An admit's place, without the folders of the machine that it was checked on."""
    found = re.fullmatch(r"admit at (?:.*[/\\])?(.*):(\d+)", entry, re.DOTALL)
    return found and f"the step admitted on line{TIE}{found[2]} of {code(found[1])}"
