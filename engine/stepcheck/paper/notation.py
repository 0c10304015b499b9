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
from stepcheck.tex.caveats import note_hints
from stepcheck.tex.forms import Form
from stepcheck.tex.formulas import Notation
from stepcheck.tex.glossary import Glossary
from stepcheck.tex.keys import is_capital, key_of, symbols
from stepcheck.tex.meaning import Interpreter
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import Usage, stem

_PROPERTIES = {r"positive[ -]definite": "posdef", "symmetric": "symmetric", "invertible": "invertible"}
_RANDOM = re.compile(r"\b(?:random(?: \w+)?|stochastic|stopping time)(?: of)? ?;")
_MATRIX = re.compile(r"\b(?:Hessian|preconditioner|Gramian|Laplacian|projector) ?;|;matrix$")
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
    usage.base = prose.base_of_logarithms(passages, earlier.usage.base)
    usage.has_scales = prose.has_scales(passages)
    usage.guesses.update(["the arithmetic may be modular"] * prose.has_modular_arithmetic(passages))
    notation = Notation(usage, Glossary(inherited=earlier.glossary.inherited | _arrays(earlier.glossary)))
    sized = [each for said in prose.descriptions(passages) for each in _describe(notation, said, mentions)]
    phrases = notation.phrases(formulas)
    lone = [each for written in mentions.values() for each in written if each.kind != "relation"]
    note_hints([*phrases, *notation.phrases(lone)], usage)
    sized += [each for phrase in phrases for each in _spaces(phrase)]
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


def _describe(notation: Notation, said: prose.Declaration, mentions: Mapping[int, list[Node]]) -> Sized:
    """Note the words for each name. A capital that follows `n \\times p` is a matrix."""
    glossary, sized = notation.glossary, Sized()
    before = mentions.get(said.size, []) if said.size is not None else []
    sizes = notation.phrases(size for size in before if any(each.text == "times" for each in size.kids))
    for written in [mentions[place] for place in said.passages if mentions.get(place)]:
        words = f"{said.words};{_space(written[-1])}"
        for name in notation.phrases(each.kids[0] if each.kind == "relation" else each for each in written):
            if name.kind == "pow" and name.kids[0].kind == "symbol":
                notation.usage.describe(f"{name.kids[0].text}^", words)
            elif name.kind in ("symbol", "number"):
                notation.usage.describe(name.text, words)
            if name.kind == "symbol" and _RANDOM.search(words):
                glossary.random.add(key_of(name))
            if name.kind == "symbol" and is_capital(name.text):
                sized += [(name, _factors(size)) for size in sizes]
                if _MATRIX.search(words):
                    glossary.inherited[key_of(name)] = "matrix"
    return sized


def _space(formula: Node) -> str:
    """In words, what `z, w \\in \\mathbb{C}` or `A, B \\succ 0` says of all its names."""
    if formula.kind != "relation":
        return ""
    sign, space = formula.kids[1:3]
    if sign.text == "member" and stem(space) == "C_bb":
        return "complex"
    is_table = stem(space) == "S_bb" or (stem(space) == "R_bb" and any(each.text == "times" for each in space.walk()))
    return "matrix" * ((sign.text == "member" and is_table) or (sign.text == "ordered" and space.text == "0"))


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
    noun = re.search(r"(vector|matri|operator|scalar|integer)\w*$", words)
    if not noun or re.search(r"\brow\b", words):
        return []
    forms: dict[str, Form] = {"vector": "column", "matri": "matrix", "operator": "matrix"}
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
    return own if _keeps_order(phrases, known, glossary) else notation


def _keeps_order(phrases: Sequence[Node], known: Glossary, own: Glossary) -> bool:
    """Whether at most one matrix has become a number, since one matrix commutes with numbers."""
    arrays = {key_of(each) for phrase in phrases for each in symbols(phrase)} & _arrays(known).keys()
    return len(arrays - _arrays(own).keys()) < 2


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
        if phrases and _keeps_order(phrases, known, alone.glossary):
            alone.settle([link.formula])
            setting = alone.setting(link.formula, subject)
            term = alone.read(link.formula, setting).term
            link.notation, link.setting, link.unread = alone, setting, ""
            return term
    return None
