"""Limits, and what holds eventually.

A limit is found by the form of the function (`forms`). An indeterminate one is moved to x -> oo (`paths`), where each
part is written as a convergent ratio times a power of x, of log x or of e (`orders`). `questions` ties these together.
"""

from stepcheck.search.theories.limits import questions

__all__ = ["questions"]
