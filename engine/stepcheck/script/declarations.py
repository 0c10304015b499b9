"""`let` and `define`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from lark import Token, Tree

from stepcheck.script.binders import Bound, closed
from stepcheck.script.calls import arguments
from stepcheck.script.context import Argument, Context, Definition, Family, Meaning, Parameter
from stepcheck.script.domains import SORT_DOMAINS, domain, membership
from stepcheck.script.errors import MAX_NESTING, ScriptError, Syntax, nearest, span_of
from stepcheck.script.matrices import dimension
from stepcheck.script.model import Define, Let
from stepcheck.script.names import applied, read_body, shown
from stepcheck.script.plurals import counted
from stepcheck.script.scope import Scope
from stepcheck.terms import INTEGERS, ONE, REALS, Kind, Sort, Symbol, Term, element_kind, make, node, variable

_KINDS = {
    "nat": Kind.NAT, "integer": Kind.INTEGER, "real": Kind.REAL, "bool": Kind.BOOL, "event": Kind.BOOL,
    "set": Kind.SET, "interval": Kind.INTERVAL, "approach": Kind.APPROACH, "distribution": Kind.LAW,
}  # fmt: skip
_SHAPES = {"vector": 1, "matrix": 2}
SORT_NAMES = (*_KINDS, *_SHAPES)


class WrittenSort(NamedTuple):
    kind: Kind
    random: bool = False
    dimensions: tuple[Term, ...] = ()
    values: Term | None = None  # the set that it ranges over, if there is one


def _sort(context: Context, tree: Syntax) -> WrittenSort:
    prefix, written = tree.children
    random = prefix is not None
    word = written.children[0].value if written.data in ("name", "call") else ""
    if written.data == "call" and word in _SHAPES:
        sizes = [dimension(context, each) for each in arguments(written, _SHAPES[word], _SHAPES[word])]
        return WrittenSort(Kind.MATRIX, random, (*sizes, ONE)[:2])
    if written.data == "name" and word in _KINDS:
        return WrittenSort(_KINDS[word], random or word == "event", values=SORT_DOMAINS.get(word))
    if word in _SHAPES and context.scope.get(word) is None:
        raise ScriptError(written, f"a {word} needs its size", "write `vector(n)` or `matrix(n, m)`")
    if word and context.scope.get(word) is None:
        close = "random real" if word == "random" else nearest(word, SORT_NAMES)
        sorts = "the sorts include `nat`, `integer`, `real`, `event`, `random real`, `vector(n)` and `set`"
        raise ScriptError(written, f"`{word}` is not a sort", f"did you mean `{close}`?" if close else sorts)
    values = domain(context, written)
    return WrittenSort(element_kind(values), random, values=values)


def _distinct(heads: Sequence[Syntax]) -> None:
    seen = set()
    for head in heads:
        name = head.children[0]
        if name.value in seen:
            raise ScriptError(name, f"`{name}` is listed twice", "give each its own name")
        seen.add(name.value)


def indices(context: Context, head: Syntax) -> tuple[Context, list[Bound]]:
    """The parameters of a family or function, each with the values that it takes."""
    inner, bounds = context.inner(), []
    if len(head.children) > MAX_NESTING:
        raise ScriptError(head, f"a family or function may have fewer than {MAX_NESTING} parameters")
    _distinct([parameter.children[0] for parameter in head.children[1:]])
    for parameter in head.children[1:]:
        own, written = parameter.children
        values: Term | None = INTEGERS if head.data == "indexed_head" else REALS
        if written is not None:
            values = _sort(inner, written).values
        if values is None or len(own.children) > 1:
            help = "give it a sort such as `integer`, or a set"
            raise ScriptError(parameter, "a parameter here must be a number or an element of a set", help)
        bounds.append(Bound("all", values, inner.fresh(own.children[0], element_kind(values))))
        inner.scope.add(own.children[0].value, bounds[-1].variable)
    return inner, bounds


def _family(head: Syntax, bounds: Sequence[Bound], sort: WrittenSort, serial: int) -> Family:
    parameters = tuple(bound.variable for bound in bounds)
    whole = Sort(sort.kind, sort.random, tuple(each.kind for each in parameters), head.data == "indexed_head")
    return Family(variable(head.children[0].value, whole, serial), parameters, sort.dimensions)


def _notation(tree: Syntax | None, count: int) -> list[Token | None]:
    if tree is not None and len(tree.children) != count:
        message = f"`as` has {counted(len(tree.children), 'string')} for {counted(count, 'name')}"
        raise ScriptError(tree, message, "give one for each name, or declare them on separate lines")
    return [None] * count if tree is None else tree.children


def let(context: Context, tree: Syntax, serials: Scope[int], local: bool) -> Let:
    """`serials` holds the serial of the last variable of each name, whether or not something hides it."""
    heads, written_sort, container, notation = tree.children
    if written_sort is None and container is None:
        raise ScriptError(heads, "this declaration has no sort", "add one, as in `let x : real`")
    _distinct(heads.children)
    families, facts = [], []
    for head, latex in zip(heads.children, _notation(notation, len(heads.children)), strict=True):
        inner, bounds = indices(context, head)
        if written_sort is not None:
            sort = _sort(inner, written_sort)
        else:
            sort = WrittenSort(element_kind(domain(inner, container)))
        name = head.children[0].value
        last = serials.get(name)
        serial = 0 if last is None else last + 1
        # An imported variable is not its namesake in another file, and a local notation must not reach one elsewhere.
        if context.reading.is_imported or (local and latex is not None):
            serial = context.reading.serials.lasting(name)
        else:
            serials.add(name, serial)
        family = _family(head, bounds, sort, serial)
        value = applied(family, family.parameters)
        claims = [node("ge", size, ONE) for size in sort.dimensions if size.op != "number"]
        if sort.values is not None and sort.values not in SORT_DOMAINS.values():
            claims.append(node("member", value, sort.values))
        if container is not None:
            claims.append(membership(inner, value, container))
        facts += [claim if claim.free.isdisjoint(family.parameters) else closed(bounds, claim) for claim in claims]
        families.append(family)
        if context.is_vague(*claims):
            context.reading.vague.add(family.variable)
        if latex is not None:
            context.reading.notation[family.variable.data] = latex.value
    for family in families:
        context.scope.add(family.variable.data.name, family if family.parameters else applied(family, ()))
    written = tuple(applied(family, family.parameters) for family in families)
    return Let(span_of(tree), tuple(family.variable for family in families), written, tuple(dict.fromkeys(facts)))


def _parameter(context: Context, tree: Syntax, indexed: bool) -> Parameter:
    head, written = tree.children
    name = head.children[0].value
    if written is None and len(head.children) == 1:
        return Parameter(name, Argument(context.fresh(name, Kind.INTEGER if indexed else Kind.REAL, vague=True)), None)
    inner, bounds = indices(context, head)
    sort = WrittenSort(Kind.REAL) if written is None else _sort(inner, written)
    family = _family(head, bounds, sort, next(context.reading.serials.temporary))
    if written is None:
        context.reading.vague.add(family.variable)
    return Parameter(name, family if bounds else Argument(applied(family, ())), sort.kind)


def define(context: Context, tree: Syntax) -> Define:
    head, before, body, after = tree.children
    name, *written = head.children
    (latex,) = _notation(after if before is None else before, 1)
    _distinct([parameter.children[0] for parameter in written])
    inner, parameters = context.inner(), []
    for each in written:
        parameters.append(_parameter(inner, each, head.data == "indexed_head"))
        inner.scope.add(parameters[-1].name, parameters[-1].placeholder)
    _refuse_recursion(inner, name, body)
    scope = Scope(context.scope)
    placeholders: dict[str, Meaning] = {each.name: each.placeholder for each in parameters}
    term = read_body(context, scope, body, placeholders)
    serial = context.reading.serials.lasting(name.value)
    symbol = Symbol(name.value, Sort(term.kind, indexed=head.data == "indexed_head"), serial)
    context.scope.add(name.value, Definition(symbol, tuple(parameters), body, scope))
    if latex is not None:
        context.reading.notation[symbol] = latex.value
    displayed = [shown(context, each, head) for each in placeholders.values()]
    return Define(span_of(tree), make("abbreviation", (term, *displayed), symbol))


def _refuse_recursion(context: Context, name: Token, body: Syntax) -> None:
    """A body may use an earlier meaning of its own name, but not the one being defined."""
    reading = context.reading
    if context.scope.get(name.value) or name.value in reading.builtins or name.value in reading.constants:
        return
    parts = [body]
    for part in parts:
        parts += [child for child in part.children if isinstance(child, Tree)]
    if any(part.data in ("clause", "approach", "subset") and name in part.children for part in parts):
        return
    for part in parts:
        if part.data in ("name", "call") and part.children[0] == name:
            help = f"declare `{name}` with `let`, and state the recurrence with `assume`"
            raise ScriptError(part.children[0], f"`{name}` cannot be defined in terms of itself", help)
