"""What a paper has said before a step, and which of it may be used there."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from stepcheck.check.papers.generality import parameters_of, premise_of
from stepcheck.check.papers.premises import Premise, is_name
from stepcheck.check.papers.said import Limits, Origin, Said
from stepcheck.check.results import Verdict
from stepcheck.paper.links import Link, Role
from stepcheck.terms import Term
from stepcheck.tex.formulas import Reading
from stepcheck.tex.syntax import Node
from stepcheck.tex.tokens import Place

_EQUATIONS = ("eq", "define")
_MOST_RESULTS = 3
RECENT = 80  # statements that are in reach without being cited
DEFINITIONS = 600  # and how far back a definition is


@dataclass
class Context:
    said: list[Said] = field(default_factory=list)
    labelled: dict[str, list[Said]] = field(default_factory=dict)
    defining: dict[Node, list[Said]] = field(default_factory=dict)  # by the left side, as it is written
    unread: set[str] = field(default_factory=set)  # the letters of maths that cannot be used
    _runs: dict[Link, Said] = field(default_factory=dict)  # each chain of equations so far, by its last link
    _proved_on: dict[Link, frozenset[str]] = field(default_factory=dict)  # the doubts that were flipped
    _passed: set[Link] = field(default_factory=set)

    def add(self, link: Link, verdict: Verdict, limits: Limits | None = None) -> None:
        """With no `limits`, it is the author's word, and its own words limit it."""
        self._passed.add(link)
        if limits:
            self._proved_on[link] = limits.flipped
        if link.unread or ((reading := link.reading()) and reading.is_loose):
            self.unread.update(link.letters)
        if verdict is Verdict.REFUTED and link.previous:  # the slip may be in the side before
            self._withdraw(link.previous)
        if link.unread or link.unjudged or verdict is Verdict.REFUTED:
            return
        said = Said(link, link.formula, verdict, limits or Limits(held=self._held_by_words(link), case=link.case))
        self._note(said, is_definition=link.relation in _EQUATIONS and not link.previous)
        if link.relation in _EQUATIONS and not link.previous:
            self._runs[link] = said
        elif link.relation in _EQUATIONS and link.previous:
            run = self._runs.pop(link.previous, None)
            if run and link.reads_alike(run.left, run.limits.flipped, said.limits.flipped):
                self._runs[link] = self._extended(run, said)

    def agrees(self, link: Link, flipped: frozenset[str]) -> bool:
        """Whether this reading of its left side is the one on which the link before was proved."""
        before = self._proved_on.get(link.previous) if link.previous else None
        return before is None or link.reads_alike(link.formula.kids[0], before, flipped)

    def _held_by_words(self, link: Link) -> frozenset[str]:
        """All its letters, if it may be a condition to be met, as `g(x) = x` is once g has been given."""
        is_second = link.formula.kids and not link.previous and bool(self.defining.get(link.formula.kids[0]))
        is_condition = link.is_particular or (is_second and link.role is Role.PREMISE)
        is_definition = link.relation == "define" or (link.is_declared and not link.is_particular)
        return link.letters if (is_condition or link.is_solved) and not is_definition else frozenset()

    def _withdraw(self, link: Link) -> None:
        """What a link defines is no longer taken on trust, unless the link was verified."""
        run = self._runs.pop(link, None)
        if run and run.verdict is Verdict.ASSUMED:
            for group in (self.said, self.defining[run.left], *[self.labelled[label] for label in link.labels]):
                group.remove(run)

    def _extended(self, run: Said, last: Said) -> Said:
        """A chain's head equals its newest side, in place of the one before. Its first link stays."""
        if run.link.previous:
            self.said.remove(run)
            self.defining[run.left].remove(run)
        formula = last.formula._replace(kids=(run.left, *last.formula.kids[1:]))
        verdict = run.verdict if run.verdict is Verdict.UNKNOWN else last.verdict
        whole = replace(last, formula=formula, verdict=verdict, limits=run.limits.joined(last.limits))
        self._note(whole, is_definition=True)
        return whole

    def _note(self, said: Said, is_definition: bool) -> None:
        self.said.append(said)
        for label in said.link.labels:
            self.labelled.setdefault(label, []).append(said)
        if is_definition:
            self.defining.setdefault(said.left, []).append(said)

    def premises(self, step: Link, own: Reading) -> dict[Premise, Origin]:
        """The cited ones, then the others from the newest back. Only those that are linked to the step's letters."""
        cited = [said for label in step.cites for said in reversed(self.labelled.get(label, []))]
        older = [each for each in self.said[-DEFINITIONS:-RECENT] if each in self.defining.get(each.left, [])[-2:]]
        others = [said for said in reversed([*older, *self.said[-RECENT:]]) if self._is_in_force(said, step)]
        in_force = {said.link for said in others if said.link.successor not in self._passed}
        found: dict[Term, tuple[Premise, Origin]] = {}
        sentences: dict[Place, int] = {}
        for said in [*_connected([*cited, *others], step.letters), None]:
            reading = said.link.as_read_by(step, said.formula, said.limits.flipped) if said else own
            if said and reading and not reading.is_loose and reading.term not in found:
                premise = premise_of(said, reading, step, in_force, said in cited)
                premise = premise._replace(
                    sentence=sentences.setdefault(said.link.sentence or said.link.place, len(sentences))
                )
                found[reading.term] = premise, _origin(said, premise)
            for term, words in reading.conventions.items() if reading else ():
                convention = Premise(term, parameters=parameters_of(term), defines=is_name(term.args[0]))
                found.setdefault(term, (convention, Origin(words)))
        return dict(found.values())

    def _is_in_force(self, said: Said, step: Link) -> bool:
        link = said.link
        if link.role is Role.CONDITION:
            return link.passage == step.passage
        if link.role is Role.CONCLUSION:
            return link.result != step.result or link.first is step.first
        if link.result not in (0, step.result):
            return False
        return not (link.is_value and step.passage > link.passage + 1) and not self._is_shadowed(said)

    def _is_shadowed(self, said: Said) -> bool:
        """By a later definition, or by several later results for the same left side."""
        group = self.defining.get(said.left, [])
        later = group[group.index(said) + 1 :] if said in group else []
        redefines = (
            each.verdict is Verdict.ASSUMED and not (each.link.previous or each.link.is_value or each.link.conditions)
            for each in later
            if each.link.role is not Role.CONCLUSION or each.link.result != said.link.result
        )
        return len(later) > _MOST_RESULTS or any(redefines)


def _connected(candidates: list[Said], letters: frozenset[str]) -> list[Said]:
    for _ in range(2):
        near = [said for said in candidates if said.link.stated or not letters.isdisjoint(said.letters)]
        letters = letters.union(*[said.letters for said in near])
    return near


def _origin(said: Said, premise: Premise) -> Origin:
    link, case = said.link, said.limits.case
    name = f"({link.labels[0]})" if link.labels else f"line {link.place.line}"
    words = [name, case.words if case else "", "which is not verified" if premise.is_unverified else ""]
    return Origin(", ".join(filter(None, words)), link.place.line, case)
