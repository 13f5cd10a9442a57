"""What a store holds when it is empty, full, emptied and churning."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import CONTENDERS, LIMIT, SUBJECT
from .options import Options
from .results import Case, Results
from .runner import Job, experiment
from .table import Table, counted, number, size

SECTION = "memory"
OBJECTS, SOME_OBJECTS = 1_000_000, 200_000
MOST_ROUNDS = 5
KEY_COUNTS = range(1, 17)
MEASURES = ["in_use", "resident"]
CHURNS = {"addresses": "addresses", "keys": "keys on one object"}
SAME_TABLES = ["backoff", "mutex", "striped_mutex", LIMIT]  # as spinlock's or striped's
BY_KEYS = [SUBJECT, "striped", "g_dataset"]
NOT_FROM_MALLOC = ["tbb"]


def rounds(options: Options, contender: str) -> int:
    """libassoc's hash seed moves its memory by a few percent. The rivals have no seed."""
    return min(options.slow_rounds, MOST_ROUNDS) if contender == SUBJECT else 1


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    for who, library in libraries.items():
        if who not in SAME_TABLES:
            arguments: list[str | int] = ["footprint", options.shrunk(OBJECTS)]
            job = Job(Case(SECTION, "footprint", who), SECTION, library, arguments)
            yield from [job] * rounds(options, who)
        if who in BY_KEYS or who not in CONTENDERS:
            for keys in KEY_COUNTS:
                job = experiment(SECTION, "with_keys", keys, who, library)
                yield from [job] * rounds(options, who)
    yield experiment(SECTION, "replaced", options.shrunk(SOME_OBJECTS), SUBJECT, libraries[SUBJECT])
    for churn in CHURNS:
        for threads in 1, 2:
            case = Case(SECTION, churn, SUBJECT, threads)
            yield Job(case, SECTION, libraries[SUBJECT], [churn, threads])


def per_object(results: Results, case: Case, measure: str) -> float:
    return results.median(case, f"full_{measure}") / results.median(case, "objects")


def footprint(results: Results, contender: str, measure: str) -> float | None:
    if measure == "in_use" and contender in NOT_FROM_MALLOC:
        return None
    return per_object(results, Case(SECTION, "footprint", contender), measure)


def footprint_title(results: Results) -> str:
    objects = results.median(Case(SECTION, "footprint", SUBJECT), "objects")
    return f"Bytes for each of {objects:,.0f} objects with one key"


def by_keys(results: Results) -> dict[str, dict[int, float]]:
    """Each contender's resident bytes an object, by its number of keys."""
    return {
        who: {keys: per_object(results, case, "resident") for keys, case in cases.items()}
        for who in results.contenders(SECTION)
        if (cases := results.sizes(SECTION, "with_keys", who))
    }


def own_rows(results: Results) -> Iterator[list[str]]:
    def row(item: str, state: str, case: Case = Case(SECTION, "footprint", SUBJECT)) -> list[str]:
        return [item, *(size(results.median(case, f"{state}_{measure}")) for measure in MEASURES)]

    objects = results.median(Case(SECTION, "footprint", SUBJECT), "objects")
    yield row("an empty store", "empty")
    yield row(f"with {objects:,.0f} objects of one key", "full")
    yield row("once those are disposed of", "disposed")
    yield row("then after assoc_collect", "collected")
    for count, case in results.sizes(SECTION, "replaced").items():
        item = f"each of {count:,} one-key objects, after 100 replacements each at random"
        yield [item, *(size(per_object(results, case, measure)) for measure in MEASURES)]
    for case in results.cases(SECTION):
        if case.name in CHURNS:
            item = f"peak in churn of {CHURNS[case.name]}, {counted(case.threads, 'thread')}"
            yield row(item, "peak", case)


def tables(results: Results) -> Iterator[Table]:
    if curves := by_keys(results):
        yield Table(
            f"Resident bytes for each of {SOME_OBJECTS:,} objects, by its number of keys.",
            ["keys", *curves],
            [[str(n), *(number(curve[n]) for curve in curves.values())] for n in curves[SUBJECT]],
            0,
        )
    header, rows = ["in use", "resident"], []
    for contender in results.contenders(SECTION):
        figures = [footprint(results, contender, measure) for measure in MEASURES]
        rows.append([contender, *("-" if each is None else number(each) for each in figures)])
    yield Table(f"{footprint_title(results)}.", ["contender", *header], rows)
    caption = "libassoc's memory. A churn keeps 1,000 live."
    yield Table(caption, ["item", *header], list(own_rows(results)))
