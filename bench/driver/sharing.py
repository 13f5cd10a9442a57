"""Modelled, not timed: the shared cache lines that calls write, at 64 simulated threads."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import SUBJECT
from .options import Options
from .results import Case, Results
from .runner import Job
from .table import Table

SECTION = "sharing"
THREADS = 64
COUNTED = {contender: f"{contender}_counted" for contender in (SUBJECT, "spinlock", "striped")}


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for name in options.workloads:
        for contender, build in COUNTED.items():
            case = Case(SECTION, name, contender, THREADS)
            yield Job(case, SECTION, libraries[build], [name, THREADS])


def row(results: Results, name: str) -> list[str]:
    def counts(contender: str) -> tuple[float, float]:
        case = Case(SECTION, name, contender, THREADS)
        return results.median(case, "lines_per_call"), results.median(case, "hottest_share")

    return [name, *(f"{lines:.3f} ({share:.2%})" for lines, share in map(counts, COUNTED))]


def tables(results: Results) -> Iterator[Table]:
    yield Table(
        f"Modelled at {THREADS} threads: shared cache lines written for each call (and the share "
        "of calls that write the hottest line).",
        ["workload", *COUNTED],
        [row(results, name) for name in results.names(SECTION)],
    )
