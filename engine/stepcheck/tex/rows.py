"""The order of operations in a row of factors: how far a logarithm, a sum, an integral or a derivative reaches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stepcheck.tex import calculus, calls
from stepcheck.tex.ellipses import elided
from stepcheck.tex.extents import extents_of, variable_of
from stepcheck.tex.idioms import INFINITE, MINUS_ONE, UNIT
from stepcheck.tex.neutral import WHOLE, holds_arguments, items_of, joined, mentions, scripts_of
from stepcheck.tex.syntax import NOTHING, Node
from stepcheck.tex.tokens import Unreadable
from stepcheck.tex.usage import is_raised_twice, is_simple, stem, unwrapped

if TYPE_CHECKING:
    from stepcheck.tex.phrases import Phraser

BASES = ("2", "10")  # that a plain `log` may have, each a kind of doubt
MOST_OPERATORS = 200
_UNMODELLED = {"kron": "a Kronecker product", "hadamard": "an entrywise product", "compose": "a composition"}


def bracketed_mean(phraser: Phraser, inside: Node, measure: Node) -> Node:
    """`<x>` is a mean, and `<x, y>` an inner product."""
    entries = phraser.listed(inside)
    if len(entries) == 2 and inside.kids[1].text == ",":
        return Node("mul", "", (Node("transpose", "", entries[:1]), entries[1]))
    return calls.moment(phraser, "E", inside, measure)


def evaluated(phraser: Phraser, body: Node, below: Node, above: Node) -> Node:
    """`[body]_a^b` or `body|_{x = a}`."""
    ends = [phraser.phrase(end) for end in (above, below) if end is not NOTHING]
    named = [end.kids[0] for end in ends if end[:2] == ("relation", "eq")]
    named += [node for name in phraser.usage.integrated for node in body.walk() if node == Node("symbol", name)]
    if not named or any(end.kind == "tuple" for end in ends):
        raise Unreadable("an evaluation that does not name its variable")
    values = [Node("at", "", (named[0], end.kids[1] if end.kind == "relation" else end, body)) for end in ends]
    return values[0] if above is NOTHING else Node("add", "between", (values[0], Node("neg", "", (values[1],))))


class Row:
    """Each method takes what it reads from the front of `items`."""

    def __init__(self, phraser: Phraser, items: Sequence[Node]) -> None:
        self.phraser, self.items = phraser, list(items)
        if sum(unwrapped(item).kind in ("operator", "function") for item in items) > MOST_OPERATORS:
            raise Unreadable(f"a row of more than {MOST_OPERATORS} operators")

    @property
    def ahead(self) -> Node:
        return self.items[0] if self.items else NOTHING

    def inner(self, items: Sequence[Node]) -> Node:
        return Row(self.phraser, items).whole()

    def whole(self) -> Node:
        terms = [self._term()]
        while self.ahead.text in ("+", "-", "±"):
            terms.append(self._term())
        total = joined("add", elided("sum", terms))
        if not self.items:
            return total
        sign, rest = self.items.pop(0), self.whole()
        if sign.text == "without":
            return Node("and", "", (total, Node("not", "", (rest,))))
        return joined("or", elided("any", [total, *(rest.kids if rest.kind == "or" else [rest])]))

    def _term(self) -> Node:
        if self.ahead.text == "±":
            raise Unreadable("a `±`")
        if self.ahead.text not in ("+", "-"):
            return self.product()
        is_negative, term = self.items.pop(0).text == "-", self._term()
        return Node("neg", "", (term,)) if is_negative and term.kind != "dots" else term

    def product(self) -> Node:
        factors = [self.factor()]
        while self.items and self.ahead.kind != "sign":
            if unwrapped(self.ahead).kind == "evaluated":
                factors = [evaluated(self.phraser, joined("mul", factors), *scripts_of(self.items.pop(0)))]
                continue
            sign = self.items.pop(0).text if self.ahead.kind == "times" else "times"
            if sign in _UNMODELLED:
                raise Unreadable(_UNMODELLED[sign])
            if sign == "meet":
                rest = self.product()
                members = [joined("mul", factors), *(rest.kids if rest.kind == "and" else [rest])]
                return joined("and", elided("all", members))
            if sign == "/":
                factors = [Node("div", "", (joined("mul", factors), self._divisor()))]
            else:
                factors.append(self.factor())
        return joined("mul", elided("prod", factors))

    def _divisor(self) -> Node:
        """`a / 2b` is more often a / (2b) than ab / 2."""
        factors = [self.factor()]
        while self.is_juxtaposed() and self.phraser.choose("slash", is_simple(self.ahead)):
            factors.append(self.factor())
        return joined("mul", factors)

    def is_juxtaposed(self) -> bool:
        return unwrapped(self.ahead).kind not in ("nothing", "sign", "times", "evaluated")

    def factor(self) -> Node:
        if not self.items:
            raise Unreadable("an operator with nothing after it")
        if _is_slashed_derivative(self.items[:5]) and stem(self.ahead) not in self.phraser.usage.declared:
            self.items[:5] = [Node("frac", "", (joined("row", self.items[:2]), joined("row", self.items[3:5])))]
        item, phraser = self.items.pop(0), self.phraser
        core = unwrapped(item)
        if item.text in ("+", "-", "negation"):
            operand = self.factor()
            return operand if item.text == "+" else Node("neg" if item.text == "-" else "not", "", (operand,))
        if core.kind == "function":
            return self._function(item)
        if core.kind == "operator":
            return self._operator(item)
        if calculus.differentiates(item):
            return calculus.derivative(self, item)
        is_mixed = item.kind == "number" and [each.kind for each in self.ahead.walk()] == ["frac", "number", "number"]
        if is_mixed and phraser.choose("mixed", False):
            return Node("add", "", (item, self.factor()))
        if stem(item) == "nabla":
            return calculus.gradient(self, item)
        if (stem(item) == "count" or item == Node("letter", "Delta")) and stem(self.ahead):  # #A and Δx are names
            self.items[0] = _prefixed(stem(item), self.ahead)
            return self.factor()
        if stem(item) and not is_raised_twice(item) and (call := phraser.call(self, item)):
            return call
        return item if item.kind == "dots" else phraser.phrase(item)

    def rescripted(self, bracket: Node, value: Node) -> Node:
        """`value` with the scripts and factorials that follow a bracket."""
        if bracket.kind == "fence":
            return value
        inner = self.rescripted(bracket.kids[0], value)
        if bracket.kind == "factorial":
            return Node("factorial", "", (inner,))
        if bracket.kids[1] is not NOTHING:
            inner = self.phraser.entry(inner, bracket.kids[1])
        return self.phraser.scripted(bracket, inner)

    def _function(self, item: Node) -> Node:
        name, (base, exponent), phraser = unwrapped(item).text, scripts_of(item), self.phraser
        bracket, outer = unwrapped(self.ahead), NOTHING
        if holds_arguments(bracket):
            written = self.items.pop(0)
            is_inside = name in ("log", "ln", "det", "trace") and not is_simple(bracket.kids[0])
            if bracket.kids[0].kind == "list":
                return self.rescripted(written, Node("opaque", name, phraser.listed(bracket.kids[0])))
            if written is not bracket and phraser.choose("power", is_inside):
                argument = phraser.phrase(written)
            else:
                argument, outer = phraser.phrase(bracket.kids[0]), written
        else:
            argument = self.operand()
        if exponent is not NOTHING and phraser.phrase(exponent) == MINUS_ONE:
            name, exponent = f"a{name}", NOTHING
        if name == "log" and base is NOTHING and phraser.usage.base and phraser.choose("base", True):
            base = Node("number", phraser.usage.base)
        if name == "log" and base is NOTHING and any(each.kind == "number" for each in argument.walk()):
            base = next((Node("number", each) for each in BASES if phraser.choose(each, False)), NOTHING)
        value = Node("function", name, (argument,))
        if base is not NOTHING:
            value = Node("div", "", (value, Node("function", name, (phraser.phrase(base),))))
        value = value if exponent is NOTHING else Node("pow", "", (value, phraser.phrase(exponent)))
        return value if outer is NOTHING else self.rescripted(outer, value)

    def operand(self) -> Node:
        """What a function with no brackets takes: all of `2 \\pi x`, but only the first of `p(x) q(x)`."""
        factors = [self.factor()]
        while self.is_juxtaposed() and unwrapped(self.ahead).kind not in ("function", "operator"):
            is_run = factors[-1].kind in ("number", "symbol", "constant", "pow") and is_simple(self.ahead)
            is_call = len(self.items) > 1 and unwrapped(self.items[1]).kind == "fence"
            if not self.phraser.choose("reach", is_run and not is_call):
                break
            factors.append(self.factor())
        if self.ahead.text == "/" and self.phraser.choose("reach", False):
            self.items.pop(0)
            return Node("div", "", (joined("mul", factors), self.factor()))
        return joined("mul", factors)

    def _operator(self, item: Node) -> Node:
        name, (below, above), phraser = unwrapped(item).text, scripts_of(item), self.phraser
        if name == "arg":
            return Node("opaque", "arg", (self.factor(),))
        if name in ("integral", "iint"):
            self.items[:0] = [Node("operator", "integral")] * (name == "iint")
            return calculus.integral(self, below, above)
        if below is NOTHING and name in ("min", "max") and unwrapped(self.ahead).kind == "fence":
            bracket = self.items.pop(0)
            return self.rescripted(bracket, Node("function", name, phraser.listed(unwrapped(bracket).kids[0])))
        if below is NOTHING:
            below = self._unsaid_index(name)
        extents, written = extents_of(phraser, below, above)
        variables = [stem(extent.variable) for extent in extents]
        phraser.bound += variables
        domains = [domain_of(phraser, extent.below, extent.above) for extent in extents]
        conditions = [*[each for _, implied in domains for each in implied], *map(phraser.phrase, written)]
        body = self._body(name, set(variables))
        del phraser.bound[-len(variables) :]
        for extent, (domain, _) in reversed(list(zip(extents, domains, strict=True))):
            body, conditions = Node("big", name, (phraser.phrase(extent.variable), domain, body, *conditions)), []
        return body

    def _unsaid_index(self, name: str) -> Node:
        indices = [letter for item in self.items for letter in item.letters() if letter in self.phraser.usage.indices]
        if not indices:
            raise Unreadable(f"a `{name}` that does not name its variable")
        return Node("letter", indices[0])

    def _body(self, name: str, variables: set[str]) -> Node:
        """To the end of the product, and on through any terms that would otherwise leave the index free."""
        end = self.end_of_product(0)
        if name == "prod":
            last = max([0, *[place for place in range(end) if variables & set(self.items[place].letters())]])
            if last + 1 < end and self.items[last + 1].kind == "times" and self.phraser.choose("product", True):
                end = last + 1
        while end < len(self.items) and mentions(self.items[end : (further := self.end_of_product(end))], variables):
            may_be_free = name == "limit" or not variables.isdisjoint(self.phraser.usage.declared)
            if may_be_free and not self.phraser.choose("reach", True):
                break
            end = further
        body, self.items = self.items[:end], self.items[end:]
        return self.inner(body)

    def end_of_product(self, start: int) -> int:
        ends = range(start + 1, len(self.items))
        return next(
            (at for at in ends if self.items[at].kind == "sign" and self.items[at - 1].kind != "times"), len(self.items)
        )


def domain_of(phraser: Phraser, entry: Node, above: Node) -> tuple[Node, list[Node]]:
    """What an operator with these limits runs over, and any condition that they put on it."""
    phrase = phraser.phrase
    if entry.kind != "relation":
        known = phraser.usage.ranges.get(stem(entry))
        if above is not NOTHING:
            return Node("range", "", (UNIT, phrase(above))), []
        return domain_of(phraser, *known) if known and known[0].kind == "relation" else (WHOLE, [])
    signs, sides = [sign.text for sign in entry.kids[1::2]], entry.kids[::2]
    if signs == ["tends"]:
        *before, last = items_of(sides[1])
        below, mark = scripts_of(last)
        if side := {"plus": "+", "minus": "-"}.get(mark.text, ""):
            last = last.kids[0] if below is NOTHING else last._replace(kids=(*last.kids[:2], NOTHING))
        return Node("approach", side, (phrase(joined("row", [*before, last])),)), []
    if signs == ["member"] and sides[1][:2] == ("fence", "[") and sides[1].kids[0].kind != "list":  # [n]
        return Node("range", "", (UNIT, phrase(sides[1]))), []
    if signs == ["member"]:
        return phrase(sides[1]), []
    if signs == ["eq"] and above is not NOTHING:
        return Node("range", "", (phrase(sides[1]), phrase(above))), []
    if signs == ["le", "le"]:
        return Node("range", "", (phrase(sides[0]), phrase(sides[2]))), []
    if signs == ["ge"]:
        return Node("range", "", (phrase(sides[1]), INFINITE if above is NOTHING else phrase(above))), []
    return domain_of(phraser, variable_of(entry), above)[0], [phrase(entry)]


def _is_slashed_derivative(items: Sequence[Node]) -> bool:
    """As `dy/dx` is."""
    is_slashed = len(items) == 5 and items[2].text == "/" and stem(items[0]) == stem(items[3])
    return is_slashed and items[3].text in ("d", "d_up", "partial") and bool(stem(items[1]) and stem(items[4]))


def _prefixed(prefix: str, name: Node) -> Node:
    if name.kind == "letter":
        return name._replace(text=f"{prefix}_{name.text}")
    return name._replace(kids=(_prefixed(prefix, name.kids[0]), *name.kids[1:]))
