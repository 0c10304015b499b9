"""What is slow to make from the package's own files. It is made when the package is built, or after they change."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path


def prepared(source: Path, version: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives. `version` stands for all that it depends on besides `source`."""
    stored = (source.parent / "parsed" / source.name).with_suffix(".entries")
    key = version + source.read_bytes()
    with suppress(OSError):
        content = stored.read_bytes()
        if content[:32] == sha256(key + content[32:]).digest():
            return content[32:]

    from tempfile import NamedTemporaryFile

    made = make()
    with suppress(OSError):
        stored.parent.mkdir(exist_ok=True)
        with NamedTemporaryFile(dir=stored.parent, delete=False) as draft:
            draft.write(sha256(key + made).digest() + made)
        Path(draft.name).chmod(0o644)
        Path(draft.name).replace(stored)
    return made
