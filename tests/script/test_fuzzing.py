"""Any text gives verdicts or a located error, and whatever is read can be printed."""
# ruff: noqa: SIM905 (words are easier to read without quotes)

import re
from functools import cache
from pathlib import Path
from random import Random

import pytest

from render.judged import checked, read
from render.random_terms import DECLARATIONS, FORMS, filled, random_text
from stepcheck.check.results import FileResult, StepResult, Verdict
from stepcheck.paper.reader import read_paper
from stepcheck.render.data import results_json
from stepcheck.render.document.compose import sections
from stepcheck.render.github import results_github
from stepcheck.render.latex import latex_text
from stepcheck.render.report import formats
from stepcheck.render.report.templating import environment
from stepcheck.render.terminal import results_text
from stepcheck.render.text import script_text
from stepcheck.script import parse_script, steps_of
from stepcheck.tex import vocabulary

SCRIPTS = [path.read_text() for path in sorted((Path(__file__).parents[2] / "derivations").rglob("*.deriv"))]
SCRIPT_TOKEN = re.compile(r'"[^"\n]*"|\w+|<=>|[<>!=:]=|=>|->|\.\.|\n|\S')
SCRIPT_WORDS = [
    *sorted({token for script in SCRIPTS for token in SCRIPT_TOKEN.findall(script) if token[0] != '"'}),
    *["?", "$", '"', "oo", "propto[x]", "down", "random", "as", "axiom", "admit", "²", "ᵀ", "θ", "\t", "\u202e", "1e9"],
]
LATEX_TOKEN = re.compile(r"\\(?:text|begin|end|math\w+|operatorname)\{[^{}]*\}|\\[A-Za-z]+|\\.|\S")
LATEX_WORDS = [
    *sorted({*vocabulary.RELATIONS, *vocabulary.TIMES, *vocabulary.SIGNS, *vocabulary.MARKS, *vocabulary.SEPARATORS}),
    *r"""{ } ( ) [ ] \{ \} | \| ^ _ ' ! & \\ , x n d e E P I T 0 1 . \dots \frac \sqrt \sum \prod \int \lim \max \log
    \bar \mathbf \left \right \langle \rangle \over \forall \iff \neg \substack \underbrace \overset \boxed \arg \Delta
    \text{if} \text{and} \text{otherwise} \text{with} \mathrm{d} \begin{cases} \end{cases} \begin{pmatrix}
    \end{pmatrix} \mathcal{N} \mathrm{KL} \Gamma \operatorname{Cov} _{i=1} ^{n} _{} ^{-1} (x,y) (x|y)""".split(),
]
LATEX_LEAVES = r"x x n i a a_i f g M v X A V I P E 0 1 12 \infty \dots \mathbf{1} \mathbb{R} \nabla \Gamma d".split()
LATEX_FORMS = [
    *r"""@+@ @-@ -@ @/@ @\cup~@ @=@ @<@ @\in~@ @\sim~@ @\to~@ @,@ @\mid~@ @;@ @\|@ @\iff~@ @! @' {@}^{@} {@}_{@} (@)
    [@] \{@\} \{@:@\} |@| (@,@] @(@) @(@,@) @[@|@] @'(@) (@)_{@}^{@} [@]_{@}^{@} @|_{@} \langle~@\rangle \bar{@}
    \frac{@}{@} \binom{@}{@} \sqrt[@]{@} \log~@ \sin^{@}(@) \max(@) \max_{@}@ \sum_{@}@ \sum_{i=@}^{@}@ \sum_{@\in~@}@
    \prod_{@,@}^{@}@ \lim_{@\to~@}@ \int_{@}^{@}@dx \int~@d@ \frac{d}{d@}@ \frac{\partial^2@}{\partial~@^2} \nabla_{@}@
    \mathbb{E}_{@}[@] \mathrm{Cov}(@) \mathcal{N}(@) \mathcal{N}(@;@,@) \mathrm{KL}(@) @+\dots+@ @,\dots,@ @~@ @~@
    @\text{if}@,@\text{otherwise} @\forall~@ @\forall~@\in~@ @\text{and}@ @\text{with}@ \begin{pmatrix}@&@\end{pmatrix}
    \begin{cases}@&\text{if}@\\@&\text{otherwise}\end{cases} \begin{cases}@&@\\@\end{cases}""".split(),
    *[rf"@\text{{{words}}}" for words in ("is smooth", "are independent", "exists")],
]


@cache
def templates():
    """Compiled once, since that takes longer than to fill them."""
    kinds = [formats.latex(fragment=False), formats.markdown(), formats.html()]
    return [(environment(each).get_template(each.template), each.measure) for each in kinds]


def mutated(rng, tokens, words):
    tokens = list(tokens)
    for _ in range(rng.choice([1, 1, 2, 4])):
        start, other = rng.randrange(len(tokens) + 1), rng.randrange(len(tokens) + 1)
        new = rng.choice([[], [rng.choice(words)], [rng.choice(words)], tokens[other : other + rng.randint(1, 6)]])
        tokens[start : start + rng.choice([0, 1, 1, 3])] = new
    return " ".join(tokens)


def ill_sorted(rng):
    """Right by the grammar, with any sort in some of the slots, or a hole."""

    def confused(slot):
        others = [f"<{rng.choice(list(FORMS))}>", rng.choice(["?", "oo", "f", "a", "g", "I", "L", "nat", "(0, 1]"])]
        return rng.choice([slot[0], slot[0], *others])

    form = re.sub(r"<[a-z]+(:[#%])?>", confused, rng.choice(FORMS[rng.choice(["number", *FORMS])]))
    text = filled(rng, form, 2)
    return rng.choice(["{0}", "({0}) = ({0})", "define it(x, M) = {0}\nit(X, 1) = it(v, a)"]).format(text)


def latex(rng):
    if rng.random() < 0.5:
        return f"{laid_out(rng, 3)} = {laid_out(rng, 1)}"
    text = latex_text(read(f"{DECLARATIONS}assume {random_text(rng, 'statement', 2)}").items[-1].statement)
    return mutated(rng, LATEX_TOKEN.findall(text), LATEX_WORDS)


def laid_out(rng, depth):
    """Right by the grammar of formulas, whatever it may mean."""
    form = rng.choice(LATEX_FORMS if depth else LATEX_LEAVES)
    return re.sub("@", lambda _: laid_out(rng, rng.randrange(depth)), form)


def mutated_script(rng):
    return mutated(rng, SCRIPT_TOKEN.findall(re.sub("(?m)^#.*", "", rng.choice(SHORT))), SCRIPT_WORDS)


SHORT = [script for script in SCRIPTS if len(script) < 1_500 and "import" not in script]
SOURCES = {
    "a script with slips": mutated_script,
    "a step with slips": lambda rng: (
        DECLARATIONS + mutated(rng, SCRIPT_TOKEN.findall(random_text(rng, "statement", 2)), SCRIPT_WORDS)
    ),
    "the wrong sorts": lambda rng: DECLARATIONS + ill_sorted(rng),
    "latex with slips": lambda rng: f"{DECLARATIONS}${latex(rng)}$",
}


def survives_as_a_script(source, checking):
    script = parse_script(source)
    lines = source.split("\n")
    for problem in script.problems:
        assert problem.message
        assert 1 <= problem.span.column <= len(lines[problem.span.line - 1]) + 1
    unjudged = tuple(StepResult(step, Verdict.UNKNOWN) for step in steps_of(script.items) if not script.problems)
    file = checked(script, budget=20) if checking else FileResult(script, script.problems, unjudged)
    assert all(print_([file]) is not None for print_ in (results_json, results_github, results_text))
    if not file.problems:
        assert len(file.steps) == len(steps_of(script.items))
        assert all(template.render(sections=sections([file], width), version="") for template, width in templates())
    return not script.problems


def survives_as_a_paper(formula):
    script = read_paper(Path("paper.tex"), text=f"\\[ {formula} \\]").script
    for step in steps_of(script.items):
        assert step.unread or (script_text(step.claim) and latex_text(step.claim))
    return any(not step.unread for step in steps_of(script.items))


@pytest.fixture
def seeds(request):
    return range(3_000 if request.config.getoption("--exhaustive") else 60)


def tried(seeds, make, survives):
    """How many were read. A failure shows its input."""
    count = 0
    for seed in seeds:
        text = make(Random(seed))
        try:
            count += survives(text, seed)
        except Exception as error:
            error.add_note(text.removeprefix(DECLARATIONS))
            raise
    return count


@pytest.mark.parametrize("source", SOURCES)
def test_a_script_gives_verdicts_or_a_located_error(source, seeds):
    assert 0 < tried(seeds, SOURCES[source], lambda text, seed: survives_as_a_script(text, seed % 5 == 0)) < len(seeds)


@pytest.mark.parametrize("formula", [r"\pi' = \infty'(x)", r"\mathrm{KL}(p \| q \iff r) = 0"])
def test_formulas_that_once_crashed(formula):
    assert not survives_as_a_script(f"${formula}$", checking=False)
    survives_as_a_paper(formula)


def test_a_formula_of_a_paper_is_read_or_says_why_not(seeds):
    assert 0 < tried(seeds, latex, lambda text, _: survives_as_a_paper(text)) < len(seeds)
