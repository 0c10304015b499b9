"""The script that states one step, with a declaration for each of its names."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from stepcheck.api.inference import Uses, is_letter
from stepcheck.api.notations import FORMULA, Spelling, Survey, survey
from stepcheck.api.parts import Part, as_script, as_side, as_statement, declared_by, parts_of
from stepcheck.api.results import InputError
from stepcheck.render.declarations import declarations
from stepcheck.render.text import script_text
from stepcheck.script import parse_script
from stepcheck.script.functions import CONSTANTS
from stepcheck.script.model import Assume, Chain, Define, Let, Problem, Script
from stepcheck.script.reader import BUILT_IN_NAMES
from stepcheck.script.tokens import lines_of_tokens
from stepcheck.terms import ONE, WHOLE, Kind, Term, head_of, node, sort_of, substitute, variable
from stepcheck.tex.keys import is_capital

if TYPE_CHECKING:
    from stepcheck.api.symbols import Symbols

_UNDECLARED = re.compile(r"`(\w+)` is not declared")
_STAND_IN = "_latex"  # for a formula, while the script text around it is read


class StepScript:
    """A name has the sort that a `let` gives it, or else SymPy or LaTeX, or else the one that its uses suggest."""

    def __init__(self, lhs: Any, relation: str, rhs: Any, hypotheses: Sequence[Any]) -> None:
        places = [f"assuming[{place}]" if hypotheses[1:] else "assuming" for place in range(len(hypotheses))]
        given = [*zip(places, hypotheses, strict=True), ("lhs", lhs), ("rhs", rhs)]
        parts = [part for place, value in given for part in parts_of(place, value)]
        self._relation, self._declared = relation, declared_by(parts)
        reader, terms = _read(parts)
        self.symbols: dict[str, Any] = reader.heads if reader else {}
        if twice := self._declared & self.symbols.keys():
            raise InputError(f"assuming: `{min(twice)}` is a SymPy symbol, which takes its sort from its assumptions")
        self._spelling = Spelling([part.text for part in parts], self._declared | self.symbols.keys())
        parts = [as_script(part, self._spelling) for part in parts]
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
            *[Part("", line) for line in self._declarations(known, uses, latex)],
            *statements,
            *[Part("", f"assume {script_text(fact)}") for fact in facts],
            left,
            right,
        ]
        self.text = "".join(f"{line.text}\n" for line in self._lines)
        self.remarks = _on_capitals(uses, self.symbols)

    def _uses(self, parts: Sequence[Part], terms: Sequence[Term], known: dict[str, Term]) -> Uses:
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
        lets = list(declarations(_with_sizes(kept)))
        return lets + [f"define {name} = {value}" for name, value in constants.items() if value]

    def error(self, problem: Problem) -> InputError:
        place = self._lines[min(problem.span.line, len(self._lines)) - 1].place
        listing = [f"{number:>3} | {line.text}" for number, line in enumerate(self._lines, 1)]
        help = problem.help
        if found := _UNDECLARED.fullmatch(problem.message):
            help += f'\nA `let` among the hypotheses declares a name, as in assuming="let {found[1]} : real".'
        heading = f"{place or f'line {problem.span.line}'}: {problem.message}"
        return InputError("\n".join([heading, *filter(None, [help]), "The step was written as:", *listing]))

    def _statements(self, parts: Sequence[Part]) -> list[Part]:
        """A line for each part."""
        *hypotheses, lhs, rhs = parts
        return [
            *[replace(each, text=as_statement(each.text)) for each in hypotheses],
            replace(lhs, text=as_side(lhs)),
            replace(rhs, text=f"  {self._relation} {as_side(rhs)}"),
        ]


def _read(parts: Sequence[Part], naturals: Collection[str] = ()) -> tuple[Symbols | None, dict[Part, Term]]:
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


def _surveyed(parts: Sequence[Part]) -> Survey:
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
    shaped = {head_of(part): part for term in terms for part in term.subterms() if part.op == "shaped"}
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


def _names_in(terms: Sequence[Term]) -> set[str]:
    """`at(e, x = 1)` needs an `x` too."""
    substituted = {name for term in terms for name in re.findall(r", (\w+) = ", script_text(term))}
    return substituted | {_plain(each.data.name) for term in terms for each in term.free}


def _built_ins_as_variables(parts: Sequence[Part]) -> set[str]:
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


def _on_capitals(uses: Uses, symbols: Collection[str]) -> list[str]:
    """A remark on those that became numbers, since the caller may have meant matrices."""
    names = [name for name in sorted(uses.undeclared) if is_capital(name) and name not in symbols]
    numbers = [name for name in names if uses.written(name) is variable(name)]
    return [f"taking {', '.join(numbers)} for {'numbers' if numbers[1:] else 'a number'}"] if numbers else []


def _constants(written: dict[str, Term]) -> dict[str, str]:
    """The values of `e` and `I`. Beside no matrix `I` gets none, for it may be the identity or the imaginary unit."""
    values = {"e": "exp(1)"} if written.get("e") is variable("e") else {}
    identity = written.get("I", ONE)
    if identity.op == "shaped":
        values["I"] = f"eye({script_text(identity.args[1])})"
    elif identity is variable("I"):
        values["I"] = ""
    return values


def _is_doubtful(name: str, written: dict[str, Term], spelling: Spelling) -> bool:
    """To take `ab`, `x_1` or `cot(x)` for something unrelated and arbitrary could refute a true step."""
    sort, stem = sort_of(head_of(written[name])), name.partition("_")[0]
    is_entry = (
        stem != name and stem in written and (written[stem].kind is Kind.MATRIX or sort_of(written[stem]).indexed)
    )
    is_unknown_function = bool(sort.parameters) and not sort.indexed and not is_letter(name)
    is_notation = name in ("inf", "infinity", "infty") or (name == "T" and spelling.transposes)
    return is_entry or is_unknown_function or is_notation or spelling.is_product(name)


def _with_sizes(written: dict[str, Term]) -> list[Term]:
    """The sizes of matrices are declared too, each with the sort that it was given."""
    own = {name: head_of(term) for name, term in written.items()}
    return [
        substitute(term, {each: own[each.data.name] for each in term.free if each.data.name in own})
        for term in written.values()
    ]
