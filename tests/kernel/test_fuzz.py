"""Random sequences of rule applications, many of them wrong. Whatever comes out must hold under the evaluator.

The variables are few and share their names and serials with each other, and with those that the kernel makes up.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

from stepcheck import kernel, refute
from stepcheck.kernel import TRUTH, KernelError, Solver, TooLargeError, assume, reflexivity
from stepcheck.terms import (
    ANYTHING,
    BINDERS,
    INTEGERS,
    NATURALS,
    ONE,
    REALS,
    TRUE,
    ZERO,
    CaptureError,
    Kind,
    Sort,
    bind,
    conjunction,
    equal,
    function,
    implication,
    instance,
    less,
    negation,
    node,
    number,
    variable,
)

TWO = number(2)
FIXED = [
    variable(*each)
    for each in [
        ("x", Kind.REAL, 0), ("x", Kind.REAL, 1), ("x", Kind.NAT, 0), ("", Kind.REAL, 1), ("", Kind.NAT, 1),
        ("", Kind.INTEGER, 1), ("", Kind.INTEGER, 2),
    ]
]  # fmt: skip
RANDOM = [variable("x", Sort(kind, random=True)) for kind in (Kind.REAL, Kind.NAT)]
FUNCTIONS = [variable("f", Sort(kind, parameters=(Kind.REAL,))) for kind in (Kind.REAL, Kind.NAT)]
STATEMENTS = [variable("p", Sort(Kind.BOOL, random)) for random in (False, True)]
MATRICES = [variable("x", Kind.MATRIX, serial) for serial in (0, 1)]
CONSTANTS = [number(Fraction(each)) for each in ("0", "0", "1", "1", "-1", "2", "1/2")]
EXPONENTS = [number(Fraction(each)) for each in ("0", "2", "3", "-1", "-2", "1/2", "-1/2")]

# The operators by the type of their value, each with those of its arguments. A binder's are its domain and its body.
GRAMMAR = {
    "n": "add:nn add:nn mul:nn mul:nn pow:ne pow:ne pow:nn abs:n floor:n max:nn if:bnn indicator:b apply:fn mean:n"
    " mean:n sum:Sn prod:Sn derivative:nn trace:m",
    "b": "eq:nn eq:nn lt:nn le:nn le:zn lt:zn not:b and:bb or:bb implies:bb eq:bb member:nD always:b all:Db any:Db",
    "S": "range:ww range:ww filter:Sb",
    "m": "matadd:mm matmul:mm matmul:mm transpose:m scale:nm",
}
TYPES = {Kind.BOOL: "b", Kind.MATRIX: "m", Kind.SET: "S", Kind.DOMAIN: "D"}


class Fuzzer:
    """Each `by_` method applies one rule, to arguments that are usually almost right."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice
        self.variables = [*self.random.sample(FIXED, 3), self.pick(RANDOM)]
        self.theorems = [TRUTH]

    def term(self, type_, depth=2):
        if type_ == "D":
            return self.pick([REALS, NATURALS, INTEGERS, *[self.term("S", depth)] * 3])
        if type_ not in GRAMMAR or (type_ != "S" and (depth <= 0 or self.random.random() < 0.2)):
            return self.leaf(type_)
        op, types = self.pick(GRAMMAR[type_].split()).split(":")
        args = [self.term(each, depth - 1) for each in types]
        return bind(op, args[0], self.variable(fixed=True), args[1]) if op in BINDERS else node(op, *args)

    def leaf(self, type_):
        if type_ == "b" and self.random.random() < 0.8:
            return node(self.pick(["eq", "le", "lt"]), self.variable(), self.leaf("n"))
        if type_ == "m":
            return self.pick([node("eye", TWO), *[node("shaped", each, TWO, TWO) for each in MATRICES]])
        whole = [each for each in (*self.variables, *CONSTANTS) if each.kind is not Kind.REAL]
        leaves = {"n": self.variables * 2 + CONSTANTS, "w": whole, "e": EXPONENTS, "z": [ZERO], "f": FUNCTIONS}
        return self.pick(leaves.get(type_, STATEMENTS))

    def variable(self, fixed=False):
        return self.pick(self.variables[: 3 if fixed else 4])

    def like(self, term):
        if term.op == "variable" and term.data.sort.parameters:
            return self.pick([*FUNCTIONS, function(self.variable(fixed=True), self.term("n", 1))])
        return self.term(TYPES.get(term.kind, "n"), 1)

    def slips(self):
        return self.random.random() < 0.15

    def theorem(self, op=None):
        """A recent one, which has that operator at its head unless there is a slip."""
        fitting = [each for each in self.theorems if each.statement.op == op]
        return self.pick((fitting if fitting and not self.slips() else self.theorems)[-8:])

    def proof(self, goal):
        """A proof of the goal, if need be from itself; or a wrong certificate."""
        if self.slips():
            return self.theorem(goal.op)
        return kernel.by_signs(goal, lambda _: ()) or assume(goal)

    def oracle(self, goal):
        return self.proof(goal) if self.random.random() < 0.8 else None

    def equation(self, left, guard=TRUE):
        """An equation for `left` that often holds only by the guard, or only for some sorts of variable."""
        if self.slips():
            return self.theorem("eq")
        if left.kind in (Kind.SET, Kind.DOMAIN) or left in FUNCTIONS:
            return kernel.congruence(left, list(map(self.equation, left.args))) if left.args else reflexivity(left)
        claims = [equal(left, self.like(left))]
        if left.kind is Kind.BOOL:
            claims += [equal(left, node(truth)) for truth in ("true", "false")]
        elif left.kind is not Kind.MATRIX:
            claims += [equal(left, node(op, left)) for op in self.random.sample(["abs", "floor"], 2)]
        found = (kernel.by_solver(each, [assume(guard)], Solver.QUICK)[0] for each in claims[1:])
        return next(filter(None, found), None) or self.pick([assume(claims[0]), reflexivity(left)])

    def headed(self, *ops):
        return next(term for _ in range(999) if (term := self.term(self.pick("nnb"))).op in ops)

    def by_assume(self):
        return assume(self.term("b"))

    def by_discharge(self):
        theorem = self.theorem()
        return kernel.discharge(self.pick([*sorted(theorem.hypotheses), self.term("b", 0)]), theorem)

    def by_modus_ponens(self):
        conditional = self.theorem("implies")
        return kernel.modus_ponens(conditional, self.proof(self.pick([*conditional.statement.args[:1] * 9, TRUE])))

    def by_conjoin(self):
        return kernel.conjoin(self.theorem(), self.theorem())

    def by_conjuncts(self):
        return self.pick(kernel.conjuncts(self.theorem("and")) or [TRUTH])

    def by_some_disjunct(self):
        statement = self.headed("or", "or", "and")
        return kernel.some_disjunct(statement, self.proof(self.pick(statement.args)))

    def by_choose(self):
        choice = self.headed("if")
        return kernel.choose(choice, self.proof(self.pick([choice.args[0], negation(choice.args[0])])))

    def by_unfold_member(self):
        return kernel.unfold_member(self.term("n", 1), self.term("D"))

    def by_generalize(self):
        bound, domain = self.variable(), self.pick([ANYTHING, self.term("D"), self.term("D")])
        guard = TRUE if domain is ANYTHING else node("member", bound, domain)
        claim = self.pick([node("le", ZERO, bound), node("member", bound, INTEGERS), self.term("b", 1)])
        about = kernel.by_solver(claim, [assume(guard)], Solver.QUICK)[0]
        return kernel.generalize(bound, domain, about or self.theorem())

    def by_specialize(self):
        return kernel.specialize(self.theorem("all"), self.term("n", 1))

    def by_instantiate(self):
        theorem = self.theorem()
        names = sorted(theorem.statement.free)
        chosen = self.random.sample(names, min(len(names), self.pick([1, 2])))
        return kernel.instantiate(theorem, {name: self.like(name) for name in chosen})

    def by_everywhere(self):
        return kernel.everywhere(self.theorem())

    def by_here(self):
        return kernel.here(self.theorem("always"))

    def by_induction(self):
        index, start = self.variable(), self.leaf("n")
        claim = node(self.pick(["le", "lt", "eq"]), *self.random.sample([index, self.term("n", 1)], 2))
        shifts = self.pick([(0, 1), (0, 1), (-1, 0), (1, 0), (0, 0), (0, 2)])
        goals = kernel.induction_goals(claim, index, start, *shifts)[:2]
        base, step = (kernel.by_solver(goal, [], Solver.QUICK)[0] or self.proof(goal) for goal in goals)
        return kernel.induction(claim, index, start, *shifts, base, step)

    def by_symmetry(self):
        return kernel.symmetry(self.theorem("eq"))

    def by_transitivity(self):
        first = self.theorem("eq")
        return kernel.transitivity(first, self.equation([TRUE, *first.statement.args][-1]))

    def by_convert(self):
        theorem = self.theorem()
        return kernel.convert(self.equation(theorem.statement), theorem)

    def by_truth_value(self):
        return kernel.truth_value(self.theorem())

    def by_congruence(self):
        term = self.headed("if", "and", "or", "implies", "mean", "always", "add", "apply", "derivative")
        guards = [self.pick([kernel.argument_guard(term, place), self.leaf("b")]) for place in range(len(term.args))]
        return kernel.congruence(term, list(map(self.equation, term.args, guards)))

    def by_body_congruence(self):
        binder, bound = self.headed(*BINDERS), self.pick(FIXED + RANDOM[:1])
        equation = self.equation(instance(binder, bound), kernel.binder_guard(binder, bound))
        return kernel.body_congruence(binder, bound, equation)

    def by_domain_congruence(self):
        binder = self.headed(*BINDERS)
        return kernel.domain_congruence(binder, self.equation(binder.args[0]))

    def by_against_zero(self):
        return kernel.against_zero(self.headed("lt", "le", "eq"), self.leaf("n"))

    def by_signs(self):
        def comparison(term):
            relation = node(self.pick(["le", "lt", "eq"]), *self.random.sample([ZERO, term], 2))
            return self.pick([relation, negation(relation)])

        claim = comparison(self.term("n"))
        return kernel.by_signs(claim, lambda part: [self.proof(comparison(part))] if part in self.variables else [])

    def by_solver(self):
        premises = [self.theorem(), self.theorem()]
        claim = self.pick([self.term("b"), negation(self.term("b")), less(self.term("n"), self.term("n"))])
        return kernel.by_solver(claim, premises, self.pick([Solver.QUICK, Solver.LINEAR] * 5 + [*Solver]))[0]

    def by_algebra(self):
        return self.pick([kernel.expand, kernel.factor])(self.term("n", 3), self.oracle)

    def by_identity(self):
        term = self.term("n")
        return kernel.identity(term, self.pick([kernel.expand(term, assume).right, ONE]), self.oracle)

    def by_expand_matrix(self):
        matrix = self.term("m")
        return kernel.expand_matrix(self.pick([matrix, node("trace", matrix)]), self.oracle)

    def by_enclosure(self):
        constant = node("pow", self.pick(CONSTANTS), self.pick(EXPONENTS))
        return kernel.enclosure(node(self.pick(["log", "gamma", "asin", "abs"]), constant), self.pick([2, 30]))

    def attempts(self, rule):
        for _ in range(5):
            with suppress(KernelError, CaptureError, TooLargeError):
                theorem = getattr(self, rule)()
                if theorem and theorem.statement.size < 60 and len(theorem.hypotheses) < 5:
                    yield theorem

    def run(self, moves):
        """Each theorem that a rule gave, with the name of the rule."""
        for rule in self.random.choices(RULES, k=moves):
            if theorem := next(self.attempts(rule), None):
                self.theorems.append(theorem)
                yield rule, theorem


RULES = [name for name in vars(Fuzzer) if name.startswith("by_")]
WRITTEN = {"matadd": "add", "matmul": "mul", "scale": "mul"}


def as_written(term):
    """The evaluator knows the operators of scripts. Where it finds a term defined, the two mean the same."""
    args = tuple(map(as_written, term.args))
    if term.op == "mean":
        return node("E", *args, TRUE)
    return node(WRITTEN[term.op], *args) if term.op in WRITTEN else term.with_args(args)


def sampled(theorem):
    """A random hypothesis is about one outcome only, so it stands inside the claim."""
    hypotheses = sorted(map(as_written, theorem.hypotheses))
    claim = implication(conjunction(*[each for each in hypotheses if each.random]), as_written(theorem.statement))
    return refute.sample(claim, [each for each in hypotheses if not each.random], refute.Effort.GLANCE)


def pytest_generate_tests(metafunc):
    batches = 20 if metafunc.config.getoption("--exhaustive") else 1
    metafunc.parametrize("seeds", [range(12 * batch, 12 * batch + 12) for batch in range(batches)], ids=str)


def test_whatever_the_rules_give_is_true(seeds):
    confirmed = Counter()
    for seed in seeds:
        for rule, theorem in Fuzzer(seed).run(120):
            sampling = sampled(theorem)
            assert not sampling.witness, (seed, rule, theorem)
            confirmed[rule] += bool(sampling.held)
    print(confirmed.total(), "theorems held at some point:", dict(confirmed))
    assert all(confirmed[rule] for rule in RULES)
