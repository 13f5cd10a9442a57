"""assoc_sweep beside assoc_remove_if, and one part of a sweep beside the whole."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import SUBJECT
from .options import Options
from .results import Case, Results
from .runner import Job, experiment
from .table import Table, against

SECTION = "sweep"
OBJECTS = 2_000_000
VALUES = ["assigned", "retained"]


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for _ in range(options.slow_rounds):
        for name in VALUES:
            yield experiment(SECTION, name, options.shrunk(OBJECTS), SUBJECT, libraries[SUBJECT])


def tables(results: Results) -> Iterator[Table]:
    def cells(case: Case) -> list[str]:
        whole = results.median(case, "whole")
        parts = [results.median(case, figure) for figure in ("mean_part", "slowest_part")]
        shares = [f"1/{whole / part:,.0f}" for part in parts]
        return [against(whole, results.median(case, "remove_if")), *shares]

    rows = [
        [f"{objects:,} {name}", *cells(case)]
        for name in VALUES
        for objects, case in results.sizes(SECTION, name).items()
    ]
    caption = (
        "The time of assoc_sweep on one thread, with one value an object and none removed. "
        "A part is one of 4,096, and its time is given as a share of the whole sweep's."
    )
    header = ["values", "whole, over assoc_remove_if", "mean part", "slowest part"]
    yield Table(caption, header, rows)
