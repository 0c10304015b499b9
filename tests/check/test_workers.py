import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from check.misbehaving import misbehave
from stepcheck.check.files import Source, find_scripts
from stepcheck.check.settings import Settings
from stepcheck.check.workers import Pool, check_files


def written(folder, **scripts):
    for name, text in scripts.items():
        (folder / f"{name}.deriv").write_text(text)
    return find_scripts([folder])


def reasons(file):
    return [result.reason or result.verdict for result in file.steps]


def test_a_hang_or_a_crash_costs_one_step(tmp_path):
    sources = written(tmp_path, a="1 = 1\n2 = 2 @hang\n3 = 3\n", b="1 = 1 @segfault\n2 = 2 @memory\n3 = 3\n")
    hung, crashed = check_files(sources, Settings(time_limit=2, jobs=2, checker=misbehave))
    assert reasons(hung) == ["proved", "the time limit of 2 s ran out", "proved"]
    assert reasons(crashed)[0] == "the checker crashed (segmentation fault)"
    assert reasons(crashed)[1].startswith("the checker crashed (MemoryError")
    assert reasons(crashed)[2] == "proved"
    assert not is_running((tmp_path / "a.pid").read_text())


def test_bad_files_do_not_stop_the_others_and_workers_are_reused(tmp_path):
    sources = written(tmp_path, a="1 = 1\n", b="1 = = 2\n", c="2 = 2\n", d='title "broken"\n1 = 1\n')
    sources.insert(0, Source(tmp_path / "missing.deriv", tmp_path))
    missing, a, b, c, d = check_files(sources, Settings(time_limit=60, jobs=1, budget=7, checker=misbehave))
    assert [bool(file.problems) for file in (missing, a, b, c, d)] == [True, False, True, False, False]
    assert a.steps[0].method == c.steps[0].method
    assert a.steps[0].method.endswith(" 7")
    assert c.steps[0].needs[0] is c.steps[0].step.claim
    assert "ValueError: no library" in d.steps[0].reason


def test_a_worker_that_dies_while_idle_costs_nothing(tmp_path):
    sources = written(tmp_path, a="1 = 1\n")
    with closing(Pool(Settings(checker=misbehave))) as pool:
        pid = pool.check(sources, lambda files: None)[0].steps[0].method.split()[0]
        os.kill(int(pid), signal.SIGKILL)
        assert eventually(lambda: pool._workers[0].has_ended)
        assert pool.check(sources, lambda files: None)[0].ok


def eventually(condition):
    return any(condition() or time.sleep(0.05) for _ in range(1200))


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the worker in /proc")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_its_parent(tmp_path, ending):
    written(tmp_path, a="1 = 1 @hang\n")
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from check.test_workers import *\n"
        "check_files(find_scripts([Path('.')]), Settings(600, checker=misbehave))"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
    parent = subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL)
    try:
        pid = tmp_path / "a.pid"
        assert eventually(lambda: pid.exists() and pid.read_text())
        assert is_running(pid.read_text())
        parent.send_signal(getattr(signal, ending))
        assert eventually(lambda: not is_running(pid.read_text()))
    finally:
        parent.kill()
        parent.wait()


def test_finding_scripts(tmp_path):
    for name in ["b.deriv", "a/c.deriv", ".hidden/d.deriv", ".e.deriv", "notes.md", "empty/f.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    nested, top, paper, empty = find_scripts(
        [tmp_path, tmp_path / "b.deriv", tmp_path / "notes.md", tmp_path / "empty"]
    )
    assert (nested, top) == (Source(tmp_path / "a/c.deriv", tmp_path), Source(tmp_path / "b.deriv", tmp_path))
    assert "stepcheck import" in paper.refusal
    assert "no .deriv file" in empty.refusal
    assert find_scripts([nested.path]) == [Source(nested.path, tmp_path / "a")]
