"""Derivatives, integrals, series and limits."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from flint import arb, ctx, fmpq

from stepcheck.refute.meaning.domains import ends_of, first_of, infinite_sign
from stepcheck.refute.meaning.estimation import estimating, has_plain_inputs
from stepcheck.refute.meaning.evaluator import Evaluator, means
from stepcheck.refute.meaning.point import Env
from stepcheck.refute.meaning.syntax import unfolded, varying
from stepcheck.refute.meaning.variables import body_of, covers, entry, period_of
from stepcheck.refute.values import estimates, quadrature
from stepcheck.refute.values.arithmetic import compare, divide, exact, inverse, sign, whole
from stepcheck.refute.values.estimates import Sampled
from stepcheck.refute.values.functions import floor
from stepcheck.refute.values.matrices import Matrix
from stepcheck.refute.values.polynomials import Poly, horner, indeterminate, jet_at
from stepcheck.refute.values.signals import Exhausted, NoValue, Undecided, Undefined, Value
from stepcheck.refute.values.spans import INFINITY, LINE, PLAIN, Span
from stepcheck.terms import WHOLE, Kind, Term, sort_of

_EXTREME = 10**7
_NEAREST = fmpq(1, 2**64)
_REMOTE = Span(arb(2) ** 2**30, arb(2) ** 2**30, whole=True)  # even its logarithm is beyond every constant
_SWITCHES = ("if", "indicator", "sign", "floor", "ceil", "min", "max", "abs", "filter")


def _is_regular(ev: Evaluator, variable: Term) -> bool:
    """Whether its values far out follow from those nearby, as a table's do not."""
    if rule := ev.point.constructions.recurrences.get(variable):
        return all(other is variable or _has_formula(ev, other) for other in varying(rule.source))
    return _has_formula(ev, variable)


def _has_formula(ev: Evaluator, variable: Term) -> bool:
    return body_of(ev, variable) is not None or period_of(ev, variable) == 1


def _constants(term: Term) -> list[Term]:
    if term.loose or term.random:
        return [each for arg in term.args for each in _constants(arg)]
    return (
        [term] if term.kind in (Kind.REAL, *WHOLE) and not (term.op == "variable" and sort_of(term).parameters) else []
    )


def _scale(ev: Evaluator, binder: Term, env: Env) -> int:
    """The size of the body's greatest constant, or of the inverse of its least: so far out, it may still change."""
    values = list(env[: binder.loose])
    for constant in _constants(binder.args[1]):
        with suppress(NoValue):  # it stands in a branch that is not taken, or the estimate will fail anyway
            values.append(ev.value(constant))
    balls = [abs(arb(each)) for each in values if isinstance(each, PLAIN)]
    sizes = [size.mid() for each in balls if not each.contains(0) for size in (each, 1 / each)]
    return floor(min(max([arb(1), *sizes]), arb(_EXTREME)))


def _keeps_to_one_branch(binder: Term, function: Sampled, tail: Value) -> None:
    """Refuse a body that might change its formula further out than an estimate looks."""
    if any(part.op in _SWITCHES and (part.loose or part.op == "filter") for part in binder.subterms()):
        try:
            function(tail)
        except NoValue:
            raise Undecided from None


def _sampled(ev: Evaluator, binder: Term, env: Env, function: Sampled | None = None) -> Sampled:
    """The binder's body as a function for an estimate to sample."""
    if not ev.estimates or not has_plain_inputs(ev, binder, env):
        raise Undecided
    if not all(_is_regular(ev, variable) for variable in varying(binder.args[1])):
        raise Undecided
    if _scale(ev, binder, env) >= _EXTREME:
        raise Undecided
    return estimating(ev, function or (lambda x: ev.body(binder, x, env)))


def _slope(function: Sampled, point: Value) -> Value:
    x = jet_at(point)
    value = function(x)
    return value.map(x.slope_of) if type(value) is Matrix else x.slope_of(value)


@means("derivative")
def _derivative(ev: Evaluator, term: Term, env: Env) -> Value:
    point = ev.value(term.args[0], env)
    if (jets := sum(type(each) is Poly for each in env)) > 2:  # each one trebles the work of a product
        ev.budget.spend(term.size * 3 ** (jets - 2))
    try:
        return _slope(lambda x: ev.body(term, x, env), point)
    except Undecided:
        function = _sampled(ev, term, env)
    here = function(point)
    first = fmpq(37, 41 * max(16, _scale(ev, term, env)))
    steps = [[side * first / 2**k for k in range(9)] for side in (1, -1)]
    for side in steps:
        _keeps_to_one_branch(term, function, point + side[0] * Span(_NEAREST, 1))
    quotients = [(divide(function(point + h) + -here, h) for h in side) for side in steps]
    return _agreed(lambda: [estimates.extrapolated(side, 1e-5) for side in quotients])


def _agreed(sides: Callable[[], list[arb]]) -> arb:
    """The common value of the estimates from each side. What is undefined near a point may be defined nearer."""
    try:
        found = sides()
    except NoValue:
        raise Undecided from None
    if not found[0].overlaps(found[-1]):
        raise Undecided
    return found[0].union(found[-1])


def _by_entry(ev: Evaluator, term: Term, env: Env, matrix: Matrix, row: int, column: int) -> Value:
    def varied(x: Value) -> Value:
        changed = Matrix(matrix.height, matrix.width, lambda i, j: x if (i, j) == (row, column) else matrix.rows[i][j])
        return ev.body(term, changed, env)

    return _slope(varied, matrix.rows[row][column])


@means("gradient")
def _gradient(ev: Evaluator, term: Term, env: Env) -> Value:
    matrix = ev.value(term.args[0], env)
    return Matrix(matrix.height, matrix.width, lambda i, j: _by_entry(ev, term, env, matrix, i, j))


@means("partial")
def _partial(ev: Evaluator, term: Term, env: Env) -> Value:
    component = term.args[0]
    point = ev.value(component, env)
    family, index = component.args[0], tuple(whole(ev.value(arg, env)) for arg in component.args[1:])
    if component.op == "entry":
        return _by_entry(ev, term, env, ev.value(family, env), index[0] - 1, index[1] - 1)

    def elsewhere(at: Env) -> Value:
        return entry(ev, family, at) if family.op == "variable" else ev.value(family, env)(at)

    return _slope(
        lambda x: ev.body(term, lambda at: x if tuple(map(exact, at)) == index else elsewhere(at), env), point
    )


def _of_polynomial(x: Poly, integrand: Value, low: Value, high: Value) -> Value:
    if type(integrand) is Matrix:
        return integrand.map(lambda each: _of_polynomial(x, each, low, high))
    primitive = [0, *(each * fmpq(1, k) for k, each in enumerate(x.coefficients_of(integrand), 1))]
    return horner(primitive, high) + -horner(primitive, low)


@means("integral")
def _integral(ev: Evaluator, term: Term, env: Env) -> Value:
    ends = ends_of(term.args[0])
    infinite = [infinite_sign(end) for end in ends]
    bounds: list[Value] = [None if side else ev.value(end, env) for end, side in zip(ends, infinite, strict=True)]
    low, high = bounds
    if not any(infinite):
        try:
            x = indeterminate()
            return _of_polynomial(x, ev.body(term, x, env), low, high)
        except Undefined:
            if compare("ne", low, high):  # over no points, the integrand need be defined nowhere
                raise
        except Undecided:
            pass
    function = _sampled(ev, term, env)
    direction = sign(infinite[1] - infinite[0] if any(infinite) else high + -low)
    if not direction:
        if any(infinite) or term.kind is Kind.MATRIX:
            raise Undecided
        return 0
    for side in filter(None, infinite):
        _keeps_to_one_branch(term, function, side * Span(_EXTREME, INFINITY))
    return direction * quadrature.integral(function, *bounds[::direction])


@means("series")
def _series(ev: Evaluator, term: Term, env: Env) -> Value:
    domain = term.args[0]
    first = first_of(ev, domain, env)
    if first is None:
        raise Undecided

    def passes(part: Term, k: Value) -> bool:
        return part.op != "filter" or (passes(part.args[0], k) and ev.body(part, k, env))

    if domain.op == "filter" and varying(domain.args[1]):
        raise Undecided
    function = _sampled(ev, term, env, lambda k: ev.body(term, k, env) if passes(domain, k) else 0)
    _keeps_to_one_branch(term, function, Span(_EXTREME, INFINITY, whole=True))
    return estimates.series(function, first, _scale(ev, term, env))


@means("limit")
def _limit(ev: Evaluator, term: Term, env: Env) -> Value:
    approach, function = unfolded(term.args[0]), _sampled(ev, term, env)
    infinite = infinite_sign(ends_of(approach)[0])
    sides = [infinite] if infinite else {"+": [1], "-": [-1]}.get(approach.data, [1, -1])

    def from_side(side: int) -> arb:
        def at(n: Value) -> Value:
            if approach.data == "nat":
                return function(n)
            far = side * n * fmpq(1009, 997)  # unround, lest a periodic function look constant
            return function(far if infinite else ev.value(approach.args[0], env) + inverse(far))

        with ctx.workprec(estimates.FAR_PRECISION):
            _keeps_to_one_branch(term, at, Span(_EXTREME**2, INFINITY if infinite else 2**1000, whole=True))
        found = _far_limit(ev, at, _scale(ev, term, env), whole_only=approach.data == "nat")
        if _drifts(at, found):
            raise Undecided
        return found

    return _agreed(lambda: [from_side(side) for side in sides])


def _drifts(at: Sampled, estimate: arb) -> bool:
    """Whether what changes only with a logarithm has left the estimate, much further out than that looked."""
    try:
        return compare("ne", at(_REMOTE), estimate)
    except NoValue:
        return False


def _far_limit(ev: Evaluator, at: Sampled, scale: int, whole_only: bool) -> arb:
    memo, ev.memo = ev.memo, {}
    try:
        with ctx.workprec(max(ctx.prec, estimates.FAR_PRECISION)):
            return estimates.limit(at)
    except Exhausted:
        if not whole_only or ev.budget.left <= 0:
            raise
    finally:
        ev.memo = memo
    # Each term takes work that grows with n. Even and odd terms must head for the same value.
    first = 2 * (1 + scale // 4)
    return _agreed(lambda: [estimates.extrapolated(at((first << k) + odd) for k in range(10)) for odd in (0, 1)])


@means("continuous", "smooth")
def _regularity(ev: Evaluator, term: Term, env: Env) -> Value:
    """Intervals pass through continuous operations only, and jets through smooth ones only."""
    function = term.args[0]
    if function.op != "variable" or sort_of(function).indexed:
        raise Undecided
    everywhere = tuple(jet_at(LINE) if term.op == "smooth" else LINE for _ in sort_of(function).parameters)
    rule = ev.point.constructions.recurrences.get(function)
    if rule and (len(rule.domains) < len(everywhere) or not covers(ev, rule, (LINE,) * len(everywhere))):
        raise Undecided  # the rule gives the function in part only
    try:
        ev.value(rule.source, everywhere) if rule else entry(ev, function, everywhere)
    except NoValue:
        raise Undecided from None
    return True
