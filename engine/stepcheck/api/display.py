"""Results as HTML to stand inside someone else's page, such as a notebook."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.resources import files as package_files

from jinja2 import Template
from markupsafe import Markup

from stepcheck.check.results import FileResult
from stepcheck.paper.model import Manuscript
from stepcheck.render.document.compose import sections
from stepcheck.render.findings import tally
from stepcheck.render.html.assets import inlined
from stepcheck.render.report import formats
from stepcheck.render.report.templating import environment
from stepcheck.render.terminal import results_text


def html(files: Sequence[FileResult], remarks: Sequence[str] = ()) -> str:
    """A script is typeset as in a report. Errors and papers are shown as the command line shows them."""
    results = [result for file in files for result in file.steps]
    is_typeset = not any(file.problems or isinstance(file.script, Manuscript) for file in files)
    return _template().render(
        style=_style(),
        sections=sections(files, formats.html().measure) if is_typeset else [],
        title=files[0].script.title.strip(),
        text=None if is_typeset else Markup.escape(results_text(files)),
        ok=all(file.ok for file in files),
        tally=tally(results) if results else None,
        remarks=[Markup.escape(remark) for remark in remarks],
    )


@cache
def _template() -> Template:
    source = package_files(__package__).joinpath("display.html.jinja").read_text(encoding="utf-8")
    return environment(formats.html()).from_string(source)


@cache
def _style() -> Markup:
    """The report's rules, nested in one class so that none reaches the page around."""
    report, own = inlined("page.css").text, inlined("display.css", __package__).text
    return Markup(f".stepcheck-output {{\n{str(report).replace(':root', '&')}{own}}}")
