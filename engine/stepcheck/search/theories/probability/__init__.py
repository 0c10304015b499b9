"""Means, and so probabilities. In normal form each is the mean of one monomial, whose indicators are its events."""

from stepcheck.search.theories.probability import bounds, events, existence, factorising, identical, independence, total

__all__ = ["bounds", "events", "existence", "factorising", "identical", "independence", "total"]
