"""The trusted core: the only code that makes a Theorem, and so the only code that can say `proved`."""

from stepcheck.kernel.algebra import TooLargeError, expand, factor, identity
from stepcheck.kernel.definedness import definedness
from stepcheck.kernel.domains import argument_guard, binder_guard, membership
from stepcheck.kernel.enclosure import enclosure
from stepcheck.kernel.equality import (
    body_congruence,
    congruence,
    convert,
    domain_congruence,
    reflexivity,
    symmetry,
    transitivity,
    truth_value,
)
from stepcheck.kernel.logic import (
    TRUTH,
    assume,
    choose,
    conjoin,
    conjuncts,
    discharge,
    everywhere,
    generalize,
    here,
    induction,
    induction_goals,
    instantiate,
    modus_ponens,
    postulate,
    some_disjunct,
    specialize,
    unfold_member,
)
from stepcheck.kernel.matrices import Combination, Word, combined, expand_matrix, product, word_order
from stepcheck.kernel.meaning import assertion, meaning
from stepcheck.kernel.signs import against_zero, by_signs, sign_claim
from stepcheck.kernel.smt import Solver, by_solver
from stepcheck.kernel.theorem import Ground, KernelError, Theorem

__all__ = [
    "TRUTH", "Combination", "Ground", "KernelError", "Solver", "Theorem", "TooLargeError", "Word", "against_zero",
    "argument_guard", "assertion", "assume", "binder_guard", "body_congruence", "by_signs", "by_solver", "choose",
    "combined", "congruence", "conjoin", "conjuncts", "convert", "definedness", "discharge", "domain_congruence",
    "enclosure", "everywhere", "expand", "expand_matrix", "factor", "generalize", "here", "identity", "induction",
    "induction_goals", "instantiate", "meaning", "membership", "modus_ponens", "postulate", "product", "reflexivity",
    "sign_claim", "some_disjunct", "specialize", "symmetry", "transitivity", "truth_value", "unfold_member",
    "word_order",
]  # fmt: skip
