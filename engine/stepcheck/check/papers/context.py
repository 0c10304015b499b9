"""What a paper has said before a step, and which of it may be used there."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from stepcheck.check.results import Fact, Verdict
from stepcheck.paper.links import Link, Role
from stepcheck.terms import Kind, Term
from stepcheck.tex.keys import key_of_variable
from stepcheck.tex.syntax import NOTHING, Node

_EQUATIONS = ("eq", "define")
_MOST_RESULTS = 3
RECENT = 80  # statements that are in reach without being cited
DEFINITIONS = 600  # and how far back a definition is


@dataclass(frozen=True, eq=False)
class Said:
    """A link, or a chain of equations from end to end."""

    link: Link
    formula: Node
    verdict: Verdict
    conditions: tuple[Term, ...] = ()  # that its proof needed

    @property
    def left(self) -> Node:
        return self.formula.kids[0] if self.formula.kids else NOTHING

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(self.formula.letters())


@dataclass(frozen=True)
class Premise:
    """Something said earlier, with its symbols read as they are in one step."""

    statement: Term
    name: str  # as `rests_on` gives it
    said: Said | None = None  # None for a convention of the notation
    is_cited: bool = False
    guesses: frozenset[str] = frozenset()

    @property
    def is_unverified(self) -> bool:
        return self.said is not None and self.said.verdict is Verdict.UNKNOWN

    @property
    def is_model(self) -> bool:
        """Whether it has noise in it, as y = Xb + e has: the data do not move with the parameters."""
        noise = self.said.link.notation.glossary.random if self.said else set()
        return any(key_of_variable(each) in noise for each in self.statement.args[-1].free)

    @property
    def fact(self) -> Fact:
        return Fact("hypothesis", self.name, self.statement, self.said.link.place.line if self.said else None)


def is_name(term: Term) -> bool:
    """Whether an equation with this left side can be a definition."""
    if term.op in ("shaped", "scalar") or (
        term.op == "pow" and term.args[1].data == 2 and term.kind is not Kind.MATRIX
    ):
        return is_name(term.args[0])
    return term.op in ("variable", "apply")


@dataclass
class Context:
    said: list[Said] = field(default_factory=list)
    labelled: dict[str, list[Said]] = field(default_factory=dict)
    defining: dict[Node, list[Said]] = field(default_factory=dict)  # by the left side, as it is written
    unread: set[str] = field(default_factory=set)  # the letters of maths that had no reading
    _runs: dict[Link, Said] = field(default_factory=dict)  # each chain of equations so far, by its last link

    def add(self, link: Link, verdict: Verdict, conditions: tuple[Term, ...] = ()) -> None:
        if link.unread:
            self.unread.update(link.letters)
        if verdict is Verdict.REFUTED and link.previous:  # the slip may be in the side before
            self._withdraw(link.previous)
        if link.unread or link.unjudged or verdict is Verdict.REFUTED:
            return
        said = Said(link, link.formula, verdict, conditions)
        self._note(said, is_definition=link.relation in _EQUATIONS and not link.previous)
        if link.relation in _EQUATIONS and not link.previous:
            self._runs[link] = said
        elif link.relation in _EQUATIONS and link.previous and (run := self._runs.pop(link.previous, None)):
            self._runs[link] = self._extended(run, said)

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
        whole = Said(last.link, formula, verdict, tuple(dict.fromkeys([*run.conditions, *last.conditions])))
        self._note(whole, is_definition=True)
        return whole

    def _note(self, said: Said, is_definition: bool) -> None:
        self.said.append(said)
        for label in said.link.labels:
            self.labelled.setdefault(label, []).append(said)
        if is_definition:
            self.defining.setdefault(said.left, []).append(said)

    def premises(self, step: Link, letters: frozenset[str]) -> list[Premise]:
        """The cited ones, then the others from the newest back. Only those that are linked to these letters."""
        cited = [said for label in step.cites for said in reversed(self.labelled.get(label, []))]
        older = [each for each in self.said[-DEFINITIONS:-RECENT] if each in self.defining.get(each.left, [])[-2:]]
        others = [said for said in reversed([*older, *self.said[-RECENT:]]) if self._is_in_force(said, step)]
        found: dict[Term, Premise] = {}
        for said in _connected([*cited, *others], letters):
            if reading := said.link.as_read_by(step, said.formula):
                found.setdefault(reading.term, Premise(reading.term, _name(said), said, said in cited, reading.guesses))
                found |= {
                    term: Premise(term, words) for term, words in reading.conventions.items() if term not in found
                }
        return list(found.values())

    def _is_in_force(self, said: Said, step: Link) -> bool:
        link = said.link
        if link.role is Role.CONDITION:
            return link.passage == step.passage
        if link.role is Role.CONCLUSION:
            return link.result != step.result or link.first is step.first
        if link.result not in (0, step.result):
            return False
        return not (_is_value(link) and step.passage > link.passage + 1) and not self._is_shadowed(said)

    def _is_shadowed(self, said: Said) -> bool:
        """By a later definition, or by several later results for the same left side."""
        group = self.defining.get(said.left, [])
        later = group[group.index(said) + 1 :] if said in group else []
        redefines = (
            each.verdict is Verdict.ASSUMED and not (each.link.previous or _is_value(each.link)) for each in later
        )
        return len(later) > _MOST_RESULTS or any(redefines)


def _is_value(link: Link) -> bool:
    """As in "for $n = 1$"."""
    return link.is_inline and link.relation == "eq" and not link.formula.kids[2].letters()


def _connected(candidates: list[Said], letters: frozenset[str]) -> list[Said]:
    for _ in range(2):
        near = [said for said in candidates if said.link.stated or not letters.isdisjoint(said.letters)]
        letters = letters.union(*[said.letters for said in near])
    return near


def _name(said: Said) -> str:
    link = said.link
    name = f"({link.labels[0]})" if link.labels else f"line {link.place.line}"
    return name + ", which is not verified" * (said.verdict is Verdict.UNKNOWN)
