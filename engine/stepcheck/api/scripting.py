"""The script that states one step, with a declaration for each of its names."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any

from stepcheck.api.inference import Uses, is_letter
from stepcheck.api.notations import FORMULA, Spelling, Survey, survey
from stepcheck.api.results import InputError
from stepcheck.render.draft import declarations
from stepcheck.render.text import script_text
from stepcheck.script import parse_script
from stepcheck.script.functions import CONSTANTS
from stepcheck.script.model import Assume, Chain, Define, Let, Problem, Script
from stepcheck.script.reader import BUILT_IN_NAMES
from stepcheck.script.syntax import parse
from stepcheck.script.tokens import LINE_BREAK, lines_of_tokens
from stepcheck.terms import ONE, WHOLE, Kind, Term, node, sort_of, substitute, variable

if TYPE_CHECKING:
    from stepcheck.api.symbols import Symbols

_UNDECLARED = re.compile(r"`(\w+)` is not declared")
_STATEMENT = re.compile(r"(let|define|assume)\s+[^\s=<>!+*/^]")
_ARITHMETIC = ("sum", "product", "signed", "power", "name", "number", "call", "group", "index", "factorial", "latex")
_STAND_IN = "_latex"  # for a formula, while the script text around it is read


@dataclass(frozen=True)
class _Part:
    """A side or a hypothesis. It has `text` once it is script text."""

    place: str  # the argument that it came from
    text: str = ""
    expression: Any = None  # SymPy's

    @property
    def is_side(self) -> bool:
        return self.place in ("lhs", "rhs")


class StepScript:
    def __init__(self, lhs: Any, relation: str, rhs: Any, hypotheses: Sequence[Any]) -> None:
        places = [f"assuming[{place}]" if hypotheses[1:] else "assuming" for place in range(len(hypotheses))]
        given = [*zip(places, hypotheses, strict=True), ("lhs", lhs), ("rhs", rhs)]
        parts = [part for place, value in given for part in _parts(place, value)]
        self._relation, self._declared = relation, _declared_by(parts)
        reader, terms = _read(parts)
        self.symbols: dict[str, Any] = reader.heads if reader else {}
        if twice := self._declared & self.symbols.keys():
            raise InputError(f"assuming: `{min(twice)}` is a SymPy symbol, which takes its sort from its assumptions")
        self._spelling = Spelling([part.text for part in parts], self._declared | self.symbols.keys())
        parts = [_as_script(part, self._spelling) for part in parts]
        latex = _surveyed(parts)
        known = _written_in(latex, self._declared) | (reader.written if reader else {})
        uses = self._uses(parts, [*terms.values(), *latex.terms, *latex.conventions], known)
        if reader and uses.naturals:  # a range up to a natural number is known to run forwards
            reader, terms = _read(parts, uses.naturals)
        *statements, left, right = self._statements(
            [replace(part, text=script_text(terms[part])) if part in terms else part for part in parts]
        )
        facts = [*(reader.facts if reader else []), *latex.conventions]
        self._lines = [
            *[_Part("", line) for line in self._declarations(known, uses, latex)],
            *statements,
            *[_Part("", f"assume {script_text(fact)}") for fact in facts],
            left,
            right,
        ]
        self.text = "".join(f"{line.text}\n" for line in self._lines)

    def _uses(self, parts: Sequence[_Part], terms: Sequence[Term], known: dict[str, Term]) -> Uses:
        """The script text is read alone, with its names undeclared. The other parts are `terms` already."""
        texts = [replace(part, text=FORMULA.sub(f"({_STAND_IN})", part.text) or _STAND_IN) for part in parts]
        hiding = _built_ins_as_variables(parts)
        lines = [*[f"let {name} : real" for name in hiding], *[each.text for each in self._statements(texts)]]
        script = parse_script("\n".join(lines))
        reported = {found[1] for each in script.problems if (found := _UNDECLARED.fullmatch(each.message))}
        undeclared = (reported | hiding | _names_in(terms)) - {_STAND_IN, *self._declared, *known}
        random = {name for name, term in known.items() if term.random}
        return Uses(list(_terms_of(script)), terms, undeclared, self.symbols, random)

    def _declarations(self, known: dict[str, Term], uses: Uses, latex: Survey) -> list[str]:
        """A doubtful name is left undeclared, so that the reader reports it with its advice."""
        written = known | {name: uses.written(name) for name in uses.undeclared}
        certain = {*known, *self.symbols, *_names_in([*latex.terms, *latex.conventions])}
        constants = _constants({name: term for name, term in written.items() if name not in self.symbols})
        kept = {
            name: term
            for name, term in written.items()
            if name not in constants and (name in certain or not _is_doubtful(name, written, self._spelling))
        }
        lets = [line.strip() for line in declarations(_with_sizes(kept), [])]
        return lets + [f"define {name} = {value}" for name, value in constants.items() if value]

    def error(self, problem: Problem) -> InputError:
        place = self._lines[min(problem.span.line, len(self._lines)) - 1].place
        listing = [f"{number:>3} | {line.text}" for number, line in enumerate(self._lines, 1)]
        help = problem.help
        if found := _UNDECLARED.fullmatch(problem.message):
            help += f'\nA `let` among the hypotheses declares a name, as in assuming="let {found[1]} : real".'
        heading = f"{place or f'line {problem.span.line}'}: {problem.message}"
        return InputError("\n".join([heading, *filter(None, [help]), "The step was written as:", *listing]))

    def _statements(self, parts: Sequence[_Part]) -> list[_Part]:
        """A line for each part."""
        *hypotheses, lhs, rhs = parts
        return [
            *[replace(each, text=_hypothesis(each.text)) for each in hypotheses],
            replace(lhs, text=_bracketed(lhs)),
            replace(rhs, text=f"  {self._relation} {_bracketed(rhs)}"),
        ]


def _parts(place: str, value: Any) -> Iterator[_Part]:
    """A text of hypotheses may have several lines."""
    is_side, sympy = place in ("lhs", "rhs"), sys.modules.get("sympy")
    if isinstance(value, bool):
        raise InputError(f"{place}: Python has already made this {value}; with SymPy, write Eq(a, b) or Ne(a, b)")
    if sympy and isinstance(value, sympy.Basic | sympy.MatrixBase):
        yield _Part(place, expression=value.as_immutable() if isinstance(value, sympy.MatrixBase) else value)
    elif isinstance(value, str):
        lines = [line.strip() for line in LINE_BREAK.split(value) if line.strip()]
        if is_side and not lines:
            raise InputError(f"{place}: this is empty")
        if "#" in value:
            raise InputError(f"{place}: a comment cannot stand here")
        yield from (_Part(place, text) for text in ([" ".join(lines)] if is_side else lines))
    elif isinstance(value, Rational):
        yield _Part(place, f"{value.numerator}" + f" / {value.denominator}" * (value.denominator != 1))
    elif isinstance(value, Decimal) and value.is_finite():
        yield _Part(place, f"{value:f}")
    elif isinstance(value, Real):
        from sympy import Float

        yield _Part(place, expression=Float(float(value)))
    else:
        raise InputError(f"{place}: expected text, a SymPy expression or a number, not {type(value).__name__}")


def _read(parts: Sequence[_Part], naturals: Collection[str] = ()) -> tuple[Symbols | None, dict[_Part, Term]]:
    """The SymPy expressions as terms. Without any, SymPy is not imported."""
    symbolic = [part for part in parts if part.expression is not None]
    if not symbolic:
        return None, {}
    from stepcheck.api.symbols import Symbols
    from stepcheck.symbolic.vocabulary import Untranslatable

    reader, terms = Symbols([part.expression for part in symbolic], naturals), {}
    for part in symbolic:
        try:
            terms[part] = reader.term(part.expression)
        except Untranslatable as error:
            raise InputError(f"{part.place}: {error}") from None
    return reader, terms


def _declared_by(parts: Sequence[_Part]) -> set[str]:
    trees = [each.tree for part in parts if not part.is_side for each in parse(part.text, []) if each.tree is not None]
    heads = [head for tree in trees if tree.data == "let" for head in tree.children[0].children]
    return {head.children[0].value for head in heads + [tree.children[0] for tree in trees if tree.data == "define"]}


def _as_script(part: _Part, spelling: Spelling) -> _Part:
    """Each part is to be one side or one statement, whatever brackets and keywords it holds."""
    if not part.text:
        return part
    is_statement = not part.is_side and _STATEMENT.match(part.text)
    text = part.text if is_statement else spelling.as_script(part.text)
    problems: list[Problem] = []
    statements = parse(text if part.is_side else _hypothesis(text), problems)
    for problem in problems:
        raise InputError("\n".join(filter(None, [f"{part.place}: {problem.message}, in `{part.text}`", problem.help])))
    if not statements or statements[0].notes or (part.is_side and statements[0].keyword != "line"):
        raise InputError(f"{part.place}: `{part.text}` is more than a formula; `check_text` takes a whole script")
    if any(token.type == "?" for token in statements[0].tokens):
        raise InputError(f"{part.place}: a hole cannot stand here")
    return replace(part, text=text)


def _hypothesis(text: str) -> str:
    return text if _STATEMENT.match(text) else f"assume {text}"


def _bracketed(side: _Part) -> str:
    tree = parse(side.text, [])[0].tree
    is_plain = tree is not None and len(tree.children) == 1 and tree.children[0].data in _ARITHMETIC
    return side.text if is_plain and not re.match(r"[+-]|(by|as|expect|propto)\b", side.text) else f"({side.text})"


def _surveyed(parts: Sequence[_Part]) -> Survey:
    places = {formula: part.place for part in parts for formula in FORMULA.findall(part.text)}
    sides = [found[1] for part in parts[-2:] if (found := FORMULA.fullmatch(part.text))]
    latex = survey(list(places), " = ".join(sides)) if places else Survey()
    for formula, reason in latex.unread.items():
        raise InputError(f"{places[formula]}: cannot read {reason}, in `{formula}`")
    return latex


def _written_in(latex: Survey, declared: Collection[str]) -> dict[str, Term]:
    """What LaTeX shows to be more than a fixed number. A bold letter goes by its plain name."""
    written: dict[str, Term] = {}
    terms = [*latex.terms, *latex.conventions]
    shaped = {_head(part): part for term in terms for part in term.subterms() if part.op == "shaped"}
    sorts: dict[str, set[object]] = {}
    for each in sorted({each for term in terms for each in term.free}):
        name, sort = _plain(each.data.name), sort_of(each)
        if name in declared or each.data.name in declared:
            continue
        sort = sort._replace(kind=Kind.REAL) if sort.kind in WHOLE and not sort.random else sort
        sorts.setdefault(name, set()).add((sort.kind is Kind.MATRIX, len(sort.parameters), sort.indexed))
        if len(sorts[name]) > 1:
            raise InputError(f"`{name}` is used in two ways; say which with a `let` among the hypotheses")
        if sort != sort_of(variable(name)):
            written[name] = substitute(shaped.get(each, each), {each: variable(name, sort)})
    sizes = {part.args[0] for term in terms for part in term.subterms() if part.op == "eye"}
    if len(sizes) == 1 and "I" not in declared:
        written["I"] = node("shaped", variable("I", Kind.MATRIX), *sizes, *sizes)
    return written


def _plain(name: str) -> str:
    return name.removesuffix("_vec") if is_letter(name) else name


def _head(term: Term) -> Term:
    return _head(term.args[0]) if term.op in ("shaped", "apply") else term


def _names_in(terms: Sequence[Term]) -> set[str]:
    """`at(e, x = 1)` needs an `x` too."""
    substituted = {name for term in terms for name in re.findall(r", (\w+) = ", script_text(term))}
    return substituted | {_plain(each.data.name) for term in terms for each in term.free}


def _built_ins_as_variables(parts: Sequence[_Part]) -> set[str]:
    """Such as a `beta` that is never called."""
    rows = [[*row, row[-1]] for part in parts for row in lines_of_tokens(part.text)]
    uses = {(name.value, after.type == "(") for row in rows for name, after in pairwise(row)}
    bare = {name for name, is_called in uses if not is_called and (name, True) not in uses}
    return {name for name in bare & BUILT_IN_NAMES - CONSTANTS.keys() if is_letter(name)}


def _terms_of(script: Script) -> Iterator[Term]:
    for item in script.items:
        match item:
            case Let():
                yield from item.written + item.facts
            case Assume():
                yield item.statement
            case Define():
                yield item.head.args[0]
            case Chain():
                yield from (step.claim for step in item.steps)


def _constants(written: dict[str, Term]) -> dict[str, str]:
    """The values of `e` and `I`. Beside no matrix `I` gets none, for it may be the identity or the imaginary unit."""
    values = {"e": "exp(1)"} if written.get("e") is variable("e") else {}
    identity = written.get("I", ONE)
    if identity.op == "shaped":
        values["I"] = f"eye({script_text(identity.args[1])})"
    return values | {"I": ""} if identity is variable("I") else values


def _is_doubtful(name: str, written: dict[str, Term], spelling: Spelling) -> bool:
    """To take `ab`, `x_1` or `cot(x)` for something unrelated and arbitrary could refute a true step."""
    sort, stem = sort_of(_head(written[name])), name.partition("_")[0]
    is_entry = (
        stem != name and stem in written and (written[stem].kind is Kind.MATRIX or sort_of(written[stem]).indexed)
    )
    is_unknown_function = bool(sort.parameters) and not sort.indexed and not is_letter(name)
    is_notation = name in ("inf", "infinity", "infty") or (name == "T" and spelling.transposes)
    return is_entry or is_unknown_function or is_notation or spelling.is_product(name)


def _with_sizes(written: dict[str, Term]) -> list[Term]:
    """The sizes of matrices are declared too, each with the sort that it was given."""
    own = {name: _head(term) for name, term in written.items()}
    return [
        substitute(term, {each: own[each.data.name] for each in term.free if each.data.name in own})
        for term in written.values()
    ]
