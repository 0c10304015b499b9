"""`$...$` as an expression. Its names are the script's, so nothing is inferred, and what is ambiguous is refused."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lark import Token

from stepcheck.script import names
from stepcheck.script.context import Argument, Context, Definition, Family
from stepcheck.script.errors import ScriptError, Syntax, counted
from stepcheck.script.tokens import retyped
from stepcheck.terms import ONE, Kind, Symbol, Term, node
from stepcheck.tex.chance import Setting
from stepcheck.tex.glossary import Glossary
from stepcheck.tex.lexemes import lexemes
from stepcheck.tex.meaning import Interpreter
from stepcheck.tex.phrases import Phraser
from stepcheck.tex.rows import BASES
from stepcheck.tex.shapes import is_unknown_size
from stepcheck.tex.syntax import Node, parse
from stepcheck.tex.tokens import Unreadable, tokenize
from stepcheck.tex.usage import Usage, stem


def expression(context: Context, tree: Syntax) -> Term:
    token = tree.children[0]
    try:
        formula = parse(lexemes(tokenize(token.value[1:-1])))
        phraser = Phraser(_usage(context, formula))
        phrase = phraser.whole(formula)
        doubts = phraser.doubts.difference(BASES)
        if any(Phraser(phraser.usage, frozenset([doubt])).phrase(formula) != phrase for doubt in doubts):
            raise ScriptError(token, "this can be read in two ways", "add brackets, or a `\\cdot`")
        reader = _Declared(Glossary(), Setting(chance=True))
        reader.context, reader.token = context, token
        term = reader.read(phrase)
        if any(map(is_unknown_size, term.free)):
            raise Unreadable("a matrix of no stated size")
        if any(each[:2] == ("relation", "distributed") for each in phrase.walk()):
            raise Unreadable("a `\\sim`")
        if reader.guesses:
            raise Unreadable(f"this with certainty: {min(reader.guesses)}")
    except Unreadable as error:
        raise ScriptError(token, f"cannot read {error}", "write this part in the script's own notation") from None
    return term


def _symbol(meaning: object) -> Symbol | None:
    if isinstance(meaning, Family | Definition) and meaning.parameters:
        return meaning.symbol if isinstance(meaning, Definition) else Symbol(*meaning.variable.data)
    return None


def _usage(context: Context, formula: Node) -> Usage:
    usage = Usage(indices=set()).survey([formula])
    usage.indices, usage.families = set(), set()
    for name in {stem(each) for each in formula.walk()}:
        meaning = context.scope.get(name) or context.scope.get(name.removesuffix("_vec").removesuffix("_up"))
        symbol = _symbol(meaning)
        if isinstance(meaning, Family | Definition) and symbol and symbol.sort.indexed:
            usage.families.add((name, len(meaning.parameters)))
        elif isinstance(meaning, Term) and meaning.kind is Kind.MATRIX:
            usage.families |= {(name, 1), (name, 2)}
        if meaning:
            is_function = symbol is not None and not symbol.sort.indexed
            usage.declared |= dict.fromkeys([name, f"{name}_"], is_function)
    return usage


@dataclass
class _Declared(Interpreter):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.context: Context
        self.token: Token

    def opaque(self, phrase: Node) -> Term:
        raise Unreadable(f"`{phrase.text or phrase.kind}` as it is used here")

    def named(self, key: str, name: str, arguments: Sequence[Term], indexed: bool, random: bool = False) -> Term:
        context = self.context
        name = name if context.scope.get(name) else name.removesuffix("_vec").removesuffix("_up")
        meaning = context.meaning(retyped(self.token, "NAME", name))
        if isinstance(meaning, Family | Definition) and len(meaning.parameters) == len(arguments):
            if isinstance(meaning, Family):
                return names.applied(meaning, arguments)
            return names.expanded(context, meaning, [Argument(each) for each in arguments], self.token)
        if isinstance(meaning, Family | Definition):
            raise ScriptError(self.token, f"`{name}` takes {counted(len(meaning.parameters), 'argument')}")
        term = names.shown(context, meaning, self.token)
        if not arguments or context.is_vague(term):
            return term
        if term.kind is not Kind.MATRIX or not indexed or len(arguments) != 1 + (self.shapes.of(term)[1] is not ONE):
            raise ScriptError(self.token, f"`{name}` cannot take {counted(len(arguments), 'argument')}")
        return node("entry", term, *[*arguments, ONE][:2])
