import re
from pathlib import Path

import pytest
from typer.main import get_command

from stepcheck.cli.commands import app

MANUAL = (Path(__file__).parent.parent / "docs" / "command-line.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", MANUAL, re.M))
COMMANDS = get_command(app).commands


def shared_with(name):
    rows = re.findall(r"^\| (`-.*?) \| (.*?) \|", SECTIONS["Shared options"], re.M)
    return " ".join(options for options, users in rows if (f"`{name}`" in users) != users.startswith("all but"))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_has_each_option_and_no_other(name):
    options = {flag for each in COMMANDS[name].params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-"}
    assert set(re.findall(r"`(--?[a-z][a-z-]*)", SECTIONS[name] + shared_with(name))) == options
