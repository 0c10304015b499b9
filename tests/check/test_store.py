import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from stepcheck import backstop, interruption, refute
from stepcheck.check import pipeline, store
from stepcheck.check.files import Source
from stepcheck.check.fingerprints import fingerprint
from stepcheck.check.judge import Judge
from stepcheck.check.pipeline import check_here
from stepcheck.check.settings import Settings
from stepcheck.check.store import MISSING, Store
from stepcheck.terms import number

BUDGET = 3_000
BASE = """\
let x, y : real
let n : nat
let f(t) : real
define g = x + 1
assume pos: x > 0
theorem half
  let u : real
  assume u >= 1
  show u / u + u >= 2
qed
"""
# Each line of a script is one of the choices in its row.
CHOICES = (
    ("let x, y : real", "let y, x, z : real", "let x, y : nat"),
    ("let f(t) : real",),
    ("define h = x + 1", "define h = x + 2", "define h = y"),
    ("assume p: x > 0", "assume p: x >= 0", "assume p: x > 1", "assume p: x > 0 and x < 0", "assume p: y = x"),
    ("axiom ax: f(x) = 1", "axiom ax: f(x) = 2", "axiom ax: f(y) = 1"),
    ("f(y) >= x by admit @1", "f(y) >= 0 by admit @1", "x = x @1", "f(y) >= x @1"),
    ("x / x = 1", "x / x = 1 by p", "sqrt(x^2) = x", "y / y = 1 @2", "# nothing"),
    ("h^2 = x^2 + 2*x + 1 >= 1", "h > 1", "h - 1 = x expect refuted", "log(h) < h"),
    ("theorem t",),
    ("  assume y > 0", "  assume y != 0", ""),
    ("  show x * y / y + f(x) = x + 1", "  show y^2 > 0", "  show f(y) + 1 > 0"),
    ("  y / y = 1", "  f(x) = 1 by ax", "  f(y) > -1 by 1", "  case x < 1\n  case x >= 1", ""),
    ("qed",),
    ('import "base.deriv"', 'import "base.deriv"', ""),
    ("f(y) + 2 > 0", "y > 0 => y^2 > 0 by t", "2 / 2 + 2 >= 2 by half(u := 2)", "y / y + 1 = 2"),
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("STEPCHECK_CACHE_DIR", str(tmp_path / "store"))
    monkeypatch.setattr(pipeline, "_CLOCK_TICK", -(10**9))  # the tests' files have only just been written
    return tmp_path / "store"


@pytest.fixture
def searched(monkeypatch):
    """The claims for which a proof was looked for."""
    claims, attempt = [], Judge._attempt
    monkeypatch.setattr(Judge, "_attempt", lambda self, brief: claims.append(brief.claim) or attempt(self, brief))
    return claims


def outcome(path, text=None, cache=True, budget=BUDGET):
    (file,) = check_here(Source(path, path.parent, text=text), Settings(budget=budget, cache=cache))
    return file.problems, [replace(each, seconds=0) for each in file.steps]


def verdicts(path, **options):
    return [each.verdict for each in outcome(path, **options)[1]]


def as_in_a_new_process():
    store._shared_cells.cache_clear()


def test_random_edits_give_what_no_cache_gives(tmp_path, request, monkeypatch):
    is_exhaustive = request.config.getoption("--exhaustive")
    if not is_exhaustive:  # the hunt for advice would take nearly all the time; its proof is still looked for
        monkeypatch.setattr(refute, "rescuing_hypotheses", lambda claim, hypotheses: [claim])
        monkeypatch.setattr(refute, "likely_repairs", lambda claim, hypotheses: hypotheses[:1])
    random, path, base = Random(0), tmp_path / "a.deriv", tmp_path / "base.deriv"
    lines, seen = [row[0] for row in CHOICES], set()
    base.write_text(BASE)
    for _ in range(40 if is_exhaustive else 12):
        for row in random.sample(range(len(CHOICES)), 2):
            lines[row] = "\n" * random.choice([0, 0, 1]) + random.choice(CHOICES[row])
        if random.random() < 0.2:
            base.write_text(BASE.replace(*random.choice([("", ""), (">= 1", ">= 0"), ("qed", "by admit\nqed")]), 1))
        if random.random() < 0.3:
            as_in_a_new_process()
        path.write_text("\n".join(lines))
        stored = outcome(path)
        assert stored == outcome(path, cache=False) == outcome(path), path.read_text()
        seen |= {each.verdict for each in stored[1]}
    assert len(seen) >= 3


def test_an_edit_costs_only_the_steps_that_it_can_affect(tmp_path, searched):
    path, chain = tmp_path / "a.deriv", [f"(x + {k})^2 = x^2 + {2 * k}*x + {k * k}" for k in range(1, 9)]
    outcome(path, "\n".join(["let x : real", *chain]))
    assert len(searched) == 8
    as_in_a_new_process()
    chain[3] = "x * x = x^2"
    _, steps = outcome(path, "\n".join(["# moved down", "let x, unused : real", *chain]))
    assert searched[8:] == [steps[3].step.claim]
    assert [each.step.sign.line for each in steps] == list(range(3, 11))


def test_a_walk_begins_at_the_first_edit_with_what_was_known_there(tmp_path, monkeypatch):
    path, start, judge = tmp_path / "a.deriv", "let x : real\nlet f(t) : real\nx / x = 1 @1\n", Judge.judge
    outcome(path, start + "f(x) > 0 by admit\nlog(f(x)) = log(f(x))")
    judged, edited = [], start + "log(f(x)) = log(f(x))\nx / x + 1 = 2 by 1"
    with monkeypatch.context() as patch:
        patch.setattr(Judge, "judge", lambda self, step, scope: judged.append(step.index) or judge(self, step, scope))
        resumed = outcome(path, edited)
    assert judged == [1, 2]
    assert resumed == outcome(path, edited, cache=False)


def test_a_stored_proof_takes_on_what_its_lemma_now_rests_on(tmp_path):
    script = "let f(t) : real\n{}\nf(1) > 0 {} @1\nf(1) + 1 > 0 by 1"
    assert verdicts(tmp_path / "a.deriv", text=script.format("assume f(1) = 2", "")) == ["proved", "proved"]
    assert verdicts(tmp_path / "a.deriv", text=script.format("", "by admit")) == ["assumed", "assumed"]
    assert verdicts(tmp_path / "a.deriv", text=script.format("", "")) == ["refuted", "refuted"]


def test_an_unchanged_file_is_not_read_again_until_an_import_changes(tmp_path, monkeypatch):
    path, base = tmp_path / "a.deriv", tmp_path / "base.deriv"
    path.write_text('import "base.deriv"\nc = 1')
    base.write_text("define c = 1")
    assert verdicts(path) == ["proved"]
    as_in_a_new_process()
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "run", None)
        assert verdicts(path) == ["proved"]
    before = base.stat()
    base.write_text("define c = 2")
    os.utime(base, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert verdicts(path) == ["refuted"]


def test_a_file_that_changes_while_it_is_read_is_not_stored(tmp_path, monkeypatch):
    path, read = tmp_path / "a.deriv", pipeline._script
    path.write_text("1 = 1")
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "_CLOCK_TICK", 10**9)
        patch.setattr(pipeline, "_script", lambda *args: (read(*args), path.write_text("1 = 2"))[0])
        assert verdicts(path) == ["proved"]
    assert verdicts(path) == ["refuted"]


def test_the_budget_and_the_version_are_part_of_the_key(tmp_path, monkeypatch, searched):
    path = tmp_path / "a.deriv"
    path.write_text("let n : nat\nsum(i for i in 1..n) = n * (n + 1) / 2")
    assert (verdicts(path, budget=1), verdicts(path, budget=60_000)) == (["unknown"], ["proved"])
    as_in_a_new_process()
    monkeypatch.setattr(store, "tool_version", lambda: b"another")
    verdicts(path, budget=1)
    assert len(searched) == 3


def test_no_cache_leaves_nothing_behind(tmp_path, folder):
    assert verdicts(tmp_path / "a.deriv", text="1 = 1", cache=False) == ["proved"]
    assert not folder.exists()


def test_what_the_clock_decided_is_not_stored(tmp_path, monkeypatch, searched):
    path, attempt = tmp_path / "a.deriv", Judge._attempt

    def too_slow(self, brief):
        with backstop.timed(0):
            return attempt(self, brief)

    monkeypatch.setattr(Judge, "_attempt", too_slow)
    path.write_text("1 = 1")
    verdicts(path), verdicts(path)
    assert len(searched) == 2


@pytest.mark.parametrize("calls", [0, 3, 10, 30])
def test_an_interrupted_check_leaves_no_wrong_answer_behind(tmp_path, monkeypatch, calls):
    path, text, counter = tmp_path / "a.deriv", BASE + f"x + {calls} = y\n", iter(range(calls + 1))
    with monkeypatch.context() as patch, pytest.raises(interruption.Interrupted):
        patch.setattr(interruption, "_signs", [lambda: next(counter) == calls])
        verdicts(path, text=text)
    assert verdicts(path, text=text) == verdicts(path, text=text, cache=False)


def flipped(data):
    return bytes(byte ^ (place % 97 == 0 and place > 4096) for place, byte in enumerate(data))


@pytest.mark.parametrize("damage", [flipped, lambda data: data[: len(data) // 2], lambda data: b"\xff" * 9000])
def test_a_damaged_store_costs_only_time_and_is_mended(tmp_path, folder, damage, searched):
    path, text = tmp_path / "a.deriv", "let x : real\nx / x = 1\nx + x = 2*x"
    for count in range(3):
        as_in_a_new_process()
        searched.clear()
        assert verdicts(path, text=text) == ["conditional", "proved"]
        for file in folder.iterdir() if count == 0 else ():
            file.write_bytes(damage(file.read_bytes()))
    assert searched == []


def test_an_answer_under_another_address_is_not_believed(folder):
    with closing(Store(folder)) as first:
        first.put("a", "proved"), first.put("b", "refuted")
    with closing(sqlite3.connect(folder / "results.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE answers SET value = (SELECT value FROM answers WHERE rowid = 1)")
    as_in_a_new_process()
    with closing(Store(folder)) as second:
        assert (second.get("a"), second.get("b")) == ("proved", MISSING)


def test_a_home_that_cannot_be_written_to(tmp_path, monkeypatch):
    (tmp_path / "home").touch()  # nothing can be made beneath a file, even by root
    monkeypatch.setenv("STEPCHECK_CACHE_DIR", str(tmp_path / "home" / "store"))
    assert verdicts(tmp_path / "a.deriv", text="1 = 1") == ["proved"]


def test_a_folder_that_anyone_can_write_to_is_not_read(folder):
    with closing(Store(folder)) as first:
        first.put("a", "proved")
    folder.chmod(0o777)
    as_in_a_new_process()
    with closing(Store(folder)) as second:
        assert second.get("a") is MISSING


def test_the_oldest_answers_make_room(folder, monkeypatch):
    with closing(Store(folder)) as full:
        for key in range(100):
            full.put(key, bytes(5_000))
    as_in_a_new_process()
    monkeypatch.setattr(store, "MOST_BYTES", 400_000)
    with closing(Store(folder)) as later:
        assert [later.get(key) is MISSING for key in (0, 99)] == [True, False]


WRITER = """
import itertools
from stepcheck.check.store import opened_store
store = opened_store(True)
for key in itertools.count():
    store.put(key, str(key) * 3000)
    if key == 50:
        print(flush=True)
"""


def test_two_writers_that_are_killed_leave_only_whole_answers(folder):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE) for _ in range(2)]
    for writer in writers:
        assert writer.stdout.readline() == b"\n"
    for writer in writers:
        writer.kill()
        writer.communicate()
    with closing(Store(folder)) as left:
        assert all(left.get(key) in (MISSING, str(key) * 3000) for key in range(2000))
        left.put("after", 1)
    as_in_a_new_process()
    with closing(Store(folder)) as later:
        assert later.get("after") == 1


def test_fingerprints_tell_apart_what_hashes_do_not():
    alike = [number(-1), number(-2), number(0), number(2**61 - 1), -1, "-1", (-1,), ((), -1), frozenset([-1]), None]
    assert len(set(map(fingerprint, alike))) == len(alike)
