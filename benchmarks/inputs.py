"""Scripts and papers of any size, made from a seed so that nothing can have been tuned to them."""

from __future__ import annotations

from collections.abc import Callable
from random import Random


def separate_steps(count: int) -> str:
    random = Random(count)
    pairs = [(random.randrange(1, 10**6), random.randrange(1, 10**6)) for _ in range(count)]
    return "let x, y : real\n" + "".join(f"(x + {a}) * (y - {b}) = x*y + {a}*y - {b}*x - {a * b}\n" for a, b in pairs)


def citing_steps(count: int) -> str:
    steps = [f"(x + {k})^2 >= {2 * k}*x + {k * k} {f'by {k - 1}' * (k > 1)} @{k}\n" for k in range(1, count + 1)]
    return "let x : real\n" + "".join(steps)


def theorems(count: int) -> str:
    proofs = [f"theorem t{k}\nassume x > {k}\nshow x/x + {k} = {k + 1}\nx/x = 1\nqed\n" for k in range(count // 2)]
    return "let x : real\n" + "".join(proofs)


def new_variables(count: int) -> str:
    return "".join(f"let x{k} : real\nassume x{k} > {k}\nx{k} / x{k} + {k} = {k + 1}\n" for k in range(count))


def shuffled_sum(terms: int) -> str:
    names = [f"x{k}" for k in range(terms)]
    left = [f"{k + 2}*{name}" for k, name in enumerate(names)]
    return f"let {', '.join(names)} : real\n{' + '.join(left)} = {' + '.join(Random(terms).sample(left, terms))}\n"


def long_polynomial(terms: int) -> str:
    powers = " + ".join(f"x^{k}" for k in range(terms))
    return f"let x : real\n(1 - x) * ({powers}) = 1 - x^{terms}\n"


def paper(rows: int) -> str:
    random = Random(rows)
    chains = [
        f"\\begin{{align}}\n(x + {a})^2 - {b} &= x^2 + {2 * a} x + {a * a} - {b} \\\\\n"
        f"&= x (x + {2 * a}) + {a * a} - {b}\n\\end{{align}}\n"
        for a, b in [(random.randrange(2, 999), random.randrange(2, 999)) for _ in range(rows // 2)]
    ]
    return "Expanding the square,\n".join(["", *chains])


WORKSHEET = "let x : real\ntheorem square\nshow (x + 3)^2 - 9 = x * (x + 6)\n(x + 3)^2 - 9 = ? = x * (x + 6)\nqed\n"


def submission(student: int) -> str:
    return WORKSHEET.replace("?", f"x^2 + 6*x + {student} - {student - (student % 5 == 4)}")


LONG_SCRIPTS: list[Callable[[int], str]] = [separate_steps, citing_steps, theorems, new_variables]
LONG_STEPS: list[Callable[[int], str]] = [shuffled_sum, long_polynomial]
