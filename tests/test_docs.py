"""Every fenced block of the README and the manual is run, in order, in a scratch folder for its page.

A fence's language picks its runner, and a language that has none fails. After the language may come:

    file=NAME       save the block there first
    verdicts=A,B    the verdicts of a script, where they are not all passes
    exit=N          the exit status of the commands, where it is not 0
"""

import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from typer.main import get_command
from typer.testing import CliRunner

from outside import needs_tex, tex_complaints
from shells import ipython
from stepcheck import check_text
from stepcheck.check.pipeline import check_here
from stepcheck.check.workers import Pool
from stepcheck.cli.commands import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENDLESS = {"serve", "lsp", "--watch"}  # their arguments are parsed, and their own tests run them
NOT_RUN = {
    "pip": "it installs a package",
    "npm": "it installs packages",
    "code": "it needs VS Code",
    "pytest": "it is running",
    "lua": "it needs Neovim",
}


@dataclass
class Block:
    place: str
    language: str
    options: dict[str, str]
    text: str


@dataclass
class Page:
    """What the blocks of one page share."""

    stack: ExitStack
    names: dict = field(default_factory=dict)
    shell: object = None


def blocks_of(text, name):
    for token in MarkdownIt().parse(text):
        if token.type in ("fence", "code_block"):
            language, *options = token.info.split() or [""]
            yield Block(
                f"{name}:{token.map[0] + 1}", language, dict(each.split("=") for each in options), token.content
            )


def script(block, page):
    result = check_text(block.text, block.options.get("file", "example.deriv"))
    assert not result.errors, result
    if "verdicts" in block.options:
        assert [step.verdict for step in result.steps] == block.options["verdicts"].split(",")
    else:
        assert result.ok, result


def python(block, page):
    """A block that guards its main part is a program."""
    if "__main__" in block.text:
        Path("program.py").write_text(block.text, encoding="utf-8")
        subprocess.run([sys.executable, "program.py"], check=True)
    else:
        exec(compile(block.text, block.place, "exec"), page.names)


def session(block, page):
    test = doctest.DocTestParser().get_doctest(block.text, page.names, block.place, block.place, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test, clear_globs=False)
    page.names = test.globs
    assert attempted
    assert not failed


def cell(block, page):
    page.shell = page.shell or page.stack.enter_context(ipython())
    outcome = page.shell.run_cell(block.text)
    outcome.raise_error()
    assert outcome.result is None or outcome.result.ok


def commands(block, page):
    for line in block.text.replace("\\\n", " ").splitlines():
        for part in line.split("&&"):
            command(shlex.split(part, comments=True), block)


def transcript(block, page):
    before, *exchanges = re.split(r"^\$ ", block.text, flags=re.MULTILINE)
    assert not before
    for exchange in exchanges:
        line, _, shown = exchange.partition("\n")
        assert command(shlex.split(line), block) == shown


def command(words, block):
    match words:
        case []:
            return ""
        case ["uv", "run", *rest]:
            return command(rest, block)
        case ["stepcheck", name, *arguments] if ENDLESS.intersection(words):
            get_command(app).commands[name].make_context(name, arguments)
        case ["stepcheck", *arguments]:
            run = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert run.exit_code == int(block.options.get("exit", 0)), run.output
            return run.output
        case ["cd", folder]:
            assert (ROOT / folder).is_dir()
        case ["python", program, *_] if program.startswith("benchmarks/"):  # too long to run
            assert (ROOT / program).is_file()
        case [program, *_]:
            assert program in NOT_RUN, f"say how `{program}` is to be run, or why it cannot be"
    return None


def latex(block, page):
    """A paper is checked. Anything else is compiled, with what earlier commands wrote."""
    if "file" in block.options:
        return script(block, page)
    document = rf"\documentclass{{article}}\usepackage{{amsmath, amsthm}}\begin{{document}}{block.text}\end{{document}}"
    assert not tex_complaints(document, Path.cwd(), passes=2)
    return None


def template(block, page):
    name = block.options["file"]
    command(["stepcheck", "report", "proof.deriv", "--template", name, "-o", name.removesuffix(".jinja")], block)


def configuration(block, page):
    """Hooks are run as pre-commit would run them, and a workflow's commands as its runner would."""
    data = yaml.safe_load(block.text)
    assert data.keys() & {"repos", "jobs"}
    hooks = {each["id"]: each for each in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    for hook in [hooks[each["id"]] | each for repo in data.get("repos", []) for each in repo["hooks"]]:
        files = [
            path
            for path in map(str, Path().iterdir())
            if re.search(hooks[hook["id"]]["files"], path) and path != "notes.tex"
        ]
        command([*hook["entry"].split(), *hook.get("args", []), *files * hook.get("pass_filenames", True)], block)
    for step in [step for job in data.get("jobs", {}).values() for step in job["steps"] if "run" in step]:
        command(shlex.split(step["run"]), block)


RUNNERS = {
    "deriv": script,
    "python": python,
    "pycon": session,
    "ipython": cell,
    "sh": commands,
    "console": transcript,
    "latex": latex,
    "jinja": template,
    "yaml": configuration,
    "json": lambda block, page: json.loads(block.text),
}


def run(blocks):
    with ExitStack() as stack:
        page = Page(stack)
        for block in blocks:
            print("running", block.place)
            assert block.language in RUNNERS | NOT_RUN, f"{block.place}: give the fence one of {', '.join(RUNNERS)}"
            assert block.options.keys() <= {"file", "verdicts", "exit"}
            if "file" in block.options:
                Path(block.options["file"]).write_text(block.text, encoding="utf-8")
            if block.language in RUNNERS:
                RUNNERS[block.language](block, page)


def furnish(text):
    """The reader's files, the derivations that the page names, and a short one in each folder that it names."""
    shutil.copytree(ROOT / "tests/manual", Path(), dirs_exist_ok=True)
    for named in map(Path, re.findall(r"\bderivations\b[\w/.-]*", text)):
        if (ROOT / named).is_dir():
            named.mkdir(parents=True, exist_ok=True)
            shutil.copy("proof.deriv", named)
        elif (ROOT / named).is_file():
            named.parent.mkdir(parents=True, exist_ok=True)
            for each in (ROOT / named.parent).glob(f"{named.stem}.*"):
                shutil.copy(each, named.parent)
    Path("submissions").mkdir()
    for solution in Path().glob("derivations/**/*.solution.deriv"):
        shutil.copy(solution, "submissions")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The commands check in this process, which has the library loaded."""

    def check(pool, sources, progress, in_workers=Pool.check):
        if pool._settings.checker:
            return in_workers(pool, sources, progress)
        return [file for source in sources for file in check_here(source, pool._settings)]

    monkeypatch.setattr(Pool, "check", check)
    monkeypatch.chdir(tmp_path)


def parameter(page):
    text = page.read_text(encoding="utf-8")
    is_typeset = "```latex" in text or re.search(r"-o \S+\.pdf", text)
    return pytest.param(list(blocks_of(text, page.name)), id=page.name, marks=[needs_tex] if is_typeset else [])


@pytest.mark.parametrize("blocks", [each for each in map(parameter, PAGES) if each.values[0]])
def test_the_examples_of_a_page_run(blocks):
    furnish("\n".join(block.text for block in blocks))
    run(blocks)


def test_the_commands_of_the_example_workflow_run():
    text = (ROOT / "examples/github-workflow.yml").read_text()
    furnish(text)
    run([Block("the workflow", "yaml", {}, text)])
    assert Path("derivations.html").is_file()


@pytest.mark.parametrize(
    "markdown",
    [
        "```\n1 = 1\n```",
        "    1 = 1",
        "- item\n\n  ```deriv\n  1 = 2\n  ```",
        "```deriv verdict=refuted\n1 = 1\n```",
        "```sh\nmake\n```",
        "```sh\nstepcheck check missing.deriv\n```",
        "```console\n$ stepcheck --version\nstepcheck 0\n```",
        "```pycon\n>>> 1\n2\n```",
    ],
)
def test_no_wrong_or_unknown_block_passes(markdown):
    with pytest.raises(AssertionError):
        run(blocks_of(markdown, "page"))
