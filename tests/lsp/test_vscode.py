import json
import re
from importlib.metadata import version
from pathlib import Path

from stepcheck.lsp.completion import SORTS
from stepcheck.lsp.documents import CHECKED
from stepcheck.script import layout, tokens

FOLDER = Path(__file__).parents[2] / "editors" / "vscode"
MANIFEST = json.loads((FOLDER / "package.json").read_text(encoding="utf-8"))


def test_the_grammars_keywords_are_the_languages():
    rules = json.loads((FOLDER / "deriv.tmLanguage.json").read_text(encoding="utf-8"))["repository"]
    coloured = {name: set(re.search(r"\(([a-z|]+)\)", rule["match"])[1].split("|")) for name, rule in rules.items()}
    assert coloured == {
        "statements": set(layout.KEYWORDS),
        "notes": layout._AFTER_AN_OPERAND,
        "reserved": tokens.RESERVED,
        "sorts": set(SORTS),
    }


def test_a_workspace_cannot_choose_the_program():
    assert MANIFEST["contributes"]["configuration"]["properties"]["stepcheck.path"]["scope"] == "machine"


def test_the_extension_keeps_up_with_the_server():
    assert MANIFEST["version"] == version("stepcheck")
    assert f'"{CHECKED}"' in (FOLDER / "extension.js").read_text(encoding="utf-8")
