"""The axioms and theorems that the search draws on, written in the script language.

Users load the theorems without proving them again; the tests prove each from what stands before it.
"""

from stepcheck.library.entry import FOLDER, Entry
from stepcheck.library.stored import entries

__all__ = ["FOLDER", "Entry", "entries"]
