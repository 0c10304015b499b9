"""Running a check again whenever something that it read has changed."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import watchfiles

State = dict[Path, tuple[int, ...] | None]  # for each file, what changes with it; None if it is not there
_LOOK_EVERY = 1000  # milliseconds; this finds what has no event, such as a file in a new subfolder


def keep_running(run: Callable[[], Iterable[Path]], named: Callable[[], Sequence[Path]]) -> None:
    """Until Ctrl-C. `named` lists the files to start from, and `run` gives those that it read or looked for.

    Events only say when to look, so neither a run's own output nor an editor's swap file starts another.
    """
    read: set[Path] = set()
    with suppress(KeyboardInterrupt):
        while True:
            begun, starts = time.time_ns(), named()
            before = _state([*starts, *read])
            read = set(run())
            print(time.strftime("%X"), "watching for changes; press Ctrl-C to stop", file=sys.stderr, flush=True)
            now = _state([*starts, *read])
            is_new = [stamp and stamp[0] > begun for path, stamp in now.items() if path not in before]
            if not any(is_new):  # a file that this run was the first to read may have changed under it
                _await_change({path: before.get(path, stamp) for path, stamp in now.items()}, named, read)


def _await_change(known: Mapping[Path, object], named: Callable[[], Sequence[Path]], read: set[Path]) -> None:
    """Folders are watched rather than files, since many editors save by renaming a new file over the old."""
    while _state([*named(), *read]) == known:
        places = {Path(os.path.realpath(path)) for path in known}
        folders = {next(filter(os.path.isdir, [place, *place.parents])) for place in places}
        events = watchfiles.watch(
            *folders, watch_filter=None, recursive=False, rust_timeout=_LOOK_EVERY, yield_on_timeout=True,
            ignore_permission_denied=True,
        )  # fmt: skip
        with suppress(FileNotFoundError):  # a folder has just gone
            next(_ for _ in events if _state([*named(), *read]) != known)


def _state(paths: Iterable[Path]) -> State:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, ...] | None:
    with suppress(OSError, ValueError):
        found = path.stat()
        return () if path.is_dir() else (found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino)
    return None
