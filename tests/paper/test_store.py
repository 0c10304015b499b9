"""After an edit, only the steps that it can affect are judged again, and the results are those of a fresh run."""

from dataclasses import replace
from pathlib import Path
from random import Random

from stepcheck.check.papers import checker
from stepcheck.check.store import Store
from stepcheck.paper.reader import read_paper

LINES = [
    "Let $c = 2a$.",
    "Let $c = 3a$.",
    "Let $a > 0$.",
    "Let $f(x) = c x$ for $x > 0$.",
    r"\[ u = f(2) + 1 = 4a + 1 \]",
    r"\[ v = \sqrt{a^2} + c = 3a \]",
    r"\[ w = (p + q)^2 = p^2 + 2pq + q^2 = p^2 + pq + q^2 \]",
    "",
]


def results(lines, store=None):
    read = read_paper(Path("paper.tex"), text="\n".join(lines))
    return [replace(each, seconds=0.0) for each in checker.check_paper(read, store=store)]


def test_results_after_random_edits_are_those_of_a_fresh_run(tmp_path):
    random, lines, store = Random(1), LINES[:1] + LINES[2:], Store(tmp_path)
    for _ in range(5):
        place = random.randrange(len(lines))
        lines[place : place + random.randrange(2)] = random.choices(LINES, k=random.randrange(1, 3))
        assert results(lines, store) == results(lines), lines
    store.close()


def test_an_edit_leaves_other_steps_stored(monkeypatch):
    store, judged, prove = Store(), set(), checker.Attempts.prove
    results(LINES, store)
    monkeypatch.setattr(checker.Attempts, "prove", lambda *given: judged.update(given[1].free) or prove(*given))
    after = results(["", "", *[line.replace("2pq", "2qp") for line in LINES]], store)
    assert {each.data.name for each in judged} == {"p", "q"}
    assert after == results(["", "", *[line.replace("2pq", "2qp") for line in LINES]])
