"""True claims: a law at random terms, perhaps with another law applied inside it, within random frames.

A term that is put in may be undefined, so "true" means true wherever both sides are defined.
"""

import re
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from generated.language import ATOMS, BOUND, COMPOUNDS, DECLARATIONS, FUNCTIONS, PLACEHOLDERS, WIDER
from generated.phrases import bracketed, phrase, replaced, tokens

_BINDING_BY_NAME = {"diff", "at", "grad", "P", "E", "Var", "Cov"}  # these would capture what is put into them later
_RANDOM_SORTS = {"real": "random", "statement": "event"}


@dataclass(frozen=True)
class Claim:
    sort: str
    relation: str  # empty for a fact, which has one side
    sides: tuple
    premises: tuple

    @property
    def form(self):
        return f"{self.sort} {self.relation}".strip()

    @property
    def names(self):
        return set(tokens(self.sides + self.premises))


@dataclass(frozen=True)
class Frame:
    gives: str
    around: tuple
    lift: tuple


def _rows(name):
    """The heading, the columns and the premises of each line of a table."""
    for line in (Path(__file__).parent / name).read_text().splitlines():
        if re.fullmatch(r"\[[^]]*]", line):
            heading = line[1:-1]
        elif line and not line.startswith("#"):
            body, _, premises = line.partition("  when  ")
            yield heading, body.split("  "), tuple(phrase(each) for each in premises.split(";") if each)


def _is_pointwise(law):
    """Whether it still holds with random or varying terms in it."""
    fixed = {name for name, sort in PLACEHOLDERS.items() if sort in ("real", "nat", "integer", "statement")}
    return law.names & {*DECLARATIONS, *_BINDING_BY_NAME, "lim", "integral", "oo"} <= fixed | {"f", "a", "b", "Q"}


LAWS = [
    Claim(sort, "".join(columns[1:2]), tuple(map(phrase, columns[::2])), premises)
    for sort, columns, premises in _rows("laws.txt")
]
_POINTWISE = [law for law in LAWS if _is_pointwise(law)]
_INNER_LAWS = [law for law in _POINTWISE if law.form == "real ="]
_FRAMES = {}
for _heading, (_around,), _lift in _rows("frames.txt"):
    _takes, _gives = _heading.split(" : ")
    _FRAMES.setdefault(_takes, []).append(Frame(_gives, phrase(_around), _lift[0] if _lift else ("_",)))
_ATOMS = {sort: [bracketed(phrase(each)) for each in text.split()] for sort, text in ATOMS.items()}
_COMPOUNDS = {sort: [phrase(each) for each in re.split("[;\n]", text.strip())] for sort, text in COMPOUNDS.items()}


@dataclass(frozen=True)
class Scope:
    """Further atoms, as (sort, item)."""

    bound: tuple = ()
    parameters: tuple = ()


class Rewriter:
    """Bound variables come out as _1, _2, ..., so nothing is captured."""

    def __init__(self, random):
        self.random, self.serials = random, count(1)

    def claim(self):
        law, scope = self.random.choice(LAWS), Scope()
        extra = ()
        if law.sort in _RANDOM_SORTS and self.random.random() < 0.1 and _is_pointwise(law):
            extra = (("real", "X"), ("real", "Y"), ("statement", "A"))
            law = replace(law, sort=_RANDOM_SORTS[law.sort], relation=law.relation.replace("<=>", "="))
        frames, form = [], law.form
        while form in _FRAMES and len(frames) < 2 and self.random.random() < 0.33:
            frames.append(self.random.choice(_FRAMES[form]))
            form = frames[-1].gives
        filled = []
        for frame in reversed(frames):
            values, functions = self._values(frame.around + frame.lift, scope)
            bound = [(BOUND[name], values[name]) for name in dict.fromkeys(tokens(frame.lift)) if name in BOUND]
            varied = {item for _, item in bound} | {"c"}.intersection(tokens(frame.around))
            filled.append((Frame(frame.gives, *replaced((frame.around, frame.lift), values, functions)), varied))
            scope = Scope((*scope.bound, *[_atom(*each) for each in bound], *[("real", "c")] * ("c" in varied)))
        claim = self._instance(law, Scope(scope.bound + extra), rewrite=self.random.random() < 0.07)
        for frame, varied in reversed(filled):
            claim = self._framed(claim, frame, varied)
        return claim

    def _framed(self, claim, frame, varied):
        def lifted(premise):
            needed = not varied.isdisjoint(tokens(premise)) or self.random.random() < 0.3
            return replaced(frame.lift, {"_": bracketed(premise)}) if needed else premise

        sort, _, relation = frame.gives.partition(" ")
        sides = tuple(replaced(frame.around, {"_": bracketed(side)}) for side in claim.sides)
        return Claim(sort, relation, sides, tuple(map(lifted, claim.premises)))

    def _instance(self, law, scope, rewrite=False):
        values, functions = self._values(law.sides + law.premises, scope)
        versions, premises = [values, values], ()
        if rewrite and "x" in values:
            inner = self._instance(self.random.choice(_INNER_LAWS), scope)
            versions, premises = [values | {"x": bracketed(side)} for side in inner.sides], inner.premises
        sides = tuple(replaced(side, each, functions) for side, each in zip(law.sides, versions, strict=False))
        return replace(law, sides=sides, premises=premises + replaced(law.premises, versions[0], functions))

    def _values(self, template, scope, depth=0):
        """What to put for each placeholder, bound variable and function of the template."""
        values, functions = {}, {}
        for name in dict.fromkeys(tokens(template)):
            if name in BOUND:
                values[name] = f"_{next(self.serials)}"
            elif name in PLACEHOLDERS:
                stays = not (depth or scope.bound) and self.random.random() < 0.35
                values[name] = name if stays else self._term(PLACEHOLDERS[name], scope, depth)
            elif name in FUNCTIONS and self.random.random() < (0.5 if depth < 2 else 0):
                functions[name] = self._function(*FUNCTIONS[name], scope, depth)
        return values, functions

    def _function(self, takes, gives, scope, depth):
        parameter = f"_{next(self.serials)}"
        inner = Scope(() if gives == "smooth" else scope.bound, ((takes, parameter),))
        body = (self._term(gives, inner, depth, compound=0.85),)
        return lambda argument: replaced(body, {parameter: argument})[0]

    def _term(self, sort, scope, depth, compound=0.3):
        if self.random.random() < compound / (1 + 2 * depth) and depth < 2:
            template = self.random.choice(_COMPOUNDS[sort])
            inner = scope if _BINDING_BY_NAME.isdisjoint(tokens(template)) else Scope()
            return bracketed(replaced(template, *self._values(template, inner, depth + 1)))
        for atoms, chance in ((scope.parameters, 0.75), (scope.bound, 0.5)):
            fitting = [item for own, item in atoms if sort in WIDER.get(own, (own,))]
            if fitting and self.random.random() < chance:
                return self.random.choice(fitting)
        return self.random.choice(_ATOMS[sort])


def _atom(sort, variable):
    return ("integer", ("(", "phi", ("(", variable, ")"), ")")) if sort == "element" else (sort, variable)
