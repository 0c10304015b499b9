"""How each format spells running text and mathematics. Its template lays them out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

from markupsafe import Markup

from stepcheck.render.document.prose import TIE, Role, Span, punctuated_spans, spans
from stepcheck.render.html.assets import inlined
from stepcheck.render.html.flow import flowing
from stepcheck.render.html.plots import drawing
from stepcheck.render.latex.breaks import PAGE, SHRINK, inline, unmarked
from stepcheck.render.latex.escape import escaped
from stepcheck.render.report.rows import fit, rows
from stepcheck.render.screen import printable

COLUMN = 20.0  # ems in a column of a two-column article, at 11pt on A4


@dataclass(frozen=True)
class Format:
    template: str
    measure: float
    spell: Callable[[Span], str]
    filters: Mapping[str, Callable[..., Any]]
    delimiters: tuple[str, str, str, str, str, str] = ("{%", "%}", "{{", "}}", "{#", "#}")
    split: Callable[[str], Iterable[Span]] = spans

    def text(self, value: object) -> Markup:
        """Whatever a template prints passes through here, so no template can forget to escape."""
        return value if isinstance(value, Markup) else Markup("".join(map(self.spell, self.split(str(value)))))


def latex(fragment: bool, measure: float | None = None) -> Format:
    """A fragment takes its numbers from the host document. Braces belong to LaTeX, so the delimiters differ."""
    line = measure or (COLUMN if fragment else PAGE)

    def spell(span: Span) -> str:
        if span.role is Role.MATHS:
            return inline(span.text, line)
        if span.role is Role.REFERENCE and fragment:
            return rf"\ref{{{span.label}}}"
        text = "~".join(map(escaped, span.text.split(TIE)))
        return {Role.CODE: rf"\texttt{{{text}}}", Role.STRONG: rf"\textbf{{{text}}}"}.get(span.role, text)

    template = "fragment.tex.jinja" if fragment else "report.tex.jinja"
    filters: dict[str, Callable[..., Any]] = {"rows": partial(rows, measure=line), "fit": partial(fit, measure=line)}
    return Format(template, line, spell, filters, ("<%", "%>", "<<", ">>", "<#", "#>"))


def markdown(measure: float | None = None) -> Format:
    line = measure or PAGE
    filters: dict[str, Callable[..., Any]] = {"maths": _markdown_maths, "words": _words_in_maths}
    return Format("report.md.jinja", line, _markdown, {"rows": partial(rows, measure=line), **filters})


def _markdown(span: Span) -> str:
    if span.role is Role.MATHS:
        return f"${_markdown_maths(span.text)}$"
    text = re.sub(r"[\\`*_{}\[\]#|~$@^]|^[-+=:]|^\d+[.)](?!\d)|(?<=www)\.|:(?=//)", _backslashed, _visible(span.text))
    text = escape(text, quote=False)
    return f"**{text}**" if span.role is Role.STRONG else text


def _backslashed(found: re.Match[str]) -> str:
    return f"{found[0][:-1]}\\{found[0][-1]}"


def _markdown_maths(marked: str) -> Markup:
    """Harmless even to a reader that takes it for text: it holds no tag, link, code or cell border."""
    text = re.sub(re.escape(SHRINK) + r"\{[\d.]+em\}|\\allowbreak\n", "", unmarked(marked))
    for sign, spelling in {r"\|": r"\Vert ", "|": r"\vert ", "<": "< ", "](": "] (", "`": "'"}.items():
        text = text.replace(sign, spelling)
    return Markup(re.sub(r"(\\ | )+$", "", re.sub(" +", " ", text)).lstrip())


def _words_in_maths(text: str) -> Markup:
    return _markdown_maths("".join(span.text if span.role is Role.MATHS else _as_maths(span) for span in spans(text)))


def _as_maths(span: Span) -> str:
    text = "".join(char if char.isalpha() or char in "[]" else escaped(char) for char in span.text)
    return rf"\textbf{{{text}}}" if span.role is Role.STRONG else rf"\text{{{text}}}"


def html(measure: float | None = None) -> Format:
    filters: dict[str, Callable[..., Any]] = {
        "display": _display,
        "drawing": drawing,
        "inlined": inlined,
        "plain": _plain,
    }
    return Format("page.html.jinja", measure or PAGE, _html, filters, split=punctuated_spans)


def _html(span: Span) -> str:
    if span.role is Role.MATHS:
        return flowing(span.text, display=False)
    text = escape(_visible(span.text))
    tags = {
        Role.CODE: f"<code>{text}</code>",
        Role.STRONG: f"<strong>{text}</strong>",
        Role.REFERENCE: f'<a href="#{span.label}">{text}</a>',
    }
    return tags.get(span.role, text)


def _display(marked: str) -> Markup:
    return Markup(flowing(marked, display=True))


def _plain(text: str) -> str:
    """For a place that can hold no element."""
    return "".join(unmarked(span.text) for span in spans(text))


def _visible(text: str) -> str:
    return TIE.join(printable(re.sub(r"\s+", " ", piece)) for piece in text.split(TIE))
