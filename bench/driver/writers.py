"""What writers cost when they far outnumber the cores, or when no thread can be started."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import SUBJECT
from .options import Options
from .results import Results
from .runner import Job, experiment
from .table import Table, against, duration, size

SECTION = "writers"
SMALL_STORE = 1_000
SIZES = {
    "one_key": 1_000_000,
    "one_object": 1_000_000,
    "backlog": 3_000,
    "lives": 100_000,
    "threadless": 100_000,
}


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for _ in range(options.slow_rounds):
        yield experiment(SECTION, "one_key", SMALL_STORE, SUBJECT, libraries[SUBJECT])
        for name, amount in SIZES.items():
            yield experiment(SECTION, name, options.shrunk(amount), SUBJECT, libraries[SUBJECT])


def tables(results: Results) -> Iterator[Table]:
    def ns(name: str, amount: int) -> float:
        return results.median(results.sizes(SECTION, name)[amount], "ns")

    def row(name: str, item: str, time: str = "-") -> list[str]:
        peak = max(results.samples[results.sizes(SECTION, name)[most[name]]]["peak"])
        return [item, size(peak), time]

    most = {name: max(results.sizes(SECTION, name)) for name in SIZES}
    yield Table(
        "The most that resident memory rose in any round, threads' stacks included.",
        ["case", "peak", "time"],
        [
            row(
                "one_key",
                f"64 threads set one key, among {most['one_key']:,} objects; "
                f"CPU time a set, over that among {SMALL_STORE:,}",
                against(ns("one_key", most["one_key"]), ns("one_key", SMALL_STORE)),
            ),
            row(
                "one_object",
                f"64 threads add {most['one_object']:,} keys to one object, then take them",
            ),
            row(
                "backlog",
                "64 threads each give an object 3, later 18, later 108 keys and dispose of it, "
                f"for {duration(most['backlog'] * 1e6)}",
            ),
            row(
                "threadless",
                f"{most['threadless']:,} lives of a 40-key object while new threads are refused; "
                "time a life, over that when they are not",
                against(ns("threadless", most["threadless"]), ns("lives", most["lives"])),
            ),
        ],
    )
