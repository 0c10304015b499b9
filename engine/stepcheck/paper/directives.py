"""Comments that speak to the checker: `% stepcheck: skip`, or a statement of the script language."""

from dataclasses import dataclass


@dataclass
class Directives:
    def read(self, passage):
        return []

    def skips(self):
        return False
