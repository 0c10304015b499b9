"""From a library file to its entries."""

from __future__ import annotations

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from stepcheck.kernel import assertion, definedness, meaning
from stepcheck.library.entry import FOLDER, Entry, Statements
from stepcheck.script import read_script
from stepcheck.script.model import Assume, Axiom, Block, Define, Let, Prose, Result, Script
from stepcheck.terms import ANYTHING, TRUE, Term, bind, conjunction, implication, opened, parts


def entries_in(file: str) -> Iterator[Entry]:
    for words, setting, item in _facts(file):
        own, claim = (_assumed(item.setting), item.show.claim) if isinstance(item, Result) else ([], item.statement)
        hypotheses = (*_related(_assumed(setting), [*own, claim]), *own)
        statements = _statements(hypotheses, claim, _guarded(claim) if isinstance(item, Axiom) else claim)
        operators = frozenset(part.op for each in (statements.claim, statements.implied) for part in each.subterms())
        yield Entry(item.name, file, isinstance(item, Axiom), words, item.tags, operators, pickle.dumps(statements))


def proof_of(entry: Entry) -> Script:
    """A script with this theorem alone."""
    items = next((*setting, item) for _, setting, item in _facts(entry.file) if item.name == entry.name)
    return replace(_script(entry.file), items=items)


@cache
def _script(file: str) -> Script:
    script = read_script(FOLDER / file)
    if script.problems:
        raise ValueError(f"{file}:{script.problems[0].span.line}: {script.problems[0].message}")
    return script


def _facts(file: str) -> Iterator[tuple[str, Block, Axiom | Result]]:
    """Each with the prose just before it, and the declarations and hypotheses so far."""
    setting: Block = ()
    words = ""
    for item in _script(file).items:
        if isinstance(item, Let | Assume | Define):
            setting += (item,)
        elif isinstance(item, Axiom | Result):
            yield words, setting, item
        words = item.text if isinstance(item, Prose) else ""


def _assumed(block: Block) -> list[Term]:
    return [
        statement
        for item in block
        for statement in (item.facts if isinstance(item, Let) else [item.statement] if isinstance(item, Assume) else [])
    ]


def _related(hypotheses: Sequence[Term], statements: Sequence[Term]) -> tuple[Term, ...]:
    """The hypotheses that share variables with the statements, directly or by way of each other."""
    variables = frozenset().union(*[statement.free for statement in statements])
    related = tuple(each for each in hypotheses if not each.free.isdisjoint(variables))
    return related if all(each.free <= variables for each in related) else _related(hypotheses, [*statements, *related])


def _is_idle(condition: Term, given: list[Term]) -> bool:
    """Whether the condition is among what is given or among its own guards, as in `defined(t) and t = 1`."""
    if condition in given or condition.op not in ("implies", "all"):
        return condition in given
    if condition.op == "all":
        return _is_idle(opened(condition, *given)[1], given)
    return _is_idle(condition.args[1], [*given, *parts(condition.args[0], "and")])


def _guarded(axiom: Term) -> Term:
    """An axiom's premise is a condition, and is not asserted to be defined."""
    if axiom.op != "implies":
        return axiom
    premise, conclusion = axiom.args
    needed = [each for each in definedness(premise) if not _is_idle(meaning(each), parts(meaning(premise), "and"))]
    return implication(conjunction(*needed, premise), _guarded(conclusion))


def _implied(claim: Term) -> list[Term]:
    """What is defined where the premises hold. Nothing is said of the premises themselves."""
    if claim.op != "implies":
        return list(definedness(claim))
    return [implication(claim.args[0], each) for each in _implied(claim.args[1])]


def _statements(hypotheses: tuple[Term, ...], written: Term, claim: Term) -> Statements:
    variables = tuple(sorted(claim.free.union(*[each.free for each in hypotheses])))
    premise = conjunction(*map(assertion, hypotheses))

    def closed(conclusion: Term) -> Term:
        statement = implication(premise, conclusion)
        for each in reversed(variables) if statement is not TRUE else ():
            statement = bind("all", ANYTHING, each, statement)
        return statement

    implied = conjunction(*map(meaning, _implied(claim)))
    return Statements(hypotheses, written, variables, closed(meaning(claim)), closed(implied))
