"""A checked paper as a script, with the declarations and conditions that were inferred."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.render.declarations import declarations
from stepcheck.render.screen import printable
from stepcheck.render.text import script_text
from stepcheck.script import parse_script
from stepcheck.terms import RELATIONS, Term, head_of, sort_of, substitute, variable


def draft(files: Sequence[FileResult]) -> str:
    """One theorem for each run of equations. What a script cannot say is kept as a comment."""
    name = printable(files[0].script.path.name).replace('"', "")
    blocks = [f'title "The equations of {name}"']
    for file in files:
        for run in _runs(file.steps):
            blocks.append("\n".join(_block(run, len(blocks), printable(file.script.path.name))))
    return "\n\n".join(blocks) + "\n"


def _is_claim(result: StepResult) -> bool:
    return not result.step.unread and result.verdict is not Verdict.ASSUMED


def _runs(results: Sequence[StepResult]) -> Iterator[list[StepResult]]:
    run: list[StepResult] = []
    for result in results:
        last, claim = run[-1].step.claim if run else None, result.step.claim
        joins = last and last.op == claim.op == "eq" and last.args[1] is claim.args[0]
        if run and not (joins and _is_claim(result) and _is_claim(run[-1])):
            yield run
            run = []
        run.append(result)
    yield from [run] if run else []


def _block(run: list[StepResult], number: int, file: str) -> list[str]:
    step = run[0].step
    place = f"# {file}:{step.sign.line}" + f" ({printable(step.label)})" * bool(step.label)
    if not _is_claim(run[0]):
        said = f": {script_text(step.claim)}" * bool(step.claim.args)
        return [f"{place}: {printable(run[0].reason)}{said}"]
    lines = list(_theorem(run, f"equation_{number}"))
    if problems := parse_script("\n".join(lines)).problems:
        return [f"{place}: to be finished by hand: {problems[0].message}", *[f"# {line}" for line in lines]]
    return [place, *lines]


def _theorem(run: list[StepResult], name: str) -> Iterator[str]:
    claims = [result.step.claim for result in run]
    premises = [fact.statement for result in run for fact in result.facts if fact.source == "hypothesis"]
    needs = [need for result in run for need in result.needs]
    renamed = _distinct_names([*claims, *premises, *needs])
    claims, premises, needs = (
        [*dict.fromkeys(substitute(each, renamed) for each in group)] for group in (claims, premises, needs)
    )
    definitions = _definitions(premises)
    everything = [*claims, *premises, *needs]
    yield f"theorem {name}"
    yield from (f"  {line}" for line in declarations(everything, [head_of(each.args[0]) for each in definitions]))
    yield from (f"  define {script_text(each)}" for each in definitions)
    yield from (f"  assume {script_text(each)}" for each in [*premises, *needs] if each not in definitions)
    yield f"  show {script_text(claims[0].with_args((claims[0].args[0], *claims[-1].args[1:])))}"
    if len(claims) > 1:
        yield f"  {script_text(claims[0].args[0])}"
        yield from (f"    {RELATIONS[claim.op]} {script_text(claim.args[1])}" for claim in claims)
    yield "qed"


def _distinct_names(terms: Sequence[Term]) -> dict[Term, Term]:
    """A paper may use one letter for a vector and its entries, or `gamma` for a number and the function."""
    taken = {part.op for term in terms for part in term.subterms() if part.args}
    renamed = {}
    for each in sorted({free for term in terms for free in term.free}, key=lambda free: (free.data.name, free)):
        name = re.sub(r"^(?=\d)|\W", "_", each.data.name)
        while name in taken:
            name += "_"
        taken.add(name)
        renamed[each] = variable(name, sort_of(each))
    return renamed


def _is_parameter(term: Term) -> bool:
    return _is_parameter(term.args[0]) if term.op in ("code", "shaped") else term.op == "variable"


def _definitions(premises: Sequence[Term]) -> list[Term]:
    """Equations that can be abbreviations, each after those that it uses."""
    found: dict[Term, Term] = {}
    for each in [each for each in premises if each.op == "eq"]:
        left = each.args[0].args[0] if each.args[0].op == "shaped" else each.args[0]
        is_plain = left.op in ("variable", "apply") and all(_is_parameter(arg) for arg in left.args)
        if is_plain and head_of(left) not in each.args[1].free:
            found.setdefault(head_of(left), each)
    ordered: list[Term] = []
    while ready := [name for name, each in found.items() if each.args[1].free.isdisjoint(found)]:
        ordered += [found.pop(name) for name in ready]
    return ordered
