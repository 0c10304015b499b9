"""The command line. Every worker process imports the program's entry point again, so this module stays light."""

import io
import sys


def main() -> None:
    from stepcheck.cli.commands import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="stepcheck")
