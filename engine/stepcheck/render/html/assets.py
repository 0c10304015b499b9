"""Styles and scripts that stand inside a page, so that it needs no other file."""

from __future__ import annotations

import hashlib
from base64 import b64encode
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup


class Asset(NamedTuple):
    text: Markup
    source: Markup  # what a Content-Security-Policy calls it


def inlined(name: str, package: str = __package__) -> Asset:
    text = files(package).joinpath(name).read_text(encoding="utf-8")
    return Asset(Markup(text), Markup(f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"))
