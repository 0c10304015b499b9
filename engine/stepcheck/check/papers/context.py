"""What a paper has said before a step, and which of it may be used there."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from stepcheck.check.papers.generality import gives_a_function, parameters_of, stem, symbol_of
from stepcheck.check.papers.premises import Premise, is_name
from stepcheck.check.results import Verdict
from stepcheck.paper.links import Case, Link, Role
from stepcheck.terms import Term
from stepcheck.tex.formulas import Reading
from stepcheck.tex.keys import key_of_variable
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Place

_EQUATIONS = ("eq", "define")
_MOST_RESULTS = 3
RECENT = 80  # statements that are in reach without being cited
DEFINITIONS = 600  # and how far back a definition is


class Limits(NamedTuple):
    """What the proof of a statement took for granted, and so passes on to whatever uses it."""

    needs: tuple[Term, ...] = ()
    bounds: tuple[Term, ...] = ()  # the signs and ranges among its premises
    held: frozenset[str] = frozenset()  # the letters to which its other premises give one value
    case: Case | None = None

    def joined(self, other: Limits) -> Limits:
        needs, bounds = (tuple(dict.fromkeys(a + b)) for a, b in zip(self[:2], other[:2], strict=True))
        return Limits(needs, bounds, self.held | other.held, self.case or other.case)


@dataclass(frozen=True, eq=False)
class Said:
    """A link, or a chain of equations from end to end."""

    link: Link
    formula: Node
    verdict: Verdict
    limits: Limits

    @property
    def left(self) -> Node:
        return self.formula.kids[0] if self.formula.kids else NOTHING

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(self.formula.letters())


class Origin(NamedTuple):
    name: str  # as `rests_on` gives it
    line: int | None = None
    case: Case | None = None


@dataclass
class Context:
    said: list[Said] = field(default_factory=list)
    labelled: dict[str, list[Said]] = field(default_factory=dict)
    defining: dict[Node, list[Said]] = field(default_factory=dict)  # by the left side, as it is written
    unread: set[str] = field(default_factory=set)  # the letters of maths that had no reading
    _runs: dict[Link, Said] = field(default_factory=dict)  # each chain of equations so far, by its last link
    _passed: set[Link] = field(default_factory=set)

    def add(self, link: Link, verdict: Verdict, limits: Limits | None = None) -> None:
        """With no `limits`, it is the author's word, and its own words limit it."""
        self._passed.add(link)
        if link.unread:
            self.unread.update(link.letters)
        if verdict is Verdict.REFUTED and link.previous:  # the slip may be in the side before
            self._withdraw(link.previous)
        if link.unread or link.unjudged or verdict is Verdict.REFUTED:
            return
        said = Said(link, link.formula, verdict, limits or Limits(held=self._held_by_words(link), case=link.case))
        self._note(said, is_definition=link.relation in _EQUATIONS and not link.previous)
        if link.relation in _EQUATIONS and not link.previous:
            self._runs[link] = said
        elif link.relation in _EQUATIONS and link.previous and (run := self._runs.pop(link.previous, None)):
            self._runs[link] = self._extended(run, said)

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
            reading = said.link.as_read_by(step, said.formula) if said else own
            if said and reading and reading.term not in found:
                premise = _premise(said, reading, step, in_force, said in cited)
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
        )
        return len(later) > _MOST_RESULTS or any(redefines)


def _premise(said: Said, reading: Reading, step: Link, in_force: set[Link], is_cited: bool) -> Premise:
    """A range that cannot be put as a hypothesis keeps the statement out of proofs."""
    link, limits, statement = said.link, said.limits, reading.term
    is_run = said.formula is not link.formula
    is_authors = is_run or said.verdict in (Verdict.ASSUMED, Verdict.UNKNOWN)
    head = link.first if is_run else link
    conditions, bounds = (head.conditions, head.bounds) if is_authors else ([], [])
    terms = {each: _bound(each, step) for each in (*conditions, *bounds)}
    held = limits.held.union(*[each.others if term else each.letters | each.others for each, term in terms.items()])
    is_law = not is_authors or gives_a_function(statement)
    parameters = parameters_of(statement, held, is_law)
    moving = {symbol_of(each).data.name for each in parameters}

    def moves(term: Term) -> bool:
        return any(each.data.name in moving for each in term.free)

    stated = [
        term
        for each, term in terms.items()
        if term
        if moves(term)
        or (each not in in_force and (each in conditions or (term.free <= statement.free and not each.is_value)))
    ]
    implied = [each for each in (*limits.bounds, *limits.needs) if moves(each)]
    strays = {each.data.name for term in implied for each in term.free - statement.free}  # read with another sort
    is_unsaid = any(not terms[each] and each not in in_force and link.passage != step.passage for each in conditions)
    is_elsewhere = limits.case not in (None, step.within) and not is_cited
    is_model = (
        any(key_of_variable(each) in link.notation.glossary.random for each in statement.args[-1].free)
        if statement.args
        else False
    )
    return Premise(
        statement,
        Verdict.UNKNOWN if is_unsaid or is_elsewhere else said.verdict,
        frozenset(each for each in parameters if symbol_of(each).data.name not in strays),
        range=tuple(dict.fromkeys([*stated, *implied])),
        needs=tuple(each for each in limits.needs if each not in implied),
        defines=statement.op == "eq" and is_name(statement.args[0]) and not is_model,
        guesses=reading.guesses,
        is_cited=is_cited,
        is_comment=link.stated is not None,
        is_source=link is step.follows,
        is_own=link.first is step.first and link.previous is not None,
    )


def _bound(link: Link, step: Link) -> Term | None:
    """A sign, range or value, as the step reads it."""
    reading = link.as_read_by(step, link.formula) if (link.is_bound or link.is_value) and not link.unread else None
    return reading.term if reading else None


def _connected(candidates: list[Said], letters: frozenset[str]) -> list[Said]:
    for _ in range(2):
        near = [said for said in candidates if said.link.stated or not letters.isdisjoint(said.letters)]
        letters = letters.union(*[said.letters for said in near])
    return near


def _origin(said: Said, premise: Premise) -> Origin:
    link, case = said.link, said.limits.case
    name = f"({link.labels[0]})" if link.labels else f"line {link.place.line}"
    remarks = [*[case.words for case in [case] if case], *["which is not verified"] * premise.is_unverified]
    return Origin(", ".join([name, *remarks]), link.place.line, case)


def limits_of(premises: dict[Premise, Origin], needs: tuple[Term, ...]) -> Limits:
    """Of a step that was proved from these."""
    bounds = [each.statement for each in premises if each.statement.op in ("lt", "le", "gt", "ge", "ne", "member")]
    held = {
        stem(symbol.data.name)
        for each in premises
        if each.statement not in bounds and not each.is_convention
        for symbol in _held_by(each)
    }
    case = next((each.case for each in premises.values() if each.case), None)
    return Limits(needs, tuple(bounds), frozenset(held), case)


def _held_by(premise: Premise) -> frozenset[Term]:
    return premise.statement.free.difference(map(symbol_of, premise.parameters))
