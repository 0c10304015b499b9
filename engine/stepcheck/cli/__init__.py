"""The command line. Each command imports what it needs when it runs, so this module stays light."""

import io
import sys


def main() -> None:
    from stepcheck.cli.commands import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="stepcheck")
