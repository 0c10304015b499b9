"""The server's two workers: one checks the open documents, and the other tries out fixes."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from stepcheck.check.desk import Desk, OutdatedError
from stepcheck.check.files import Source
from stepcheck.check.results import FileResult, StepResult
from stepcheck.check.settings import Settings
from stepcheck.lsp.drafts import Draft
from stepcheck.lsp.fixes import Fix, is_mended, proposals


class Queue:
    """Drafts are checked one at a time. One that has to give way is taken up again, from its stored verdicts."""

    def __init__(self, settings: Settings, heard: Callable[[Draft, FileResult, bool], None]) -> None:
        self._desk, self._heard = Desk(settings), heard
        self._waiting: list[Draft] = []  # the first is the one in hand
        self._task: asyncio.Task[None] | None = None

    def add(self, draft: Draft, urgent: bool) -> None:
        self._waiting.insert(0 if urgent else len(self._waiting), draft)
        if urgent:
            self._desk.cancel()
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())

    def drop(self, draft: Draft) -> None:
        if self._waiting[:1] == [draft]:
            self._desk.cancel()
        self._remove(draft)

    def close(self) -> None:
        self._waiting = []
        self._desk.close()

    async def _work(self) -> None:
        while self._waiting:
            draft = self._waiting[0]
            try:
                await self._check(draft)
            except Exception:  # a fault of ours in one document must not hold up the others
                logging.exception("cannot check %s", draft.uri)
                self._remove(draft)

    def _remove(self, draft: Draft) -> None:
        self._waiting = [each for each in self._waiting if each is not draft]

    async def _check(self, draft: Draft) -> None:
        loop = asyncio.get_running_loop()

        def tell(result: FileResult, finished: bool = False) -> None:
            if not draft.is_stale:
                self._heard(draft, result, finished)

        def is_enough(result: FileResult) -> bool:
            if not draft.result or len(result.steps) >= len(draft.result.steps):  # else it is catching up
                loop.call_soon_threadsafe(tell, result)
            return self._waiting[:1] != [draft]

        if result := await _checked(self._desk, draft.source, is_enough):
            self._remove(draft)
            tell(result, finished=True)


class Trials:
    def __init__(self, settings: Settings) -> None:
        self._desk = Desk(settings)
        self._turn = asyncio.Lock()
        self._in_hand: Draft | None = None

    async def fixes(self, draft: Draft, result: StepResult) -> list[Fix]:
        """They are tried once for each draft, however often the editor asks and then gives up waiting."""
        index = result.step.index
        if index not in draft.fixes:
            draft.fixes[index] = asyncio.create_task(self._that_work(draft, result))
        return await asyncio.shield(draft.fixes[index])

    def drop(self, draft: Draft) -> None:
        if self._in_hand is draft:
            self._desk.cancel()

    def close(self) -> None:
        self._desk.close()

    async def _that_work(self, draft: Draft, result: StepResult) -> list[Fix]:
        assert draft.result
        found = []
        for ways in proposals(draft.text, draft.result.script, result):
            for fix in ways:
                if (after := await self._tried(draft, fix, result)) and is_mended(result, draft.result, after):
                    found.append(fix)
                    break
        return found

    async def _tried(self, draft: Draft, fix: Fix, result: StepResult) -> FileResult | None:
        """The edited text's verdicts, as far as the step's own."""
        reached: list[FileResult] = []

        def is_enough(so_far: FileResult) -> bool:
            if any(each.step.index == result.step.index for each in so_far.steps):
                reached.append(so_far)
            return bool(reached) or draft.is_stale

        async with self._turn:
            if draft.is_stale:
                return None
            self._in_hand = draft
            whole = await _checked(self._desk, draft.with_text(draft.text.edited(fix.edit)), is_enough)
        return next(iter(reached), whole)


async def _checked(desk: Desk, source: Source, is_enough: Callable[[FileResult], bool]) -> FileResult | None:
    """None if it was cut short. `is_enough` hears of the verdicts so far, in another thread."""
    is_abandoned = False

    def heard(result: FileResult) -> None:
        if is_abandoned or is_enough(result):
            desk.cancel()

    try:
        with suppress(OutdatedError):
            return await asyncio.to_thread(desk.check, source, heard)
        return None
    except asyncio.CancelledError:  # the event loop is ending, and will wait for the thread
        is_abandoned = True
        desk.close()
        raise
