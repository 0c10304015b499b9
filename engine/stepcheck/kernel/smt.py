"""The rule for order, integers and logic: Z3 finds the premises and the negated statement unsatisfiable.

A fresh Z3 context costs milliseconds, but in a used one the work done and the premises picked depend on earlier
problems. So a used one is asked only what has one right answer: whether there is a model, and for a linear problem,
which premises are left when each in turn is dropped if it can be.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from stepcheck.backstop import timed, watch
from stepcheck.kernel.smtlib import Problem
from stepcheck.kernel.theorem import Theorem, derive, require
from stepcheck.terms import Kind, Term

BACKSTOP_MILLISECONDS = 10_000  # on products, Z3 polls its work limit only now and then
_GLANCE_MILLISECONDS = 500  # after which a fresh context is asked
_MARGIN = 4  # a fresh context has this many times the work, so that it decides whatever a used one might have


class Solver(Enum):
    """How the problem is put to Z3, and its limit on work."""

    QUICK = 8_000  # atoms are functions of their arguments, and quantified statements are atoms
    LINEAR = 10_000  # the same, and products are atoms too; QUICK tries this as well
    THOROUGH = 100_000  # as QUICK
    REAL = 200_000  # atoms are unrelated reals, for the complete procedure on polynomials
    QUANTIFIED = 150_000  # quantifiers are read


class _Text(NamedTuple):
    common: str  # the declarations, and the negated statement
    premises: tuple[str, ...]
    is_linear: bool


_Answer = tuple[str, Sequence[int]]  # Z3's word, and the places of the premises that an `unsat` takes
_PLAIN, _SUBSTITUTING = "(check-sat)", "(check-sat-using (then simplify solve-eqs smt))"
_COMMANDS = {
    Solver.QUICK: (_PLAIN, _SUBSTITUTING),
    Solver.THOROUGH: (_PLAIN, _SUBSTITUTING),
    Solver.REAL: ("(check-sat-using qfnra-nlsat)",),
    Solver.QUANTIFIED: (_PLAIN,),
}
_idle: list[Any] = []  # Z3 contexts that hold no assertions


def by_solver(statement: Term, premises: Sequence[Theorem], solver: Solver) -> tuple[Theorem | None, bool]:
    """⊢ p, from the premises that it takes; and whether Z3 came to a decision either way.

    Where there is no theorem to be had, earlier problems may sway whether Z3 sees that.
    """
    require(statement.kind is Kind.BOOL and not statement.loose, "not a closed statement")
    is_on_time = watch()
    answer, used = _answer(statement, tuple([each.statement for each in premises]), solver)
    if not is_on_time():
        _answer.cache_clear()
    if answer != "unsat":
        return None, answer == "sat"
    return derive(statement, [premises[place] for place in used]), True


@lru_cache(maxsize=1 << 14)
def _answer(statement: Term, premises: tuple[Term, ...], solver: Solver) -> _Answer:
    problem = Problem(solver is not Solver.REAL, solver is Solver.QUANTIFIED, solver is not Solver.LINEAR)
    given, goal = tuple(map(problem.text, premises)), f"(assert (not {problem.text(statement)}))"
    text = _Text("".join([*problem.declarations, goal]), given, problem.is_linear)
    if solver in (Solver.QUICK, Solver.LINEAR):
        answer = _quickly(text)
        if answer[0] == "sat" or solver is Solver.LINEAR:
            return answer
        answer = answer if text.is_linear else _answer(statement, premises, Solver.LINEAR)
        if answer[0] == "unsat":
            return answer
    return _afresh(text, solver)


@lru_cache(maxsize=1 << 13)
def _quickly(text: _Text) -> _Answer:
    """A context is out of the pool while it holds a problem, so an interrupt or another thread cannot mix two."""
    try:
        context = _idle.pop()
    except IndexError:
        context = _new_context()
    answer = _with_fewest(context, text, Solver.QUICK.value, insisting=True)
    if answer[0] != "error" and not _run(context, "(pop)"):
        _idle.append(context)
    if answer[0] == "unknown" and text.is_linear:
        return _with_fewest(_new_context(), text, _MARGIN * Solver.QUICK.value, insisting=False)
    return answer


def _with_fewest(context: Any, text: _Text, work: int, insisting: bool) -> _Answer:
    """For a linear problem, premises are dropped from the last. One that Z3 is unsure of stays, unless `insisting`."""

    def check(places: Sequence[int]) -> _Answer:
        command = f"(check-sat-assuming ({' '.join([f'p{place}' for place in places])}))"
        answer = _check(context, command, work, None if text.is_linear else _GLANCE_MILLISECONDS)
        return answer, _core(context, places) if answer == "unsat" else ()

    switched = [
        f"(declare-const p{place} Bool)(assert (=> p{place} {each}))" for place, each in enumerate(text.premises)
    ]
    if _run(context, "".join(["(push)", text.common, *switched])):
        return "error", ()
    answer, core = check(range(len(text.premises)))
    for place in reversed(range(len(text.premises))) if text.is_linear else ():
        if place in core:
            without, smaller = check([*range(place), *[later for later in core if later > place]])
            if without not in ("sat", "unsat") and insisting:
                return without, ()
            core = smaller if without == "unsat" else core
    return answer, core


def _afresh(text: _Text, solver: Solver) -> _Answer:
    context, answer, places = _new_context(), "error", range(len(text.premises))
    named = [f"(assert (! {each} :named p{place}))" for place, each in enumerate(text.premises)]
    incremental = "(push)" if solver is Solver.QUICK else ""  # which is the quicker to start
    for command in () if _run(context, "".join([incremental, text.common, *named])) else _COMMANDS[solver]:
        with timed(BACKSTOP_MILLISECONDS):
            answer = _check(context, command, solver.value, BACKSTOP_MILLISECONDS)
        if answer == "unsat" and command == _PLAIN:  # only the plain search is trusted to say which premises it used
            return answer, _core(context, places)
        if answer != "unknown":
            break
    return answer, places


def _check(context: Any, command: str, work: int, milliseconds: int | None) -> str:
    limits = f"(set-option :rlimit {work})(set-option :timeout {milliseconds or 2**32 - 1})"
    return _run(context, f"{limits}{command}(set-option :rlimit 0)")


def _core(context: Any, places: Sequence[int]) -> Sequence[int]:
    """Those of the premises that Z3 says it used; all of them if it does not say."""
    names = _run(context, "(get-unsat-core)") if places else ""
    return sorted(int(name[1:]) for name in names[1:-1].split()) if names.startswith("(") else places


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
