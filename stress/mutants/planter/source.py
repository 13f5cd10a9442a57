"""Reads C as far as planting needs to: its tokens, and the bodies of its functions."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LEXEME = re.compile(
    r"""/\*.*?\*/ | //[^\n]* | ^[ ]*\#(?:\\\n|[^\n])*
      | (?P<token> "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | \$?\w+
                 | -> | \+\+ | -- | && | \|\| | <<=? | >>=? | [-+*/%&|^<>=!]= | \S )""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# As clang-format lays a function out: only its braces stand alone at the start of a line.
DEFINITION = re.compile(
    r"^(?=\w)(?P<head>[^;{}#/]*?\))\n(?P<body>\{\n.*?^\})", re.DOTALL | re.MULTILINE
)


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Function:
    file: Path
    name: str
    head: str
    body: str  # with its braces
    start: int  # of the body, in the file


@cache
def tokens(text: str) -> list[Token]:
    """Leaves out comments and preprocessor lines."""
    return [Token(m[0], m.start(), m.end()) for m in LEXEME.finditer(text) if m["token"]]


def words(text: str) -> list[str]:
    return [token.text for token in tokens(text)]


def functions(file: Path) -> list[Function]:
    found = []
    for match in DEFINITION.finditer(file.read_text()):
        name = re.findall(r"\b([a-z]\w*)\((?!\*)", match["head"])
        if name:
            found.append(Function(file, name[0], match["head"], match["body"], match.start("body")))
    return found


def library() -> list[Function]:
    return [each for file in sorted(Path("src").rglob("*.[ch]")) for each in functions(file)]
