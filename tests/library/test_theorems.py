"""Users load the library's theorems without proof, so here each is proved from what stands before it."""

from collections import Counter

import pytest

from stepcheck.check.foundations import prove_again
from stepcheck.check.judge import Judge
from stepcheck.kernel import assertion
from stepcheck.library import FOLDER, entries


@pytest.fixture
def theorems(monkeypatch):
    """The kernel's theorem behind each verdict, in order."""
    found, verdict = [], Judge.verdict

    def recording(*arguments):
        result, theorem = verdict(*arguments)
        found.append(theorem)
        return result, theorem

    monkeypatch.setattr(Judge, "verdict", recording)
    return found


@pytest.mark.parametrize("entry", [each for each in entries() if not each.is_axiom], ids=lambda entry: entry.name)
def test_the_kernel_proves_what_the_entry_records(entry, theorems):
    steps = prove_again(entry)
    assert [(step.step.sign.line, step.reason) for step in steps if step.verdict != "proved" or step.rests_on] == []

    theorem, recorded = theorems[-1], entry.statements
    assert theorem.statement is assertion(recorded.conclusion)
    assert theorem.hypotheses <= set(map(assertion, recorded.hypotheses))
    assert {ground.name for ground in theorem.grounds} <= {each.name for each in entries()[: entries().index(entry)]}


def test_names_are_unique():
    assert [name for name, count in Counter(entry.name for entry in entries()).items() if count > 1] == []


def test_every_file_is_loaded():
    assert {entry.file for entry in entries()} == {path.name for path in FOLDER.glob("*.deriv")}
