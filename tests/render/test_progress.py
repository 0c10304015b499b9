import sys

import pytest

from stepcheck.render import progress


@pytest.mark.parametrize(("patience", "terminal", "shown"), [(-1, True, True), (-1, False, False), (1e6, True, False)])
def test_the_bar_needs_a_terminal_and_a_long_run(monkeypatch, capsys, patience, terminal, shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_PATIENCE", patience)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with progress.progress_bar(4) as update:
        update(1)
    printed = capsys.readouterr()
    assert (printed.out, "25%" in printed.err) == ("", shown)
