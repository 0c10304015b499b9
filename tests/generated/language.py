"""The names that generated steps use, and the terms that may be put for them."""

# A script declares those that it mentions, in this order.
DECLARATIONS = {
    **{name: f"let {name} : real" for name in ("x", "y", "z", "c", "y0", "u", "u2")},
    **{name: f"let {name} : nat" for name in ("n", "m", "d", "r")},
    **{name: f"let {name} : integer" for name in ("k", "h")},
    **{name: f"let {name} : bool" for name in ("S", "T", "U")},
    **{name: f"let {name} : event" for name in ("A", "B", "C", "A0", "B0", "C0")},
    **{name: f"let {name} : random real" for name in ("X", "Y", "X0", "Y0")},
    **{name: f"let {name} : matrix(d, d)" for name in ("M", "L", "M0", "O")},
    **{name: f"let {name} : vector(d)" for name in ("v", "w", "p")},
    **{name: f"let {name}(t) : real" for name in ("f", "f0")},
    **{name: f"let {name}(t) : real\nassume smooth({name})" for name in ("F", "H", "F0")},
    **{name: f"let {name}[i] : real" for name in ("a", "b", "a0", "theta")},
    "q": "let q[i, j] : real",
    "Q": "let Q[i] : bool",
    "W": "let W[i] : random real",
    "D": "let D[i] : event",
    "N": "let N : random nat",
    "K": "let K : random integer",
    "G": "let G : matrix(d, r)",
    "rv": "let rv : random vector(d)",
    "V": "let V : set",
    "o": "let o in V",
    "R": "let R : random V",
    "phi": "let phi(e : V) : integer",
    "I": "let I : interval",
    "J": "let J : approach",
    "twice": "define twice(t) = 2 * t",
    "shifted": "define shifted(t) = t + y0",
    "total": "define total(s, l) = sum(s[i] for i in 1..l)",
}

# In a law, a frame or a compound term, these names stand for any term of their sort. All others stand for themselves.
PLACEHOLDERS = {
    name: sort
    for sort, names in {
        "real": "x y z", "nat": "n m", "integer": "k h", "statement": "S T U", "event": "A B C", "random": "X Y",
        "matrix": "M L", "vector": "v w", "smooth": "g1 g2",
    }.items()
    for name in names.split()
}  # fmt: skip
# And these for any function: the sort of its parameter, and of its body.
FUNCTIONS = {
    "f": ("real", "real"), "F": ("smooth", "smooth"), "H": ("smooth", "smooth"),
    "a": ("integer", "real"), "b": ("integer", "real"), "Q": ("integer", "statement"),
}  # fmt: skip
BOUND = {"i": "integer", "j": "integer", "l": "nat", "t": "real", "s": "real", "e": "element", "e2": "element"}
WIDER = {"nat": ("nat", "integer", "real"), "integer": ("integer", "real")}

ATOMS = {
    "real": "x y z c x y z c n k 0 1 2 -1 1/2 pi 0.1",
    "nat": "n m n m 0 1 2 3",
    "integer": "k h k h n m 0 1 -1 2",
    "statement": "S T U",
    "event": "A B C",
    "random": "X Y X Y N K",
    "matrix": "M L",
    "vector": "v w",
    "smooth": "x y 2 -1",
}
COMPOUNDS = {
    "real": """
        x + y; x - y; x * y; -x; 2 * x; x + 1; 1 - x; x^2; x + y; x - y; x * y; x / 2; x / y; 1 / x; x^n; x^k; x^y
        exp(x); log(x); sqrt(x); abs(x); sign(x); floor(x); ceil(x); min(x, y); max(x, 0); sin(x); cos(x); tan(x)
        asin(x); acos(x); atan(x); sinh(x); cosh(x); tanh(x); erf(x); gamma(x); digamma(x); beta(x, y); k!; binom(x, k)
        f(x); f0(x); a[k]; a0[k]; shifted(x); (x if S else y); indicator(S); sum(a[i] for i in k..h)
        prod(a[i] for i in 1..n); diff(F(c), c); P(A); P(A | B); det(M); v' * w
    """,
    "nat": "n + 1; n + m; 2 * n; n * m; abs(k); min(n, m); indicator(S)",
    "integer": "k + 1; k - 1; k - h; k + h; -k; 2 * k; n - 1; floor(x); max(k, h)",
    "statement": """
        x > y; x >= 0; x < y; x = y; x != 0; k <= h; k = h; not S; S and T; S or T; S => T; k in 1..n; x in nat
        Q[k]; defined(x); all(Q[i] for i in 1..n); true; false
    """,
    "event": "not A; A and B; A or B; X > x; X = x; X <= Y; N = n; D[k]; sure; empty",
    "random": "X + Y; X - x; x * X; X * Y; X^2; abs(X); 1 / X; f(X); indicator(A); W[k]",
    "matrix": "M'; M + L; M - L; M * L; x * M; inv(M); v * w'; G * G'; eye(d); zeros(d, d)",
    "vector": "v + w; v - w; x * v; M * v; zeros(d); basis(k, d)",
    "smooth": "g1 + g2; g1 * g2; g1 - g2; g1^2; g1^3; 2 * g1; g1 + 1; exp(g1); sin(g1); 1 / (1 + g1^2)",
}
