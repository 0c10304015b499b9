"""Comments that speak to the checker: `% stepcheck: skip`, or a statement of the script language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from stepcheck.paper.links import Link, Role
from stepcheck.paper.passages import Passage
from stepcheck.paper.sources import PaperError
from stepcheck.script import parse_script
from stepcheck.script.model import Assume, Axiom, Chain, Define, Item, Let
from stepcheck.terms import WHOLE, Kind, Term, equal, node, shape, variable
from stepcheck.tex.glossary import Glossary
from stepcheck.tex.keys import key_of_variable
from stepcheck.tex.meaning import Interpreter

MOST_DECLARATIONS = 200
_ALLOWED = "a comment may hold `skip`, `let`, `assume`, `define`, `axiom` or a chain"
_UNDECLARED = re.compile(r"`(\w+)` is not declared")


@dataclass
class Directives:
    _declarations: list[str] = field(default_factory=list)
    _declared: list[Term] = field(default_factory=list)  # each as it is written
    _skipping: bool = False

    def skips(self) -> bool:
        """Whether to pass over the display that has been reached."""
        skipping, self._skipping = self._skipping, False
        return skipping

    def read(self, passage: Passage) -> Iterator[Link]:
        if passage.before == "skip":
            self._skipping = True
            return
        for item in self._items(passage):
            if isinstance(item, Let):
                self._declared += item.written
                self._declarations.append(passage.before)
            role = Role.PLAIN if isinstance(item, Chain) else Role.PREMISE
            yield from (Link(passage.place, role=role, stated=each) for each in _statements(item, passage))

    def _items(self, passage: Passage) -> list[Item]:
        """A name that no comment declares is a number, and a whole one if it stands in a declaration."""
        if len(self._declarations) > MOST_DECLARATIONS:
            raise PaperError(passage.place, f"a paper may have at most {MOST_DECLARATIONS} `let` comments")
        if re.search(r"\bimport\b", passage.before):  # before it is parsed, which would open the file
            raise PaperError(passage.place, _ALLOWED)
        text, lines = passage.before, self._declarations
        problems = parse_script("\n".join([*lines, text])).problems
        names = [found[1] for each in problems if (found := _UNDECLARED.fullmatch(each.message))]
        implied = [f"let {name} : {'nat' if text.startswith('let') else 'real'}" for name in names]
        preamble = "".join(f"{line}\n" for line in [*lines, *implied])
        script = parse_script(preamble + text)
        if script.problems:
            raise PaperError(passage.place, f"in this comment: {script.problems[0].message}", script.problems[0].help)
        self._declarations += implied * text.startswith("let")
        return list(script.items[len(parse_script(preamble).items) :])

    def declare(self, glossary: Glossary) -> None:
        for written in self._declared:
            own = next(part for part in written.subterms() if part.op == "variable")
            key, sizes = key_of_variable(own), shape(written)
            glossary.forms[key] = "number" if not sizes else "column" if sizes[1].data == 1 else "matrix"
            (glossary.random if own.random and own.kind is not Kind.BOOL else glossary.fixed).add(key)
            glossary.integers.update([key] * (own.kind in WHOLE))
            glossary.events.update([key] * (own.kind is Kind.BOOL))
            glossary.sizes.update(key_of_variable(each) for size in sizes or () for each in size.free)
            glossary.sizes.update([key] * (own.kind is Kind.NAT and not own.random))
            if sizes and written.args[0] is own:
                reader = Interpreter(glossary)
                for actual, size in zip(shape(reader.named(key, key, [], True)) or (), sizes, strict=False):
                    glossary.shapes.unify(actual, reader.adopted(size))


def _statements(item: Item, passage: Passage) -> list[Term]:
    match item:
        case Let():
            return list(item.facts)
        case Assume() | Axiom():
            return [item.statement]
        case Chain():
            return [step.claim for step in item.steps]
        case Define(head=head):
            body, *parameters = head.args
            name = variable(head.data.name, head.data.sort._replace(kind=body.kind))
            named = node("apply", name, *parameters) if parameters else name
            return [equal(node("shaped", named, *sizes) if (sizes := shape(body)) else named, body)]
    raise PaperError(passage.place, _ALLOWED)
