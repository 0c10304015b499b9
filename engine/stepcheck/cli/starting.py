"""A first script."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from stepcheck.cli.shared import refuse

_STARTER = """\
# Each link of a chain is a step, and gets its own verdict. Change a sign below, and check the file again.
title "A first derivation"

# Declare every name, and say what is assumed of it. Without this `assume`, the first step is only conditional.
let x : real
assume x > 1

(x^2 - 1) / (x - 1)
  = (x - 1) * (x + 1) / (x - 1)    by "factorising"
  = x + 1                          @1

# A theorem's steps must add up to its claim. Later steps can cite it with `by odd_numbers`.
theorem odd_numbers
  let n : nat
  show sum(2k - 1 for k in 1..n) = n^2
  sum(2k - 1 for k in 1..n)
    = 2 * sum(k for k in 1..n) - n
    = n * (n + 1) - n
    = n^2
qed
"""


def new(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="The script to write, or a folder for it.", readable=False)
    ] = Path("derivation.deriv"),
) -> None:
    """Write a starter script. An existing file is never overwritten."""
    from stepcheck.check.files import PAPER_SUFFIXES, SCRIPT_SUFFIX
    from stepcheck.render.screen import printable

    if path.suffix.lower() in PAPER_SUFFIXES:
        refuse(f"`{path}` would be read as a paper; a script's name ends in {SCRIPT_SUFFIX}")
    if os.path.isdir(path):  # noqa: PTH112
        path /= "derivation"
    if path.suffix != SCRIPT_SUFFIX:
        path = path.with_name(path.name + SCRIPT_SUFFIX)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(_STARTER)
    except OSError as error:
        refuse(f"cannot write `{path}`: {str(error.strerror).lower()}; choose another name")
    argument = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    print(printable(f"wrote {path}; check it with: stepcheck check {argument}"))
