"""The verified appendix and the page to teach with: a document, set by a template as LaTeX, Markdown or HTML."""

from collections.abc import Sequence

from stepcheck.check.results import FileResult
from stepcheck.render.report import formats
from stepcheck.render.report.output import Request, write_report
from stepcheck.render.report.templating import ReportError, report_text

__all__ = ["ReportError", "Request", "formats", "report_latex", "report_text", "write_report"]


def report_latex(files: Sequence[FileResult]) -> str:
    """The standalone document."""
    return report_text(files, formats.latex(fragment=False))
