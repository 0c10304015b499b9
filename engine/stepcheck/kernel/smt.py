"""The rule for order, integers and logic: Z3 finds the premises and the negated statement unsatisfiable."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import Any

from stepcheck.kernel.smtlib import Problem
from stepcheck.kernel.theorem import Theorem, derive, require
from stepcheck.terms import Kind, Term

BACKSTOP_MILLISECONDS = 3_000  # Z3 polls its work limit only now and then


class Solver(Enum):
    """How the problem is put to Z3, and its limit on work."""

    QUICK = 8_000  # atoms are functions of their arguments, and quantified statements are atoms
    LINEAR = 10_000  # the same, and products are atoms too
    THOROUGH = 100_000  # as QUICK
    REAL = 200_000  # atoms are unrelated reals, for the complete procedure on polynomials
    QUANTIFIED = 150_000  # quantifiers are read


_PLAIN, _SUBSTITUTING = "(check-sat)", "(check-sat-using (then simplify solve-eqs smt))"
_COMMANDS = {
    Solver.QUICK: (_PLAIN, _SUBSTITUTING),
    Solver.LINEAR: (_PLAIN, _SUBSTITUTING),
    Solver.THOROUGH: (_PLAIN, _SUBSTITUTING),
    Solver.REAL: ("(check-sat-using qfnra-nlsat)",),
    Solver.QUANTIFIED: (_PLAIN,),
}
_idle: list[Any] = []  # Z3 contexts that hold no assertions


def by_solver(statement: Term, premises: Sequence[Theorem], solver: Solver) -> tuple[Theorem | None, bool]:
    """⊢ p, from the premises that it takes; and whether Z3 came to a decision either way."""
    require(statement.kind is Kind.BOOL and not statement.loose, "not a closed statement")
    problem = Problem(solver is not Solver.REAL, solver is Solver.QUANTIFIED, solver is not Solver.LINEAR)
    named = [f"(assert (! {problem.text(each.statement)} :named p{place}))" for place, each in enumerate(premises)]
    goal = f"(assert (not {problem.text(statement)}))"
    answer, core = _answer("".join([*problem.declarations, *named, goal]), solver)
    if answer != "unsat":
        return None, answer == "sat"
    used = [premises[int(name[1:])] for name in core[1:-1].split()] if core.startswith("(") else premises
    return derive(statement, used), True


@lru_cache(maxsize=1 << 13)
def _answer(problem: str, solver: Solver) -> tuple[str, str]:
    """Z3's answer, and the names of the premises that it used, if it says."""
    # A fresh context costs milliseconds, but only there does the work done not depend on earlier problems.
    shared = solver in (Solver.QUICK, Solver.LINEAR)
    context = _idle_context() if shared else _new_context()
    backstop = BACKSTOP_MILLISECONDS // (5 if shared else 1)
    limits = f"(set-option :rlimit {solver.value})(set-option :timeout {backstop})"
    answer, core = "error", ""
    for command in () if _run(context, f"(push){problem}" if shared else problem) else _COMMANDS[solver]:
        answer = _run(context, f"{limits}{command}(set-option :rlimit 0)")
        if answer == "unsat" and command == _PLAIN:  # only the plain search is trusted to say which premises it used
            core = _run(context, "(get-unsat-core)")
        if answer != "unknown":
            break
    if shared and answer != "error" and not _run(context, "(pop)"):
        _idle.append(context)
    return answer, core


def restart_solver() -> None:
    """Forget earlier problems, which can sway the premises that Z3 picks for later ones."""
    _idle.clear()
    _answer.cache_clear()


def _idle_context() -> Any:
    """It is out of the pool while it holds a problem, so an interrupt or another thread cannot mix two problems."""
    try:
        return _idle.pop()
    except IndexError:
        return _new_context()


def _new_context() -> Any:
    import z3

    context = z3.Context()
    _run(context, "(set-option :produce-unsat-cores true)")
    return context


def _run(context: Any, commands: str) -> str:
    """Z3's answer. After any error it is no longer the bare word `unsat`."""
    import z3

    try:
        return str(z3.Z3_eval_smtlib2_string(context.ref(), commands)).strip()
    except z3.Z3Exception:
        return "error"
