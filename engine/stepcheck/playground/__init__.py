"""The playground: a page on this machine alone, which checks a script as it is typed."""

from stepcheck.playground.server import Playground

__all__ = ["Playground"]
