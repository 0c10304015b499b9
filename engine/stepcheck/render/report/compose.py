"""From a checked script to the parts of its report."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.breaks import LINE_WIDTH, unmarked
from stepcheck.render.latex.escape import escaped
from stepcheck.render.latex.measure import width
from stepcheck.render.latex.terms import LatexPrinter
from stepcheck.render.printer import operand_level
from stepcheck.render.report import verdicts
from stepcheck.render.report.displays import Link, display, equations_display
from stepcheck.render.report.model import Display, Paragraph, Part, Section, Statement
from stepcheck.render.report.wording import Wording, listing, name, prose
from stepcheck.script import model
from stepcheck.script.model import Assume, Axiom, Block, Cases, Chain, Define, Import, Induction, Let, Prose, Result
from stepcheck.terms import RELATIONS, Kind, Term, add, equal, node, number

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_LONGEST_TAG = 12  # characters


def section(file: FileResult, numbers: Iterator[int]) -> Section:
    """`numbers` are for its theorems, and run on through a report of several scripts."""
    script = file.script
    scripts = with_imports(script)
    digests = [(escaped(each.path.name), _digest(each.source)) for each in scripts]
    composer = _Composer(file, Wording({key: text for each in scripts for key, text in each.notation.items()}), numbers)
    title = prose(script.title) if script.title.strip() else name(script.path.stem.replace("-", " ").capitalize())
    return Section(title, composer.block(script.items, ()), verdicts.summary(file), list(dict.fromkeys(digests)))


def with_imports(script: model.Script) -> list[model.Script]:
    found = {script.path: script}
    pending = [script]
    for each in pending:
        for item in model.walk(each.items):
            if isinstance(item, Import) and item.script.path not in found:
                found[item.script.path] = item.script
                pending.append(item.script)
    return pending


def _digest(source: str) -> str:
    return hashlib.sha256(re.sub(r"\r\n?", "\n", source).encode()).hexdigest()


class _Composer:
    def __init__(self, file: FileResult, wording: Wording, numbers: Iterator[int]) -> None:
        self.wording, self.numbers = wording, numbers
        self.results = {result.step.index: result for result in file.steps}
        self.cited = {hint.text.lstrip("@") for result in file.steps for hint in result.step.hints}
        self.citations = {"ih": "the induction hypothesis"}  # how each name so far is spoken of

    def block(self, items: Block, standing: tuple[Assume, ...]) -> list[Part]:
        """`standing` are the hypotheses in force from outside it."""
        parts: list[Part] = []
        for _, group in groupby(items, type):
            run = list(group)
            standing += tuple(item for item in run if isinstance(item, Assume))
            for part in self._run(run, standing):
                _append(parts, part)
        return parts

    def _run(self, run: list[model.Item], standing: tuple[Assume, ...]) -> list[Part]:
        """Consecutive items of one kind, which share a sentence where they can."""
        if lets := [item for item in run if isinstance(item, Let)]:
            return [Paragraph(self.wording.declarations(lets))]
        if assumptions := [item for item in run if isinstance(item, Assume)]:
            self.citations |= {each.name: f"({name(each.name)})" for each in assumptions if each.name}
            return [Paragraph(f"Assume that {self.wording.hypotheses(assumptions)}.")]
        if definitions := [item.head for item in run if isinstance(item, Define)]:
            return self._definitions(definitions)
        return [part for item in run for part in self._item(item, standing)]

    def _item(self, item: model.Item, standing: tuple[Assume, ...]) -> list[Part]:
        match item:
            case Prose() if item.text.strip():
                return [Paragraph(prose(item.text))]
            case Import():
                return [Paragraph(rf"We use the results of \texttt{{{escaped(item.script.path.name)}}}.")]
            case Chain():
                return self._chain([self.results[step.index] for step in item.steps])
            case Axiom():
                self.citations[item.name] = f"Axiom~{next(self.numbers)}"
                return [
                    Statement(
                        "axiom",
                        name(item.name),
                        [Paragraph("We take it without proof that"), self._whole(item.statement)],
                    )
                ]
            case Result():
                return [self._result(item, standing)]
            case Induction():
                return self._induction(item, standing)
            case Cases():
                return [
                    part
                    for place, case in enumerate(item.cases, 1)
                    for part in self._headed(
                        f"Case {place}: {self.wording.inline(case.condition)}", case.body, standing
                    )
                ]
        return []

    def _definitions(self, heads: list[Term]) -> list[Part]:
        equations = [node("iff" if head.kind is Kind.BOOL else "eq", head, head.args[0]) for head in heads]
        for head in heads:
            shown = self.wording.inline(head)
            self.citations[head.data.name] = f"the definition of {shown}"
        texts = [unmarked(self.wording.marked(equation, Style.DISPLAY)) for equation in equations]
        if all(width(text) < LINE_WIDTH / 3 and not re.search(r"\\(sum|prod|int|begin|binom)", text) for text in texts):
            return [Paragraph(f"Define {listing([self.wording.inline(equation) for equation in equations])}.")]
        sides = [self._sides(equation) for equation in equations]
        return [Paragraph("Define"), equations_display(sides)]

    def _sides(self, claim: Term) -> tuple[str, str]:
        """The left side, and the rest from the relation sign on; for any other statement, nothing and the whole."""
        printer = LatexPrinter(self.wording.notation, Style.DISPLAY)
        if claim.op not in (*RELATIONS, "propto"):
            return "", printer.text(claim)
        wanted = operand_level(claim.op)
        left, right = [printer.operand(side, claim, wanted) for side in claim.args[:2]]
        return left, printer.sign(claim.op, claim).lstrip() + right

    def _whole(self, claim: Term, reason: str = "", tag: str = "") -> Display:
        left, rest = self._sides(claim)
        return display(left, [Link(rest, reason, tag)])

    def _tag(self, step: model.Step) -> str:
        """A label that starts with a digit is the equation's number. Any other is shown only if it is cited."""
        if not step.label or not (step.label[0].isdigit() or step.label in self.cited):
            return ""
        tag = name(step.label if len(step.label) <= _LONGEST_TAG else step.label[:_LONGEST_TAG] + "…")
        self.citations[step.label] = self.citations[f"@{step.label}"] = f"({tag})"
        return tag

    def _chain(self, results: Sequence[StepResult]) -> list[Part]:
        links, notes = [], []
        for place, result in enumerate(results):
            reason, tag = verdicts.reason(result, self.citations), self._tag(result.step)
            links.append(Link(self._sides(result.step.claim)[1], reason, tag))
            position = f"The {_ORDINALS[place]} step" if place < len(_ORDINALS) else f"Step {place + 1} of this chain"
            subject = f"Step~({tag})" if tag else position if results[1:] else "This step"
            notes += verdicts.note(result, subject, self.wording)
        rows = display(self._sides(results[0].step.claim)[0], links).rows
        return [Display(rows, all(map(_holds, results))), *notes]

    def _result(self, result: Result, standing: tuple[Assume, ...]) -> Statement:
        shown = self.results[result.show.index]
        holds = _holds(shown)
        environment = result.keyword if holds else "claim"
        citation = f"{environment.title()}~{next(self.numbers)}"
        working = tuple(item for item in result.setting if isinstance(item, (Chain, Result)))
        body = self.block(tuple(item for item in result.setting if not isinstance(item, (Chain, Result))), standing)
        own = tuple(item for item in result.setting if isinstance(item, Assume))
        if relevant := _bearing_on([result.show.claim, *[each.statement for each in own]], standing):
            _append(body, Paragraph(f"As before, assume that {self.wording.hypotheses(relevant)}."))
        _append(body, Paragraph("It is claimed that" if not holds else "Then" if body else "We have"))
        body.append(self._whole(result.show.claim, verdicts.mark(shown), self._tag(result.show)))
        body += verdicts.note(shown, f"This {environment}", self.wording)
        proof = self.block(working + result.proof, standing + own)
        if holds and not result.show.admitted and all(isinstance(part, Paragraph) for part in proof):
            grounds = verdicts.justification(shown, self.citations).removeprefix("by ")
            _append(proof, Paragraph(f"By {grounds}." if grounds else "This is immediate."))
        self.citations[result.name] = citation
        return Statement(environment, name(result.name), body, proof or None, "Proof" if holds else "Attempted proof")

    def _induction(self, induction: Induction, standing: tuple[Assume, ...]) -> list[Part]:
        inline, variable = self.wording.inline, induction.variable
        known, proved = [inline(_shifted(variable, by)) for by in (induction.known, induction.proved)]
        direction = "downward " * (induction.known > induction.proved)
        return [
            Paragraph(f"We use {direction}induction on {inline(variable)}."),
            *self._headed(f"Base case: {inline(equal(variable, induction.start))}", induction.base, standing),
            *self._headed(
                "Inductive step", induction.step, standing, f"Assume the claim for {known}; we prove it for {proved}."
            ),
        ]

    def _headed(self, heading: str, items: Block, standing: tuple[Assume, ...], opening: str = "") -> list[Part]:
        parts: list[Part] = [Paragraph(opening, heading)]
        for part in self.block(items, standing) or [Paragraph("This is checked directly.")]:
            _append(parts, part)
        return parts


def _holds(result: StepResult) -> bool:
    return result.verdict in (Verdict.PROVED, Verdict.ASSUMED)


def _shifted(variable: Term, by: int) -> Term:
    return add(variable, number(by) if by > 0 else node("neg", number(-by))) if by else variable


def _append(parts: list[Part], part: Part) -> None:
    """Sentences run together into paragraphs, and words lead into a display."""
    last = parts[-1] if parts else None
    if isinstance(part, Paragraph) and isinstance(last, Paragraph) and not last.is_note and not part.heading:
        parts[-1] = Paragraph(f"{last.text} {part.text}".strip(), last.heading)
    elif isinstance(part, Display) and not (isinstance(last, Paragraph) and not last.is_note):
        parts += [Paragraph("Consider" if not part.holds else "Then" if isinstance(last, Display) else "We have"), part]
    else:
        parts.append(part)


def _bearing_on(statements: list[Term], standing: Sequence[Assume]) -> list[Assume]:
    """The hypotheses that share a variable with the statements, or with another such hypothesis, or that have none."""
    variables = frozenset().union(*[statement.free for statement in statements])
    while True:
        bearing = [each for each in standing if not each.statement.free or each.statement.free & variables]
        wider = variables.union(*[each.statement.free for each in bearing])
        if wider == variables:
            return bearing
        variables = wider
