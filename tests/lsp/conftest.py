import pytest_asyncio

from lsp.editing import Editor


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def editor(tmp_path_factory):
    """One server for most tests, since each costs seconds to start. Its users carry `editing.SHARED`."""
    running = await Editor(tmp_path_factory.mktemp("work")).start()
    yield running
    await running.stop()
