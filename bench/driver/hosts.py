"""The calls for weak values and collectors, beside the plain calls that are nearest to them."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import SUBJECT
from .options import Options
from .results import Results
from .runner import Job, experiment
from .table import Table, against

SECTION = "hosts"
ROWS = [
    ("weak", "weak", "strong", "a weak get among {:,} objects, over a retaining get"),
    ("walks", "sweep", "visit", "assoc_remove_if on {:,} objects, over assoc_visit_stopped"),
    ("walks", "rewrite", "visit", "assoc_rewrite on {:,} objects, over assoc_visit_stopped"),
]


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for _ in range(options.slow_rounds):
        for name, objects in ("weak", 512), ("walks", options.shrunk(1_000_000)):
            yield experiment(SECTION, name, objects, SUBJECT, libraries[SUBJECT])


def tables(results: Results) -> Iterator[Table]:
    rows = [
        [text.format(objects), against(results.median(case, top), results.median(case, bottom))]
        for name, top, bottom, text in ROWS
        for objects, case in results.sizes(SECTION, name).items()
    ]
    yield Table("The time of one call, on one thread.", ["case", "time"], rows)
