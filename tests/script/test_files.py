"""Reading from disk, and imports."""

from random import Random

import pytest

from stepcheck.script import parse_script, read_script, recalling, steps_of


def saved(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, source in files.items():
        (folder / f"{name}.deriv").write_text(source, encoding="utf-8")
    return folder / "main.deriv"


def messages(path, root=None):
    return [problem.message for problem in read_script(path, root).problems]


def test_a_byte_order_mark_is_not_text(tmp_path):
    script = read_script(saved(tmp_path, main="\ufeff1 = 1"))
    assert (script.problems, steps_of(script.items)[0].sign.column) == ((), 3)


def test_latin_1_is_read_and_utf_16_is_refused(tmp_path):
    path = tmp_path / "main.deriv"
    path.write_text('title "é"\n2 × 3 =\u00a06', encoding="latin-1")
    script = read_script(path)
    assert (script.problems, script.title, len(steps_of(script.items))) == ((), "é", 1)
    path.write_text("1 = 1", encoding="utf-16")
    assert [problem.message for problem in read_script(path).problems] == ["the file has a NUL character"]


def test_a_nul_character_is_refused(tmp_path):
    (problem,) = read_script(saved(tmp_path, main="1 = 1\n2\0")).problems
    assert (problem.message, problem.span.line, problem.span.column) == ("the file has a NUL character", 2, 2)


def test_a_missing_file_is_a_problem(tmp_path):
    assert messages(tmp_path / "main.deriv") == ["the file cannot be read: no such file or directory"]


def test_an_import_brings_definitions_but_not_declarations(tmp_path):
    other = 'let n : nat\ndefine sq(x) = x^2 as "S"'
    script = read_script(saved(tmp_path, main='import "other.deriv"\nsq(2) = 4\nn = n', other=other))
    assert [problem.message for problem in script.problems] == ["`n` is not declared"]
    assert script.notation[steps_of(script.items)[0].claim.args[0].data] == "S"


def test_a_problem_in_an_import_is_reported_once_at_the_import(tmp_path):
    path = saved(tmp_path, main='import "other.deriv"\nsq(2) = 4', other="\ndefine sq(x) = y")
    assert messages(path) == ["other.deriv:2:16: `y` is not declared"]


def test_a_cycle_is_refused(tmp_path):
    (message,) = messages(saved(tmp_path, main='import "b.deriv"', b='import "main.deriv"'))
    assert message.endswith("main.deriv imports b.deriv imports main.deriv")


def test_a_long_line_of_imports_is_refused(tmp_path):
    files = {f"f{k}": f'import "f{k + 1}.deriv"' for k in range(30)}
    (message,) = messages(saved(tmp_path, main='import "f0.deriv"', **files))
    assert message.endswith("imports may be nested at most 16 deep")


@pytest.mark.parametrize("name", ["../outside.deriv", "link.deriv"])
def test_an_import_stays_within_the_root(tmp_path, name):
    saved(tmp_path, outside="1 = 1")
    path = saved(tmp_path / "inner", main=f'import "{name}"')
    (path.parent / "link.deriv").symlink_to(tmp_path / "outside.deriv")
    assert messages(path) == [f"`{name}` is outside the script's folder"]
    assert messages(path, root=tmp_path) == []


def test_reading_again_after_an_edit_gives_what_a_first_reading_gives():
    choices = (
        ("let x, y : real", "let x, y : nat", "let x : real", "let x, y : reel"),
        ("x = x", "sum(i for i in 1..3) = 6"),
        ("define g = x + 1", "define g = y", "let g : real", ""),
        ("theorem t", "lemma t", ""),
        ('let y : integer as "u"', "let y : integer", "assume y > g", "assume y > (g", ""),
        ("show g > y", "show g = ?", ""),
        ("case x > 0", "define g = 2", ""),
        ("g + y = y + g", "g = y = x", "g = ? = z"),
        ('"words"', "  = 2 * y", "\n"),
        ("qed", ""),
        ("y = g by t", "sum(g for y in 1..x) = y"),
    )
    random, lines, clean = Random(0), [row[0] for row in choices], 0
    texts = []
    for _ in range(150):
        row = random.randrange(len(choices))
        lines[row] = random.choice([choices[row][0], *choices[row]])
        texts.append("\n".join(lines))

    def told(script):
        steps = [(each.index, each.span, each.is_open or each.claim) for each in steps_of(script.items)]
        return script.problems or steps

    for text, again in [(text, told(parse_script(text))) for text in texts]:
        recalling._cell.cache_clear()
        assert told(parse_script(text)) == again, text
        clean += isinstance(again, list)
    assert clean > 5


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("assume p", "assume q"), ("@one", "@two"), ("@own", "@two"), ("lemma t", "lemma u"), ("axiom a", "axiom b"),
        ("let k : nat", "let k : bool"), ("x = x @one", "x = x = x @one"), ("x > 0\n", "x > 0 by later\n"),
    ],
)  # fmt: skip
def test_an_edit_changes_what_the_hints_of_an_untouched_line_refer_to(old, new):
    text = "let x : real\nassume p: x > 0\naxiom a: x > 1\nx = x @one\nlemma t\nlet k : nat\nshow x = x @own\nqed\n"
    text += "x = x by p, a, one, own, t(k := 2), total @later"

    def told():
        script = parse_script(text.replace(old, new))
        return script.problems, script.outside, steps_of(script.items)

    assert parse_script(text).problems == ()
    again = told()
    recalling._cell.cache_clear()
    assert again == told()
