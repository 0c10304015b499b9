"""Why a step holds: a few words beside it, and the whole of what its proof used for a reader who asks."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from stepcheck.check.results import Fact, StepResult
from stepcheck.render.changes import Change, changes
from stepcheck.render.document.model import Citation, Details
from stepcheck.render.document.prose import listing, name, prose
from stepcheck.render.document.wording import Wording
from stepcheck.render.findings import in_library
from stepcheck.render.printer import has_sides, visible
from stepcheck.render.written import unfolded
from stepcheck.script.model import Hint, Step
from stepcheck.terms import TRUE, Term

_MOST_FACTS = 2  # named beside one step
_TELLING_TAGS = frozenset({"rewrite", "compare"})  # laws that the search chose, as opposed to routine ones
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow", "number", "variable", "apply", "abbreviation"})
_OPERATIONS = {
    **dict.fromkeys(["derivative", "partial", "gradient"], "differentiating"),
    "integral": "integrating",
    "limit": "taking the limit",
    "Var": "expanding the variance",
    "Cov": "expanding the covariance",
}
_ORDERS = ("lt", "le", "gt", "ge")
# A fact's name may be a clause, which follows "as" where a noun phrase follows "by".
_CLAUSE = re.compile(r"(?:(?!\b(?:that|what|where|which|than)\b).)*\b(is|are|has|have|increases|keeps|gives|undoes)\b")


def step_changes(step: Step) -> list[Change]:
    return changes(step.claim.args[0], step.claim.args[1]) if has_sides(step.claim) else []


def library_citations(results: Iterable[StepResult], measure: float) -> tuple[Citation, ...]:
    facts = {fact.name: fact for result in results for fact in result.facts if in_library(fact)}
    return tuple(_library_citation(facts[key], measure) for key in sorted(facts))


def _words(fact: Fact) -> str:
    return prose(fact.words) or name(fact.name)


def _library_citation(fact: Fact, measure: float) -> Citation:
    """In the library's own notation, since a script's variable may share a name with one of the library's."""
    return Citation(_words(fact), Wording({}, measure).found([unfolded(fact.statement)]))


class Reasons:
    def __init__(self, wording: Wording, results: Iterable[StepResult]) -> None:
        self.wording = wording
        self._library = {fact.name: _words(fact) for result in results for fact in result.facts if in_library(fact)}
        self.citations = {"ih": "the induction hypothesis"}  # how each name so far is spoken of

    def reason(self, result: StepResult) -> str:
        """The author's `by`, or else what tells most among the facts that the proof used, or else its method."""
        return self._grounds(result) or _method(result)

    def sentence(self, result: StepResult) -> str:
        """The whole of a proof that has no steps."""
        grounds = self._grounds(result)
        return f"This follows {grounds}." if grounds else "This is checked directly."

    def _grounds(self, result: StepResult) -> str:
        cited = [self._hint(hint, result) for hint in result.step.hints]
        if not cited and result.method and _unfolds(result.step):
            return "by definition"
        if not cited:
            own = [self.citations.get(fact.name, "") for fact in result.facts if _bears_on(fact, result.step)]
            cited = list(dict.fromkeys(filter(None, [*own, *map(_words, telling_facts(result))])))[:_MOST_FACTS]
        clauses = [each for each in cited if each in self._library.values() and _CLAUSE.match(each)]
        groups = ("by", [each for each in cited if each not in clauses]), ("as", clauses)
        return ", ".join(f"{opening} {listing(group)}" for opening, group in groups if group)

    def _hint(self, hint: Hint, result: StepResult) -> str:
        if hint.is_prose or hint.text in self.citations:
            return prose(hint.text) if hint.is_prose else self.citations[hint.text]
        if any(fact.name == hint.text and not in_library(fact) for fact in result.facts):  # an imported result
            return name(hint.text)
        if hint.text not in self._library:  # no proof needed it; the library is slow to load, so this comes last
            from stepcheck.check.foundations import library_facts

            self._library |= {fact.name: _words(fact) for fact in library_facts() if fact.name == hint.text}
        return self._library.get(hint.text) or name(hint.text)

    def details(self, result: StepResult) -> Details:
        wording, hinted = self.wording, {hint.text for hint in result.step.hints}
        telling = telling_facts(result)
        facts, minor = [], []
        for fact in result.facts:
            if not in_library(fact):
                title = self.citations.get(fact.name) or name(fact.name)
                place = f"the {fact.source}" + f" on line {fact.line}" * bool(fact.line)
                facts.append(Citation(title or place, wording.found([fact.statement])))
            elif fact in telling or fact.name in hinted:
                facts.append(_library_citation(fact, wording.measure))
            else:
                minor.append(_words(fact))
        return Details(
            result.step.sign.line,
            result.method and self.reason(result),
            tuple(
                (wording.inline(each.old, each.binders), wording.inline(each.new, each.binders))
                for each in step_changes(result.step)
                if each.above
            ),
            tuple(wording.found([condition]) for condition in result.conditions),
            tuple(facts),
            tuple(dict.fromkeys(minor)),
        )


def telling_facts(result: StepResult) -> list[Fact]:
    """The laws that the search chose; or else the fullest one about the operator at which the sides differ."""
    if chosen := [fact for fact in result.facts if _TELLING_TAGS.intersection(fact.tags)]:
        return chosen
    operators, laws = _operators(result.step), list(filter(in_library, result.facts))
    about = [law for law in laws if operators & _subjects(law.statement, _ORDERS) and result.step.claim.op in _ORDERS]
    about = about or [law for law in laws if operators & _subjects(law.statement, ["eq"])]
    return sorted(about, key=lambda fact: -fact.statement.size)[:1]


def _operators(step: Step) -> set[str]:
    return {(old if old.op not in _ARITHMETIC else new).op for old, new, *_ in step_changes(step)} - _ARITHMETIC


def _method(result: StepResult) -> str:
    """What the step does, as far as its two sides show it; or else what the checker did."""
    if not result.method or not has_sides(result.step.claim):
        return result.method
    left, right = (set(side.subterms()) for side in result.step.claim.args[:2])
    done = _operators(result.step) - {part.op for part in right}
    if operation := next((words for op, words in _OPERATIONS.items() if op in done), None):
        return operation
    equations = [each.statement for each in result.facts if each.source == "hypothesis" and each.statement.op == "eq"]
    if any(each.args[0] in left - right for each in equations):
        return "by assumption"
    if result.step.claim.op == "eq" and any(part.op == "P" for part in left ^ right):
        conditional = [any(part.op == "P" and part.args[1] is not TRUE for part in side) for side in (left, right)]
        return "by the definition of conditional probability" if sum(conditional) == 1 else "by the laws of probability"
    return "arithmetic" if result.method == "algebra" and not result.step.claim.free else result.method


def _subjects(law: Term, relations: Collection[str]) -> set[str]:
    """The operator that a law is about, if it states one of these relations. An inequality is about either side."""
    while law.op in ("implies", "all", "always"):
        law = law.args[-1]
    return {visible(side).op for side in law.args[: 1 if law.op == "eq" else 2] if law.op in relations}


def _bears_on(fact: Fact, step: Step) -> bool:
    """Whether it is the script's own, and not an equation that served only a side condition or a detour."""
    statement, claim = unfolded(fact.statement), unfolded(step.claim)
    if in_library(fact) or fact.source == "result" or fact.name == "ih" or statement.op != "eq":
        return not in_library(fact)
    left, right = (
        [set(side.subterms()) for side in claim.args[:2]] if claim.op == "eq" else (set(claim.subterms()), set())
    )
    return statement.free <= claim.free and not (left ^ right).isdisjoint(statement.args)


def _unfolds(step: Step) -> bool:
    """Whether the sides differ only in which definitions are written out."""
    claim = step.claim
    if claim.op not in ("eq", "iff") or claim.args[0] is claim.args[1]:
        return False
    return visible(unfolded(claim.args[0])) is visible(unfolded(claim.args[1]))
