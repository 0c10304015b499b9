import pytest
from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from lsp.editing import SHARED

pytestmark = SHARED
SLIP = "let x : real\n(x + 1)^2 = x^2 + 3*x + 1\n"
MENDED = SLIP.replace("3*x", "2*x")
CHAIN = "\\begin{align}\n(a - b)^2 &= (a - b)(a - b) \\\\\n &= a^2 + 2ab + b^2\n\\end{align}\n"


def loudness(document):
    return [(each.code, each.severity) for each in document.diagnostics]


async def test_a_slip_is_marked_until_it_is_mended(editor):
    document = await editor.open(SLIP)
    assert document.marks() == [("refuted", "3")]
    assert document.diagnostics[0].message.startswith("this step is false: perhaps `2`\ncounterexample: x = ")
    assert (document.status.ok, document.status.summary) == (False, "1 step: 1 refuted")
    await document.type(MENDED).settled()
    assert (document.diagnostics, document.history[-1].version, document.status.ok) == ([], 2, True)


async def test_what_fails_a_run_is_loud(editor):
    steps = ["x / x = 1", "2x = x + x expect refuted", "x = x + 1 expect refuted", "x^3 = x^2 by admit"]
    document = await editor.open("\n".join(["let x : real", *steps]))
    assert loudness(document) == [
        ("conditional", Severity.Warning),
        ("proved", Severity.Error),
        ("assumed", Severity.Hint),
    ]


@pytest.mark.parametrize(("name", "language"), [("loud.tex", "latex"), ("loud.md", "markdown")])
async def test_in_a_paper_only_a_refuted_step_is_loud(editor, name, language):
    document = await editor.open(
        CHAIN + "\n$$ \\frac{y^2}{y} + 1 = y + 1 $$\n\n$$ \\unheardof{q} = 1 $$\n", name, language
    )
    assert loudness(document) == [
        ("refuted", Severity.Error),
        ("conditional", Severity.Hint),
        ("unknown", Severity.Hint),
    ]
    assert document.diagnostics[0].range.start.line == 2


async def test_an_error_comes_with_its_help_and_leaves_the_other_marks(editor):
    document = await editor.open(SLIP)
    await document.type(SLIP + "x = xx\n").settled()
    assert document.marks() == [("refuted", "3"), ("error", "xx")]
    kept, error = (each.message for each in document.diagnostics)
    assert kept.endswith("from before the text had errors")
    assert error.startswith("`xx` is not declared\nhelp: ")
    await document.type(MENDED + "x = xx\n").settled()
    assert document.marks() == [("error", "xx")]


async def test_other_marks_do_not_flicker_and_move_with_their_lines(editor):
    rest = "(x + 2)^2 = x^2 + 4*x + 4\nx / x = 1\n(x + 3)^2 = x^2 + 5*x + 9\n"
    document = await editor.open(MENDED + rest)
    others = document.marks()
    await document.type("# one more line\n" + SLIP + "\n" + rest).settled()
    shown = [each.diagnostics for each in document.history if each.version == 2]
    assert len(others) == 2
    for diagnostics in shown:
        assert [(each.code, each.range.start.line) for each in diagnostics] == [
            ("refuted", 2),
            ("conditional", 5),
            ("refuted", 6),
        ]
    assert document.marks()[1:] == others


async def test_a_mark_goes_when_an_edit_elsewhere_mends_its_step(editor):
    document = await editor.open("let x : real\nx / x = 1\n")
    await document.type("let x : real\nassume x > 0\nx / x = 1\n").settled()
    assert document.diagnostics == []


async def test_only_the_latest_text_is_answered(editor):
    document = editor.begin(SLIP)
    for number in range(4, 30):
        document.type(SLIP.replace("3*x", f"{number}*x"))
    document.type(MENDED)
    await document.hover("let")  # by now the server has had every version
    told = len(document.history)
    await document.settled()
    assert all(each.version == document.version and not each.diagnostics for each in document.history[told:])
    assert document.diagnostics == []
    assert len([each for each in editor.checked if each.uri == document.uri]) < 10


async def test_verdicts_stream_and_a_long_check_gives_way(editor):
    long = editor.begin("let x : real\n" + "".join(f"(x + {number})^7 = x\n" for number in range(1000)))
    await editor.until(lambda: long.history and long.diagnostics)
    assert (await editor.open(SLIP)).marks() == [("refuted", "3")]
    await long.type(MENDED).settled()
    assert [each.version for each in editor.checked if each.uri == long.uri] == [2]
    assert long.diagnostics == []


async def test_documents_that_open_together_are_all_checked(editor):
    documents = [editor.begin(SLIP.replace("3*x", f"{number}*x")) for number in (1, 2, 3)]
    assert [(await each.settled()).status.ok for each in documents] == [False, True, False]
    documents[0].close()
    await editor.until(lambda: not documents[0].diagnostics)
    assert documents[2].marks() == [("refuted", "3")]


async def test_an_importer_is_checked_again_when_its_import_is_saved(editor):
    (editor.folder / "part").mkdir()
    importer = await editor.open('import "../base.deriv"\nlet y : real\ndouble(y) = y + y\n', "part/top.deriv")
    assert "there is no file" in importer.diagnostics[0].message
    imported = await editor.open("define double(x) = 3 * x\n", "base.deriv")
    imported.save(editor.folder / "base.deriv")
    assert [code for code, _ in (await importer.settled()).marks()] == ["refuted"]

    (editor.folder / "base.deriv").write_text("define double(x) = 2 * x\n")  # as by another program
    change = types.FileEvent(imported.uri, types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert (await importer.settled()).diagnostics == []
    assert editor.registered[0].registrations[0].method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES


async def test_imports_stay_within_the_workspace(editor):
    (editor.folder.parent / "outside.deriv").write_text("define one = 1\n")
    document = await editor.open('import "../outside.deriv"\n')
    assert "outside" in document.diagnostics[0].message
    assert await document.definition("outside") is None


async def test_a_chapter_is_checked_with_its_papers_macros(editor):
    (folder := editor.folder / "book" / "chapters").mkdir(parents=True)
    (folder / "one.tex").write_text("")
    preamble = "\\documentclass{book}\\newcommand{\\sq}[1]{{#1}^2}\n"
    (folder.parent / "main.tex").write_text(preamble + CHAIN + "\\section{One}\\input{chapters/one}\n")
    text = "Unsaved:\n\n\n\n" + CHAIN.replace("a^2 + 2ab + b^2", "\\sq{a} + 2ab + \\sq{b}")
    chapter = await editor.open(text, "book/chapters/one.tex", "latex")
    assert [(each.code, each.range.start.line) for each in chapter.diagnostics] == [("refuted", 6)]
    assert list((await chapter.fixes("2ab")).values()) == [text.replace("+ 2ab", "- 2ab")]
    await chapter.type(text.replace("+ 2ab", "- 2ab")).settled()
    assert (chapter.diagnostics, chapter.status.summary) == ([], "2 steps: 2 proved")


async def test_a_text_with_no_file_is_checked_and_another_language_is_not(editor):
    other = editor.begin("x = 1", "program.py", "python")
    assert (await editor.open(SLIP, "untitled:Untitled-1")).marks() == [("refuted", "3")]
    assert (other.history, await other.hover("x"), await other.completions("x")) == ([], None, {})


@pytest.mark.parametrize("text", ["", "\0", "let x : real\nx = \ud800", '((\n"', "qed\nstep\ncase\nby", "for for { in"])
async def test_odd_text_gets_answers(editor, text):
    document = await editor.open(text)
    assert {each.code for each in document.diagnostics} == ({"error"} if text else set())
    for place in (types.Position(0, 0), types.Position(0, 99), types.Position(99, 3)):
        assert await editor.client.text_document_hover_async(types.HoverParams(document.id, place)) is None
        assert await editor.client.text_document_definition_async(types.DefinitionParams(document.id, place)) is None
        await editor.client.text_document_completion_async(types.CompletionParams(document.id, place))
