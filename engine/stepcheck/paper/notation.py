"""Working out a section's notation from its prose and its formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from stepcheck.paper import prose
from stepcheck.paper.directives import Directives
from stepcheck.paper.links import Link
from stepcheck.paper.passages import Passage
from stepcheck.terms import Term
from stepcheck.tex.forms import Form
from stepcheck.tex.formulas import Notation
from stepcheck.tex.glossary import Glossary
from stepcheck.tex.keys import key_of, symbols
from stepcheck.tex.meaning import Interpreter
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import Usage, stem

_PROPERTIES = {r"positive[ -]definite": "posdef", "symmetric": "symmetric", "invertible": "invertible"}
Sized = list[tuple[Node, Sequence[Node]]]  # symbols, each with its sizes


def notation_of(
    passages: Sequence[Passage],
    mentions: Mapping[int, list[Node]],
    formulas: Sequence[Node],
    earlier: Notation,
    directives: Directives,
) -> tuple[Notation, list[tuple[int, Node]]]:
    """Also what the prose asserts, by passage. `mentions` has the formulas of each inline passage."""
    usage = Usage(meanings=dict(earlier.usage.meanings)).survey(formulas)
    usage.applied |= earlier.usage.applied - usage.bare
    for place, meaning in prose.named_functions(passages):
        for formula in mentions.get(place, [])[:1]:
            usage.meanings[stem(formula.kids[0] if formula.kind == "row" else formula)] = meaning
    notation = Notation(usage, Glossary(inherited=earlier.glossary.inherited | _arrays(earlier.glossary)))
    phrases = notation.phrases(formulas)
    sized = [each for phrase in phrases for each in _spaces(phrase)]
    facts = []
    for declaration in prose.declarations(passages):
        written = [formula for place in declaration.passages for formula in mentions.get(place, [])]
        names = [each.kids[0] if each.kind == "relation" else each for each in written]
        named = [each for each in notation.phrases(names) if each.kind == "symbol"]
        sizes = notation.phrases(mentions.get(declaration.size, []) if declaration.size is not None else [])
        sized += _declare(notation.glossary, named, declaration.words, sizes)
        facts += [(declaration.passages[-1], fact) for fact in _facts(names, declaration.words)]
    for symbol, dimensions in sized:
        is_vector = dimensions[1:] in ([], [Node("number", "1")])
        notation.glossary.forms[key_of(symbol)] = "column" if is_vector else "matrix"
        notation.glossary.sizes.update(key_of(each) for size in dimensions for each in symbols(size))
    directives.declare(notation.glossary)
    notation.glossary.survey(phrases)
    _fix_sizes(notation.glossary, [*sized, *_normalisers(phrases, notation.glossary)])
    notation.settle(formulas)
    return notation, facts


def _arrays(glossary: Glossary) -> dict[str, Form]:
    return {key: form for key, form in glossary.forms.items() if form != "number"}


def _spaces(phrase: Node) -> Iterator[tuple[Node, Sequence[Node]]]:
    """From `A \\in \\mathbb{R}^{n \\times p}`."""
    if phrase[:2] == ("relation", "member") and phrase.kids[0].kind == "symbol":
        space = phrase.kids[1]
        if space.kind == "pow" and space.kids[0] == Node("symbol", "R_bb"):
            yield phrase.kids[0], _factors(space.kids[1])


def _factors(size: Node) -> list[Node]:
    return list(size.kids[:2]) if size.kind == "mul" else [size]


def _declare(glossary: Glossary, named: list[Node], words: str, sizes: list[Node]) -> Sized:
    keys = list(map(key_of, named))
    if "random" in words:
        glossary.random.update(keys)
    elif re.search(r"constant|fixed|deterministic", words):
        glossary.fixed.update(keys)
    noun = re.search(r"(vector|matri|scalar|integer)\w*$", words)
    if not noun or re.search(r"\brow\b", words):
        return []
    forms: dict[str, Form] = {"vector": "column", "matri": "matrix"}
    glossary.forms |= dict.fromkeys(keys, forms.get(noun[1], "number"))
    glossary.integers.update(keys if noun[1] == "integer" else ())
    dimensions = _factors(sizes[0]) if sizes and noun[1] in forms else []
    fits = len(dimensions) == 2 or (len(dimensions) == 1 and noun[1] == "vector")
    return [(each, dimensions) for each in named] if fits else []


def _facts(names: list[Node], words: str) -> Iterator[Node]:
    for said, name in _PROPERTIES.items():
        if re.search(said, words):
            yield from (Node("property", name, (each,)) for each in names)
    if "independent" in words and len(names) > 1:
        yield Node("property", "independent", tuple(names))


def _normalisers(phrases: Sequence[Node], glossary: Glossary) -> Sized:
    """In `(2 \\pi)^n |\\Sigma|`, n is the size of the matrix."""
    two_pi = Node("mul", "", (Node("number", "2"), Node("constant", "pi")))
    found: Sized = []
    for product in [each for phrase in phrases for each in phrase.walk() if each.kind == "mul" and len(each.kids) == 2]:
        power, volume = product.kids
        if power.kind == "pow" and power.kids[0] == two_pi and power.kids[1].kind == "symbol" and volume.kind == "abs":
            glossary.sizes.add(key_of(power.kids[1]))
            found.append((volume.kids[0], [power.kids[1]] * 2))
    return found


def _fix_sizes(glossary: Glossary, sized: Sized) -> None:
    reader = Interpreter(glossary)
    for phrase, sizes in sized:
        with suppress(Unreadable):
            for actual, size in zip(reader.shapes.of(reader.term(phrase)), sizes, strict=False):
                reader.shapes.unify(actual, reader.number(size))


def _uncontested(notation: Notation, formula: Node) -> Notation:
    """A letter that the section uses in two ways is taken as this formula alone shows it."""
    known = notation.glossary
    phrases = notation.phrases([formula]) if known.contested else []
    if known.contested.isdisjoint(key_of(each) for phrase in phrases for each in symbols(phrase)):
        return notation
    forms = {key: form for key, form in known.forms.items() if key not in known.contested}
    glossary = Glossary(forms, integers=set(known.integers), random=set(known.random), fixed=set(known.fixed))
    own = Notation(notation.usage, glossary.survey(phrases))
    own.settle([formula])
    return own


def interpret(link: Link, notation: Notation) -> Term | None:
    """Give the link its notation, and read it. A formula that uses one letter in a way of its own is read alone."""
    if link.stated:
        link.notation = notation
        return Interpreter(notation.glossary).adopted(link.stated)
    subject = link.first.formula.kids[0] if link.first.relation else NOTHING
    notation = _uncontested(notation, link.formula)
    try:
        link.notation, link.setting = notation, notation.setting(link.formula, subject)
        return notation.read(link.formula, link.setting).term
    except Unreadable as error:
        link.unread = str(error)
    with suppress(Unreadable):
        phrases = notation.phrases([link.formula])
        known = notation.glossary
        alone = Notation(notation.usage, Glossary(random=set(known.random), fixed=set(known.fixed)).survey(phrases))
        lost = {key_of(each) for phrase in phrases for each in symbols(phrase)} & _arrays(known).keys()
        if phrases and len(lost - _arrays(alone.glossary).keys()) < 2:  # one matrix commutes with numbers
            alone.settle([link.formula])
            setting = alone.setting(link.formula, subject)
            term = alone.read(link.formula, setting).term
            link.notation, link.setting, link.unread = alone, setting, ""
            return term
    return None
