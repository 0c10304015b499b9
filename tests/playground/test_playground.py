import json
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from check.misbehaving import misbehave
from outside import chromium, needs_chromium, visit
from stepcheck.check.desk import Desk, OutdatedError
from stepcheck.check.files import Source
from stepcheck.check.settings import Settings
from stepcheck.playground import Playground

pytestmark = pytest.mark.xdist_group("playground")

SECRET = "let secret : real\n"
PATIENT = 120_000  # milliseconds, for a worker to load the library on a busy machine


@pytest.fixture(scope="module")
def playground(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    folder = outside / "course"
    (folder / "week").mkdir(parents=True)
    (outside / "secret.deriv").write_text(SECRET)
    (folder / "link.deriv").symlink_to(outside / "secret.deriv")
    (folder / "swapped.deriv").write_text("1 = 1\n")
    (folder / "week/base.deriv").write_text("define twice(x) = 2*x\n")
    (folder / "week/<b>use.deriv").write_text('import "base.deriv"\ntwice(2) = 4\n')
    with Playground(folder, 0, Settings(60, 1)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def ask(server, path, body=None, token=None, **headers):
    connection = HTTPConnection(*server.server_address)
    headers = {"Origin": f"http://{server.hosts[0]}", **headers}
    address = f"{path}{'&' if '?' in path else '?'}token={server.token if token is None else token}"
    connection.request("GET" if body is None else "POST", address, body, {k: v for k, v in headers.items() if v})
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def place(server, name):
    return [example.name for example in server.shelf.examples].index(name)


def test_it_listens_on_loopback_only(playground):
    assert playground.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("path", "body", "options", "status"),
    [
        ("/", None, {"Origin": None}, 200),
        ("/", None, {"token": ""}, 403),
        ("/check", b"1 = 1", {"token": "%C3%A9"}, 403),
        ("/", None, {"Host": "other.invalid", "Origin": None}, 403),
        ("/check", b"1 = 1", {"Host": "other.invalid", "Origin": "http://other.invalid"}, 403),
        ("/example", None, {"Origin": "http://other.invalid"}, 403),
        ("/check", b"1 = 1", {"Origin": "null"}, 403),
        ("/check", b"1 = 1", {"Origin": None}, 403),
        ("/../secret.deriv", None, {}, 404),
        ("/example?example=../secret.deriv", None, {}, 404),
        ("/example?example=-1", None, {}, 404),
        ("/check", b"\xff", {}, 400),
        ("/check", b"", {"Content-Length": "999999999"}, 413),
    ],
)
def test_only_its_own_page_is_answered(playground, path, body, options, status):
    assert ask(playground, path, body, **options)[0] == status


def test_no_file_outside_the_folder_is_read(playground):
    assert "link.deriv" not in ask(playground, "/")[1]
    for name in ("../secret.deriv", "link.deriv"):
        assert "is outside" in json.loads(ask(playground, "/check", f'import "{name}"\n')[1])["html"]
    swapped = playground.shelf.folder / "swapped.deriv"
    swapped.unlink()
    swapped.symlink_to("../secret.deriv")
    assert ask(playground, f"/example?example={place(playground, 'swapped.deriv')}") == (200, "")


def test_the_built_in_examples_do_what_they_say(playground):
    found = {}
    for number, example in enumerate(playground.shelf.examples):
        if example.group == "Examples":
            text = ask(playground, f"/example?example={number}")[1]
            found[example.name] = json.loads(ask(playground, "/check", text.encode())[1])["status"]
    assert found == {
        "a first chain": "3 steps: 3 proved",
        "a missing hypothesis": "3 steps: 2 proved, 1 refuted",
        "induction": "4 steps: 4 proved",
        "total probability": "3 steps: 2 proved, 1 refuted as expected",
    }


@needs_chromium
def test_verdicts_follow_the_typing(playground):
    with chromium() as browser, visit(browser, playground.url) as page:
        status, script = page.locator("#status"), page.get_by_label("Script")
        expect(status).to_have_text("3 steps: 3 proved", timeout=PATIENT)
        script.fill("let x : real\n(x + 1)^2 = x^2 + 1\n")
        expect(status).to_have_text("1 step: 1 refuted", timeout=PATIENT)
        expect(page.locator("#margin .refuted")).to_have_text("2")
        expect(page.locator("#verdicts svg")).to_be_visible()
        script.press_sequentially("y = 1")
        expect(page.locator("#verdicts")).to_contain_text("Line 3, column 1", timeout=PATIENT)
        page.get_by_label("Examples").select_option(label="week/<b>use.deriv")
        expect(status).to_have_text("1 step: 1 proved", timeout=PATIENT)
        page.get_by_label("Examples").select_option(label="a first chain")
        expect(script).to_have_value("let x : real\n(x + 1)^2 = x^2 + 1\ny = 1")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert download.value.suggested_filename == "a first chain.deriv"


@pytest.mark.parametrize(("label", "patience", "survives"), [("hang", 0, False), ("search", 600, True)])
def test_a_newer_text_ends_an_endless_check_and_keeps_the_worker_if_it_can(tmp_path, label, patience, survives):
    desk = Desk(Settings(600, 1, checker=misbehave), patience)
    with ThreadPoolExecutor(1) as threads:
        endless = threads.submit(desk.check, Source(tmp_path / "a.deriv", tmp_path, text=f"1 = 1 @{label}\n"))
        while not (tmp_path / "a.pid").exists():
            time.sleep(0.01)
        newer = desk.check(Source(tmp_path / "a.deriv", tmp_path, text="1 = 1\n"))
    desk.close()
    assert isinstance(endless.exception(), OutdatedError)
    assert newer.ok
    assert (newer.steps[0].method.split()[0] == (tmp_path / "a.pid").read_text()) is survives


def test_the_command_prints_its_address_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "stepcheck", "serve", str(tmp_path)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            address = urlsplit(process.stdout.readline().split()[-1])
            connection = HTTPConnection(address.hostname, address.port)
            connection.request("GET", f"/?{address.query}")
            assert b"a first chain" in connection.getresponse().read()
            second = subprocess.run([*command, "--port", str(address.port)], capture_output=True, text=True, timeout=60)
            assert (second.returncode, f"cannot listen on port {address.port}" in second.stderr) == (2, True)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
