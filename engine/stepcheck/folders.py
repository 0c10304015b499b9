"""The one test that keeps every reader inside the folder that it was given."""

import os
from pathlib import Path


def is_within(path: Path, root: Path) -> bool:
    """Whether the path, with its links followed, leads to a place in that folder."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))
