"""Where the last walk through a script stood after each item, so that the next can begin at the first edit."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from stepcheck.check.results import StepResult
from stepcheck.check.scope import Scope
from stepcheck.script.model import Block, Import, Item
from stepcheck.terms import Term

MOST_WAYPOINTS = 500  # each holds a copy of what is known there


class Waypoint(NamedTuple):
    item: Item
    results: tuple[StepResult, ...]
    scope: Scope
    needs: dict[Term, Term]


def trail(walk: Hashable, items: Block) -> list[Waypoint]:
    """Those that still hold, for the caller to add to. Only the latest `walk` has any, and none is past an import."""
    waypoints = _waypoints(walk)
    pairs = enumerate(zip(waypoints, items, strict=False))
    edited = (place for place, (old, item) in pairs if isinstance(item, Import) or old.item != item)
    del waypoints[next(edited, len(items)) :]
    return waypoints


@lru_cache(maxsize=1)
def _waypoints(walk: Hashable) -> list[Waypoint]:
    return []
