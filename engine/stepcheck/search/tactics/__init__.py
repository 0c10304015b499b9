"""Ways to attack a goal that normal forms and the quick prover leave open."""

from stepcheck.search.tactics import cases, citing, comparing, congruence, growth, merging, moves, shallow, solving

__all__ = ["cases", "citing", "comparing", "congruence", "growth", "merging", "moves", "shallow", "solving"]
