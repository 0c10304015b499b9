"""Expectations, probabilities and densities, and what is random in a step."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from stepcheck.terms import DISTRIBUTIONS, TRUE, TWO, Kind, Term, conjunction, equal, make, mul, node
from stepcheck.tex.glossary import CHANCE, Glossary
from stepcheck.tex.idioms import difference
from stepcheck.tex.keys import is_capital, key_of, symbols
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.vocabulary import DISCRETE

if TYPE_CHECKING:
    from stepcheck.tex.meaning import Interpreter


class Setting(NamedTuple):
    """What is random in one step. In a step with no expectation or probability, nothing needs to be."""

    chance: bool = False
    measure: Node = NOTHING  # the subscript of its first expectation
    drawn: frozenset[str] = frozenset()  # the variables of that measure, if they are known
    subject: Node = NOTHING  # the head of the chain, for a proportionality

    def is_random(self, key: str, glossary: Glossary) -> bool:
        if not self.chance or key in glossary.sizes:
            return False
        if self.drawn:
            return key in self.drawn or not self.drawn.isdisjoint(glossary.uses.get(key, ()))
        return key in glossary.random or not (key in glossary.fixed or key in glossary.integers)


def setting_of(phrase: Node, glossary: Glossary, subject: Node = NOTHING) -> Setting:
    nodes = list(phrase.walk())
    measures = [each.kids[2] for each in nodes if each.kind == "moment" and each.kids[2] is not NOTHING]
    measures += [each.kids[0] for each in nodes if each.kind == "divergence" and _density(each.kids[0], glossary)]
    measure = next(iter(measures), NOTHING)
    drawn = frozenset(map(key_of, _drawn(measure, glossary)))
    subject = subject if phrase.text == "propto" else NOTHING
    has_chance = any(each.kind in CHANCE or each[:2] == ("property", "independent") for each in nodes)
    return Setting(has_chance or bool(measures), measure, drawn, subject)


def _density(measure: Node, glossary: Glossary) -> Node | None:
    """`q(z)`, from `q(z)`, `q` or `z ~ q(z)`."""
    if measure.kind == "relation":
        value, law = measure.kids
        return Node("call", f"{value.text}|", (law, value)) if law.kind == "symbol" else _density(law, glossary)
    if measure.kind == "symbol":
        return glossary.densities.get(measure.text)
    return measure if measure.kind == "call" and (measure.text or len(measure.kids) == 2) else None


def _drawn(measure: Node, glossary: Glossary) -> list[Node]:
    if measure.kind == "relation":
        return list(symbols(measure.kids[0]))
    density = _density(measure, glossary)
    values = density.kids[1 : 2 + density.text.partition("|")[0].count(",")] if density else ()
    return [each for value in values for each in symbols(value)]


def term(reader: Interpreter, phrase: Node) -> Term:
    if phrase.kind == "density":
        return _pdf(reader, phrase)
    if phrase.kind == "divergence":
        return _divergence(reader, phrase)
    if phrase.kind == "moment":
        return _moment(reader, phrase) if reader.setting.chance else reader.opaque(phrase)
    try:
        events = conjunction(*map(reader.statement, phrase.kids[0].kids))
        return node("P", events, _given(reader, phrase.kids[1].kids)) if events.random else reader.opaque(phrase)
    except Unreadable:
        return reader.opaque(phrase)


def _given(reader: Interpreter, phrases: Iterable[Node]) -> Term:
    terms = [reader.term(each) for each in phrases]
    if all(each.kind is Kind.BOOL for each in terms):
        return conjunction(*terms)
    if any(each.kind is Kind.BOOL or not each.random for each in terms):
        raise Unreadable("an expectation given something that is not random")
    return node("given", *terms)


def _moment(reader: Interpreter, phrase: Node) -> Term:
    name, (values, given, measure) = phrase.text, phrase.kids
    setting, glossary = reader.setting, reader.glossary
    is_own = measure in (NOTHING, setting.measure) or (setting.measure is NOTHING and len(glossary.measures) == 1)
    if measure != setting.measure and any(_is_conditional(each, values) for each in (measure, setting.measure)):
        return reader.opaque(phrase)
    if len(values.kids) > 1 + (name == "Cov"):
        return reader.opaque(phrase)
    if not is_own:
        weighted = name == "E" and not given.kids and _weighted(reader, values.kids[0], measure)
        return weighted or reader.opaque(phrase)
    terms = [reader.value(each) for each in values.kids]
    if len(terms) == 2 and Kind.MATRIX in (terms[0].kind, terms[1].kind):
        for each in terms:
            reader.shapes.of(each)
    if name != "E" and not any(each.random for each in terms):
        reader.guesses.add("it is not clear what is random")
        return reader.opaque(phrase)
    try:
        condition = _given(reader, given.kids)
    except Unreadable:
        return reader.opaque(phrase)
    return node("Var" if name == "Cov" and len(terms) == 1 else name, *terms, condition)


def _is_conditional(measure: Node, values: Node) -> bool:
    """`E_t` is a mean given the past, and `E_X[XY]` one given Y, so a plain `E` is not short for them."""
    letters, capitals = (
        {each.text for each in symbols(measure)},
        {each for each in symbols(values) if is_capital(each.text)},
    )
    if measure in capitals:
        return len(capitals) > 1
    return measure.kind in ("symbol", "add", "number") and letters <= {"t", "s", "k", "n", "i", "F_cal", "F_cal_t"}


def _weighted(reader: Interpreter, value: Node, measure: Node | None) -> Term | None:
    """The integral of `value` against another density of the step's random variables, or against none."""
    setting, glossary = reader.setting, reader.glossary
    own, other = _density(setting.measure, glossary), measure and _density(measure, glossary)
    if not own or (measure and (not other or frozenset(map(key_of, _drawn(measure, glossary))) != setting.drawn)):
        return None
    if other == own:
        return node("E", reader.value(value), TRUE)
    if other:
        reader.guesses.add("nothing says that the second density has a total of 1")
    weighted = Node("mul", "", (other, value)) if other else value
    return node("E", reader.value(Node("div", "", (weighted, own))), TRUE)


def as_mean(reader: Interpreter, integral: Node) -> Term | None:
    """Beside an expectation under q, the integral of g over all values is the mean of g / q."""
    name, domain, body = integral.kids
    covers = reader.setting.drawn == {key_of(name)} and domain.kind in ("whole", "symbol")
    return _weighted(reader, body, None) if covers else None


def _divergence(reader: Interpreter, phrase: Node) -> Term:
    first, second = phrase.kids
    if first.kind == second.kind == "law" and all(
        reader.glossary.form(each.kids[0]) != "column" for each in phrase.kids
    ):
        return node("KL", law(reader, first), law(reader, second))
    ratio = Node("function", "log", (Node("div", "", phrase.kids),))
    return (first.kind == second.kind == "call" and _weighted(reader, ratio, first)) or reader.opaque(phrase)


def law(reader: Interpreter, phrase: Node) -> Term:
    if phrase.kind != "law" or DISTRIBUTIONS[phrase.text] != len(phrase.kids):
        raise Unreadable("a distribution that is not known")
    if phrase.text in ("Gamma", "Exponential") or phrase.kids[-1] == Node("symbol", "sigma"):
        reader.guesses.add("the distribution has more than one usual set of parameters")
    return node(phrase.text, *map(reader.number, phrase.kids))


def distributed(reader: Interpreter, value: Term, named: Node) -> Term:
    """Of a normal vector, only the mean and the covariance are kept."""
    if value.kind is not Kind.MATRIX:
        return node("distributed", value, law(reader, named))
    if named[:2] != ("law", "Normal") or len(named.kids) != 2:
        raise Unreadable("a distribution that is not known")
    mean = equal(*reader.shapes.alike([node("E", value, TRUE), reader.value(named.kids[0])]))
    spread = equal(*reader.shapes.alike([node("Var", value, TRUE), reader.value(named.kids[1])]))
    if not value.random:
        return TRUE
    reader.conventions[spread] = "the covariance of a normal vector"
    return mean


def _pdf(reader: Interpreter, phrase: Node) -> Term:
    named, *values = phrase.kids
    if len(values) != 1 or DISTRIBUTIONS[named.text] != len(named.kids):
        return reader.opaque(phrase)
    value, shapes = reader.value(values[0]), reader.shapes
    if value.kind is not Kind.MATRIX or named.text != "Normal":
        return node("pmf" if named.text in DISCRETE else "pdf", law(reader, named), shapes.number(value))
    gap = reader.value(difference(values[0], named.kids[0]))
    spread = shapes.square(reader.value(named.kids[1]))
    distance = shapes.number(shapes.product([node("transpose", gap), node("inv", spread), gap]))
    volume = mul(node("pow", mul(TWO, make("pi")), shapes.of(gap)[0]), node("det", spread))
    return node("div", node("exp", node("neg", node("div", distance, TWO))), node("sqrt", volume))
