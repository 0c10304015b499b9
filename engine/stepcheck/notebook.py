"""The `%%derive` cell of IPython and Jupyter. `%load_ext stepcheck` installs it."""

from __future__ import annotations

import re
import shlex
from argparse import ArgumentError, ArgumentParser
from typing import Any

from IPython.core.error import UsageError

from stepcheck.api.cells import Cells
from stepcheck.api.checking import Options
from stepcheck.api.results import Result


def install(shell: Any) -> None:
    """Loading it again starts afresh."""
    earlier = shell.find_cell_magic("derive")
    if hasattr(earlier, "__self__") and isinstance(earlier.__self__, _Magics):
        shell.events.unregister("pre_run_cell", earlier.__self__.before_cell)
    magics = _Magics(shell)
    shell.events.register("pre_run_cell", magics.before_cell)
    shell.register_magic_function(magics.derive, "line_cell")


class _Magics:
    def __init__(self, shell: Any) -> None:
        self._shell, self._cells = shell, Cells()
        self._cell_id: str | None = None

    def before_cell(self, info: Any) -> None:
        """A front end may say which cell is about to run, and which have been deleted since the last."""
        self._cell_id = info.cell_id
        request = getattr(self._shell, "parent_header", None) or {}
        for deleted in request.get("metadata", {}).get("deletedCells") or ():
            self._cells.forget(deleted)
        if info.cell_id and not re.search(r"^\s*%%derive\b", info.raw_cell, re.MULTILINE):
            self._cells.forget(info.cell_id)  # it may have been one of ours before an edit

    def derive(self, line: str, cell: str | None = None) -> Result | None:
        """Check a cell of the script language, under the declarations of the cells before it.

        %%derive [NAME] [--reset] [--time-limit SECONDS] [--budget N]

        A cell replaces the earlier one of the same NAME. --reset first forgets all earlier cells.
        On a line of its own, %derive prints what is in force, and %derive --reset forgets it.
        """
        parser = ArgumentParser(add_help=False, exit_on_error=False, allow_abbrev=False)
        parser.add_argument("name", nargs="?")
        parser.add_argument("--reset", action="store_true")
        parser.add_argument("--time-limit", type=float)
        parser.add_argument("--budget", type=int)
        try:
            arguments, unknown = parser.parse_known_args(shlex.split(line))
            options = Options(arguments.time_limit, arguments.budget)
        except (ArgumentError, ValueError) as error:
            raise UsageError(str(error)) from None
        if unknown or (cell is None and arguments.name):
            word = (unknown or [arguments.name])[0]
            raise UsageError(f"`{word}` is not an option: see %derive?, and put the script on the lines below %%derive")
        if arguments.reset:
            self._cells = Cells()
        if cell is not None:
            return self._cells.run(cell, options, self._cell_id, arguments.name)
        print(self._cells.in_force() or "Nothing is declared.", flush=True)
        return None
