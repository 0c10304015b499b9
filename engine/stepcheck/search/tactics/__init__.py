"""Ways to attack a goal that normal forms and the quick prover leave open."""

from stepcheck.search.tactics import cases, congruence, merging, moves, solving

__all__ = ["cases", "congruence", "merging", "moves", "solving"]
