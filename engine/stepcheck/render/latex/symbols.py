"""The LaTeX commands that a user's mathematics may hold, and the LaTeX for characters beyond ASCII."""

from __future__ import annotations

import unicodedata


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


GREEK = _commands(
    """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi
    omega varepsilon vartheta varpi varrho varsigma varphi Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    ell"""
)
RELATIONS = frozenset("=<>:") | _commands(
    """le leq ge geq ne neq ll gg leqslant geqslant approx sim simeq cong equiv propto in notin ni subset subseteq
    supset supseteq mid nmid parallel perp prec preceq succ succeq to gets mapsto rightarrow leftarrow leftrightarrow
    Rightarrow Leftarrow Leftrightarrow uparrow downarrow implies iff models vdash triangleq"""
)
OPERATIONS = frozenset("+-*") | _commands(
    "pm mp times cdot div ast star circ bullet cap cup setminus wedge vee land lor oplus otimes odot bmod"
)
LARGE_OPERATORS = _commands("sum prod bigcup bigcap bigwedge bigvee bigoplus bigotimes")
FUNCTION_NAMES = _commands(
    """exp log ln lg sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth min max inf sup lim liminf
    limsup det dim ker deg arg gcd Pr"""
)
DELIMITERS = frozenset("()[]|/.") | _commands("{ } | langle rangle lvert rvert lVert rVert lfloor rfloor lceil rceil")
SIZES = frozenset(size + side for size in _commands("big Big bigg Bigg") for side in ("", "l", "r", "m"))
ACCENTS = _commands("bar hat tilde vec dot ddot check breve acute grave widehat widetilde overline underline")
FONTS = _commands("mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol operatorname")
TEXT_FONTS = _commands("text textrm textit textbf textsf texttt")
FRACTIONS = _commands("frac tfrac dfrac binom tbinom dbinom")
ARITIES = dict.fromkeys(ACCENTS | FONTS | {r"\sqrt"}, 1) | dict.fromkeys(FRACTIONS | _commands("overset underset"), 2)
PLAIN = (GREEK | RELATIONS | OPERATIONS | LARGE_OPERATORS | FUNCTION_NAMES | DELIMITERS | frozenset(",;!?@")).union(
    _commands(
        """int iint oint infty partial nabla emptyset varnothing forall exists neg lnot top bot prime dagger dots ldots
        cdots colon hbar imath jmath aleph Re Im vert Vert backslash sharp surd quad qquad # % & _ $ , ; : !"""
    ),
    ["\\ "],
)

SIGNS = {
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "≡": r"\equiv", "∼": r"\sim", "∝": r"\propto",
    "±": r"\pm", "×": r"\times", "·": r"\cdot", "⋅": r"\cdot", "÷": r"\div", "−": "-", "∞": r"\infty",
    "∈": r"\in", "∉": r"\notin", "⊂": r"\subset", "⊆": r"\subseteq", "∩": r"\cap", "∪": r"\cup", "∅": r"\emptyset",
    "∧": r"\wedge", "∨": r"\vee", "¬": r"\neg", "∀": r"\forall", "∃": r"\exists", "→": r"\to", "←": r"\gets",
    "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "∂": r"\partial", "∇": r"\nabla", "∑": r"\sum", "∏": r"\prod",
    "∫": r"\int", "√": r"\surd", "⊥": r"\perp", "ℓ": r"\ell", "µ": r"\mu", "λ": r"\lambda", "Λ": r"\Lambda",
    "ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ϑ": r"\vartheta", "ς": r"\varsigma",
    "ο": "o", "ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}", "ℚ": r"\mathbb{Q}", "°": r"{}^{\circ}",
    "′": r"{}^{\prime}", "§": r"\mathsection", "†": r"\dagger", "•": r"\bullet",
}  # fmt: skip


def math_for(char: str) -> str | None:
    """The mathematics that stands for a Greek letter, a sign, or a raised or lowered digit."""
    match unicodedata.name(char, "").split():
        case _ if char in SIGNS:
            return SIGNS[char]
        case ["GREEK", case, "LETTER", name]:
            command = "\\" + (name.lower() if case == "SMALL" else name.title())
            return command if command in GREEK else None
        case ["SUPERSCRIPT" | "SUBSCRIPT" as place, _] if char.isdigit():
            return f"{{}}{'^' if place == 'SUPERSCRIPT' else '_'}{{{unicodedata.digit(char)}}}"
    return None
