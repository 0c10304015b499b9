"""What the playground sends: its page, and the verdicts on a text."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from stepcheck.check.results import FileResult
from stepcheck.playground.scripts import Example
from stepcheck.render.document.compose import sections
from stepcheck.render.findings import status
from stepcheck.render.html.assets import inlined
from stepcheck.render.report import formats
from stepcheck.render.report.templating import environment


class Pages:
    def __init__(self) -> None:
        self._format = formats.html()
        self._templates = environment(self._format)
        self._verdicts = self._templates.from_string(_template("verdicts.html.jinja"))
        self._styles = inlined("page.css"), inlined("playground.css", __package__)
        self._script = inlined("playground.js", __package__)
        self.policy = (
            f"default-src 'none'; style-src {' '.join(style.source for style in self._styles)}; "
            f"script-src {self._script.source}; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'"
        )

    def front(self, examples: Sequence[Example]) -> str:
        menu: dict[str, list[tuple[int, str]]] = {}
        for place, example in enumerate(examples):
            menu.setdefault(example.group, []).append((place, example.name))
        template = self._templates.from_string(_template("playground.html.jinja"))
        return template.render(menu=menu, styles=self._styles, script=self._script)

    def verdicts(self, file: FileResult) -> dict[str, Any]:
        """`marks` are for the editor's margin; on a line with several, the last is the gravest."""
        section = None if file.problems else sections([file], self._format.measure)[0]
        marks = [(each.step.sign.line, each.verdict.value) for each in sorted(file.steps, key=lambda each: not each.ok)]
        return {
            "html": self._verdicts.render(problems=file.problems, section=section, version=version("stepcheck")),
            "status": status(file),
            "ok": file.ok,
            "marks": marks + [(problem.span.line, "refuted") for problem in file.problems],
        }


def _template(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
