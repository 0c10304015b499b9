"""The command line. Each command imports what it needs when it runs, so this module stays light."""

import gc
import io
import sys


def main() -> None:
    gc.set_threshold(50_000)  # little of what a command loads is garbage

    from stepcheck.cli.commands import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="stepcheck")
    finally:
        gc.freeze()  # or Python would go through it all once more on the way out
