"""The parts of a call, `name(arguments | given)`."""

from __future__ import annotations

from stepcheck.script.errors import ScriptError, Syntax
from stepcheck.script.plurals import counted


def arguments(call: Syntax, least: int, most: int | None, conditional: bool = False) -> list[Syntax]:
    name, listed, given = call.children
    if given is not None and not conditional:
        help = "`|` belongs in `P`, `E`, `Var`, `Cov` and `independent`"
        raise ScriptError(given, f"`{name}` takes no condition", help)
    found: list[Syntax] = listed.children
    if len(found) < least or (most is not None and len(found) > most):
        wanted = counted(most or least, "argument")
        wanted = wanted if least == most else f"{least} or {wanted}" if most else f"at least {wanted}"
        raise ScriptError(listed, f"`{name}` takes {wanted}, not {len(found)}", _HELP.get(name, ""))
    return found


_HELP = {
    "log": "the logarithm is natural; to another base it is `log(x) / log(b)`",
    "Gamma": "`Gamma(shape, rate)` is the distribution, and `gamma(x)` the function",
    "Normal": "write `Normal(mean, variance)`",
    "diff": "write `diff(e, x)`, or `diff(e, x, 2)` for a second derivative",
    "sum": "write `sum(a[i] for i in 1..n)`, with one `for` for each index",
    "prod": "write `prod(a[i] for i in 1..n)`, with one `for` for each index",
    "integral": "write `integral(f(x) for x in 0..1)`",
    "lim": "write `lim(f(x) for x -> 0)`",
}
