"""Uses of a name: alone, applied or indexed. A definition is read afresh, in its own scope, for each use."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.script.calls import arguments
from stepcheck.script.context import (
    NOUNS,
    Argument,
    Context,
    Definition,
    Family,
    Meaning,
    Parameter,
    Rule,
    is_number,
    unabbreviated,
)
from stepcheck.script.errors import Place, ScriptError, Syntax, rewritten
from stepcheck.script.matrices import described, shape_at
from stepcheck.script.model import HOLE
from stepcheck.script.plurals import counted
from stepcheck.script.scope import Scope
from stepcheck.terms import (
    ONE,
    RELATIONS,
    CaptureError,
    Kind,
    Symbol,
    Term,
    function,
    make,
    node,
    shape,
    sort_of,
    substitute,
)


class _UseError(ScriptError):
    """A definition does not make sense for the arguments of one use."""

    cause: str


def callable_named(context: Context, tree: Syntax) -> Family | Definition | None:
    """The family, function or definition with parameters of which `tree` is the bare name."""
    meaning = context.scope.get(tree.children[0].value) if tree.data == "name" else None
    return meaning if isinstance(meaning, Family | Definition) and meaning.parameters else None


def _symbol(target: Family | Definition) -> Symbol:
    symbol: Symbol = target.symbol if isinstance(target, Definition) else target.variable.data
    return symbol


def _pattern(target: Family | Definition) -> str:
    names = ", ".join(each.name if isinstance(each, Parameter) else each.data.name for each in target.parameters)
    symbol = _symbol(target)
    return f"{symbol.name}[{names}]" if symbol.sort.indexed else f"{symbol.name}({names})"


def applied(family: Family, values: Sequence[Term]) -> Term:
    term = node("apply", family.variable, *values) if values else family.variable
    given = dict(zip(family.parameters, values, strict=True))
    sizes = [substitute(size, given) for size in family.dimensions]
    return node("shaped", term, *sizes) if sizes else term


def lambda_of(parameters: Sequence[Term], body: Term) -> Term:
    for parameter in reversed(parameters):
        nameless = function(parameter, body)
        body = make("lambda", nameless.args, Symbol(parameter.data.name, sort_of(nameless)))
    return body


def as_function(context: Context, target: Family | Definition, place: Place) -> Term:
    if isinstance(target, Family):
        return target.variable
    points = [context.fresh(each.name, each.kind or Kind.REAL) for each in target.parameters]
    return lambda_of(points, expanded(context, target, [Argument(point) for point in points], place))


def read_body(context: Context, scope: Scope[Meaning], body: Syntax, values: dict[str, Meaning]) -> Term:
    inner = Context(context.reading, Scope(scope))
    for name, value in values.items():
        inner.scope.add(name, value)
    return inner.term(body)


def shown(context: Context, value: Meaning, place: Place) -> Term:
    """The term that displays an argument."""
    if isinstance(value, Family | Definition):
        return as_function(context, value, place)
    return value.term if isinstance(value, Argument) else value


def expanded(context: Context, definition: Definition, values: Sequence[Meaning], place: Place) -> Term:
    """One use of a definition, as an `abbreviation`."""
    key = tuple(values)
    if key not in definition.uses:
        given = {each.name: value for each, value in zip(definition.parameters, values, strict=True)}
        try:
            body = read_body(context, definition.scope, definition.body, given)
            _refuse_capture(context, definition, given, body, place)
        except ScriptError as error:
            cause = error.cause if isinstance(error, _UseError) else error.problem.message
            failure = _UseError(place, f"in this use of `{definition.symbol.name}`: {cause}", error.problem.help)
            failure.cause = cause
            raise failure from None
        displayed = [shown(context, value, place) for value in values]
        definition.uses[key] = make("abbreviation", (body, *displayed), definition.symbol)
    return definition.uses[key]


def _refuse_capture(
    context: Context, definition: Definition, given: dict[str, Meaning], body: Term, place: Place
) -> None:
    """After `define p(x) = P(X = x)`, `p(X)` would be `P(X = X)`, and not the mass function at a random point."""
    for parameter in definition.parameters:
        value, declared = given[parameter.name], parameter.placeholder
        if not (isinstance(value, Argument) and isinstance(declared, Argument)):
            continue
        if not value.term.random or declared.term.random:
            continue
        if parameter.kind is None:
            captured = _meets_itself(value.term, body)
        else:
            fixed, sizes = context.fresh(parameter.name, parameter.kind), shape(value.term)
            stand_in = Argument(node("shaped", fixed, *sizes) if sizes else fixed)
            general = read_body(context, definition.scope, definition.body, given | {parameter.name: stand_in})
            captured = not _can_stand_for(value.term, fixed, general)
        if captured:
            help = (
                f"sum over its values; if it is to be averaged too, declare it as in `{parameter.name} : random real`"
            )
            raise ScriptError(place, f"a random value cannot stand for `{parameter.name}` under `P` or `E`", help)


def _meets_itself(value: Term, body: Term) -> bool:
    """Whether `value` is compared with itself within a probability or a moment."""
    means = [part for part in body.subterms() if part.op in ("P", "E", "Var", "Cov")]
    relations = [part for mean in means for part in mean.subterms() if part.op in RELATIONS]
    return any(all(unabbreviated(side) is unabbreviated(value) for side in each.args) for each in relations)


def _can_stand_for(value: Term, variable: Term, body: Term) -> bool:
    try:
        substitute(body, {variable: value})
    except CaptureError:
        return False
    return True


def _argument(context: Context, parameter: Parameter, tree: Syntax) -> Meaning:
    target = callable_named(context, tree)
    wants_function = isinstance(parameter.placeholder, Family)
    if parameter.kind is not None and not wants_function:
        return Argument(context.of_kind(tree, parameter.kind))
    if target:
        return target
    term = context.term(tree)
    if wants_function and not context.is_vague(term):
        raise ScriptError(tree, f"expected the name of a family or function, for `{parameter.name}`")
    return Argument(term)


def _apply(context: Context, target: Family | Definition, tree: Syntax, trees: Sequence[Syntax]) -> Term:
    symbol, help = _symbol(target), f"write `{_pattern(target)}`"
    if symbol.sort.indexed != (tree.data == "index"):
        raise ScriptError(tree, f"`{symbol.name}` takes {'square' if symbol.sort.indexed else 'round'} brackets", help)
    if len(trees) != len(target.parameters):
        count = len(target.parameters)
        wanted = counted(count, "index", "indices") if symbol.sort.indexed else counted(count, "argument")
        raise ScriptError(tree, f"`{symbol.name}` takes {wanted}, not {len(trees)}", help)
    if isinstance(target, Family):
        return applied(target, [context.of_kind(each, Kind.ELEMENT) for each in trees])
    values = [_argument(context, parameter, each) for parameter, each in zip(target.parameters, trees, strict=True)]
    return expanded(context, target, values, tree)


def _name(context: Context, tree: Syntax) -> Term:
    (name,) = tree.children
    meaning = context.meaning(name)
    if isinstance(meaning, Family | Definition) and meaning.parameters:
        wanted = "indices" if _symbol(meaning).sort.indexed else "arguments"
        raise ScriptError(tree, f"`{name}` needs its {wanted}", f"write `{_pattern(meaning)}`")
    return expanded(context, meaning, (), tree) if isinstance(meaning, Definition) else shown(context, meaning, tree)


def _call(context: Context, tree: Syntax) -> Term:
    name = tree.children[0]
    builtin = context.reading.builtins.get(name.value)
    if builtin and context.scope.get(name.value) is None:
        return builtin(context, tree)
    meaning = context.meaning(name)
    if isinstance(meaning, Family | Definition) and meaning.parameters:
        return _apply(context, meaning, tree, arguments(tree, 1, None))
    head = _name(context, rewritten(tree, "name", [name]))
    if context.is_vague(head):
        trees = [each for each in tree.children[1].children if each.data != "generator"]
        return node("apply", head, *map(context.term, trees))
    help = f"to multiply, write `{name} * (...)`"
    if builtin:
        help = f"your `{name}` hides the built-in function: rename it, or {help}"
    raise ScriptError(name, f"`{name}` is {NOUNS[head.kind]}, not a function", help)


def _index(context: Context, tree: Syntax) -> Term:
    head, *trees = tree.children
    if target := callable_named(context, head):
        return _apply(context, target, tree, trees)
    if head.data == "name" and (name := head.children[0]) in context.reading.builtins and not context.scope.get(name):
        raise ScriptError(tree, f"`{name}` takes round brackets", f"write `{name}(...)`")
    term = context.term(head)
    if term.kind is Kind.MATRIX and (shape(term) or not context.is_vague(term)):
        return _entry(context, term, tree)
    indices = [context.of_kind(each, Kind.ELEMENT) for each in trees]
    if context.is_vague(term):
        return node("item" if len(indices) == 1 else "entry", term, *indices)
    if term.kind is Kind.ELEMENT and len(indices) == 1:
        return node("item", term, *indices)
    help = "a family is declared with its indices: `let a[i] : real`" if is_number(term) else ""
    raise ScriptError(tree, f"{NOUNS[term.kind]} cannot take {counted(len(indices), 'index', 'indices')}", help)


def _entry(context: Context, matrix: Term, tree: Syntax) -> Term:
    rows, columns = shape_at(matrix, tree)
    indices = [context.number(each) for each in tree.children[1:]]
    if len(indices) == 1 and ONE in (rows, columns):
        indices = [*indices, ONE] if columns is ONE else [ONE, *indices]
    if len(indices) != 2:
        wanted = "one index" if columns is ONE else "two indices"
        raise ScriptError(tree, f"{described(matrix)} takes {wanted}, not {len(indices)}")
    return node("entry", matrix, *indices)


def _hole(context: Context, tree: Syntax) -> Term:
    return context.fresh(HOLE, vague=True)


RULES: dict[str, Rule] = {"name": _name, "call": _call, "index": _index, "hole": _hole}
