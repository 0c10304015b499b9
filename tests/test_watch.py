import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import psutil

from stepcheck.cli.watching import keep_running

TRUE, FALSE = "let x : real\nx + x = 2x\n", "let x : real\nx + x = 3x\n"


@contextmanager
def watching(folder, line):
    """Gives a function that waits for the next run, and returns what it printed."""
    command = [sys.executable, "-m", "stepcheck", *line.split(), "--watch", "--jobs", "1"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        workers = set()

        def next_run():
            printed = ""
            while "watching for changes" not in (said := process.stdout.readline()):
                assert said, printed
                printed += said
            workers.update(psutil.Process(process.pid).children())
            return printed

        hung = threading.Timer(120, process.kill)
        hung.start()
        try:
            yield next_run
            process.send_signal(signal.SIGINT)
            assert (process.stdout.read(), process.wait()) == ("", 0)
        finally:
            hung.cancel()
            process.kill()
    (worker,) = workers
    assert not worker.is_running()


def save(path, text):
    """As most editors do."""
    path.parent.mkdir(exist_ok=True)
    (draft := path.with_name(f".{path.name}.swap")).write_text(text)
    draft.replace(path)


def test_check_follows_files_imports_inputs_and_folders(tmp_path):
    save(tmp_path / "top.deriv", 'import "parts/two.deriv"\nlet x : real\nx + x = two * x\n')
    save(tmp_path / "paper.tex", "\\input{parts/chain}")
    save(tmp_path / "more" / "a.deriv", TRUE)
    with watching(tmp_path, "check top.deriv paper.tex more") as next_run:
        assert "there is no file `parts/two.deriv`" in next_run()
        save(tmp_path / "parts" / "two.deriv", "define two = 3\n")
        assert "--> top.deriv:3" in next_run()
        save(tmp_path / "parts" / "two.deriv", "define two = 2\n")
        assert next_run().startswith("ok: 3 files")
        save(tmp_path / "parts" / "chain.tex", "\\[ 2 + 2 = 4 = 5 \\]")
        assert "--> parts/chain.tex:1" in next_run()
        save(tmp_path / "more" / "deeper" / "b.deriv", FALSE)
        assert "--> more/deeper/b.deriv:2" in next_run()
        (tmp_path / "more" / "deeper" / "b.deriv").unlink()
        assert "b.deriv" not in next_run()
        (tmp_path / "top.deriv").unlink()
        assert "cannot be read" in next_run()


def test_a_report_follows_its_template_and_not_its_own_output(tmp_path):
    save(tmp_path / "a.deriv", TRUE)
    save(tmp_path / "own.jinja", "{% if %}")
    with watching(tmp_path, "report . -o out.md --template own.jinja") as next_run:
        assert next_run().startswith("error: own.jinja:1")
        save(tmp_path / "own.jinja", "first")
        assert "wrote out.md" in next_run()
        save(tmp_path / "a.deriv", "y = 1")
        assert "`y` is not declared" in next_run()
        assert (tmp_path / "out.md").read_text() == "first"
        save(tmp_path / "a.deriv", FALSE)
        assert "1 refuted\nwrote out.md" in next_run()


def test_a_change_during_a_run_is_not_lost(tmp_path):
    named, imported = tmp_path / "named", tmp_path / "imported"
    edits = [named, imported]

    def run():
        if not edits:
            raise KeyboardInterrupt
        threading.Event().wait(0.03)  # a file's time can lag the clock by a tick
        edits.pop().write_text("changed")
        return [imported]

    keep_running(run, lambda: [named])
    assert not edits
