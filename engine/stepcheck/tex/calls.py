"""A name before a bracket: an expectation, a probability, a density, a known function, or the author's own."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import TYPE_CHECKING

from stepcheck.tex.idioms import MINUS_ONE, probability
from stepcheck.tex.keys import is_capital
from stepcheck.tex.neutral import holds_arguments, items_of, joined, scripts_of
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import is_label, stem, unwrapped
from stepcheck.tex.vocabulary import DIVERGENCES, LAWS, LETTERS, MOMENTS, PROBABILITIES

if TYPE_CHECKING:
    from stepcheck.tex.phrases import Phraser
    from stepcheck.tex.rows import Row

_DENSITY = re.compile(r"[pq](_(theta|phi|psi)(_vec)?)?")
_ORDER = re.compile(r"(?:O|o|Theta|Omega|poly|polylog|negl)(?:_up|_cal)?(?:_tilde)?")
_OTHER_PARAMETERS = {  # by law: the words for a last parameter, and the power of it that is the usual one
    "Normal": {"precision": MINUS_ONE, "standard deviation": Node("number", "2")},
    "Gamma": {r"(?<!inverse )scale": MINUS_ONE},
    "Exponential": {r"(?<!inverse )scale|\bmean": MINUS_ONE},
}
_STATEMENTS = ("relation", "and", "or", "not")


def call(row: Row, name: Node) -> Node | None:
    """None if the name is only a factor. Otherwise its arguments are taken from the row."""
    phraser, bracket = row.phraser, unwrapped(row.ahead)
    is_bracket = holds_arguments(bracket)
    operator = _moment_named(phraser, name, bracket)
    measure = name.kids[1] if name.kind == "scripted" else NOTHING
    takes_operand = not is_bracket and row.items and row.ahead.kind not in ("sign", "times")
    is_raised = scripts_of(name)[1] is not NOTHING
    if operator and (name.text.startswith("'") or (is_raised and takes_operand)):
        raise Unreadable("a mean with a mark above it")
    is_order = _ORDER.fullmatch(stem(name)) or (stem(name) == "omega" and "omega" not in phraser.usage.bare)
    if is_bracket and is_order and not phraser.usage.declared:  # two that look alike need not be equal
        raise Unreadable("an order of growth")
    if operator and takes_operand:
        return Node(
            "moment", operator, (Node("tuple", "", (row.operand(),)), Node("tuple"), _measure(phraser, measure))
        )
    if not is_bracket:
        return None
    if operator == "E" and not is_raised and (reach := _beyond_its_bracket(row)):
        value, row.items = joined("row", row.items[:reach]), row.items[reach:]
        return moment(phraser, operator, value, measure)
    inside = bracket.kids[0]
    if operator:
        value, rest = moment(phraser, operator, inside, measure), name
    else:
        symbol, rest = phraser.symbol(name)
        if symbol.kind != "symbol":
            return None
        if rest.kids[2].kind == "row" and [kid.text for kid in rest.kids[2].kids] == ["-", "1"]:
            if phraser.usage.key(name) in phraser.usage.bare:
                return None
            symbol, rest = symbol._replace(text=f"{symbol.text}_inv"), rest._replace(kids=(NOTHING,) * 3)
        if rest.kids[2].kind == "letter" and f"\\{rest.kids[2].text}" in LETTERS:  # as in V^\pi(s)
            symbol, rest = (
                symbol._replace(text=f"{symbol.text}_{rest.kids[2].text}"),
                rest._replace(kids=(NOTHING,) * 3),
            )
        if symbol.text.endswith("_up") and rest.text:  # a name in roman type is primed to make another
            symbol, rest = symbol._replace(text=symbol.text + "_prime" * len(rest.text)), rest._replace(text="")
        known = _known(phraser, symbol, inside)
        applies, in_doubt = phraser.usage.applies(name, bracket)
        if not known and not (phraser.choose("call", applies) if in_doubt else applies):
            return None
        value = known or _applied(phraser, symbol, inside)
        for _ in rest.text:
            value = Node("slope", "", (value,))
    if rest.kind == "scripted" and rest.kids[2].kind in ("letter", "row") and not is_label(rest.kids[2]):
        value = Node("opaque", "raised", (value, phraser.phrase(rest.kids[2])))  # f^n may be no power
    elif rest.kind == "scripted":
        value = phraser.scripted(rest._replace(text=""), value)
    return row.rescripted(row.items.pop(0), value)


def _beyond_its_bracket(row: Row) -> int:
    """How many items a mean takes in `E(X - a)^2` and `E(X - a)(Y - b)`; 0 if it takes only what is in its bracket."""
    first, inside = row.ahead, unwrapped(row.ahead).kids[0]
    brackets = list(takewhile(lambda item: unwrapped(item)[:2] == unwrapped(first)[:2], row.items))
    if inside.kind != "row" or (len(brackets) == 1 and scripts_of(first)[1].kind != "number"):
        return 0
    is_sum = any(item.kind == "sign" for item in items_of(inside)[1:])
    is_open = is_sum and not row.phraser.usage.declared  # a script's formulas are read as its reports print them
    return len(brackets) if is_open and row.phraser.choose("mean", unwrapped(first).text == "(") else 0


def _moment_named(phraser: Phraser, name: Node, bracket: Node) -> str:
    letter = stem(name)
    if letter in phraser.usage.declared:
        return ""
    if letter in ("E", "E_up", "E_vec") and bracket.kind != "fence":
        is_operator = phraser.usage.key(name) in phraser.usage.applied or is_capital(stem(bracket))
        return "E" * (letter == "E_up" and is_operator)
    if letter == "E":
        return "E" * (bracket.text == "[" or phraser.usage.key(name) not in phraser.usage.bare)
    return MOMENTS.get(letter, "")


def groups(phraser: Phraser, inside: Node, *separators: str) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The entries before the first of these separators, and those after it."""
    kids = inside.kids if inside.kind == "list" else (inside,)
    cut = next((at for at, kid in enumerate(kids) if kid.kind == "separator" and kid.text in separators), len(kids))
    before, after = (Node("list", "", half) for half in (kids[:cut], kids[cut + 1 :]))
    if any(kid.kind == "words" for kid in kids):
        return _statements(phraser, before), _statements(phraser, after) if after.kids else ()
    return phraser.listed(before), phraser.listed(after)


def _statements(phraser: Phraser, listed: Node) -> tuple[Node, ...]:
    phrase = phraser.phrase(listed)
    return phrase.kids if phrase.kind == "tuple" and not phrase.text else (phrase,)


def _measure(phraser: Phraser, script: Node) -> Node:
    return script if script is NOTHING else phraser.phrase(script)


def moment(phraser: Phraser, operator: str, inside: Node, measure: Node) -> Node:
    values, given = groups(phraser, inside, "|")
    return Node("moment", operator, (Node("tuple", "", values), Node("tuple", "", given), _measure(phraser, measure)))


def _known(phraser: Phraser, symbol: Node, inside: Node) -> Node | None:
    name, usage = symbol.text, phraser.usage
    if name in usage.declared:
        return None
    separators = [kid.text for kid in inside.kids if kid.kind == "separator"] if inside.kind == "list" else []
    count = len(separators) + 1
    if name in DIVERGENCES or ("‖" in separators and name in ("D", "D_up")):
        return Node("divergence", "", laws) if count == 2 == len(laws := phraser.listed(inside)) else None
    if name in LAWS or (name in ("N", "Gamma") and count > 1 + (name == "Gamma")):
        values, parameters = groups(phraser, inside, ";", "|")
        law = _law(phraser, LAWS.get(name, "Normal" if name == "N" else name), parameters or values)
        return Node("density", "", (law, *values)) if parameters else law
    meaning = usage.meanings.get(name) or {("Gamma", 1): "gamma", ("B_up", 2): "beta"}.get((name, count))
    if "Gamma" in usage.applied:
        meaning = meaning or {("psi", 1): "digamma", ("B", 2): "beta"}.get((name, count))
    if name in ("1_vec", "I_bb", "I_vec") and (name != "I_vec" or phraser.phrase(inside).kind in _STATEMENTS):
        meaning = "indicator"
    if meaning and not symbol.kids:
        return Node("function", meaning, phraser.listed(inside))
    if name in PROBABILITIES and not symbol.kids and (name != "p" or separators or "p" in usage.applied):
        events, given = groups(phraser, inside, "|")
        if any(_is_event(each, name == "p") for each in events):
            return probability(events, given)
    return None


def _law(phraser: Phraser, name: str, parameters: tuple[Node, ...]) -> Node:
    """With a rate or a variance last, whatever the prose says that its last parameter is."""
    for words, power in _OTHER_PARAMETERS.get(name, {}).items():
        is_scale = name == "Gamma" and phraser.usage.has_scales
        if parameters and (is_scale or (not parameters[-1].kids and phraser.usage.calls(parameters[-1].text, words))):
            parameters = (*parameters[:-1], Node("pow", "", (parameters[-1], power)))
    return Node("law", name, parameters)


def _is_event(phrase: Node, is_density: bool) -> bool:
    if phrase.kind == "big":
        return phrase.text != "each" or _is_event(phrase.kids[2], is_density)
    if phrase.kind == "opaque":
        return phrase.text == "bar"
    if phrase.kind == "symbol":
        return not is_density and (phrase.text[0].isupper() or phrase.text == "empty")
    return phrase.kind in _STATEMENTS and not (is_density and phrase.text == "eq")


def _applied(phraser: Phraser, symbol: Node, inside: Node) -> Node:
    """A density's letter is shared, so its name takes in those of its arguments: p(x) and p(y) are unrelated."""
    values, given = groups(phraser, inside, "|")
    is_density = symbol.text in PROBABILITIES or _DENSITY.fullmatch(symbol.text)
    if not given and (not is_density or symbol.text in phraser.usage.declared):
        return Node("call", "", (symbol, *values))
    left, right = (sorted(map(_argument, group)) for group in (values, given))
    signature = "|".join(",".join(name for name, _ in group) for group in (left, right))
    density = Node("call", signature, (symbol, *[value for _, value in left + right]))
    if phraser.orders.setdefault(density, values) != values:
        raise Unreadable(f"`{symbol.text}` with its arguments in two orders")
    return density


def _argument(phrase: Node) -> tuple[str, Node]:
    """What an argument of a density is called, and its value."""
    if phrase[:2] == ("relation", "eq") and phrase.kids[0].kind == "symbol":
        return phrase.kids[0].text.lower(), phrase.kids[1]
    names = [re.sub(r"_(hat|\d+)", "", node.text) for node in phrase.walk() if node.kind == "symbol"]
    return next(iter(names), "0"), phrase
