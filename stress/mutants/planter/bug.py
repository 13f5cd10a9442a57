"""A bug's file, and the function bodies that it gives. README.md describes the form."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from . import anchor
from .checks import Check, parse_check
from .source import Function, words

FOLDER = Path("stress/mutants")


class Stale(Exception):
    """The bug cannot be planted, for the reason given."""


@dataclass
class Edit:
    file: Path
    function: str
    old: str = ""
    new: str = ""


@dataclass
class Bug:
    name: str
    rule: str
    check: Check
    bodies: dict[Function, str] = field(default_factory=dict)

    def order(self) -> tuple[str, str]:
        return re.sub(r"\d+", lambda number: number[0].zfill(3), self.rule), self.name


def parse(text: str) -> tuple[dict[str, str], list[Edit]]:
    fields: dict[str, str] = {}
    edits: list[Edit] = []
    for line in filter(None, text.splitlines()):
        if header := re.fullmatch(r"(breaks|check): (.+)", line):
            fields[header[1]] = header[2]
        elif place := re.fullmatch(r"in (src/\S+)(?: (\w+))?", line):
            edits.append(Edit(Path(place[1]), place[2] or ""))
        elif edits and line.startswith("- "):
            edits[-1].old += line[1:]
        elif edits and line.startswith("+ "):
            edits[-1].new += line[1:]
        else:
            raise Stale(f"it has a line of no known kind: {line}")
    if not edits or not all(words(edit.old) for edit in edits):
        raise Stale("it needs an edit, and each edit needs a '-' line")
    return fields, edits


def scope(edit: Edit, library: list[Function]) -> list[Function]:
    """The function, even if it has moved; or its file's functions, if it has been renamed."""
    named = [each for each in library if each.name == edit.function]
    in_file = [each for each in library if each.file == edit.file]
    return [each for each in named if each in in_file] or named or in_file


def apply(edit: Edit, bug: Bug, library: list[Function]) -> None:
    """A name that a function lacks may have been renamed. The match that assumes least wins."""
    names = frozenset(filter(str.isidentifier, words(edit.old)))
    by_lost = defaultdict(list)
    for function in scope(edit, library):
        body = bug.bodies.get(function, function.body)
        lost = names.difference(words(body))
        for match in anchor.find(edit.old, body, lost):
            by_lost[len(lost)].append((function, anchor.replace(body, match, edit.new)))
    best = by_lost[min(by_lost, default=0)]
    if len(best) != 1:
        place = f"{edit.file} {edit.function}".strip()
        raise Stale(f"{place} has {len(best)} matches, not one, for:{edit.old}")
    bug.bodies.update(best)


def load(name: str, library: list[Function]) -> Bug:
    fields, edits = parse((FOLDER / f"{name}.bug").read_text())
    check = parse_check(fields.get("check", ""))
    if "breaks" not in fields or not check:
        raise Stale("it needs a 'breaks:' line, and a 'check:' line that names a known check")
    bug = Bug(name, fields["breaks"].partition(":")[0], check)
    for edit in edits:
        apply(edit, bug, library)
    return bug
