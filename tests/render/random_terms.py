"""Random well-sorted script text, over every operator and binder that a script can write."""

import re

DECLARATIONS = """
let x, y : real
let n, k : nat
let p, q : bool
let a[i], w[i, j], f(t), h(s, t) : real
let A, B : event
let C[i] : event
let X, Y : random real
let Z[i] : random real
let M, N : matrix(n, n)
let v, z : vector(n)
let R : random vector(n)
let V : set
let I : interval
let L : approach
define m = x + y
define g(t) = t^2 + y
define s[j] = a[j] * x
"""

# In a form, <sort> is a smaller term, and <sort:#> one that may use the bound variable #, which is whole; % is real.
_LEAVES = {
    "number": ["x", "y", "n", "2", "0.5", "m", "pi", "a[k]", "1e-3", "12"],
    "index": ["n", "k", "1", "2"],
    "random": ["X", "Y", "Z[k]"],
    "statement": ["p", "q", "x > 0", "true", "false"],
    "event": ["A", "B", "C[k]", "X > 0", "sure", "empty"],
    "matrix": ["M", "N", "eye(n)"],
    "vector": ["v", "z"],
    "set": ["V", "1..n"],
    "law": ["Normal(0, 1)"],
}
_FUNCTIONS = "exp log ln sqrt sin cos tan asin acos atan sinh cosh tanh gamma digamma erf abs sign floor ceil f g"
FORMS = {
    "number": [
        *["<number> + <number>", "<number> - <number> + <number>", "<number> * <number>", "<number> / <number>"] * 3,
        *["<number> * <number> * <number>", "-<number>", "<number>^<number>", "<number>!"] * 3,
        *[f"{name}(<number>)" for name in _FUNCTIONS.split()],
        *[f"{name}(<number>, <number>)" for name in ("min", "max", "beta", "binom", "h")],
        "a[<index>]", "w[<index>, <index>]", "s[<index>]", "(<number> if <statement> else <number>)",
        "indicator(<statement>)",
        "sum(<number:#> for # in <index>..<index>)", "sum(<number:#> for # in 1..n if <statement:#>)",
        "prod(<number:#> for # in 1..<index>)", "sum(<number:#> for # in <index>..oo)", "sum(<number> for u in <set>)",
        "sum(2 * u[<index>] for u in (0..1)^(1..n))", "sum(1 for u in V^(1..n) for # in indices(u))",
        "2 * [<number:#> for # in 1..n][<index>]",
        "integral(<number:%> for % in <number>..<number>)", "integral(<number:%> for % in -oo..oo)",
        "integral(<number:%> for % in I)",
        "lim(<number:%> for % -> <number>)", "lim(<number:%> for % -> <number>+)", "lim(<number:%> for % -> oo)",
        "lim(<number:#> for # : nat -> oo)", "lim(<number:%> for % -> L)",
        "diff(<number>, x)", "diff(<number>, y, 2)", "diff(<number>, a[<index>])", "diff(<number>, v[k])",
        "at(<number>, y = <number>)",
        "P(<event>)", "P(<event>, <event> | <event>)", "E(<random>)", "E(<random> | <event>)", "Var(<random>)",
        "Cov(<random>, <random> | <event>)", "pdf(<law>, <number>)", "pmf(<law>, <number>)", "cdf(<law>, <number>)",
        "KL(<law>, <law>)",
        "det(<matrix>)", "trace(<matrix>)", "norm(<vector>)", "<vector>' * <matrix> * <vector>",
        "<matrix>[<index>, <index>]", "<vector>[<index>]",
    ],
    "index": ["<index> + <index>", "<index> - 1", "2 * <index>"],
    "random": [
        "<random> + <number>", "<number> * <random>", "<random> * <random>", "<random>^2", "f(<random>)", "Z[<index>]",
        "X * indicator(<event>)", "E(<random> | Y)", "Var(<random> | X, Y)", "sum(Z[#] for # in 1..<index>)",
    ],
    "statement": [
        *[f"<number> {sign} <number>" for sign in ("=", "!=", "<", "<=", ">", ">=")],
        *[f"<statement> {word} <statement>" for word in ("and", "or", "=>", "<=>")],
        "not <statement>", "<number> < <number> <= <number>", "<matrix> = <matrix>", "<vector> != <vector>",
        "<event> = <event>", "<number> in <set>", "not <number> in <set>",
        *[f"<number> in {name}" for name in ("nat", "integer", "real")],
        "all(<statement:#> for # in 1..<index>)", "any(<statement:#> for # in 1..n if <statement:#>)",
        "all(<statement:%> for % in real)", "all(<statement:%> for % in (0, <number>))",
        "any(<statement:%> for % in [<number>, 1))", "all(<statement:%> for % in (-oo, <number>])",
        "all(<statement:#> for # in 1..oo)",
        "eventually(<statement:%> for % -> oo)", "almost(<statement:%> for % in 0..1)",
        "lim(<number:%> for % -> 0) = oo", "defined(<number>)", "continuous(f)", "smooth(g)",
        *[f"{name}(<matrix>)" for name in ("symmetric", "invertible", "posdef")],
        "always(<event>)", "independent(<random>, <random>)", "independent(<event>, <event>, <event> | <event>)",
        "independent(Z[#] for # in 1..<index>)", "iid(Z[#] for # in 1..oo)", "iid(X, Y)", "identical(<random>, Y)",
        "partition(C[#] for # in 1..n)", "disjoint(<event>, <event>)", "moments(<random>, 2)", "X ~ <law>",
    ],
    "event": [
        "<event> and <event>", "<event> or <event>", "not <event>", "<random> <= <number>", "<random> = <number>",
        "C[<index>]", "all(C[#] for # in 1..<index>)", "any(Z[#] > <number:#> for # in 1..n)",
    ],
    "matrix": [
        "<matrix> + <matrix>", "<matrix> - zeros(n, n)", "<matrix> * <matrix>", "<number> * <matrix>", "-<matrix>",
        "<matrix> / <number>", "<matrix>'", "inv(<matrix>)", "<matrix>^<index>", "<vector> * <vector>'", "Cov(R)",
        "grad(<number>, M)", "sum(<number:#> * <matrix> for # in 1..n)",
    ],
    "vector": [
        "<vector> + <vector>", "<matrix> * <vector>", "<number> * <vector>", "v - zeros(n)", "basis(<index>, n)",
        "grad(<number>, v)", "E(<matrix> * R)",
    ],
    "set": ["<index>..<index>", "{# in 1..n if <statement:#>}", "{u in V if <statement>}"],
    "law": [
        *[f"{name}(<number>)" for name in ("Bernoulli", "Poisson", "Geometric", "Exponential")],
        *[f"{name}(<number>, <number>)" for name in ("Binomial", "Uniform", "Normal", "Gamma", "Beta")],
    ],
}  # fmt: skip
_SLOT = re.compile(r"<([a-z]+)(?::(\w))?>")


def filled(rng, form, depth, bound=()):
    """The form, with a term of less than that depth in each slot. A bound variable may shadow a declared one."""
    whole = rng.choice("ijk")
    form = form.replace("#", whole).replace("%", rng.choice("tx"))

    def part(slot):
        sort, variable = slot.groups()
        return f"({random_text(rng, sort, rng.randrange(depth), (*bound, variable) if variable else bound)})"

    return _SLOT.sub(part, form)


def random_text(rng, sort, depth, bound=()):
    if depth:
        return filled(rng, rng.choice(FORMS[sort]), depth, bound)
    usable = [name for name in bound if sort == "number" or (sort == "index" and name in "ijk")]
    if bound and sort == "statement" and rng.random() < 0.5:
        return f"{bound[-1]} > 1"
    return rng.choice(usable if usable and rng.random() < 0.6 else _LEAVES[sort])


_CLAIMS = {
    "number": "<> < y", "index": "a[<>] > 0", "random": "E(<>) > 0", "statement": "<>", "event": "P(<>) > 0",
    "matrix": "(<>) = M", "vector": "(<>) = v", "set": "n in (<>)", "law": "X ~ <>",
}  # fmt: skip


def claims(rng, depth):
    """For each form, a statement that uses it."""
    return [
        _CLAIMS[sort].replace("<>", f"({filled(rng, form, depth)})")
        for sort, forms in FORMS.items()
        for form in dict.fromkeys(forms)
    ]
