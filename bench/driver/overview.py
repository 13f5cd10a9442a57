"""The few figures that the README and the first page on performance give."""

from collections.abc import Iterator
from statistics import geometric_mean

from . import memory
from .catalog import RIVALS, SUBJECT
from .results import Results
from .table import Table, counted, number
from .throughput import SECTION, fastest, lead_over, other_builds, over_rivals

LEVEL = 0.05  # a ratio this near to 1 is within the noise


def standing(lead: float) -> str:
    shown = round(lead, 2)
    return "ahead" if shown > 1 + LEVEL else "behind" if shown < 1 - LEVEL else "level"


def shown_threads(results: Results) -> list[int]:
    """The two fewest, and the most."""
    counts = results.threads(SECTION)
    return sorted({*counts[:2], counts[-1]})


def standings(results: Results) -> Iterator[Table]:
    def row(threads: int) -> list[str]:
        leads = sorted((lead, name) for name, (lead, _) in over_rivals(results, threads).items())
        ahead, level, behind = (
            [(lead, name) for lead, name in leads if standing(lead) == wanted]
            for wanted in ("ahead", "level", "behind")
        )
        span = f", by {number(ahead[0][0])}x to {number(ahead[-1][0])}x" if ahead else ""
        lost = ", ".join(f"{name} {number(lead)}x" for lead, name in behind)
        return [str(threads), f"{len(ahead)}{span}", str(len(level)), lost or "none"]

    workloads = counted(len(results.names(SECTION)), "workload")
    yield Table(
        f"Against the fastest rival in each of the {workloads}; level is within {LEVEL:.0%}.",
        ["threads", "ahead in", "level in", "behind in"],
        [*map(row, shown_threads(results))],
        text_columns=4,
    )


def headline(results: Results) -> Iterator[Table]:
    counts, names = shown_threads(results), results.names(SECTION)

    def leads(threads: int, among: list[str], some: list[str]) -> list[float]:
        others = (fastest(results, name, threads, among) for name in some)
        return [lead_over(results, other) for other in others if other]

    def row(title: str, among: list[str], some: list[str]) -> list[str]:
        each = (leads(threads, among, some) for threads in counts)
        return [title, *(f"{number(geometric_mean(one))}x" if one else "-" for one in each)]

    def worst(threads: int) -> str:
        lead, name = min((lead, name) for name, (lead, _) in over_rivals(results, threads).items())
        return f"{number(lead)}x (`{name}`)"

    rivals = [rival for rival in RIVALS if rival in results.contenders(SECTION)]
    everything = f"geometric mean of {counted(len(names), 'workload')}"
    rows = [
        row("a global spinlock, for gets", ["spinlock"], ["get"]),
        row("a global spinlock, for sets", ["spinlock"], ["replace"]),
        row(f"the fastest of {len(rivals)} locks and maps, for gets", rivals, ["get"]),
        row("the same, for sets", rivals, ["replace"]),
        row(f"the same, {everything}", rivals, names),
        ["the same, at worst", *map(worst, counts)],
        *(row(f"{build}, {everything}", [build], names) for build in other_builds(results)),
    ]
    yield Table("", ["libassoc's throughput over", *(counted(n, "thread") for n in counts)], rows)

    if curves := memory.by_keys(results):
        some_keys = [1, 2, 4, 8, 16]
        titles = {SUBJECT: SUBJECT, "striped": "a locked table", "g_dataset": "GLib's `g_dataset`"}
        rows = [
            [title, *(number(curves[who][keys]) for keys in some_keys)]
            for who, title in titles.items()
            if who in curves
        ]
        yield Table("", ["bytes an object, with", *(counted(n, "key") for n in some_keys)], rows)
