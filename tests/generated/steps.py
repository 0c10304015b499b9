"""A seed and a number give one step, as the text of a script."""

from dataclasses import dataclass
from itertools import count
from random import Random

from generated.language import DECLARATIONS
from generated.mutation import mutated
from generated.phrases import bracketed, named, phrase, replaced, tokens, written
from generated.rewriting import Rewriter

_PLAIN_NAMES = ("i", "j", "t", "s", "l", "e", "i2", "j2", "t2", "s2", "l2", "e2")
_SHADOWING_NAMES = ("x", "y", "n", "k", "c", "u", "y0", "d", "X", "pi", "beta", "E")
_MENTIONED = {name: set(tokens(phrase(text))) for name, text in DECLARATIONS.items()}


@dataclass(frozen=True)
class Generated:
    seed: int
    number: int
    mutation: str  # empty if the step is true by construction
    script: str
    identity: str  # the same for steps that differ only in the names of bound variables

    def __str__(self):
        return f"# seed {self.seed}, step {self.number}: {self.mutation or 'true'}\n{self.script}"


def generated(seed, number):
    random = Random(f"{seed} {number}")
    mutation, claim = "", Rewriter(random).claim()
    if random.random() < 0.55:
        mutation, claim = mutated(random, claim)
    sides = [side if claim.sort not in ("statement", "event") else (bracketed(side),) for side in claim.sides]
    if claim.relation in ("=", "<=>", "!=") and random.random() < 0.5:
        sides.reverse()

    def name(scope):
        pool = random.sample(_SHADOWING_NAMES, 3) if random.random() < 0.3 else []
        spare = (f"i{each}" for each in count(3))
        return next(each for names in (pool, _PLAIN_NAMES, spare) for each in names if each not in scope)

    lines = [("assume", *premise) for premise in claim.premises]
    lines.append((*sides[0], *phrase(claim.relation), *(sides[1] if claim.relation else ())))
    lines = [named(line, name) for line in lines]
    script = "\n".join([*_declarations(set(tokens(lines))), *map(written, lines), ""])
    bound = dict.fromkeys(each for each in tokens(claim.sides + claim.premises) if each.startswith("_"))
    in_order = {each: f"_{place}" for place, each in enumerate(bound)}
    identity = repr((claim.relation, replaced((claim.sides, claim.premises), in_order)))
    return Generated(seed, number, mutation, script, identity)


def _declarations(names):
    for name in reversed(DECLARATIONS):
        if name in names:
            names |= _MENTIONED[name]
    return [text for name, text in DECLARATIONS.items() if name in names]
