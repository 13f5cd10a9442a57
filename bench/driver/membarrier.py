"""The membarrier system calls that busy threads make, at several mixes of reads and writes."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import SUBJECT
from .options import Options
from .results import Results
from .runner import Job, experiment
from .table import Table

SECTION = "membarrier"
CALLS_PER_SET = [2, 100, 10_000, 1_000_000]


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for _ in range(options.slow_rounds):
        for calls in CALLS_PER_SET:
            yield experiment(SECTION, "one_set_in", calls, SUBJECT, libraries[SUBJECT])


def tables(results: Results) -> Iterator[Table]:
    rows = [
        [
            f"1 in {calls:,}",
            f"{results.median(case, 'sets'):,.0f}",
            f"{results.median(case, 'barriers'):,.0f}",
            f"{max(results.samples[case]['barriers']):,.0f}",
        ]
        for calls, case in results.sizes(SECTION, "one_set_in").items()
    ]
    caption = "Four threads make retaining gets and sets on the same 16 objects, for 2 s."
    header = ["calls that are sets", "sets made", "membarrier calls", "most in any round"]
    yield Table(caption, header, rows)
