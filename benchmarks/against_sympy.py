"""Time stepcheck beside SymPy's `simplify` on the same steps: uv run python benchmarks/against_sympy.py

The steps are the equations between numbers in tests/cases/textbook.cases that can be put to SymPy. The peer gets
`simplify(left - right)` and then the same after `doit`, for at most ten seconds, and decides a step if that is 0.
stepcheck's times include the side conditions. Both run warm, and both are timed in CPU seconds.
"""

from __future__ import annotations

import multiprocessing
import re
import statistics
import sys
from pathlib import Path
from time import process_time
from typing import Any

import sympy

from stepcheck.check.checker import check_script
from stepcheck.check.results import StepResult, Verdict
from stepcheck.check.settings import RECURSION_LIMIT
from stepcheck.kernel import meaning
from stepcheck.script import parse_script
from stepcheck.terms import BINDERS, WHOLE, Kind, Term, opened

CASES = Path(__file__).parent.parent / "tests" / "cases" / "textbook.cases"
PEER_LIMIT = 10
WARM_UP = "let u : real\nassume u > 0\nlog(u^2) + integral(v for v in 0..1) = 2 * log(u) + 1/2"
NAMES = {"add": "Add", "mul": "Mul", "pow": "Pow", "abs": "Abs", "binom": "binomial", "min": "Min", "max": "Max"}
SAME_NAMES = {"log", "gamma", "sin", "cos", "tan", "tanh", "sign", "floor"}
CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "oo": sympy.oo}
OVER_RANGES = {"sum": sympy.Sum, "series": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}


def for_sympy(term: Term) -> Any:
    """Raises KeyError for what SymPy has no word for, such as a probability or a filter."""
    if term.op == "number":
        return sympy.Rational(term.data.numerator, term.data.denominator)
    if term.op == "variable" and not term.random:
        signs = {"nonnegative": True} if term.kind is Kind.NAT else {}
        return sympy.Symbol(
            f"{term.data.name}_{term.data.serial}", real=True, integer=term.kind in WHOLE or None, **signs
        )
    if term.op == "apply":
        return sympy.Function(str(for_sympy(term.args[0])), real=True)(*map(for_sympy, term.args[1:]))
    if term.op in BINDERS:
        (bound, body), domain = map(for_sympy, opened(term)), term.args[0]
        if term.op == "derivative":
            return sympy.Subs(sympy.Derivative(body, bound), bound, for_sympy(domain))
        if term.op == "limit":
            return sympy.Limit(body, bound, for_sympy(domain.args[0]))
        ends = {"range": (), "interval": (), "ray": (sympy.oo,)}[domain.op]
        return OVER_RANGES[term.op](body, (bound, *map(for_sympy, domain.args), *ends))
    if term.op == "neg":
        return -for_sympy(term.args[0])
    if not term.args:
        return CONSTANTS[term.op]
    return getattr(sympy, term.op if term.op in SAME_NAMES else NAMES[term.op])(*map(for_sympy, term.args))


def peer(claim: Term) -> tuple[bool, float]:
    sympy.simplify(sympy.sin(sympy.Symbol("warm")) ** 2 + 1)
    started = process_time()
    difference = for_sympy(claim.args[0]) - for_sympy(claim.args[1])
    decided = sympy.simplify(difference) == 0 or sympy.simplify(difference.doit()) == 0
    return decided, process_time() - started


def our_steps() -> list[tuple[Term, bool, float]]:
    list(check_script(parse_script(WARM_UP)))
    steps = []
    for source in re.split(r"^=== .*\n", CASES.read_text(encoding="utf-8"), flags=re.M)[1:]:
        started = process_time()
        for result in check_script(parse_script(source)):
            seconds = process_time() - started
            if isinstance(result, StepResult) and (claim := meaning(result.step.claim)).op == "eq":
                steps.append((claim, result.verdict is Verdict.PROVED, seconds))
            started = process_time()
    return steps


def is_for_sympy(claim: Term) -> bool:
    try:
        return all(for_sympy(side) is not None for side in claim.args)
    except KeyError:
        return False


def main() -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    steps = [step for step in our_steps() if is_for_sympy(step[0])]
    theirs = []
    pool = multiprocessing.Pool(1)
    for claim, _, _ in steps:
        try:
            theirs.append(pool.apply_async(peer, (claim,)).get(PEER_LIMIT))
        except Exception:  # a time-out, or any of the errors that SymPy raises
            theirs.append((False, PEER_LIMIT))
            pool.terminate()
            pool = multiprocessing.Pool(1)
    pool.terminate()
    both = [place for place, step in enumerate(steps) if step[1] and theirs[place][0]]
    print(f"{len(steps)} steps; both decide {len(both)}")
    for name, results in (("stepcheck", [step[1:] for step in steps]), ("SymPy", theirs)):
        median = statistics.median(seconds for _, seconds in results)
        total = sum(results[place][1] for place in both)
        decided = sum(each[0] for each in results)
        print(f"{name:10} decides {decided}; median {median * 1000:.1f} ms; {total:.1f} s on those")


if __name__ == "__main__":
    main()
