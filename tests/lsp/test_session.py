import asyncio
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
from lsprotocol import types
from pygls.workspace import PositionCodec

from lsp.editing import CODECS, COMMAND, PATIENCE, SHARED, Editor
from stepcheck.lsp.text import Text

pytestmark = SHARED
WIDE = '\ufefflet 𝜃, σ : real as "😀", "é"\r\n"a\u2028b\x0cc"\r\n(𝜃 + σ)^2 = 𝜃^2 + 3*𝜃*σ + σ^2\r\n'


async def places_are_right(editor):
    document = await editor.open(WIDE)
    assert document.marks() == [("refuted", "3")]
    assert document.at((await document.definition("3*𝜃*‸σ")).range) == "σ"
    assert (await document.definition("3*‸𝜃")).range.start == document.position("𝜃, σ")
    assert list((await document.fixes("3*")).values()) == [WIDE.replace("3*", "2*")]
    assert (await editor.open("\ufeff😀 $$ é 𝜃 $$ $$ 2 + 2 = 4 = 5 $$", "wide.md")).marks()[-1] == ("refuted", "= 5")


async def test_places_in_utf_16(editor):
    await places_are_right(editor)


async def test_places_in_utf_8_and_that_no_worker_outlives_the_session(tmp_path):
    editor = await Editor(tmp_path, "utf-8").start(capabilities=types.ClientCapabilities())
    await places_are_right(editor)
    assert (await (await editor.open(WIDE)).hover("= 𝜃^2")).startswith("refuted: this step is false")
    workers = psutil.Process(editor.client._server.pid).children()
    editor.begin("let x : real\n" + "".join(f"(x + {number})^9 = x\n" for number in range(500)))
    await editor.until(lambda: len(editor.published[-1].diagnostics) > 1)
    async with asyncio.timeout(PATIENCE):
        await editor.stop()
    assert editor.client._server.returncode == 0
    assert workers
    assert not any(each.is_running() for each in workers)


@pytest.mark.parametrize("encoding", CODECS)
async def test_every_place_survives_the_round_trip(encoding):
    text = Text(WIDE, PositionCodec(encoding))
    points = [(line, column) for line, row in enumerate(text.lines, 1) for column in range(1, len(row) + 2)]
    assert [text.point(text.position(point)) for point in points] == points


async def test_no_worker_outlives_a_server_that_is_interrupted(tmp_path):
    editor = await Editor(tmp_path).start()
    await editor.open("1 =")
    server = editor.client._server
    (worker,) = psutil.Process(server.pid).children()
    server.send_signal(signal.SIGINT)
    async with asyncio.timeout(PATIENCE):
        await server.wait()
        with suppress(psutil.NoSuchProcess):
            while worker.status() != psutil.STATUS_ZOMBIE:
                await asyncio.sleep(0.05)
    await editor.client.stop()
    assert server.returncode == -signal.SIGINT


async def test_the_server_ends_with_its_input_and_prints_only_protocol():
    body = b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
    sent = b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
    run = subprocess.run(COMMAND, input=sent, capture_output=True, timeout=PATIENCE)
    header, answer = run.stdout.split(b"\r\n\r\n")
    assert header.startswith(b"Content-Length: %d\r\n" % len(answer))
    assert (run.returncode, run.stderr) == (0, b"")
