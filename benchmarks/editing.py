"""Time the language server from an edit to its diagnostics: uv run python benchmarks/editing.py [EDITS] [SCRIPT]

The script is the longest in derivations/, and the store of results starts empty. Each edit is to the right side of one
step, from a seeded sample of the proved equations between numbers: three in four keep it true by adding `k - k`, and
the fourth breaks it by adding `k`. No edit repeats, and each is undone before the next. Last, those fourth steps
are broken again, and mended a moment later while they are still being checked. Times are wall-clock, at the client.
"""

from __future__ import annotations

import asyncio
import os
import random
import statistics
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from stepcheck.check.settings import RECURSION_LIMIT
from stepcheck.lsp.documents import CHECKED
from stepcheck.script import read_script, steps_of
from stepcheck.script.model import Step
from stepcheck.terms import SCALAR

DERIVATIONS = Path(__file__).resolve().parent.parent / "derivations"
EDITS = 40
SEED = 0
PAUSE = 0.2  # seconds between two keystrokes


class Answer(NamedTuple):
    seconds: float
    diagnostics: list[types.Diagnostic]


class Session:
    def __init__(self, path: Path) -> None:
        self.path, self.version, self.client = path, 0, LanguageClient("benchmark", "1")
        self.heard: asyncio.Queue[tuple[float, Any]] = asyncio.Queue()
        for method in (types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, CHECKED):
            self.client.feature(method)(lambda params: self.heard.put_nowait((perf_counter(), params)))

    async def start(self, store: str) -> None:
        await self.client.start_io(
            sys.executable, "-m", "stepcheck", "lsp", env=os.environ | {"STEPCHECK_CACHE_DIR": store}
        )
        await self.client.initialize_async(
            types.InitializeParams(types.ClientCapabilities(), root_uri=self.path.parent.as_uri())
        )

    def change(self, text: str) -> None:
        uri, self.version = self.path.as_uri(), self.version + 1
        if self.version == 1:
            self.client.text_document_did_open(
                types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "deriv", 1, text))
            )
        else:
            document = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def send(self, text: str) -> list[Answer]:
        """Each set of diagnostics for the text, and how long after it they came."""
        begun = perf_counter()
        self.change(text)
        answers = []
        while True:
            time, news = await self.heard.get()
            if news.version == self.version:
                if not isinstance(news, types.PublishDiagnosticsParams):
                    return answers
                answers.append(Answer(time - begun, list(news.diagnostics)))

    async def stop(self) -> None:
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()  # type: ignore[no-untyped-call]


def editable(step: Step) -> bool:
    claim = step.claim
    return claim.op == "eq" and claim.args[1].kind in SCALAR and not (step.expect or step.admitted)


def edited(text: str, step: Step, addition: str) -> str:
    lines, row, cut = text.split("\n"), step.span.end_line - 1, step.span.end_column - 1
    lines[row] = lines[row][:cut] + addition + lines[row][cut:]
    return "\n".join(lines)


def verdict(answer: Answer, step: Step) -> str:
    """A step that is proved has no mark."""
    own = [each for each in answer.diagnostics if step.sign.line <= each.range.start.line + 1 <= step.span.end_line]
    return str(own[0].code) if own else "proved"


def own_answer(answers: list[Answer], step: Step) -> Answer:
    """The first from which the step's verdict stands. The server sends none before it unless another mark changes."""
    last = verdict(answers[-1], step)
    return next(each for at, each in enumerate(answers) if all(verdict(later, step) == last for later in answers[at:]))


def spread(seconds: list[float]) -> str:
    return f"{1000 * statistics.median(seconds):7.0f} {1000 * statistics.quantiles(seconds, n=10)[-1]:7.0f}"


async def measure(path: Path, edits: int, store: str) -> None:
    script, session = read_script(path), Session(path)
    await session.start(store)
    *_, opened = await session.send(script.source)
    print(f"{path.name}: {len(steps_of(script.items))} steps, first checked in {opened.seconds:.1f} s")
    steps = [step for step in steps_of(script.items) if editable(step) and verdict(opened, step) == "proved"]
    rows = []

    async def record(kind: str, step: Step, addition: str) -> None:
        answers = await session.send(edited(script.source, step, addition))
        rows.append((kind, own_answer(answers, step).seconds, answers[-1].seconds, verdict(answers[-1], step)))
        print("line {}, {}: {:.3f} s, {:.3f} s to the end, {}".format(step.sign.line, *rows[-1]), flush=True)
        await session.send(script.source)

    chosen = list(enumerate(random.Random(SEED).sample(steps, min(edits, len(steps))), 1))
    for number, step in chosen:
        await record(*(("true", step, f" + {number} - {number}") if number % 4 else ("broken", step, f" + {number}")))
    for number, step in chosen[3::4]:
        session.change(edited(script.source, step, f" + {100 * number}"))
        await asyncio.sleep(PAUSE)
        await record("mended", step, f" + {100 * number} - {100 * number}")
    await session.stop()
    print(f"{'ms':<12}{'to the step':>15} {'to the end':>15}", f"{'':<12}" + " median     90% " * 2, sep="\n")
    for kinds in (["true"], ["broken"], ["true", "broken"], ["mended"]):
        _, own, final, verdicts = map(list, zip(*[row for row in rows if row[0] in kinds], strict=True))
        counts = ", ".join(f"{count} {name}" for name, count in Counter(verdicts).most_common())
        print(f"{', '.join(kinds):<12}{spread(own)} {spread(final)}   {counts}")


def main() -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    longest = max(DERIVATIONS.rglob("*.deriv"), key=lambda path: path.stat().st_size)
    with TemporaryDirectory() as store:
        path = Path(sys.argv[2]).resolve() if sys.argv[2:] else longest
        asyncio.run(measure(path, int(sys.argv[1]) if sys.argv[1:] else EDITS, store))


if __name__ == "__main__":
    main()
