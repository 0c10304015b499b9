"""Files to scripts, with their imports."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from lark import Token

from stepcheck.folders import is_within
from stepcheck.script import arithmetic, binders, calculus, domains, functions, logic, names, probability
from stepcheck.script.blocks import BlockReader, Module
from stepcheck.script.context import Context, Definition, Reading, Serials
from stepcheck.script.errors import MAX_FILE_SIZE, MAX_IMPORT_DEPTH, START, ScriptError, Syntax, collected
from stepcheck.script.model import Block, Problem, Script, Span
from stepcheck.script.syntax import each_parsed
from stepcheck.script.tokens import LINE_BREAK, decoded
from stepcheck.terms import Term


def _latex(context: Context, tree: Syntax) -> Term:
    from stepcheck.script.latex import expression  # few scripts need the second grammar

    return expression(context, tree)


_RULES = {"latex": _latex} | arithmetic.RULES | binders.RULES | domains.RULES | logic.RULES | names.RULES
_BUILTINS = binders.BUILTINS | calculus.BUILTINS | functions.BUILTINS | probability.BUILTINS
BUILT_IN_NAMES = frozenset({*_BUILTINS, *functions.CONSTANTS})
_TOO_LARGE = Problem(START, f"a script may have at most {MAX_FILE_SIZE:,} bytes", "split it, and use `import`")


def read_script(path: Path, root: Path | None = None) -> Script:
    """Read a file. Whatever is wrong is in `problems`. Imports stay within `root`, by default the file's folder."""
    loader = _Loader(root or path.parent, {path})
    return loader.with_inputs(loader.read(path))


def parse_script(source: str, path: Path = Path("<script>"), root: Path | None = None) -> Script:
    """Read `source` as if it were saved at `path`."""
    loader = _Loader(root or path.parent, {path})
    return loader.with_inputs(loader.parse(source, path))


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it never raises on a loop of links


def _refused(path: Path, problem: Problem) -> Module:
    return Module(Script(path, "", "", (), {}, (problem,)))


def _not_text(path: Path, before: str, fault: str) -> Module:
    lines = LINE_BREAK.split(before)
    line, column = len(lines), len(lines[-1]) + 1
    span = Span(line, column, line, column + 1)
    return _refused(path, Problem(span, f"the file {fault}", "save it as plain text, with the encoding UTF-8"))


@dataclass
class _Loader:
    root: Path
    _inputs: set[Path]
    _open: list[Path] = field(default_factory=list)  # each is importing the next
    _done: dict[Path, Module] = field(default_factory=dict)
    _serials: Serials = field(default_factory=Serials)

    def with_inputs(self, module: Module) -> Script:
        return replace(module.script, inputs=tuple(sorted(self._inputs)))

    def read(self, path: Path) -> Module:
        try:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_SIZE + 1)
            if len(data) > MAX_FILE_SIZE:
                return _refused(path, _TOO_LARGE)
            source = decoded(data)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            return _refused(path, Problem(START, f"the file cannot be read: {reason.lower()}"))
        return self.parse(source, path)

    def parse(self, source: str, path: Path) -> Module:
        if len(source) > MAX_FILE_SIZE:
            return _refused(path, _TOO_LARGE)
        if "\0" in source:
            return _not_text(path, source[: source.index("\0")], "has a NUL character")
        reading = Reading(_RULES, _BUILTINS, functions.CONSTANTS, self._serials, is_imported=bool(self._open))
        reader = BlockReader(reading, each_parsed(source, reading.problems), lambda name: self._imported(name, path))
        items: Block = ()
        self._open.append(_resolved(path))
        with collected(reading.problems):
            items = reader.read()
        self._open.pop()
        problems = tuple(sorted(dict.fromkeys(reading.problems), key=lambda problem: problem.span))
        meanings, facts = reader.top.context.scope.own(), reader.top.facts.own()
        return Module(
            Script(path, source, reader.title, items, reading.notation, problems, tuple(reader.citations.unresolved)),
            {name: meaning for name, meaning in meanings.items() if isinstance(meaning, Definition)},
            {name: cited for name, cited in facts.items() if cited.variables},
            reader.setting,
        )

    def _imported(self, name: Token, importer: Path) -> Module:
        path = importer.parent / name.value
        target = _resolved(path)
        if not is_within(target, self.root):
            help = "a script can import only from the folder being checked; move the file into it"
            raise ScriptError(name, f"`{name}` is outside the script's folder", help)
        self._inputs.add(path)
        if target in self._open:
            cycle = " imports ".join(each.name for each in [*self._open[self._open.index(target) :], target])
            raise ScriptError(name, f"the imports form a cycle: {cycle}", "move what they share to another file")
        if len(self._open) > MAX_IMPORT_DEPTH:
            raise ScriptError(name, f"imports may be nested at most {MAX_IMPORT_DEPTH} deep")
        if not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise ScriptError(name, f"there is no file `{name}`", "the path is relative to the importing file")
        if target not in self._done:
            self._done[target] = self.read(path)
        module = self._done[target]
        if module.script.problems:
            first, *rest = module.script.problems
            where = f"{name}:{first.span.line}:{first.span.column}"
            raise ScriptError(name, f"{where}: {first.message}" + f" (and {len(rest)} more)" * bool(rest), first.help)
        return module
