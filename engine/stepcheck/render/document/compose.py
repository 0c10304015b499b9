"""From a checked script to the parts of its report."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.render.document import verdicts
from stepcheck.render.document.model import Chain, Equation, Equations, Link, Paragraph, Part, Section, Statement
from stepcheck.render.document.prose import TIE, Role, code, listing, maths, name, prose, span
from stepcheck.render.document.reasons import Reasons, library_citations, step_changes
from stepcheck.render.document.wording import LONGEST_TAG, Wording
from stepcheck.render.findings import tally
from stepcheck.render.latex.arithmetic import Style
from stepcheck.render.latex.breaks import unmarked
from stepcheck.render.latex.measure import width
from stepcheck.script import model
from stepcheck.script.model import Assume, Axiom, Block, Cases, Define, Import, Induction, Let, Prose, Result
from stepcheck.terms import Term, add, equal, node, number

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NEXT_LEAD = {"Next,": "Also,", "Also,": "Moreover,"}  # what opens a chain that follows another
_NEEDS_HEIGHT = re.compile(r"\\(sum|prod|int|bigc[au]p|binom|text\{if)")
_WIDEST_INLINE = 13.0  # ems, for a definition


def sections(files: Sequence[FileResult], measure: float) -> list[Section]:
    """One for each script, none of which has errors. A line is `measure` ems long."""
    register = _Register()
    return [_section(file, measure, register) for file in files]


class _Register:
    """The numbers and labels of a whole report."""

    def __init__(self) -> None:
        self.numbers = count(1)
        self._uses: Counter[str] = Counter()

    def label(self, *names: str) -> str:
        """Made of names alone, so that it outlasts edits elsewhere. A repeat gets `:2`, `:3` and so on."""
        label = ":".join(
            re.sub("[^A-Za-z0-9]+", "-", each.encode("ascii", "backslashreplace").decode()) for each in names
        )
        self._uses[label] += 1
        return label if self._uses[label] == 1 else f"{label}:{self._uses[label]}"


def _section(file: FileResult, measure: float, register: _Register) -> Section:
    script = file.script
    scripts = with_imports(script)
    wording = Wording({key: text for each in scripts for key, text in each.notation.items()}, measure)
    return Section(
        prose(script.title) if script.title.strip() else name(script.path.stem.replace("-", " ").capitalize()),
        register.label(script.path.stem),
        _Composer(file, wording, register).block(script.items, ()),
        file.ok,
        tally(file.steps),
        verdicts.summary(file),
        library_citations(file.steps, measure),
        list(dict.fromkeys((code(each.path.name), _digest(each.source)) for each in scripts)),
    )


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
    def __init__(self, file: FileResult, wording: Wording, register: _Register) -> None:
        self.wording, self.register, self.stem = wording, register, file.script.path.stem
        self.results = {result.step.index: result for result in file.steps}
        self.cited = {hint.text.lstrip("@") for result in file.steps for hint in result.step.hints}
        self.proving: list[StepResult] = []  # the `show` of each proof that is open
        self.reasons = Reasons(wording, file.steps)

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
            self.reasons.citations |= {each.name: f"({name(each.name)})" for each in assumptions if each.name}
            return self._assumptions(assumptions)
        if definitions := [item.head for item in run if isinstance(item, Define)]:
            return self._definitions(definitions)
        return [part for item in run for part in self._item(item, standing)]

    def _item(self, item: model.Item, standing: tuple[Assume, ...]) -> list[Part]:
        match item:
            case Prose() if item.text.strip():
                return [Paragraph(prose(item.text))]
            case Import():
                return [Paragraph(f"We use the results of {code(item.script.path.name)}.")]
            case model.Chain():
                return self._chain([self.results[step.index] for step in item.steps])
            case Axiom():
                left, rest = self.wording.sides(item.statement)
                axiom = self._statement("axiom", item.name)
                axiom.body.extend([Paragraph("We take it without proof that"), Chain(left, (Link(rest),))])
                self._cite(item.name, axiom)
                return [axiom]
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

    def _assumptions(self, assumptions: list[Assume]) -> list[Part]:
        """A long hypothesis that has a name is displayed, with the name as its number."""
        parts: list[Part] = []
        for displayed, run in groupby(assumptions, self.wording.is_displayed):
            opening = "Assume also that" if parts else "Assume that"
            if displayed:
                equations = [Equation(*self.wording.sides(each.statement), _tag(each.name)) for each in run]
                parts += [Paragraph(opening), Equations(tuple(equations))]
            else:
                parts.append(Paragraph(f"{opening} {self.wording.hypotheses(list(run))}."))
        return parts

    def _definitions(self, heads: list[Term]) -> list[Part]:
        self.reasons.citations |= {head.data.name: f"the definition of {self.wording.defined(head)}" for head in heads}
        texts = [" ".join(self.wording.definition(head, Style.INLINE)) for head in heads]
        if all(width(unmarked(text)) < _WIDEST_INLINE and not _NEEDS_HEIGHT.search(text) for text in texts):
            return [Paragraph(f"Define {listing([maths(text) for text in texts])}.")]
        equations = [Equation(*self.wording.definition(head, Style.DISPLAY)) for head in heads]
        return [Paragraph("Define"), Equations(tuple(equations))]

    def _link(self, result: StepResult, reason: str) -> Link:
        """A label with a digit in it is the equation's number. Any other is shown only if it is cited."""
        step, tag, label = result.step, "", ""
        details = self.reasons.details(result)
        if re.search("[0-9]", step.label) or step.label in self.cited:
            tag = _tag(step.label)
            label = self.register.label(self.stem, "eq", step.label)
            self.reasons.citations[step.label] = self.reasons.citations[f"@{step.label}"] = f"({tag})"
        plain, highlighted = [self.wording.sides(step.claim, found)[1] for found in ((), step_changes(step))]
        return Link(plain, highlighted, result.verdict.value, verdicts.mark(result), reason, tag, label, details)

    def _chain(self, results: Sequence[StepResult]) -> list[Part]:
        links, notes = [], []
        for place, result in enumerate(results):
            link = self._link(result, self.reasons.reason(result))
            position = f"The {_ORDINALS[place]} step" if place < len(_ORDINALS) else f"Step {place + 1} of this chain"
            subject = f"Step{TIE}({link.tag})" if link.tag else position if results[1:] else "This step"
            links.append(link)
            notes += verdicts.note(result, subject, self.wording)
        return [Chain(self.wording.sides(results[0].step.claim)[0], tuple(links)), *notes]

    def _statement(self, environment: str, identifier: str) -> Statement:
        """It is numbered now, before any lemma within it, and filled in later."""
        label, title = self.register.label(self.stem, identifier), name(identifier)
        return Statement(environment, next(self.register.numbers), title[0].upper() + title[1:], label, [], [])

    def _cite(self, identifier: str, statement: Statement) -> None:
        reference = span(Role.REFERENCE, str(statement.number), statement.label)
        self.reasons.citations[identifier] = statement.environment.title() + TIE + reference

    def _result(self, result: Result, standing: tuple[Assume, ...]) -> Statement:
        shown = self.results[result.show.index]
        holds = shown.verdict in (Verdict.PROVED, Verdict.ASSUMED)
        statement = self._statement(result.keyword if holds else "claim", result.name)
        body, proof = statement.body, statement.proof
        working = tuple(item for item in result.setting if isinstance(item, (model.Chain, Result)))
        body += self.block(
            tuple(item for item in result.setting if not isinstance(item, (model.Chain, Result))), standing
        )
        own = tuple(item for item in result.setting if isinstance(item, Assume))
        if relevant := _bearing_on([result.show.claim, *[each.statement for each in own]], standing):
            _append(body, Paragraph(self.wording.reminder(relevant)))
        _append(body, Paragraph("It is claimed that" if not holds else "Then" if body else "We have"))
        body.append(Chain(self.wording.sides(result.show.claim)[0], (self._link(shown, ""),)))
        body += verdicts.note(shown, f"This {statement.environment}", self.wording)
        self.proving.append(shown)
        proof += self.block(working + result.proof, standing + own)
        self.proving.pop()
        if (
            holds
            and not result.show.admitted
            and all(isinstance(part, Paragraph) and not part.heading for part in proof)
        ):
            _append(proof, Paragraph(self.reasons.sentence(shown)))
        self._cite(result.name, statement)
        return statement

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
        settled = self.proving[-1].verdict is Verdict.PROVED
        no_steps = Paragraph("This is checked directly." if settled else "No steps are given.")
        for part in self.block(items, standing) or [no_steps]:
            _append(parts, part)
        return parts


def _tag(label: str) -> str:
    return name(label if len(label) <= LONGEST_TAG else label[:LONGEST_TAG] + "…")


def _shifted(variable: Term, by: int) -> Term:
    return add(variable, number(by) if by > 0 else node("neg", number(-by))) if by else variable


def _append(parts: list[Part], part: Part) -> None:
    """Sentences run together into paragraphs, and words lead into a display."""
    last = parts[-1] if parts else None
    if isinstance(part, Paragraph) and isinstance(last, Paragraph) and not part.heading:
        parts[-1] = Paragraph(f"{last.text} {part.text}".strip(), last.heading)
    elif isinstance(part, Chain) and not isinstance(last, Paragraph):
        parts += [Paragraph(_lead(parts) if part.holds else "Consider"), part]
    else:
        parts.append(part)


def _lead(parts: list[Part]) -> str:
    """The words that open a chain after these parts."""
    match parts:
        case [*_, Equations()]:
            return "Then"
        case [*_, Paragraph(text=previous), Chain()]:
            return _NEXT_LEAD.get(previous, "Next,")
        case [*_, Chain()]:
            return "Next,"
    return "We have"


def _bearing_on(statements: list[Term], standing: Sequence[Assume]) -> list[Assume]:
    """The hypotheses that share a variable with the statements, or with another such hypothesis, or that have none."""
    variables = frozenset().union(*[statement.free for statement in statements])
    while True:
        bearing = [each for each in standing if not each.statement.free or each.statement.free & variables]
        wider = variables.union(*[each.statement.free for each in bearing])
        if wider == variables:
            return bearing
        variables = wider
