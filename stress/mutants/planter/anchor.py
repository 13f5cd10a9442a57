"""Finds an anchor, a run of tokens with wildcards, in a function's body, and replaces it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .source import NESTING, Token, tokens, words

Bindings = dict[str, str]


@dataclass(frozen=True)
class Match:
    start: int
    end: int
    bindings: Bindings


def runs(body: list[Token], first: int, stops: tuple[str, ...]) -> Iterator[int]:
    """The ends of the balanced runs of tokens from `first`, short of a stop, shortest first."""
    depth = 0
    for at in range(first, len(body)):
        depth += NESTING.get(body[at].text, 0)
        if depth < 0 or (depth == 0 and body[at].text in stops):
            return
        if depth == 0:
            yield at + 1


def find(anchor: str, text: str, lost: frozenset[str]) -> list[Match]:
    """Each name in `lost` stands for any one name that the anchor does not otherwise have."""
    pattern, body = words(anchor), tokens(text)

    def extend(index: int, at: int, bound: Bindings) -> tuple[int, Bindings] | None:
        if index == len(pattern):
            return at, bound
        if at == len(body):
            return None
        wanted, here = pattern[index], body[at].text
        if wanted.startswith("$"):
            ends = runs(body, at, (";",) if wanted == "$_" else (";", ","))
            choices = [(end, text[body[at].start : body[end - 1].end]) for end in ends]
        elif wanted in lost:
            choices = [(at + 1, here)] if here.isidentifier() and here not in pattern else []
        else:
            return extend(index + 1, at + 1, bound) if wanted == here else None
        for end, taken in choices:
            if wanted == "$_" or words(bound.get(wanted, taken)) == words(taken):
                if whole := extend(index + 1, end, bound | {wanted: taken}):
                    return whole
        return None

    # Of the matches that end together, the shortest counts.
    by_end = {}
    for first, token in enumerate(body):
        if whole := extend(0, first, {}):
            by_end[whole[0]] = Match(token.start, body[whole[0] - 1].end, whole[1])
    return list(by_end.values())


def replace(text: str, match: Match, replacement: str) -> str:
    """Keeps the count of lines, so that a trace still points into src/."""
    old = text[match.start : match.end]
    bindings = match.bindings | {"$0": old}
    new = re.sub(r"\$?\w+", lambda name: bindings.get(name[0], name[0]), replacement)
    one_line = " ".join(["", *words(new), "\n" * old.count("\n")])
    return text[: match.start] + one_line + text[match.end :]
