"""Ways to attack a goal that normal forms and the quick prover leave open."""

from stepcheck.search.tactics import (
    averages,
    cases,
    citing,
    comparing,
    congruence,
    growth,
    merging,
    moves,
    recurrences,
    shallow,
    solving,
    summation,
)

__all__ = [
    "averages",
    "cases",
    "citing",
    "comparing",
    "congruence",
    "growth",
    "merging",
    "moves",
    "recurrences",
    "shallow",
    "solving",
    "summation",
]
