"""Throughput and memory against the number of objects in the store."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from . import memory, throughput
from .catalog import SUBJECT, WORKLOADS
from .options import CORES, Options
from .results import Case, Results
from .runner import Job, Task
from .table import Table, number

SECTION = "sizes"
SIZED_WORKLOADS = ["get", "retained", "replace"]
USUAL_RIVALS = ["spinlock", "striped"]
MEMORY = "memory"


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Task]:
    entrants = options.chosen(libraries, USUAL_RIVALS)
    counts = [threads for threads in options.threads if threads <= CORES] or options.threads
    for objects in options.objects:
        for name in (name for name in SIZED_WORKLOADS if name in options.workloads):
            for threads in counts:
                case = Case(SECTION, f"{name} {objects}", SUBJECT, threads)
                each = objects if name == "get" else max(1, objects // threads)
                yield from throughput.races(options, entrants, case, f"{name}:{each}", objects)
        for who, library in entrants.items():
            case = Case(SECTION, f"{MEMORY} {objects}", who)
            job = Job(case, memory.SECTION, library, ["with_objects", objects])
            yield from [job] * memory.rounds(options, who)


def curve(results: Results, name: str, contender: str, threads: int = 1) -> dict[int, Case]:
    """The cases that were measured, by the number of objects."""
    sizes = results.sizes(SECTION, name, contender).items()
    cases = {objects: replace(case, threads=threads) for objects, case in sizes}
    return {objects: case for objects, case in cases.items() if case in results.samples}


def bytes_each(results: Results, contender: str) -> dict[int, float]:
    cases = curve(results, MEMORY, contender).items()
    return {objects: memory.per_object(results, case, "resident") for objects, case in cases}


def tables(results: Results) -> Iterator[Table]:
    contenders = results.contenders(SECTION)
    for name in SIZED_WORKLOADS:
        rows = [
            [
                str(threads),
                f"{objects:,}",
                *(throughput.cell(results, replace(case, contender=who)) for who in contenders),
            ]
            for threads in results.threads(SECTION)
            for objects, case in curve(results, name, SUBJECT, threads).items()
        ]
        if rows:
            caption = f"{name} ({WORKLOADS[name].title}): {throughput.CELLS}"
            yield Table(caption, ["threads", "objects", *contenders], rows, 0)
    curves = [bytes_each(results, who) for who in contenders]
    yield Table(
        "Resident bytes an object, with 2 keys each.",
        ["objects", *contenders],
        [[f"{objects:,}", *(number(each[objects]) for each in curves)] for objects in curves[0]],
        0,
    )
