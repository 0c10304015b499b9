"""What a paper has said before a step, and which of it may be used there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from stepcheck.check.results import Fact, Verdict
from stepcheck.paper.links import Link, Role
from stepcheck.terms import Term
from stepcheck.tex.keys import key_of_variable
from stepcheck.tex.syntax import NOTHING, Node

RECENT = 80  # statements that are in reach without being cited; definitions always are


@dataclass(frozen=True)
class Said:
    """A link, or a chain of equations from end to end."""

    link: Link
    formula: Node
    verdict: Verdict
    conditions: tuple[Term, ...] = ()  # that its proof needed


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
    if term.op in ("shaped", "scalar") or (term.op == "pow" and term.args[1].data == 2 and term.kind.name != "MATRIX"):
        return is_name(term.args[0])
    return term.op in ("variable", "apply")


@dataclass
class Context:
    said: list[Said] = field(default_factory=list)
    labelled: dict[str, list[Said]] = field(default_factory=dict)
    defining: dict[Node, list[Said]] = field(default_factory=dict)  # by the left side, as it is written
    doubted: list[Link] = field(default_factory=list)  # unread or refuted

    def add(self, link: Link, verdict: Verdict, conditions: tuple[Term, ...] = ()) -> None:
        if link.unread or verdict is Verdict.REFUTED:
            self.doubted.append(link)
            return
        if link.unjudged:
            return
        self._add(Said(link, link.formula, verdict, conditions))
        chain = list(_back_from(link))
        if len(chain) > 1 and all(
            each.relation in ("eq", "define") and not each.unjudged and each not in self.doubted[-len(chain) :]
            for each in chain
        ):
            whole = link.formula._replace(kids=(chain[-1].formula.kids[0], *link.formula.kids[1:]))
            own = [each for each in self.said[-2 * len(chain) :] if each.link in chain]
            verdicts = {each.verdict for each in own}
            weakest = Verdict.UNKNOWN if Verdict.UNKNOWN in verdicts else verdict
            self._forget(
                next((each for each in own if each.link is link.previous and each.formula != each.link.formula), None)
            )
            self._add(Said(link, whole, weakest, tuple(dict.fromkeys(c for each in own for c in each.conditions))))

    def _add(self, said: Said) -> None:
        self.said.append(said)
        for label in said.link.labels:
            self.labelled.setdefault(label, []).append(said)
        if said.link.relation in ("eq", "define") and (said.formula != said.link.formula or not said.link.previous):
            self.defining.setdefault(said.formula.kids[0], []).append(said)

    def _forget(self, said: Said | None) -> None:
        if said:
            self.said.pop(next(place for place in range(-1, -len(self.said) - 1, -1) if self.said[place] is said))
            self.defining[said.formula.kids[0]].remove(said)

    def premises(self, step: Link, letters: frozenset[str]) -> list[Premise]:
        """The cited ones, then the others from the newest back. Only those that are linked to these letters."""
        cited = [said for label in step.cites for said in reversed(self.labelled.get(label, []))]
        older = [each for group in self.defining.values() for each in group[-2:]] if len(self.said) > RECENT else []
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
        is_value = link.is_inline and link.relation == "eq" and not link.formula.kids[2].letters()
        return not (is_value and step.passage > link.passage + 1) and not self._is_shadowed(said)

    def _is_shadowed(self, said: Said) -> bool:
        group = self.defining.get(said.formula.kids[0], []) if said.formula is not NOTHING else []
        later = group[group.index(said) + 1 :] if said in group else []
        return (
            any(
                each.link.first is not said.link.first
                and each.link.role is Role.PREMISE
                and each.verdict is Verdict.ASSUMED
                for each in later
            )
            or len(later) > 3
        )


def _back_from(link: Link | None) -> Iterator[Link]:
    while link:
        yield link
        link = link.previous


def _connected(candidates: list[Said], letters: frozenset[str]) -> list[Said]:
    for _ in range(2):
        near = [said for said in candidates if said.link.stated or not letters.isdisjoint(said.formula.letters())]
        letters = letters.union(*[said.formula.letters() for said in near])
    return near


def _name(said: Said) -> str:
    link = said.link
    name = f"({link.labels[0]})" if link.labels else f"line {link.place.line}"
    return name + ", which is not verified" * (said.verdict is Verdict.UNKNOWN)
