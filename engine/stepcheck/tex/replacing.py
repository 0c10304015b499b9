"""Replacing whole subterms, as when σ² is treated as one variable."""

from __future__ import annotations

from collections.abc import Mapping

from stepcheck.terms import TWO, Term, node


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """All at once. The keys and values must be closed."""
    done = dict(values)

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = part.with_args(tuple(map(visit, part.args)))
        return done[part]

    return visit(term)


def is_square(term: Term) -> bool:
    return term.op == "pow" and term.args[1] is TWO and term.args[0].op == "variable"


def instantiated(term: Term, values: Mapping[Term, Term]) -> Term:
    """With values for parameters, each of which is a variable, a matrix in its shape, or the square of a variable."""
    changed = {old: new for old, new in values.items() if old is not new}
    roots = {
        old.args[0]: new.args[0] if is_square(new) else node("sqrt", new)
        for old, new in changed.items()
        if is_square(old)
    }
    return replaced(term, roots | changed)
