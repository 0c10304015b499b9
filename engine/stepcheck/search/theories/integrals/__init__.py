"""Integrals: whether they exist, what they come to, and what they can be turned into.

`families` knows the Gamma, Beta and Gaussian integrals, `fundamental` checks what `antiderivatives` proposes, and
`changes` splits intervals and substitutes. `questions` says which of them is tried when, and `rivals` aims them
at other integrals.
"""

from stepcheck.search.theories.integrals import bounds, questions, rivals

__all__ = ["bounds", "questions", "rivals"]
