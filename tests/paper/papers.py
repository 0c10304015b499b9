"""Small papers, written to disk and checked in this process."""

from stepcheck.check.papers.checker import check_paper
from stepcheck.paper.reader import read_paper
from stepcheck.render.text import script_text


def paper(folder, text, name="paper.tex"):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_paper(path)


def steps(read):
    assert not read.script.problems, read.script.problems
    return sorted((link.step for link in read.links if link.step), key=lambda step: step.index)


def claims(read):
    return [step.unread or script_text(step.claim) for step in steps(read)]


def results(read):
    assert not read.script.problems, read.script.problems
    return sorted(check_paper(read), key=lambda result: result.step.index)


def verdicts(read):
    return [str(result.verdict) for result in results(read)]
