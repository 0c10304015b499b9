"""A paper's files as one run of tokens, with the author's macros expanded. TeX is never run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from stepcheck.folders import is_within
from stepcheck.paper.markdown import markdown_tokens
from stepcheck.script.errors import MAX_FILE_SIZE
from stepcheck.script.tokens import decoded
from stepcheck.tex import vocabulary
from stepcheck.tex.tokens import Place, Stream, Token, text_of, tokenize

MAX_LENGTH = 2 * MAX_FILE_SIZE  # characters in all files together
MAX_EXPANSION = 50_000  # tokens from one use of a macro
MAX_EXPANSIONS = 1_000_000  # and from all uses together
MAX_INPUTS = 500
MAX_INPUT_DEPTH = 16
FAULT = "\0"  # begins a token that stands for text which is lost, and says why. No file may have this character
_LONGEST_NAME = 60  # of an environment
START = Place(0, 1, 1, 1)
_DEFINERS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_PROGRAMMING = re.compile(r"\\(if(?!f$)|expandafter|csname|loop)")  # a macro that uses these is not expanded
_VERBATIM = re.compile(  # or a comment, in which none begins
    r"(?<!\\)%[^\r\n]*|"
    r"\\begin\{(verbatim|lstlisting|minted|comment)\*?\}.*?(\\end\{\1\*?\}|\Z)|\\verb\*?(\W)[^\n]{0,200}?\3",
    re.S,
)
# Whatever a style makes them.
_KEPT = {r"\eqref", r"\label", r"\begin", r"\end", r"\left", r"\right", *vocabulary.PAIRS}


class PaperError(Exception):
    def __init__(self, place: Place, message: str, help: str = "") -> None:
        super().__init__(message)
        self.place, self.message, self.help = place, message, help


class Macro(NamedTuple):
    body: list[Token]
    arity: int = 0
    default: list[Token] | None = None  # of an optional first argument
    sized: bool = False  # a paired delimiter, which may be followed by a star or a size


@dataclass
class Sources:
    """`files` fills with the path and text of each file as it is read."""

    root: Path  # nothing outside this folder is read
    unsaved: Mapping[str, str] = field(default_factory=dict)  # by real path, text to read in place of a file
    files: list[tuple[Path, str]] = field(default_factory=list)
    inputs: dict[Path, None] = field(default_factory=dict)  # each that was opened or looked for, in order
    theorems: dict[str, str] = field(default_factory=dict)  # the author's environments, and their headings
    _macros: dict[str, Macro] = field(default_factory=dict)
    _parents: list[int | None] = field(default_factory=list)
    _length: int = 0
    _expanded: int = 0

    def tokens(self, path: Path) -> Iterator[Token]:
        self.inputs[path] = None
        stream = Stream(self._load(path, None))
        used, grown = START, 0
        for token in stream:
            if not token.text.startswith("\\"):
                yield token
            elif (expansion := self._expansion(token, stream)) is not None:
                used, grown = stream.widened(token.place), len(expansion) + 1 + grown * (token.place == used)
                self._expanded += len(expansion) + 1
                if self._expanded > MAX_EXPANSIONS:
                    raise PaperError(used, f"a paper's macros may expand to at most {MAX_EXPANSIONS:,} symbols")
                if grown > MAX_EXPANSION:  # from here on it is a command that is not known
                    stream.drop_from(used)
                    self._macros.pop(token.text, None)
                    fault = f"`{token.text}`, as one use of a macro may expand to at most {MAX_EXPANSION:,} symbols"
                    expansion, grown = [Token(FAULT + fault, used)], 0
                stream.push(expansion)
            elif not self._command(token, stream):
                yield token

    def _load(self, path: Path, at: Place | None) -> list[Token]:
        text = self.unsaved.get(os.path.realpath(path)) if self.unsaved else None
        data = _contents(path, at or START) if text is None else text.encode(errors="surrogatepass")
        if len(data) > MAX_FILE_SIZE:
            raise PaperError(at or START, f"a file may have at most {MAX_FILE_SIZE:,} bytes")
        if b"\0" in data:
            raise PaperError(at or START, "the file has a NUL character", "save it as plain text, in UTF-8")
        source, index = decoded(data), len(self.files)
        self.files.append((path, source))
        self._parents.append(at and at.file)
        self._length += len(source)
        if self._length > MAX_LENGTH:
            raise PaperError(at or START, f"a paper's files may have at most {MAX_LENGTH:,} characters together")
        if at is None and path.suffix.lower() == ".md":
            return markdown_tokens(source)
        return tokenize(_VERBATIM.sub(_blanked, source), index)

    def _expansion(self, token: Token, stream: Stream) -> list[Token] | None:
        name = token.text
        if name in (r"\begin", r"\end") and stream.peek() == "{":
            name += stream.ahead(_LONGEST_NAME)[1:].partition("}")[0]
        macro = self._macros.get(name)
        if macro is None:
            return None
        if name != token.text:
            stream.argument()
        if macro.sized and not stream.accept("*"):
            stream.option()
        arguments = [] if macro.default is None else [_placed(stream.option() or macro.default, token.place)]
        arguments += [stream.argument() for _ in range(macro.arity - len(arguments))]
        expansion, body, use = list[Token](), Stream(macro.body), stream.widened(token.place)
        for each in body:
            if len(expansion) > MAX_EXPANSION:
                break
            if each.text == "#" and body.peek(False) in list("123456789"[: macro.arity]):
                expansion += arguments[int(body.take().text) - 1]
            elif each.text != "#" or body.peek(False) != "#":
                expansion.append(Token(each.text, use))
        return expansion

    def _command(self, token: Token, stream: Stream) -> bool:
        """Carry out a definition or an input, if that is what the token begins."""
        text = token.text
        if text in _DEFINERS or text in (r"\newenvironment", r"\renewenvironment"):
            stream.accept("*")
            name, count, default = stream.word(), text_of(stream.option() or []).strip(), stream.option()
            macro = Macro(stream.argument(), int(count) if count in list("123456789") else 0, default)
            if text not in _DEFINERS:
                self._macros |= {r"\begin" + name: macro, r"\end" + name: Macro(stream.argument())}
            elif text != r"\providecommand" or name not in self._macros:
                self._define(name, macro)
        elif text in (r"\def", r"\gdef", r"\edef"):
            name, parameters = stream.word(), text_of(stream.until("{")).strip()
            body = stream.until("}")
            if "#1#2#3#4#5#6#7#8#9".startswith(parameters):
                self._define(name, Macro(body, parameters.count("#")))
        elif text == r"\let":
            name, _, target = stream.word(), stream.accept("="), stream.argument()
            if text_of(target) in (r"\relax", r"\undefined"):
                self._macros.pop(name, None)
            else:
                self._define(name, self._macros.get(text_of(target)) or Macro(target))
        elif text == r"\DeclareMathOperator":
            stream.accept("*")
            self._define(stream.word(), Macro(tokenize(rf"\operatorname{{{_source(stream.argument())}}}")[:-1]))
        elif text == r"\DeclarePairedDelimiter":
            name, left, right = stream.word(), stream.word(), stream.word()
            self._define(name, Macro(tokenize(rf"\left{left} #1 \right{right}"), 1, sized=True))
        elif text == r"\newtheorem":
            stream.accept("*")
            name, _ = stream.word(), stream.option()
            self.theorems[name] = stream.word().lower()
        elif text in (r"\input", r"\include", r"\subfile"):
            name = stream.word() if stream.peek() == "{" else text_of(stream.until(" "))
            stream.push(self._input(name, token.place))
        elif text in (r"\usepackage", r"\RequirePackage"):
            stream.option()
            for name in reversed(stream.word().split(",")):
                if self._is_inside(style := self.files[0][0].parent / f"{name.strip()}.sty"):
                    stream.push([] if style in dict(self.files) else self._included(style, token.place))
        elif text == r"\iffalse":
            next((each for each in stream if each.text in (r"\fi", r"\else")), None)
        else:
            return False
        return True

    def _define(self, name: str, macro: Macro) -> None:
        """A macro that is built on its own earlier meaning, by way of `\\let`, keeps that meaning."""
        aliases = [self._macros[each.text].body for each in macro.body if each.text in self._macros]
        if any(_PROGRAMMING.match(each.text) for each in macro.body):
            self._macros.pop(name, None)
        elif name not in _KEPT and not any(text_of(body) == name for body in aliases):
            self._macros[name] = macro

    def _is_inside(self, path: Path) -> bool:
        self.inputs[path] = None
        return os.path.isfile(path) and is_within(path, self.root)  # noqa: PTH113

    def _input(self, name: str, place: Place) -> list[Token]:
        folders = (self.files[0][0].parent, self.files[place.file][0].parent)
        choices = [folder / (name + ending) for folder in folders for ending in (".tex", "")]
        path = next(filter(self._is_inside, choices), None)
        if path is None:
            return [Token(f"{FAULT}`{name}`, which is not a file in the paper's folder", place)]
        return self._included(path, place)

    def _included(self, path: Path, place: Place) -> list[Token]:
        chain = [place.file]
        while (including := self._parents[chain[-1]]) is not None:
            chain.append(including)
        if any(os.path.realpath(self.files[each][0]) == os.path.realpath(path) for each in chain):
            raise PaperError(place, f"`{path.stem}` includes itself, and a file may not")
        if len(chain) > MAX_INPUT_DEPTH:
            raise PaperError(place, f"files may include each other at most {MAX_INPUT_DEPTH} deep")
        if len(self.files) > MAX_INPUTS:
            raise PaperError(place, f"a paper may include at most {MAX_INPUTS} files")
        return self._load(path, place)


def _contents(path: Path, at: Place) -> bytes:
    """Enough of the file to tell whether it is too long."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_SIZE + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise PaperError(at, f"the file cannot be read: {reason.lower()}") from None


def _blanked(verbatim: re.Match[str]) -> str:
    text = verbatim.group()
    return text if text.startswith("%") else re.sub(r"\S", " ", text)


def _placed(tokens: list[Token], place: Place) -> list[Token]:
    return [Token(token.text, place) for token in tokens]


def _source(tokens: list[Token]) -> str:
    return "".join(token.text + " " * token.text.startswith("\\") for token in tokens)
