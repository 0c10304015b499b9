"""Asking SymPy for certificates. Terms go and come back as trees, never as text; its answers prove nothing."""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import count
from typing import Any

from stepcheck.search.context import Context
from stepcheck.search.registry import Stuck
from stepcheck.terms import Term

Expression = Any  # SymPy's
MOST_CALLS = 1_500_000  # of Python functions, for one answer: some of SymPy's searches never end
COST = 300  # to the budget


class _TooLong(BaseException):
    """Not an Exception, which SymPy would catch."""


def _bounded(work: Callable[[], Expression]) -> Expression:
    """The result, unless it takes too many calls or SymPy fails in one of its many ways."""
    calls = count()

    def watch(*_: object) -> None:
        if next(calls) > MOST_CALLS:
            raise _TooLong

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        return work()
    except (_TooLong, Exception) as error:
        raise Stuck from error
    finally:
        sys.settrace(before)


def antiderivative(ctx: Context, body: Term, x: Term) -> Term:
    import sympy
    from sympy.core.cache import clear_cache

    from stepcheck.search.translation import Answer, Question

    question = Question(ctx, x)
    integrand, symbol = question.expression(body), question.expression(x)
    ctx.spend(COST)
    clear_cache()  # so that the count of calls does not depend on earlier questions
    return Answer(question).term(_bounded(lambda: sympy.integrate(integrand, symbol, meijerg=False, conds="none")))
