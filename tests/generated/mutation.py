"""Slips, most of them at a boundary. A mutated claim is often false or undefined, but may still be true."""

from dataclasses import replace

from generated.phrases import phrase, places, spliced, tokens

_CONFUSED = """
    + -; * /; < <= > >= = !=; and or; all any; sum prod; min max; floor ceil; sin cos tan; asin acos atan
    sinh cosh tanh; exp log sqrt abs sign; gamma digamma; 0 1 2 3; x y z c u; n m k h; S T U; A B C; A0 B0 C0; X Y
    X0 Y0; N K; M L; v w; a b; true false; sure empty; det trace; E Var; nat integer real; independent disjoint
    iid independent; partition disjoint; symmetric invertible posdef; Poisson Geometric; Gamma Beta Normal Uniform
    smooth continuous
"""
_SWAPS = {}
for _group in map(str.split, _CONFUSED.replace("\n", ";").split(";")):
    for _token in _group:
        _SWAPS.setdefault(_token, []).extend((other,) for other in _group if other != _token)
for _token in ("'", "not", "abs", "inv", "!", "floor", "sqrt"):
    _SWAPS.setdefault(_token, []).append(())
_LOOSER = {">": [">=", "!="], "<": ["<=", "!="], "!=": [">=", "<="], ">=": [">= -1 +"], "<=": ["<= 1 +"], "=": ["<="]}
_BOUNDARIES = {
    "x": "x = 0; x = 1; x <= 0; x < 0; x = y", "y": "y = 0; y < 0; y = -1", "z": "z = 0", "c": "c = 0",
    "u": "u = 0; u = x; u = 1", "n": "n = 0; n = 1; n < m", "m": "m = 0", "k": "k = 0; k < 0; k = h + 1; k > h + 1",
    "h": "h < k; h = -1", "A": "P(A) = 0; P(A) = 1", "B": "P(B) = 0; P(B) = 1", "C": "P(C) = 0", "B0": "P(B0) = 0",
    "X": "P(X = 0) = 1", "M": "det(M) = 0; d = 1", "L": "det(L) = 0", "v": "v = zeros(d)", "V": "all(false for e in V)",
}  # fmt: skip
_VANISHING = ("0 * log(%)", "0 / %", "(% / % - 1)", "(sqrt(%)^2 - %)", "(0^% - 0^%)", "(%^0 - 1)", "0 * %!")


def _edited(random, phrases, options):
    """With one token replaced by one of its `options`."""
    found = [(path, options[item]) for path, item in places(phrases) if isinstance(item, str) and item in options]
    if not found:
        return phrases
    path, new = random.choice(found)
    return spliced(phrases, path, random.choice(new))


def dropped_premise(random, claim):
    place = random.randrange(len(claim.premises) or 1)
    return replace(claim, premises=claim.premises[:place] + claim.premises[place + 1 :])


def loosened_premise(random, claim):
    options = {sign: [phrase(each) for each in looser] for sign, looser in _LOOSER.items()}
    return replace(claim, premises=_edited(random, claim.premises, options))


def slip_in_premise(random, claim):
    return replace(claim, premises=_edited(random, claim.premises, _SWAPS))


def slip_in_side(random, claim):
    return replace(claim, sides=_edited(random, claim.sides, _SWAPS))


def slip_in_both_sides(random, claim):
    """One name or number is changed throughout the sides, but not in the premises."""
    found = [each for each in dict.fromkeys(tokens(claim.sides)) if each in _SWAPS and each.isalnum()]
    if not found:
        return claim
    old = random.choice(found)
    new, sides = random.choice(_SWAPS[old]), claim.sides
    for path in reversed([path for path, item in places(sides) if item == old]):
        sides = spliced(sides, path, new)
    return replace(claim, sides=sides)


def other_relation(random, claim):
    stricter = {"<=": ["<", "="], ">=": [">", "="], "=>": ["<=>"], "=": ["<", "!=", "<="] * (claim.sort == "real")}
    return replace(claim, relation=random.choice(stricter.get(claim.relation) or [claim.relation]))


def reversed_range(random, claim):
    """Only ranges whose ends are single items."""
    items = dict(places(claim.sides))
    found = [path for path, item in items.items() if item == ".."]
    if not found:
        return claim
    *outer, index = random.choice(found)
    low, high = (*outer, index - 1), (*outer, index + 1)
    return replace(claim, sides=spliced(spliced(claim.sides, low, (items[high],)), high, (items[low],)))


def at_boundary(random, claim):
    """One premise gives way to a zero, an empty range, a null event or a singular matrix."""
    options = [each for name in sorted(claim.names & _BOUNDARIES.keys()) for each in _BOUNDARIES[name].split("; ")]
    if not options:
        return claim
    return replace(claim, premises=(*dropped_premise(random, claim).premises, phrase(random.choice(options))))


def vanishing_term(random, claim):
    """Adds what is 0 wherever it is defined, next to a variable."""
    options = {name: [phrase(f"({name} + {each.replace('%', name)})") for each in _VANISHING] for name in "xyzcunk"}
    return replace(claim, sides=_edited(random, claim.sides, options))


def captured_name(random, claim):
    """A free variable in the scope of a binder becomes the bound one, or the other way about."""
    bound = sorted(name for name in claim.names if name.startswith("_"))
    options = {name: [(each,) for each in bound] for name in "xynmkh" if bound} | {name: [("k",)] for name in bound}
    return replace(claim, sides=_edited(random, claim.sides, options))


MUTATIONS = [
    *[dropped_premise, loosened_premise, slip_in_side, at_boundary] * 3,
    slip_in_premise, slip_in_both_sides, other_relation, reversed_range, vanishing_term, captured_name,
]  # fmt: skip


def mutated(random, claim):
    """The name of a mutation that changes the claim, and its result."""
    for mutation in random.sample(MUTATIONS, len(MUTATIONS)):
        if (changed := mutation(random, claim)) != claim:
            return mutation.__name__, changed
    return "", claim
