"""Means, and so probabilities. In normal form each is the mean of one monomial, whose indicators are its events."""

from stepcheck.search.theories.probability import (
    bounds,
    conditioning,
    countable,
    densities,
    events,
    existence,
    factorising,
    identical,
    independence,
    moments,
    named,
    surely,
    total,
)

__all__ = [
    "bounds",
    "conditioning",
    "countable",
    "densities",
    "events",
    "existence",
    "factorising",
    "identical",
    "independence",
    "moments",
    "named",
    "surely",
    "total",
]
