"""`$...$` as an expression. Its names are the script's, so nothing is inferred, and what is ambiguous is refused."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.script.context import Context
from stepcheck.script.errors import ScriptError, Syntax
from stepcheck.script.latex.meaning import Translator
from stepcheck.script.latex.phrases import DeclaredPhraser
from stepcheck.script.latex.sentences import formula_of
from stepcheck.terms import Term
from stepcheck.tex.rows import BASES
from stepcheck.tex.tokens import Unreadable


def expression(context: Context, tree: Syntax) -> Term:
    """The tree holds the formula's token. For a part of a formula it also holds that part, as a phrase or a term."""
    token, *part = tree.children
    translator = Translator(replace(context, spans=None), tree)
    try:
        if part:
            return part[0] if isinstance(part[0], Term) else translator.term(part[0])
        formula = formula_of(token.value[1:-1])
        phraser = DeclaredPhraser.of(formula, context.scope)
        phrase = phraser.whole(formula)
        if any(phraser.flipping(doubt).whole(formula) != phrase for doubt in sorted(phraser.doubts - {*BASES})):
            raise ScriptError(token, "this can be read in two ways", "add brackets, or a `\\cdot`")
        return translator.term(phrase)
    except Unreadable as error:
        raise ScriptError(token, f"cannot read {error}", "write this part in the script's own notation") from None
