"""The page, driven in Chromium."""

import pytest
from playwright.sync_api import expect

from outside import chromium, needs_chromium, visit
from render.judged import judged
from render.test_report import PROOF, awkward, mixed
from stepcheck.check.checker import check_script
from stepcheck.check.results import FileResult
from stepcheck.render.report import Request, write_report

pytestmark = [needs_chromium, pytest.mark.xdist_group("page")]

LESSON = """title "A lesson"
let x : real
assume x != 1
(x^2 - 1) / (x - 1) + 3 = x + 1 + 3
  = x + 4
"Now a slip."
sqrt(x^2) = x
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lesson():
    script = judged(LESSON).script
    return FileResult(script, (), tuple(check_script(script)))


@pytest.fixture
def opened(browser, tmp_path):
    def opened(*files, **options):
        write_report(files, Request(tmp_path / "page.html"))
        return visit(browser, (tmp_path / "page.html").as_uri(), **options)

    return opened


def revealed(page):
    return page.locator(".step .formula:visible").count()


def test_steps_are_revealed_by_key_and_by_click(opened, lesson):
    with opened(lesson, offline=True) as page:
        assert revealed(page) == 0
        expect(page.get_by_text("Now a slip.")).to_be_hidden()
        for key, count in [("ArrowRight", 1), ("Space", 2), ("ArrowLeft", 1), ("End", 3), ("Home", 0)]:
            page.keyboard.press(key)
            assert revealed(page) == count
        page.click(".waiting")
        page.get_by_role("button", name="Next step").click()
        expect(page.locator("#place")).to_have_text("2 of 3")
        expect(page.get_by_text("Now a slip.")).to_be_visible()
        expect(page.locator(".note")).to_be_hidden()


def test_a_step_shows_its_change_and_opens_by_keyboard(opened, lesson):
    with opened(lesson) as page:
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        changed = page.locator(".current summary .changed")
        assert "".join(changed.all_text_contents()) == "x+1"
        expect(changed.first).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
        expect(page.locator(".current dl")).to_be_hidden()
        page.keyboard.press("Enter")
        expect(page.locator(".current dl")).to_be_visible()
        details = page.locator(".current dl").text_content()
        for expected in ["(x2−1)/(x−1) becomes x+1", "x−1≠0", "the hypothesis on line 3: x≠1"]:
            assert expected in details


def test_a_refuted_step_has_a_table_and_a_plot(opened, lesson):
    with opened(lesson) as page:
        page.get_by_role("button", name="Show all").click()
        assert page.locator(".note th").all_text_contents() == ["x", "left side", "right side"]
        x, left, right = page.locator(".note td").all_text_contents()
        assert x == right == f"−{left}"
        expect(page.locator(".note svg")).to_be_visible()
        above, below = [page.locator(f"svg .{side} circle").bounding_box()["y"] for side in ("left", "right")]
        assert above < below


def test_a_phone_needs_no_sideways_scrolling(opened, lesson):
    total = " + ".join(f"{k}*x^{k}" for k in range(2, 30))
    with opened(
        lesson, mixed(), judged(f"let x : real\nx = {total}\n"), viewport={"width": 340, "height": 640}
    ) as page:
        page.keyboard.press("End")
        too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.outerHTML)"
        assert page.eval_on_selector_all("html, .formula, p, #controls", too_wide) == []


def test_print_shows_everything_in_black_on_white(opened, lesson):
    with opened(lesson, color_scheme="dark") as page:
        expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 28)")
        page.emulate_media(media="print")
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        expect(page.locator("#controls")).to_be_hidden()
        assert revealed(page) == 3


def test_without_scripts_the_whole_page_is_shown(opened):
    with opened(judged(PROOF), java_script_enabled=False) as page:
        assert revealed(page) == 4
        assert page.get_by_role("link").first.get_attribute("href") == "#proof:gauss"


def test_text_stays_text(opened):
    markup = "</title><script>document.title = 1</script><img src=x onerror='alert(1)'> &amp;"
    source = f'title "{markup}"\n"{markup} $\\text{{{markup}}}$"\nlet x : real as "{markup}"\nx = x by "{markup}"\n'
    with opened(judged(source, path='"><b>.deriv')) as page:
        assert page.title() == page.locator("h1").text_content() == markup
        assert [page.locator(tag).count() for tag in ("script", "img", "b")] == [1, 0, 0]
    with opened(awkward()) as page:
        assert page.locator("script").count() == 1
