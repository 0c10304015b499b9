"""What LaTeX's commands and the field's names stand for."""

from __future__ import annotations

import unicodedata


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(**meanings: str) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in meanings.items() for spelling in spellings.split()}


_SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega"
)
_GREEK = f"{_SMALL_GREEK} {_SMALL_GREEK.title()}"
LETTERS = _commands(f"{_GREEK} varepsilon vartheta varphi varrho varsigma varpi ell hbar imath jmath")
MARKS = _spellings(
    oo=r"\infty", T_up=r"\top \intercal", star=r"\star", dot=r"\bullet", dagger=r"\dagger", partial=r"\partial",
    nabla=r"\nabla", empty=r"\emptyset \varnothing", count=r"\#", percent=r"\%", perp=r"\perp \bot", Pr=r"\Pr",
)  # fmt: skip
SCRIPT_MARKS = _spellings(star=r"* \ast", plus="+", minus="-", dot=r"\cdot", circ=r"\circ")  # alone in a script
ACCENTS = _spellings(
    hat=r"\hat \widehat", bar=r"\bar \overline", tilde=r"\tilde \widetilde", dot=r"\dot", ddot=r"\ddot",
    vec=r"\vec", check=r"\check", under=r"\underline", breve=r"\breve",
)  # fmt: skip
FONTS = _spellings(
    up=r"\mathrm \operatorname \mathsf \mathit \mathtt \mathop \rm \sf \it \mathnormal",
    vec=r"\mathbf \boldsymbol \bm \pmb \bf \symbf \mathbold",
    cal=r"\mathcal \mathscr \cal", bb=r"\mathbb \mathbbm \mathds", frak=r"\mathfrak",
)  # fmt: skip
FONT_SWITCHES = _commands("rm sf it bf cal")
TEXT = _commands("text textrm textit textbf textsf texttt textnormal textsc textup mbox hbox emph")
FUNCTIONS = _spellings(
    **{name: name for name in ("exp", "log", "ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det", "erf")},
    **{name: name for name in ("cot", "sec", "csc", "erfc", "logit")},
    asin="arcsin", acos="arccos", atan="arctan", trace="tr Tr trace", sign="sgn sign",
)  # fmt: skip
OPERATORS = _spellings(
    sum="sum", prod="prod", integral="int", iint="iint", limit="lim", any="bigcup bigvee", all="bigcap bigwedge",
    max="max", min="min", sup="sup", inf="inf", argmax="argmax", argmin="argmin", limsup="limsup", liminf="liminf",
)  # fmt: skip
PAIRS = _spellings(frac=r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", binom=r"\binom \dbinom \tbinom")
INFIXES = _spellings(frac=r"\over", binom=r"\choose")
SIGNS = {"+": "+", "-": "-", r"\pm": "±", r"\mp": "±"} | _spellings(
    union=r"\cup \vee \lor", without=r"\setminus \backslash"
)
TIMES = {"/": "/", r"\div": "/"} | _spellings(
    times=r"\cdot \times * \ast", meet=r"\cap \wedge \land", kron=r"\otimes", hadamard=r"\odot", compose=r"\circ",
    negation=r"\neg \lnot",
)  # fmt: skip
RELATIONS = _spellings(
    eq=r"= \equiv", define=r"\coloneqq \triangleq \doteq \coloneq", ne=r"\ne \neq", lt=r"< \lt", gt=r"> \gt",
    le=r"\le \leq \leqslant \leqq", ge=r"\ge \geq \geqslant \geqq", propto=r"\propto", distributed=r"\sim",
    member=r"\in", outside=r"\notin", tends=r"\to \rightarrow \longrightarrow \downarrow \uparrow \mapsto",
    approx=r"\approx \simeq \cong \ll \gg \lesssim \gtrsim \asymp", update=r"\leftarrow \gets",
    ordered=r"\subset \subseteq \supset \supseteq \succ \succeq \prec \preceq",
)  # fmt: skip
ARROWS = _commands("Rightarrow Leftrightarrow implies iff Longrightarrow Longleftrightarrow therefore")
QUANTIFIERS = {r"\forall": "for all", r"\exists": "for some"}
DOTS = _commands("dots ldots cdots vdots ddots dotsc dotsb dotsm")
OPENERS = {"(": "(", "[": "[", r"\lbrack": "[", r"\{": "{", r"\lbrace": "{", r"\langle": "<", r"\lvert": "|"}
OPENERS |= {r"\lVert": "‖", r"\lfloor": "⌊", r"\lceil": "⌈"}
CLOSERS = {")": "(", "]": "[", r"\rbrack": "[", r"\}": "{", r"\rbrace": "{", r"\rangle": "<", r"\rvert": "|"}
CLOSERS |= {r"\rVert": "‖", r"\rfloor": "⌊", r"\rceil": "⌈"}
BARS = {"|": "|", r"\vert": "|", r"\|": "‖", r"\Vert": "‖"}
SEPARATORS = {",": ",", ";": ";", ":": ":", r"\colon": ":", r"\mid": "|", r"\parallel": "‖"}
TABLES = {"matrix": "", "smallmatrix": "", "array": "", "pmatrix": "(", "bmatrix": "[", "vmatrix": "|"}
TABLES |= {"cases": "{", "dcases": "{", "Bmatrix": "["}
REFERENCES = _commands("eqref ref cref Cref autoref")
GAPS = _commands("quad qquad")
IGNORED = {" ", "~", "\\", "\\ ", "$"} | _commands(
    ", ; : ! > / par displaystyle textstyle scriptstyle limits nolimits nonumber notag middle qedhere strut mathstrut "
    "Box square blacksquare qed "
    "allowbreak displaybreak thinspace enspace small footnotesize scriptsize normalsize hfill relax protect hline "
    "big Big bigg Bigg bigm Bigm biggm Biggm xspace"
)
IGNORED_WITH_ARGUMENT = _commands("hspace vspace phantom hphantom vphantom color textcolor mspace")
TRANSPARENT = _commands("boxed ensuremath mathrel mathbin mathord smash mathclap lefteqn shoveleft shoveright cancel")
LEFT, RIGHT = _commands("left mleft bigl Bigl biggl Biggl"), _commands("right mright bigr Bigr biggr Biggr")
CONNECTIVES = frozenset({
    "and", "or", "if", "for", "where", "with", "when", "otherwise", "else", "since", "by", "so", "as", "then", "iff",
    "given", "because", "using", "hence", "thus", "i.e", "s.t", "exists",
})  # fmt: skip


def _greek(name: str) -> str:
    return unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name.replace('mbd', 'md')}")


UNICODE = {_greek(name): "\\" + name for name in _GREEK.split()} | {
    "−": "-", "–": "-", "‐": "-", "‑": "-", "×": r"\times", "·": r"\cdot", "⋅": r"\cdot", "÷": "/", "≤": r"\le",
    "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∞": r"\infty", "∈": r"\in", "∼": r"\sim", "∝": r"\propto",
    "→": r"\to", "⇒": r"\implies", "⇔": r"\iff", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∂": r"\partial",
    "√": r"\sqrt", "±": r"\pm", "…": r"\dots", "′": "'", "’": "'", "µ": r"\mu", "²": "^2", "³": "^3", "∣": r"\mid",
    "∩": r"\cap", "∪": r"\cup", "∇": r"\nabla", "⊤": r"\top", "ϵ": r"\epsilon", "ϕ": r"\phi",
}  # fmt: skip

# How reports say what has no symbol, by operator.
QUANTIFYING = {
    "all": "for all",
    "any": "for some",
    "almost": "for all but finitely many",
    "eventually": "eventually, as",
}
FURTHER_RANGES = {"all": "and all", "any": "and some"}  # after a range that has a condition
OF_ONE = {
    "continuous": "is continuous", "smooth": "is smooth", "symmetric": "is symmetric", "invertible": "is invertible",
    "posdef": "is positive definite", "defined": "is defined", "exists": "exists", "always": "at every outcome",
}  # fmt: skip
OF_SEVERAL = {
    "independent": "are independent", "iid": "are i.i.d.", "identical": "are identically distributed",
    "disjoint": "are disjoint", "partition": "partition the sample space",
}  # fmt: skip
DENSITIES = {"pdf": "f", "pmf": "p", "cdf": "F"}
COUNTERS = frozenset("ijklmnKMN")  # letters that are taken to tend to infinity through the naturals

MOMENTS = _spellings(E="E_up E_bb E_vec", Var="Var var V_bb V_up", Cov="Cov cov")
PROBABILITIES = frozenset({"P", "Pr", "P_up", "P_bb", "Prob", "p"})
DIVERGENCES = frozenset({"KL", "D_KL", "D_up_KL", "D_cal_KL"})
DISCRETE = ("Bernoulli", "Binomial", "Poisson")
LAWS = _spellings(
    Normal="N_cal N_up Normal", Gamma="Gam Gamma_up Ga", Beta="Bet Beta Beta_up", Binomial="Bin Binomial Binom",
    Poisson="Poiss Poisson Pois", Bernoulli="Bern Bernoulli Ber", Exponential="Exp Exponential",
)  # fmt: skip
