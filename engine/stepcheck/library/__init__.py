"""The axioms and theorems that the search draws on, written in the script language.

Users load the theorems without proving them again; the tests prove each from what stands before it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from stepcheck.kernel import Ground, Theorem, assertion, definedness, meaning, postulate
from stepcheck.script import read_script
from stepcheck.script.model import Assume, Axiom, Block, Define, Let, Prose, Result, Script
from stepcheck.terms import ANYTHING, TRUE, Term, bind, conjunction, implication

FOLDER = Path(__file__).parent
ORDER = FOLDER / "order.txt"  # the files, each after those that it needs


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    words: str  # the prose just before it
    tags: tuple[str, ...]
    hypotheses: tuple[Term, ...]  # written
    conclusion: Term  # written
    variables: tuple[Term, ...]
    claim: Theorem  # for all the variables, the hypotheses give the conclusion
    implied: Theorem  # and they give its definedness
    proof: Script | None  # a script with this theorem alone; None for an axiom

    @property
    def statement(self) -> Term:
        return implication(conjunction(*self.hypotheses), self.conclusion)


@cache
def entries() -> tuple[Entry, ...]:
    return tuple(entry for name in ORDER.read_text(encoding="utf-8").split() for entry in entries_in(FOLDER / name))


def entries_in(path: Path) -> Iterator[Entry]:
    script = read_script(path)
    if script.problems:
        raise ValueError(f"{path.name}:{script.problems[0].span.line}: {script.problems[0].message}")
    setting: Block = ()
    words = ""
    for item in script.items:
        if isinstance(item, Let | Assume | Define):
            setting += (item,)
        elif isinstance(item, Axiom):
            yield _entry(item, words, _related(_assumed(setting), [item.statement]), item.statement, None)
        elif isinstance(item, Result):
            own = _assumed(item.setting)
            hypotheses = (*_related(_assumed(setting), [*own, item.show.claim]), *own)
            yield _entry(item, words, hypotheses, item.show.claim, replace(script, items=(*setting, item)))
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


def _entry(item: Axiom | Result, words: str, hypotheses: tuple[Term, ...], claim: Term, proof: Script | None) -> Entry:
    variables = tuple(sorted(claim.free.union(*[each.free for each in hypotheses])))
    premise = conjunction(*map(assertion, hypotheses))

    def postulated(conclusion: Term) -> Theorem:
        statement = implication(premise, conclusion)
        for each in reversed(variables) if statement is not TRUE else ():
            statement = bind("all", ANYTHING, each, statement)
        return postulate(statement, Ground("library", item.name))

    implied = postulated(conjunction(*map(meaning, definedness(claim))))
    return Entry(item.name, words, item.tags, hypotheses, claim, variables, postulated(meaning(claim)), implied, proof)
