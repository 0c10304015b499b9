"""What the search knows of each kind of atom: which of the library's laws to use, and when.

Rules for one operator are tried in the order in which they are registered. So a new import between theories, which
changes the order in which they are loaded, can change a normal form.
"""

from stepcheck.search.theories import (
    angles,
    closed_forms,
    constants,
    continuity,
    derivatives,
    gamma,
    integrality,
    integrals,
    limits,
    linear,
    logic,
    matrices,
    powers,
    probability,
    products,
    ranges,
    sequences,
    series,
    sums,
    triangles,
    tuples,
)

__all__ = [
    "angles",
    "closed_forms",
    "constants",
    "continuity",
    "derivatives",
    "gamma",
    "integrality",
    "integrals",
    "limits",
    "linear",
    "logic",
    "matrices",
    "powers",
    "probability",
    "products",
    "ranges",
    "sequences",
    "series",
    "sums",
    "triangles",
    "tuples",
]
