"""Does at build time what would otherwise slow every run from a read-only folder, and the first run from any other."""

import compileall
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Prepare(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        engine = Path(self.root, "engine")
        if version == "editable":  # installers compile only what they copy
            compileall.compile_dir(engine, quiet=1)
        sys.path.insert(0, str(engine))

        from stepcheck.library import entries

        entries()
