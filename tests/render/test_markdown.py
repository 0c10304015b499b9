import pytest
from markdown_it import MarkdownIt

from render.judged import judged
from render.test_report import PROOF, awkward, mixed
from stepcheck.render.report import formats, report_text

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(*files):
    return report_text(files, formats.markdown())


def kinds(text):
    return {child.type for token in READER.parse(text) for child in [token, *(token.children or ())]}


def test_a_proof_reads_as_a_paper():
    text = markdown(judged(PROOF))
    for expected in [
        "# Gauss's sum\n",
        "**Theorem 1** (Gauss). As before, assume that $n \\le 100$\N{NO-BREAK SPACE}(small). Then\n\n$$\n",
        "*Proof.* We use induction on $n$.",
        r"&& \text{by the induction hypothesis} && \text{(1a)} \\",
        r"\text{by collecting }n + 1",
    ]:
        assert expected in text


def test_a_counterexample_is_a_table():
    page = READER.render(markdown(mixed()))
    assert page.count("<table>") == 3
    assert "<strong>Erratum.</strong> Step\N{NO-BREAK SPACE}(9) is false." in page


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> &amp; <!-- x", "[a](b) ![c](d) `e` *f* _g_ ~~h~~ | i |", "# head", "- item",
        "12. item", "1) item", "> quote", "===", "```", r"a \ b \* c $ d",
    ],
)  # fmt: skip
def test_text_stays_text(text):
    tokens = READER.parse(markdown(judged(f'title "{text}"\n"{text}"\n')))
    for inline in (tokens[1], tokens[4]):
        assert [(child.type, child.content) for child in inline.children] == [("text", text)]


def test_mathematics_is_harmless_to_a_reader_that_takes_it_for_text():
    source = 'let x : real as "<b>"\n"$<img/src=x>$ $[a](b)$ $![a](b)$ $\\text{`a`}$"\nx = x by "<i> [a](b) $<u>$"\n'
    assert kinds(markdown(judged(source), awkward())).isdisjoint({"html_inline", "html_block", "link_open", "image"})
    assert r"\shrink" not in markdown(awkward())
