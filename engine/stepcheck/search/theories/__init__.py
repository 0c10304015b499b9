"""What the search knows of each kind of atom: which of the library's laws to use, and when."""

from stepcheck.search.theories import continuity, derivatives, gamma, linear, logic, powers, probability, ranges, sums

__all__ = ["continuity", "derivatives", "gamma", "linear", "logic", "powers", "probability", "ranges", "sums"]
