"""An editor reads a script at every keystroke, so what was read of a statement is kept while it stays true."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

_Read = TypeVar("_Read")


@lru_cache(maxsize=1 << 12)
def _cell(*key: Hashable) -> list[Any]:
    """An empty list the first time, and then the same one."""
    return []


def recalled(
    key: tuple[Hashable, ...], read: Callable[[], _Read], is_sound: Callable[[], bool] = lambda: True
) -> _Read:
    """What `read` gave under this key before. `is_sound` is asked afterwards whether that may be kept."""
    kept: list[_Read] = _cell(*key)
    if kept:
        return kept[0]
    found = read()
    if is_sound():
        kept.append(found)
    return found


def after(setting: Hashable, change: Hashable) -> Hashable:
    """A token for a setting with one more change, which is the same whenever both are."""
    return recalled((setting, change), object)
