"""What the search knows of each kind of atom: which of the library's laws to use, and when."""

from stepcheck.search.theories import (
    angles,
    constants,
    continuity,
    derivatives,
    gamma,
    linear,
    logic,
    matrices,
    powers,
    probability,
    ranges,
    sums,
    tuples,
)

__all__ = [
    "angles",
    "constants",
    "continuity",
    "derivatives",
    "gamma",
    "linear",
    "logic",
    "matrices",
    "powers",
    "probability",
    "ranges",
    "sums",
    "tuples",
]
