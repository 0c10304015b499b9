"""What stands under a sum or its kin: the variables that it binds, the extent of each, and the conditions on them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import stem

if TYPE_CHECKING:
    from stepcheck.tex.phrases import Phraser

_RANGES = (["eq"], ["member"], ["ge"], ["le", "le"])
_UNCLEAR = "a sum or limit whose variables are not clear"


class Extent(NamedTuple):
    variable: Node
    below: Node
    above: Node


def variable_of(entry: Node) -> Node:
    """The `i` of `i`, of `i = 1` and of `1 <= i <= n`."""
    sides = entry.kids[::2] if entry.kind == "relation" else (entry,)
    variable = sides[len(sides) // 3]
    if not stem(variable):
        raise Unreadable("a sum or limit over something that is not a variable")
    return variable


def extents_of(phraser: Phraser, below: Node, above: Node) -> tuple[list[Extent], list[Node]]:
    """The outermost first, and then the conditions."""
    entries = phraser.entries(below)
    bar = next((at for at, kid in enumerate(below.kids) if kid.kind == "separator" and kid.text in ":|"), None)
    count = len(entries) if bar is None else len(phraser.entries(below._replace(kids=below.kids[:bar])))
    first = next((at + 1 for at, entry in enumerate(entries[:count]) if entry.kind == "relation"), count)
    *names, last = entries[:first]
    if last.kind == "relation" and variable_of(last) in names:  # `i, j, i < j`
        extents, conditions = [Extent(variable_of(name), name, above) for name in names], [last]
    else:
        extents, conditions = _opening(phraser, last, above)
        if names and (conditions or any(name in last.walk() for name in names)):
            raise Unreadable(_UNCLEAR)
        extents[:0] = [Extent(variable_of(name), _shared(last, name), above) for name in names]
    for entry in entries[first:count]:
        if _binds_another(phraser, entry, extents):
            extents.append(Extent(variable_of(entry), entry, above))
        else:
            conditions.append(entry)
    if above.kind == "list":
        if len(ends := phraser.entries(above)) != len(extents):
            raise Unreadable(_UNCLEAR)
        extents = [extent._replace(above=end) for extent, end in zip(extents, ends, strict=True)]
    return extents, [*conditions, *entries[count:]]


def _signs(entry: Node) -> list[str]:
    return [sign.text for sign in entry.kids[1::2]] if entry.kind == "relation" else []


def _shared(last: Node, name: Node) -> Node:
    """The extent of i in `i, j = 1` and in `i, j`."""
    return last.replaced(variable_of(last), name) if last.kind == "relation" else last


def _opening(phraser: Phraser, entry: Node, above: Node) -> tuple[list[Extent], list[Node]]:
    """`1 <= i < j <= n` binds two variables, and `i < j` may."""
    signs, sides = _signs(entry), entry.kids[::2]
    if len(signs) > 2:
        inner = sides[1:-1]
        if {signs[0], signs[-1]} != {"le"} or set(signs) - {"le", "lt"} or any(each.kind != "letter" for each in inner):
            raise Unreadable(_UNCLEAR)
        ranges = [Extent(each, entry._replace(kids=(*entry.kids[:2], each, *entry.kids[-2:])), above) for each in inner]
        return ranges, [entry._replace(kids=entry.kids[2:-2])]
    is_pair = signs in (["lt"], ["le"], ["gt"], ["ne"]) and all(_is_free_index(phraser, side) for side in sides)
    if is_pair and phraser.choose("pair", signs == ["lt"] and sides[0].text < sides[1].text):
        return [Extent(side, sides[0], above) for side in sides], [entry]
    return [Extent(variable_of(entry), entry, above)], []


def _is_free_index(phraser: Phraser, side: Node) -> bool:
    is_taken = side.text in phraser.bound or side.text in phraser.usage.declared
    return side.kind == "letter" and side.text in phraser.usage.indices and not is_taken


def _binds_another(phraser: Phraser, entry: Node, extents: list[Extent]) -> bool:
    """As `j = 1` does after `i = 1`. Otherwise it is a condition, as `i != j` is."""
    signs, known = _signs(entry), {stem(extent.variable) for extent in extents}
    subject = entry.kids[2 * (len(signs) > 1)] if signs else entry
    if subject.kind != "letter" or subject.text in {*known, *phraser.bound, *phraser.usage.declared}:
        return False
    if _signs(extents[0].below) == ["tends"] != signs:
        return False
    if signs in _RANGES and (signs == ["le", "le"] or known.isdisjoint(entry.letters())):
        is_open = signs == ["eq"] and extents[0].above is NOTHING
        if not is_open and subject.text not in extents[0].above.letters():
            return True
    raise Unreadable(_UNCLEAR)
