"""What threads that are not reading now cost one that writes."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .catalog import SUBJECT
from .options import Options
from .results import Case, Results
from .runner import Job, experiment
from .table import Table, against

SECTION = "readers"
EXPERIMENTS = {
    "exited": (2_000, "a retaining get and a set, after {:,} readers have exited"),
    "asleep": (1_000, "a retaining get and a set, beside {:,} readers asleep"),
    "parked": (2_000, "a set, beside {:,} asleep, while one more is parked in `retain` elsewhere"),
}


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for _ in range(options.slow_rounds):
        for name, (threads, _text) in EXPERIMENTS.items():
            yield experiment(SECTION, name, options.shrunk(threads), SUBJECT, libraries[SUBJECT])


def tables(results: Results) -> Iterator[Table]:
    def time(case: Case) -> str:
        missed = median(results.samples[case].get("missed_rebuild", [0]))
        times = against(results.median(case, "ns"), results.median(case, "usual"))
        return f"{times} (but the reader missed the rebuild)" if missed else times

    rows = [
        [text.format(threads), time(case)]
        for name, (_, text) in EXPERIMENTS.items()
        for threads, case in results.sizes(SECTION, name).items()
    ]
    caption = "One thread's time, over that in a process with no other thread, in alternate turns."
    yield Table(caption, ["case", "time"], rows)
