"""The words that can stand at the cursor."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from lsprotocol.types import CompletionItem, CompletionItemKind

from stepcheck.check.citations import RULES
from stepcheck.lsp.names import Declaration, Names
from stepcheck.lsp.outline import Role, is_citing
from stepcheck.lsp.text import Point, end
from stepcheck.render.findings import statement_text
from stepcheck.script.declarations import SORT_NAMES
from stepcheck.script.errors import span_of
from stepcheck.script.layout import KEYWORDS
from stepcheck.script.reader import BUILT_IN_NAMES
from stepcheck.script.tokens import RESERVED

SORTS = (*SORT_NAMES, "random")
_KINDS = {Role.VARIABLE: CompletionItemKind.Variable, Role.DEFINITION: CompletionItemKind.Function}
_IN_LIBRARY = "library"


def completions(names: Names, point: Point) -> list[CompletionItem]:
    """The author's own names sort before the language's and the library's."""
    if names.is_prose(point):
        return []
    before = [each for each in names.outline.statement_at(point) if end(span_of(each)) <= point]
    if before and end(span_of(before[-1])) == point and before[-1].isidentifier():
        before.pop()  # the word being typed
    declared = names.in_scope(point)
    own = [each for each in declared if not each.name.role.is_fact]
    if is_citing(before):
        own = [each for each in declared if each.name.role is not Role.VARIABLE]
        given = [*_library(), *_words([*RULES, "admit"])]
    elif before and before[-1].type == "expect":
        own, given = [], _words(["refuted", "conditional"])
    elif before and before[0].type in ("let", "define") and before[-1].type in (":", "random"):
        given = _words(SORTS, CompletionItemKind.TypeParameter)
    else:
        keywords = [*RESERVED, "by", "expect"] if before else KEYWORDS
        given = [*_words(keywords), *_words(BUILT_IN_NAMES, CompletionItemKind.Function)]
    return list({item.filter_text or item.label: item for item in (*given, *map(_own, own))}.values())


def resolved(item: CompletionItem) -> CompletionItem:
    """A library fact's statement is printed only once the editor is about to show it."""
    if item.data == _IN_LIBRARY:
        from stepcheck.check.checker import library_fact

        item.documentation = statement_text(library_fact(item.label))
    return item


def _own(declaration: Declaration) -> CompletionItem:
    name = declaration.name
    return CompletionItem(
        declaration.spelling,
        kind=_KINDS.get(name.role, CompletionItemKind.Reference),
        detail=name.role.value,
        documentation=declaration.statement,
        filter_text=name.text,
        sort_text="0" + name.text,
    )


def _words(words: Iterable[str], kind: CompletionItemKind = CompletionItemKind.Keyword) -> list[CompletionItem]:
    return [CompletionItem(word, kind=kind, sort_text="1" + word) for word in sorted(words)]


@cache
def _library() -> list[CompletionItem]:
    from stepcheck.library import entries

    kind = CompletionItemKind.Reference
    return [
        CompletionItem(entry.name, kind=kind, detail=entry.words or None, sort_text="2" + entry.name, data=_IN_LIBRARY)
        for entry in entries()
    ]
