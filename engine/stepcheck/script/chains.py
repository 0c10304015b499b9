"""A line of mathematics becomes one step for each link."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from stepcheck.script.binders import closed, opened
from stepcheck.script.context import Context
from stepcheck.script.errors import ScriptError, Syntax, collected, nearest, span_of
from stepcheck.script.layout import KEYWORDS
from stepcheck.script.logic import OPERATOR_OF, links
from stepcheck.script.model import Span, Step
from stepcheck.terms import Kind, Term, node


def steps(context: Context, line: Syntax, indices: Iterator[int]) -> list[Step]:
    tree, *clauses = line.children
    if tree.data not in ("arrows", "comparison"):
        return [_lone_step(context, line, next(indices))]
    inner, bounds = opened(context, "all", clauses)
    trees, signs = tree.children[::2], tree.children[1::2]
    spans: list[dict[Term, Span]] = [{} for _ in trees]
    sides = [_side(replace(inner, spans=found), each) for each, found in zip(trees, spans, strict=True)]
    if tree.data == "arrows":
        sides = [inner.checked(term, Kind.BOOL, each) for term, each in zip(sides, trees, strict=True)]
        claims = [node(OPERATOR_OF[sign], *pair) for sign, pair in zip(signs, pairwise(sides), strict=True)]
    else:
        claims = links(inner, list(zip(sides, trees, strict=True)), signs)
    if clauses and any(claim.op == "propto" for claim in claims):
        raise ScriptError(clauses[0], "a step with `propto` cannot take a `for`", "declare the variable with `let`")
    ends = [*trees[1:-1], line]
    return [
        Step(
            next(indices),
            span_of(trees[place], ends[place]),
            span_of(signs[place]),
            closed(bounds, claim),
            spans=spans[place + 1] | spans[place],
        )
        for place, claim in enumerate(claims)
    ]


def _side(context: Context, tree: Syntax) -> Term:
    """A faulty side passes for anything, so that the others are still read."""
    with collected(context.reading.problems):
        return context.term(tree)
    return context.fresh("", vague=True)


def _lone_step(context: Context, line: Syntax, index: int) -> Step:
    tree = line.children[0]
    word = tree.children[0] if tree.data == "name" else ""
    if len(word) > 2 and not context.scope.get(word) and (keyword := nearest(word, KEYWORDS)):
        raise ScriptError(tree, f"no statement starts with `{word}`", f"did you mean `{keyword}`?")
    inner, bounds = opened(replace(context, spans={}), "all", line.children[1:])
    claim = inner.term(tree)
    if claim.kind is not Kind.BOOL and not context.is_vague(claim):
        help = "relate it to something with `=`; to continue the line above, start with an operator and a space"
        raise ScriptError(tree, "this line claims nothing", help)
    sign = next((part for part in tree.children if getattr(part, "data", "") == "comparison"), None)
    place = tree if sign is None else sign.children[1]
    return Step(index, span_of(line), span_of(place), closed(bounds, claim), spans=inner.spans or {})


def shown_claim(context: Context, tree: Syntax) -> Term:
    """What follows `show` is one statement, but like any step it may be a `propto`."""
    listed, *clauses = tree.children
    first, *others = listed.children
    if clauses or others or first.data != "comparison" or len(first.children) != 3:
        return context.statement(tree)
    return links(context, [(_side(context, each), each) for each in first.children[::2]], first.children[1::2])[0]


def notes_by_step(chain: Sequence[Step], notes: Sequence[Syntax]) -> list[list[Syntax]]:
    """A note belongs to the last link that starts before it."""
    found: list[list[Syntax]] = [[] for _ in chain]
    for note in notes:
        found[max(0, bisect(chain, span_of(note), key=lambda step: step.sign) - 1)].append(note)
    return found
