"""The kernel's rule for matrices, on examples and against arithmetic on arrays."""

import random

import pytest
from flint import fmpq, fmpq_mat

from stepcheck.kernel import KernelError, TooLargeError, assume, expand_matrix, meaning
from stepcheck.script import parse_script
from stepcheck.terms import ONE, Kind, Sort, equal, node, number, shape, substitute, variable

DECLARATIONS = "let n, m : nat\nlet A, B : matrix(n, n)\nlet X : matrix(n, m)\nlet x, y : vector(n)\nlet c : real\n"
SIDE = 3


def sides(equation):
    script = parse_script(DECLARATIONS + equation)
    assert not script.problems
    return meaning(script.items[-1].steps[0].claim).args


def nothing(goal):
    return None


def have_one_form(equation):
    left, right = (expand_matrix(side, nothing).right for side in sides(equation))
    return left is right


@pytest.mark.parametrize(
    "equation",
    [
        "(A + B) * (A - B) = A*A - A*B + B*A - B*B",
        "(c * A * X)' = c * X' * A'",
        "eye(n) * X * eye(m) = X",
        "A - A = zeros(n, n)",
        "x * y' * x * y' = (x' * y) * x * y'",
        "trace(X * X' * A) = trace(X' * A' * X)",
        "trace(A * x * y') = y' * A * x",
    ],
)
def test_equal_matrices_have_one_form(equation):
    assert have_one_form(equation)


@pytest.mark.parametrize(
    "equation",
    [
        "A * B = B * A",
        "(A * B)' = A' * B'",
        "x * y' = y * x'",
        "x' * A * y = y' * A * x",
        "trace(A * B) = trace(A' * B)",
    ],
)
def test_different_matrices_do_not(equation):
    assert not have_one_form(equation)


@pytest.mark.parametrize("letter", [node("basis", number(2), number(2)), variable("Z", Kind.MATRIX)], ids=repr)
def test_only_an_identity_is_dropped_from_a_product(letter):
    square = node("shaped", variable("A", Kind.MATRIX), number(2), number(2))
    for word in (node("matmul", square, letter), node("matmul", letter, square)):
        assert expand_matrix(word, nothing).right is word


def test_a_word_is_turned_by_the_names_of_its_matrices_and_not_of_their_indices():
    x, y = (variable(name, Sort(Kind.MATRIX, parameters=(Kind.INTEGER,))) for name in "xy")
    for i, j in ("ab", "ba"):
        left, right = (
            node("shaped", node("apply", *each), number(2), ONE) for each in ((x, variable(i)), (y, variable(j)))
        )
        form = expand_matrix(node("trace", node("matmul", node("transpose", right), left)), nothing).right
        assert form is node("trace", node("matmul", node("transpose", left), right))


def test_symmetry_that_is_used_becomes_a_hypothesis():
    flipped, matrix = sides("A' = A")
    theorem = expand_matrix(flipped, assume)
    assert theorem.right is matrix
    assert theorem.hypotheses == {equal(flipped, matrix)}


def test_an_oracle_must_prove_what_it_is_asked():
    flipped, matrix = sides("A' = A")
    with pytest.raises(KernelError):
        expand_matrix(flipped, lambda goal: assume(equal(matrix, matrix)))


def test_a_product_that_is_too_large_is_refused():
    total, _ = sides("A + B = A")
    with pytest.raises(TooLargeError):
        expand_matrix(node("matmul", *[total] * 13), nothing)


def test_a_matrix_is_cut_to_size_unless_it_has_that_size():
    square, other = sides("A = X * X'")
    wide, _ = sides("X = X")
    assert substitute(square, {square.args[0]: other}) is other
    assert substitute(square, {square.args[0]: wide}).op == "shaped"


def test_a_mean_has_no_shape_that_depends_on_the_outcome():
    size = variable("N", Sort(Kind.NAT, random=True))
    assert shape(node("mean", node("eye", size))) is None


def array(entry):
    return fmpq_mat([[entry(i, j) for j in range(SIDE)] for i in range(SIDE)])


def value(term, arrays):
    if term.op in ("number", "variable"):
        return arrays[term] if term.op == "variable" else fmpq(term.data.numerator, term.data.denominator)
    first, *rest = (value(arg, arrays) for arg in term.args)
    match term.op:
        case "shaped":
            return array(lambda i, j: first[i, j] if i < rest[0] and j < rest[1] else 0)
        case "eye" | "zeros":
            return array(lambda i, j: int(term.op == "eye" and i == j < first))
        case "transpose":
            return first.transpose()
        case "trace":
            return sum(first[i, i] for i in range(SIDE))
        case "pow":
            return first ** int(rest[0])
    for other in rest:
        first = first + other if term.op in ("add", "matadd") else first * other
    return first


def test_the_rule_holds_even_where_shapes_do_not_fit():
    chance = random.Random(1)
    arrays = {variable(name, Kind.MATRIX): array(lambda i, j: chance.randint(-9, 9)) for name in "ABC"}

    def size():
        return chance.choice([ONE, ONE, number(2), number(SIDE)])

    def matrix(depth):
        op = chance.choice(["matadd", "matmul", "matmul", "transpose", "scale"] if depth else ["shaped"] * 3 + ["eye"])
        if op in ("shaped", "eye"):
            return node(op, size()) if op == "eye" else node(op, chance.choice(list(arrays)), size(), size())
        if op == "scale":
            return node(op, number(chance.randint(-2, 2)), matrix(depth - 1))
        return node(op, *[matrix(depth - 1) for _ in range(1 if op == "transpose" else 2)])

    for _ in range(300):
        term = matrix(3)
        for each in (term, node("trace", term)):
            assert value(expand_matrix(each, nothing).right, arrays) == value(each, arrays)
