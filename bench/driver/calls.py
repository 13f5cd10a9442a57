"""The instructions of each kind of call, and how many are locked, as callgrind counts them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .instructions import callgrind, profile_of, totals
from .options import Options
from .results import Case, Results
from .runner import Job
from .table import Table

SECTION = "calls"
OBJECTS = 512


class Count(Job):
    def run(self, results: Results) -> None:
        names = callgrind(self, "counted_calls", "--dump-after=counted_calls")
        for part, name in enumerate(names.splitlines(), 1):
            every, locked = totals(Path(f"{profile_of(self)}.{part}"))
            figures = {"instructions": every / OBJECTS, "locked": locked / OBJECTS}
            results.add(replace(self.case, name=name), figures)


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for who, library in options.chosen(libraries, ["spinlock"]).items():
        yield Count(Case(SECTION, SECTION, who), SECTION, library, [OBJECTS])


def tables(results: Results) -> Iterator[Table]:
    def cell(case: Case) -> str:
        locked, every = results.median(case, "locked"), results.median(case, "instructions")
        return f"{locked:.2f} of {every:,.0f}"

    contenders = results.contenders(SECTION)
    yield Table(
        "Locked instructions a call, out of all its instructions, on one thread.",
        ["call", *contenders],
        [
            [name, *(cell(Case(SECTION, name, who)) for who in contenders)]
            for name in results.names(SECTION)
        ],
    )
