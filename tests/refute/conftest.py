import pytest

from stepcheck.script import parse_script
from stepcheck.script.model import Assume, Chain, Let


@pytest.fixture
def step():
    """Reads a script, with `;` between its lines, as its last claim and all of its hypotheses."""

    def read(source):
        script = parse_script(source.replace("; ", "\n"))
        assert not script.problems
        hypotheses, claim = [], None
        for item in script.items:
            if isinstance(item, Let):
                hypotheses += item.facts
            elif isinstance(item, Assume):
                hypotheses.append(item.statement)
            elif isinstance(item, Chain):
                claim = item.steps[-1].claim
        return claim, hypotheses

    return read
