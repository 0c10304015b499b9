"""The outside programs that judge our output. Tests skip where one is missing, except in CI."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

_CHROMIUM_FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip


def _needs(program):
    return pytest.mark.skipif(not shutil.which(program) and not os.environ.get("CI"), reason=f"needs {program}")


needs_tex, needs_chromium = _needs("latexmk"), _needs("chromium")


def tex_complaints(latex, folder, passes=1):
    """Errors, overfull lines and bad references, on the last pass."""
    (folder / "main.tex").write_text(latex)
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-draftmode", "main.tex"]
    for _ in range(passes):
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    faults = ("!", "Overfull", "LaTeX Warning: Reference", "LaTeX Warning: Label `")
    return [line for line in run.stdout.splitlines() if line.startswith(faults)] + ["failed"] * run.returncode


def two_columns(fragment, preamble=""):
    packages = r"\documentclass[twocolumn, 11pt, a4paper]{article}\usepackage{amsmath, amsthm}"
    return rf"{packages}{preamble}\begin{{document}}\input{{{fragment}}}\end{{document}}"


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or "chromium", args=_CHROMIUM_FLAGS)


@contextmanager
def visit(browser, url, **options):
    """A page, which must log no error and ask for nothing beyond its own origin."""
    page = browser.new_page(**options)
    faults = []
    origin = url if url.startswith("file:") else url.partition("/?")[0] + "/"
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
    page.goto(url)
    yield page
    page.close()
    assert faults == []
