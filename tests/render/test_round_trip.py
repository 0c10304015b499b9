"""Any term, printed as script text or as LaTeX and read back, is the same term."""

from functools import cache
from random import Random

import pytest

from render.judged import read
from render.random_terms import DECLARATIONS, claims
from stepcheck.render.latex import latex_text
from stepcheck.render.text import script_text
from stepcheck.render.written import as_written
from stepcheck.terms import BINDERS, make, mul, node, number, parts
from stepcheck.terms.vocabulary import OPERATORS

# What only the kernel makes, which is respelt before it is printed.
NEVER_WRITTEN = {
    "summable", "integrable", "converges", "differentiable", "diverges", "mutual", "around", "e", "exists", "mean",
    "has_mean", "conditioned", "has_KL", "matadd", "matmul", "scale", "matpow", "code",
}  # fmt: skip


def statements(texts):
    script = read(DECLARATIONS + "".join(f"assume {text}\n" for text in texts))
    return [item.statement for item in script.items[-len(texts) :]]


@pytest.fixture(scope="module")
def terms(request):
    seeds = range(100 if request.config.getoption("--exhaustive") else 3)
    return [term for seed in seeds for term in statements(claims(Random(seed), depth=2 + seed % 4))]


@cache
def as_typeset(term):
    """One term for all those that rightly print alike in LaTeX. They differ in nothing but:

    - the names of bound variables;
    - `not a = b` and `a != b`;
    - `1e-3` and `1 * 10^-3`;
    - whether a minus sign belongs to a product or quotient, or to its first factors;
    - `a / b * c / d`, which is set as two fractions, and `(a / b) * (c / d)`;
    - how a run of `and`, of `or`, or of conditions on one variable is grouped.
    """
    term = as_written(term)
    op, args = term.op, tuple(map(as_typeset, term.args))
    if op == "decimal" and "e" in term.data:
        digits, exponent = term.data.split("e")
        return mul(number(int(digits)), node("pow", number(10), node("neg", number(-int(exponent)))))
    if op in ("mul", "div") and args[0].op == "neg":
        size = args[0].args[0]
        return node("neg", as_typeset(node(op, *(size.args if size.op == op == "mul" else [size]), *args[1:])))
    if op == "div" and args[0].op == "mul" and args[0].args[0].op == "div":
        first, *rest = args[0].args
        return mul(first, as_typeset(node("div", mul(*rest), args[1])))
    if op in ("and", "or"):
        return node(op, *[part for arg in args for part in parts(arg, op)])
    if op == "filter" and args[0].op == "filter":
        return args[0].with_args((args[0].args[0], as_typeset(node("and", args[0].args[1], args[1]))))
    return make(op, args, term.data._replace(name="") if op in BINDERS else term.data)


def test_the_terms_use_every_operator(terms):
    """But for `propto`, which links the sides of a step and is no expression."""
    assert set(OPERATORS) - {part.op for term in terms for part in term.subterms()} == {*NEVER_WRITTEN, "propto"}


def test_script_text_reads_back_the_same(terms):
    """But for `not a = b`, which is printed as `a != b`."""
    for term, again in zip(terms, statements([script_text(term) for term in terms]), strict=True):
        assert again is as_written(term), script_text(term)


def test_latex_reads_back_the_same(terms):
    for term, again in zip(terms, statements([f"${latex_text(term)}$" for term in terms]), strict=True):
        assert as_typeset(again) is as_typeset(term), latex_text(term)
