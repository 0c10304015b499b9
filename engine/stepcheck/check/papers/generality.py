"""Where an earlier statement may be used: which of its symbols may take other values, and within what range."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from stepcheck.check.papers.premises import Premise, is_name
from stepcheck.check.papers.said import Limits, Origin, Said
from stepcheck.check.results import Verdict
from stepcheck.paper.links import BOUNDS, Link
from stepcheck.terms import WHOLE, Term, parts
from stepcheck.tex.formulas import Reading
from stepcheck.tex.keys import key_of_variable
from stepcheck.tex.replacing import is_square

DERIVATIVES = ("derivative", "gradient", "partial")
_A_POINT = re.compile(r"_(hat|star|bar|tilde|opt|max|min)")


def premise_of(said: Said, reading: Reading, step: Link, in_force: set[Link], is_cited: bool) -> Premise:
    """A range that cannot be put as a hypothesis keeps the statement out of proofs."""
    link, limits, statement = said.link, said.limits, reading.term
    is_run = said.formula is not link.formula
    is_authors = is_run or said.verdict in (Verdict.ASSUMED, Verdict.UNKNOWN)
    head = link.first if is_run else link
    conditions, bounds = (head.conditions, head.bounds) if is_authors else ([], [])
    terms = {each: _as_bound(each, step) for each in (*conditions, *bounds)}
    terms = {each: term for each, term in terms.items() if each in conditions or not _is_sample_space(term)}
    held = limits.held.union(*[each.others if term else each.letters | each.others for each, term in terms.items()])
    parameters = parameters_of(statement, held, is_law=not is_authors or any(map(is_name, statement.args)))
    moving = {symbol_of(each).data.name for each in parameters}

    def moves(term: Term) -> bool:
        return any(each.data.name in moving for each in term.free)

    def has_lapsed(bound: Link, term: Term) -> bool:
        is_its_own = bound in conditions or (term.free <= statement.free and not bound.is_value)
        return is_its_own and bound not in in_force

    stated = [term for each, term in terms.items() if term and (moves(term) or has_lapsed(each, term))]
    implied = [each for each in (*limits.bounds, *limits.needs) if moves(each)]
    strays = {each.data.name for term in implied for each in term.free - statement.free}  # read with another sort
    is_unsaid = any(not terms[each] and each not in in_force and link.passage != step.passage for each in conditions)
    is_elsewhere = limits.case not in (None, step.within) and not is_cited
    return Premise(
        statement,
        Verdict.UNKNOWN if is_unsaid or is_elsewhere else said.verdict,
        frozenset(each for each in parameters if symbol_of(each).data.name not in strays),
        range=tuple(dict.fromkeys([*stated, *implied])),
        needs=tuple(each for each in limits.needs if each not in implied),
        defines=statement.op == "eq" and is_name(statement.args[0]) and not _is_model(statement, link),
        guesses=reading.guesses,
        is_cited=is_cited,
        is_comment=link.stated is not None,
        is_source=link is step.follows,
        is_own=link.first is step.first and link.previous is not None,
    )


def _as_bound(link: Link, step: Link) -> Term | None:
    """A sign, range or value, as the step reads it."""
    reading = link.as_read_by(step, link.formula) if (link.is_bound or link.is_value) and not link.unread else None
    return reading.term if reading else None


def _is_sample_space(bound: Term | None) -> bool:
    """As in `θ ∈ Θ`, which names the set of all its values."""
    if bound is None or bound.op != "member" or {each.op for each in bound.args} != {"variable"}:
        return False
    letter, space = (each.data.name for each in bound.args)
    return bool(_stem(letter) == space.removesuffix("_cal").lower())


def _is_model(equation: Term, link: Link) -> bool:
    """Whether noise is added, as in y = Xb + e: the data do not move with the parameters."""
    added = [each for each in parts(equation.args[1], "add") if is_name(each) and each is not equation.args[1]]
    return any(key_of_variable(each) in link.notation.glossary.random for term in added for each in term.free)


def limits_of(premises: Mapping[Premise, Origin], needs: tuple[Term, ...]) -> Limits:
    """Of a step that was proved from these."""
    bounds = [each.statement for each in premises if each.statement.op in BOUNDS]
    others = [each for each in premises if each.statement not in bounds and not each.is_convention]
    held = [symbol for each in others for symbol in each.statement.free.difference(map(symbol_of, each.parameters))]
    case = next((each.case for each in premises.values() if each.case), None)
    return Limits(needs, tuple(bounds), frozenset(each.data.name for each in held), case)


def parameters_of(equation: Term, held: Iterable[str] = (), is_law: bool = True) -> frozenset[Term]:
    """Indices, and arguments that both sides use: `f(0) = 1` and `f(x) = 0` say nothing of f elsewhere.

    Letters that are `held` have one value. Unless the equation `is_law`, only indices may vary.
    """
    if equation.op != "eq":
        return frozenset()
    letters, (left, right) = set(map(_stem, held)), equation.args
    found = set()
    for argument in _arguments(equation):
        symbol = symbol_of(argument)
        name = symbol.data.name
        is_general = is_law and symbol in left.free & right.free and not _A_POINT.search(name)
        if (is_general or (symbol.kind in WHOLE and name in ("i", "j", "k"))) and _stem(name) not in letters:
            found.add(argument)
    return frozenset(found)


def _arguments(statement: Term) -> Iterator[Term]:
    """The lone symbols at which a function is taken or differentiated."""
    for part in statement.subterms():
        inside = part.args[1:] if part.op == "apply" else part.args[:1] if part.op in DERIVATIVES else ()
        plain = [each.args[0] if each.op == "code" else each for each in inside]
        yield from (each for each in plain if symbol_of(each).op == "variable")


def symbol_of(argument: Term) -> Term:
    return argument.args[0] if argument.op == "shaped" or is_square(argument) else argument


def _stem(name: str) -> str:
    return name.partition("_")[0]
