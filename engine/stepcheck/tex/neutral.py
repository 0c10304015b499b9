"""Looking into neutral syntax."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.usage import parts, stem, unwrapped

WHOLE = Node("whole")  # the domain of an operator that names none


def joined(kind: str, kids: Sequence[Node]) -> Node:
    return kids[0] if len(kids) == 1 else Node(kind, "", tuple(kids))


def items_of(node: Node) -> tuple[Node, ...]:
    return node.kids if node.kind == "row" else (node,)


def scripts_of(node: Node) -> tuple[Node, ...]:
    return node.kids[1:] if node.kind == "scripted" else (NOTHING, NOTHING)


def holds_arguments(bracket: Node) -> bool:
    """Whether it could, as the brackets of a matrix do not."""
    return bracket.kind == "fence" and bracket.text in "([{" and bracket.kids[0][:2] != ("table", "")


def _bound_by(operator: Node) -> set[str]:
    """The first letter of each entry under it, and those within `1 <= i < j <= n`."""
    below = scripts_of(operator)[0]
    entries = parts(below) if below.kind == "list" else [below]
    sides = [side for each in entries for side in (each.kind == "relation" and each.kids[2:-2:2]) or [each]]
    return {letter for side in sides for letter in side.letters()[:1]}


def mentions(items: Sequence[Node], variables: set[str]) -> bool:
    """Whether one of the variables is free in these items."""
    for item in items:
        core = unwrapped(item)
        if core.kind == "operator":
            variables = variables - (_bound_by(item) or variables)
        elif variables & {stem(item)} or any(mentions(items_of(kid), variables) for kid in item.kids):
            return True
    return False
