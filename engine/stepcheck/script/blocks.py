"""Statements to items: theorems, inductions and cases, each with its own scope."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Literal, TypeVar

from lark import Token

from stepcheck.script import chains, declarations
from stepcheck.script.context import Context, Definition, Meaning, Reading
from stepcheck.script.errors import MAX_BLOCK_DEPTH, Place, ScriptError, Syntax, collected, span_of
from stepcheck.script.model import (
    Assume,
    Axiom,
    Block,
    Case,
    Cases,
    Chain,
    Hint,
    Import,
    Induction,
    Item,
    Problem,
    Prose,
    Result,
    Script,
    Step,
)
from stepcheck.script.notes import Citable, Citations, NoteReader
from stepcheck.script.recalling import after, recalled
from stepcheck.script.scope import Scope
from stepcheck.script.syntax import Statement
from stepcheck.terms import ONE, TRUE, WHOLE, add


@dataclass(frozen=True)
class Module:
    """A script, with what it gives to one that imports it."""

    script: Script
    definitions: dict[str, Definition] = field(default_factory=dict)
    results: dict[str, Citable] = field(default_factory=dict)
    setting: Hashable = None


@dataclass(frozen=True)
class Frame:
    """The names in force in one block."""

    context: Context
    facts: Scope[Citable] = field(default_factory=Scope)
    serials: Scope[int] = field(default_factory=Scope)
    depth: int = 0

    def inner(self) -> Frame:
        return Frame(self.context.inner(), Scope(self.facts), Scope(self.serials), self.depth + 1)


_Read = TypeVar("_Read")
_ENDS_PROOF = frozenset({"qed", "theorem"})
_MISPLACED = {
    "show": ("`show` belongs once in each theorem or lemma", "open one with `theorem NAME` or `lemma NAME`"),
    "qed": ("this `qed` closes nothing", "remove it, or open a result with `theorem NAME`"),
    "case": ("`case` belongs in a proof, after `show`", "state the claim in a `theorem` first"),
    "induct": ("`induct` belongs in a proof, after `show`", "state the claim in a `theorem` first"),
    "base": ("`base` belongs once after each `induct`", "start with `induct n from 0`"),
    "step": ("`step` belongs once after each `induct`", "start with `induct n from 0`"),
}


class BlockReader:
    def __init__(self, reading: Reading, statements: Iterable[Statement], load: Callable[[Token], Module]) -> None:
        self.title = ""
        self.top = Frame(Context(reading, Scope[Meaning]()))
        self._reading, self._problems, self._load = reading, reading.problems, load
        self._statements = iter(statements)  # parsed as they are needed, since their trees are large
        self._pending = deque(islice(self._statements, 1))
        self._indices = count()
        self.citations = Citations()
        self._imported: set[str] = set()
        self.setting: Hashable = None  # stands for all that has given names their meanings so far

    def read(self) -> Block:
        items = self._block(self.top, frozenset(), in_proof=False)
        self._problems += self.citations.too_early()
        return items

    def _report(self, place: Place, message: str, help: str = "") -> None:
        self._problems.append(Problem(span_of(place), message, help))

    def _next_is(self, *keywords: str) -> bool:
        return bool(self._pending) and self._pending[0].keyword in keywords

    def _take(self) -> Statement:
        statement = self._pending.popleft()
        self._pending.extend(islice(self._statements, 1))
        if change := _change_of_setting(statement):
            self.setting = after(self.setting, change)
        if statement.notes and statement.keyword not in ("line", "show"):
            help = "name a hypothesis as in `assume name: ...`" if statement.keyword == "assume" else ""
            self._report(statement.notes[0], "only a step takes `by`, a label or `expect`", help)
        for hole in statement.stray_holes[:1]:
            self._report(hole, "a hole can stand only in a step of a chain", "write this part out")
        return statement

    def _recalled(self, statement: Statement, read: Callable[[], _Read], *key: Hashable) -> _Read:
        """For a statement that declares nothing. Whatever has a fault or a hole in it is read anew each time."""

        def is_whole() -> bool:
            return not self._problems and all(token.type != "?" for token in statement.tokens)

        return recalled((self.setting, statement, "read", *key), read, is_whole)

    def _block(self, frame: Frame, ends: frozenset[str], in_proof: bool = True) -> Block:
        """The items up to the next statement whose keyword is in `ends`."""
        items: list[Item] = []
        while self._pending and not self._next_is(*ends):
            if self._reading.overflowed:
                raise ScriptError(self._pending[0].span, "the script is not read from here on", "mend the error above")
            if frame.depth > MAX_BLOCK_DEPTH:
                message = f"blocks may be nested at most {MAX_BLOCK_DEPTH} deep"
                raise ScriptError(self._pending[0].span, message, "prove the inner lemmas first")
            if self._next_is("theorem", "lemma"):
                items.append(self._result(frame))
            elif in_proof and self._next_is("case"):
                items.append(self._cases(frame, ends))
            elif in_proof and self._next_is("induct"):
                items += self._induction(frame, ends)
            else:
                items += self._simple(frame, self._take())
        return tuple(items)

    def _simple(self, frame: Frame, statement: Statement) -> list[Item]:
        if statement.keyword in _MISPLACED:
            if self._problems[-1:] == [] or self._problems[-1].help != _MISPLACED[statement.keyword][1]:
                self._report(statement.tokens[0], *_MISPLACED[statement.keyword])
            return []
        if statement.tree is not None:
            with collected(self._problems):
                item = self._item(frame, statement, statement.tree)
                return [item] if item else []
        self._excuse_names(frame, statement)
        return []

    def _excuse_names(self, frame: Frame, statement: Statement) -> None:
        """What a faulty statement meant to declare passes for anything, so that its uses are not errors too."""
        context, depth = frame.context, 0
        if statement.keyword == "import":
            self._reading.incomplete = True
        for token in statement.tokens[1:] if statement.keyword in ("let", "define") else ():
            if token.type in (":", "in", "=") and not depth:
                break
            depth += (token.type in ("(", "[")) - (token.type in (")", "]"))
            if token.type == "NAME" and not depth:
                context.scope.add(token.value, context.fresh(token, vague=True))

    def _item(self, frame: Frame, statement: Statement, tree: Syntax) -> Item | None:
        context, span = frame.context, statement.span
        match statement.keyword:
            case "let":
                let = declarations.let(context, tree, frame.serials, local=frame.depth > 0)
                self.setting = after(self.setting, let.variables)  # their serials can depend on other files
                return let
            case "define":
                define = declarations.define(context, tree)
                self.setting = after(self.setting, define.head.data)
                return define
            case "assume":
                name, claim = tree.children
                if name is not None:
                    frame.facts.add(name.value, Citable())
                return Assume(span, str(name or ""), self._recalled(statement, lambda: context.statement(claim)))
            case "axiom":
                name, tags, claim = tree.children
                self._name_result(frame, name, Citable(Scope(context.scope)))
                return Axiom(span, name.value, _tags(tags), context.statement(claim))
            case "import":
                return self._import(frame, tree)
            case "title":
                if self.title or frame.depth:
                    raise ScriptError(tree, "a script has one title, outside its theorems", "make this one prose")
                self.title = tree.children[0].value
                return None
            case "prose":
                return Prose(span, tree.children[0].value)
        return self._chain(frame, statement, tree)

    def _chain(self, frame: Frame, statement: Statement, tree: Syntax) -> Chain:
        links = self._recalled(statement, lambda: chains.steps(frame.context, tree, count()))
        indices = tuple(islice(self._indices, len(links)))

        def annotated() -> tuple[Chain, list[Hint]]:
            steps = [replace(step, index=index) for step, index in zip(links, indices, strict=True)]
            reader = NoteReader(frame.context, frame.facts, Citations(self.citations.known))
            notes = chains.notes_by_step(steps, statement.notes)
            return Chain(tuple(map(reader.annotated, steps, notes))), reader.citations.unresolved

        chain, unresolved = self._recalled(statement, annotated, indices)
        self.citations.known.update(step.label for step in chain.steps if step.label)
        self.citations.unresolved += unresolved
        return chain

    def _name_result(self, frame: Frame, name: Token, cited: Citable) -> None:
        earlier = frame.facts.get(name.value)
        if earlier and earlier.variables and name.value not in self._imported:
            self._report(name, f"there is already a result named `{name}`", "give this one another name")
        frame.facts.add(name.value, cited)
        self.citations.known.add(name.value)

    def _import(self, frame: Frame, tree: Syntax) -> Import:
        if frame.depth:
            raise ScriptError(tree, "`import` belongs outside theorems", "move it to the top of the file")
        module = self._load(tree.children[0])
        self.setting = after(self.setting, module.setting)
        for name, definition in module.definitions.items():
            if frame.context.scope.get(name) is None:
                frame.context.scope.add(name, definition)
        for name, cited in module.results.items():
            frame.facts.add(name, cited)
        self._imported.update(module.results)
        self._reading.notation = module.script.notation | self._reading.notation
        return Import(span_of(tree), module.script)

    def _result(self, outer: Frame) -> Result:
        opening, frame = self._take(), outer.inner()
        name, tags = opening.tree.children if opening.tree is not None else (None, None)
        what = f"`{name}`" if name else f"this {opening.keyword}"
        frame.facts.add(str(name), Citable(is_open=True))
        setting = self._block(frame, _ENDS_PROOF | {"show"}, in_proof=False)
        cited = Citable(Scope(frame.context.scope))
        show = Step(next(self._indices), opening.span, opening.span, TRUE)
        if self._next_is("show"):
            show = self._show(frame, self._take(), show)
        else:
            self._report(opening.span, f"{what} has no `show`", "state its claim with `show`, after its hypotheses")
        proof = self._block(frame, _ENDS_PROOF)
        if self._next_is("qed"):
            self._take()
        else:
            self._report(opening.span, f"{what} has no `qed`", "end its proof with `qed`; only a `lemma` can be nested")
        if name is not None:
            self._name_result(outer, name, cited)
        keyword: Literal["theorem", "lemma"] = "theorem" if opening.keyword == "theorem" else "lemma"
        return Result(opening.span, keyword, str(name or ""), _tags(tags), setting, show, proof)

    def _show(self, frame: Frame, statement: Statement, step: Step) -> Step:
        if statement.tree is not None:
            with collected(self._problems):
                (tree,), context = statement.tree.children, replace(frame.context, spans={})
                claim, spans = self._recalled(statement, lambda: (chains.shown_claim(context, tree), context.spans))
                step = Step(step.index, span_of(tree), span_of(statement.tokens[0]), claim, spans=spans or {})
        return NoteReader(frame.context, frame.facts, self.citations).annotated(step, statement.notes)

    def _cases(self, frame: Frame, ends: frozenset[str]) -> Cases:
        cases = []
        while self._next_is("case"):
            statement, condition = self._take(), TRUE
            if statement.tree is not None:
                with collected(self._problems):
                    condition = frame.context.statement(statement.tree.children[0])
                    if condition.random:
                        help = "split a probability with `P(A) = P(A, B) + P(A, not B)` instead"
                        raise ScriptError(statement.tree.children[0], "a case cannot depend on the outcome", help)
            cases.append(Case(statement.span, condition, self._block(frame.inner(), ends | {"case"})))
        return Cases(tuple(cases))

    def _induction(self, frame: Frame, ends: frozenset[str]) -> list[Item]:
        opening, header = self._take(), None
        if opening.tree is not None:
            with collected(self._problems):
                header = _induction_header(frame.context, opening.tree)
        ends = ends - {"case"} | {"base", "step"}
        items: list[Item] = []
        while self._pending and not self._next_is(*ends, "case"):
            if not self._next_is("prose"):
                self._report(self._pending[0].span, "expected `base` or `step` after `induct`", "move this under one")
                self._block(frame.inner(), ends)
                break
            items += self._simple(frame, self._take())
        parts: dict[str, Block] = {}
        while self._next_is(*{"base", "step"}.difference(parts)):
            statement, inner = self._take(), frame.inner()
            if statement.keyword == "step":
                inner.facts.add("ih", Citable())
                if header and statement.tree is not None and statement.tree.children[0] is not None:
                    with collected(self._problems):
                        header = _aimed(header, frame.context, statement.tree.children[0])
            parts[statement.keyword] = self._block(inner, ends)
        if self._next_is("case"):
            self._report(self._pending[0].tokens[0], "expected `base` or `step` after `induct`", "move this under one")
            self._block(frame.inner(), ends)
        return [*items, replace(header, base=parts.get("base", ()), step=parts.get("step", ()))] if header else items


def _change_of_setting(statement: Statement) -> Hashable:
    """All that it can do to the meaning of a later name, after `by` or elsewhere; None if that is nothing."""
    keyword = statement.keyword
    if keyword in ("let", "define", "import", "axiom", "theorem", "lemma"):
        return statement
    names = [note.children[0] for note in statement.notes if note.data == "label"]
    if keyword == "assume" and statement.tree is not None:
        names = statement.tree.children[:1]
    return (keyword, *map(str, names)) if any(names) or keyword not in ("line", "prose", "assume") else None


def _tags(tree: Syntax | None) -> tuple[str, ...]:
    return () if tree is None else tuple(tag.value for tag in tree.children)


def _induction_header(context: Context, tree: Syntax) -> Induction:
    name, down, written = tree.children
    variable, start = context.term(name), context.number(written)
    if not context.is_vague(variable) and (variable.op != "variable" or variable.kind not in WHOLE or variable.random):
        help = f"declare it with `let {name.children[0]} : nat`"
        raise ScriptError(name, "induction needs an integer variable that is not random", help)
    if variable in start.free or start.random:
        raise ScriptError(written, f"the start must be a fixed number that does not mention `{name.children[0]}`")
    known, proved = (0, 1) if down is None else (1, 0)
    return Induction(span_of(tree), variable, start, known, proved, (), ())


def _aimed(induction: Induction, context: Context, tree: Syntax) -> Induction:
    """`step n` proves the claim at `n` itself."""
    goal, variable, upward = context.term(tree), induction.variable, induction.proved == 1
    if goal is variable:
        return replace(induction, known=-1, proved=0) if upward else induction
    if (upward and goal is add(variable, ONE)) or context.is_vague(goal, variable):
        return induction
    name = variable.data.name
    raise ScriptError(tree, f"the induction is on `{name}`", f"write `step` or `step {name}`")
