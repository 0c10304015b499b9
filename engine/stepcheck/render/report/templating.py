"""Filling a template, ours or a user's, in a sandbox."""

from __future__ import annotations

import traceback
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from jinja2 import PackageLoader, StrictUndefined, Template, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from stepcheck.check.results import FileResult
from stepcheck.render.document.compose import sections
from stepcheck.render.report.formats import Format

_UNNAMED = "<template>"  # what tracebacks call a template made from a string


class ReportError(Exception):
    """No report can be written. The message is for the user."""


def environment(format: Format) -> ImmutableSandboxedEnvironment:
    """A template can load our templates and no other file."""
    sandbox = ImmutableSandboxedEnvironment(
        *format.delimiters,
        loader=PackageLoader(__package__), undefined=StrictUndefined, autoescape=True, finalize=format.text,
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True,
    )  # fmt: skip
    sandbox.filters.update(format.filters)
    return sandbox


def users_template(path: Path, format: Format) -> Template:
    try:
        return environment(format).from_string(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ReportError(f"cannot read the template {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise ReportError(f"cannot read the template {path}: it is not UTF-8 text") from error
    except TemplateSyntaxError as error:
        raise ReportError(f"{path}:{error.lineno}: {error.message}") from error


def report_text(files: Sequence[FileResult], format: Format, template: Path | None = None) -> str:
    """For scripts that have no errors."""
    context = {"sections": sections(files, format.measure), "version": version("stepcheck")}
    if template is None:
        return environment(format).get_template(format.template).render(context)
    theirs = users_template(template, format)
    try:
        return theirs.render(context)
    except Exception as error:  # a template's expressions can raise anything
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == _UNNAMED]
        cause = f"there is no template `{error}` among stepcheck's" if isinstance(error, TemplateNotFound) else error
        raise ReportError(f"{template}{f':{lines[-1]}' if lines else ''}: {cause}") from error
