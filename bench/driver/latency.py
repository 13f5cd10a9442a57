"""Percentiles of the time that one step of a workload takes."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import LIMIT
from .options import Options
from .results import Case, Results
from .runner import Job
from .table import Table, counted, duration

SECTION = "latency"
MILLISECONDS = 60


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    length = options.milliseconds or MILLISECONDS
    for seed in range(1, options.slow_rounds + 1):
        for name in options.latency_workloads:
            for threads in options.latency_threads:
                for contender, library in libraries.items():
                    if contender != LIMIT:
                        case = Case(SECTION, name, contender, threads)
                        yield Job(case, SECTION, library, [name, threads, length, seed], length)


def tables(results: Results) -> Iterator[Table]:
    for name in results.names(SECTION):
        for threads in results.threads(SECTION):
            cases = [Case(SECTION, name, who, threads) for who in results.contenders(SECTION)]
            percentiles = list(results.samples[cases[0]])
            yield Table(
                f"The time of one step of {name} with {counted(threads, 'thread')}, "
                "a clock read included.",
                ["contender", *percentiles],
                [
                    [case.contender, *(duration(results.median(case, at)) for at in percentiles)]
                    for case in cases
                ],
            )
