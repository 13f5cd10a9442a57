"""Calls a second on each workload, and libassoc's multiple of each other contender's."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .catalog import CONTENDERS, LIMIT, PEERS, RACE_FREE_WORKLOADS, RIVALS, SUBJECT
from .options import CORES, Options
from .results import Case, Results
from .runner import Job, Race
from .table import Table, counted, number

SECTION = "throughput"
RATE = "calls_per_second"
# A process keeps the luck of its addresses and its hash seed, so it runs only so many rounds.
ROUNDS_IN_A_PROCESS = 4
SLOW_TO_FILL = 100_000  # a store of so many objects is filled once, for all its rounds
CELLS = "million calls a second (and libassoc's multiple of that)."


def run_length(options: Options, threads: int) -> int:
    """Threads that outnumber the cores need several of the scheduler's time slices."""
    return options.milliseconds or (40 if threads > CORES else 4)


def races(
    options: Options, libraries: dict[str, Path], case: Case, workload: str, objects: int = 0
) -> Iterator[Race]:
    """Measures the case on every contender. `objects` is the size of a store that may be large."""
    threads, length = case.threads, run_length(options, case.threads)
    rounds = options.crowded_rounds if threads > CORES else options.rounds
    at_once = rounds if objects >= SLOW_TO_FILL else ROUNDS_IN_A_PROCESS
    is_race_free = threads == 1 or workload.partition(":")[0] in RACE_FREE_WORKLOADS
    for seed, done in enumerate(range(0, rounds, at_once), 1):
        turns = min(at_once, rounds - done)
        arguments: list[str | int] = [workload, threads, length, seed, turns]
        whole = length * turns * len(libraries)
        racers = [
            Job(replace(case, contender=contender), SECTION, library, arguments, whole)
            for contender, library in libraries.items()
            if contender != LIMIT or is_race_free
        ]
        yield Race(racers, turns)


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Race]:
    for name in options.workloads:
        objects = 1_000_000 if name == "get_1m" else 0
        for threads in options.threads:
            case = Case(SECTION, name, SUBJECT, threads)
            yield from races(options, libraries, case, name, objects)


def lead_over(results: Results, other: Case) -> float:
    return results.ratio(replace(other, contender=SUBJECT), other, RATE)


def rate(results: Results, case: Case) -> float:
    """In millions, at the machine's speed in libassoc's median round, so that ratios agree."""
    return results.median(replace(case, contender=SUBJECT), RATE) / lead_over(results, case) / 1e6


def fastest(results: Results, name: str, threads: int, among: list[str]) -> Case | None:
    cases = [Case(SECTION, name, contender, threads) for contender in among]
    leads = {case: lead_over(results, case) for case in cases if case in results.samples}
    return min(leads, key=leads.__getitem__) if leads else None


def over_rivals(results: Results, threads: int) -> dict[str, tuple[float, str]]:
    """For each workload, libassoc's lead over the fastest rival, and who that is."""
    rivals = (fastest(results, name, threads, RIVALS) for name in results.names(SECTION))
    return {case.name: (lead_over(results, case), case.contender) for case in rivals if case}


def other_builds(results: Results) -> list[str]:
    """Those that --releases and --library added."""
    return [name for name in results.contenders(SECTION) if name not in CONTENDERS]


def cell(results: Results, case: Case) -> str:
    if case not in results.samples:
        return "-"
    lead = "" if case.contender == SUBJECT else f" ({number(lead_over(results, case))}x)"
    return number(rate(results, case)) + lead


def comparison(results: Results, threads: int, others: list[str]) -> Table:
    columns = [SUBJECT, *others]
    return Table(
        f"{counted(threads, 'thread')}: {CELLS}",
        ["workload", *columns],
        [
            [name, *(cell(results, Case(SECTION, name, who, threads)) for who in columns)]
            for name in results.names(SECTION)
        ],
    )


def comparisons(results: Results) -> list[Table]:
    others = [contender for contender in results.contenders(SECTION) if contender != SUBJECT]
    baselines = [contender for contender in others if contender not in PEERS]
    peers = [contender for contender in others if contender in PEERS]
    groups = [group for group in (baselines, peers) if group] or [[]]
    return [comparison(results, n, group) for n in results.threads(SECTION) for group in groups]


def summary(results: Results) -> list[Table]:
    def cell(name: str, threads: int, among: list[str]) -> str:
        other = fastest(results, name, threads, among)
        if other is None:
            return "-"
        who = f"{other.contender} " if among is rivals else ""
        return f"{who}{number(lead_over(results, other))}x"

    rivals = [rival for rival in RIVALS if rival in results.contenders(SECTION)]
    groups = {build: [build] for build in other_builds(results)}
    groups |= {"fastest rival": rivals} if rivals else {}
    columns = [(title, n) for title in groups for n in results.threads(SECTION)]
    rows = [
        [name, *(cell(name, n, groups[title]) for title, n in columns)]
        for name in results.names(SECTION)
    ]
    caption = "libassoc's throughput as a multiple of another's."
    caption += f" The rivals are {', '.join(rivals)}." if rivals else ""
    header = ["workload", *(f"{title}, {counted(n, 'thread')}" for title, n in columns)]
    return [Table(caption, header, rows)] if columns else []


def tables(results: Results) -> Iterator[Table]:
    yield from comparisons(results)
    yield from summary(results)
