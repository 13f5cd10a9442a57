"""The few figures that the README and the first page on performance give."""

from collections.abc import Callable, Iterator
from math import log10
from statistics import geometric_mean

from . import sizes
from .catalog import RIVALS, SUBJECT
from .results import Results
from .table import Table, counted, number
from .throughput import SECTION, lead_over, over_rivals

LEVEL = 0.05  # a ratio this near to 1 is within the noise
STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "geometric mean": geometric_mean,
    "worst": min,
}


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


def over_spinlock(results: Results) -> Iterator[Table]:
    """The least and the greatest lead, over stores of every size."""

    def span(name: str, threads: int) -> str:
        cases = sizes.curve(results, name, "spinlock", threads).values()
        leads = [lead_over(results, case) for case in cases]
        return f"{number(min(leads))}x to {number(max(leads))}x"

    if objects := sizes.curve(results, "get", "spinlock"):
        counts = results.threads(sizes.SECTION)[:2]
        titles = {"get": "a borrowed get", "retained": "a retaining get", "replace": "a set"}
        yield Table(
            "Throughput as a multiple of a table under one spinlock, in stores of "
            f"{min(objects):,} to {max(objects):,} objects:",
            ["call", *(counted(threads, "thread") for threads in counts)],
            [[title, *(span(name, n) for n in counts)] for name, title in titles.items()],
        )


def over_fastest_rival(results: Results) -> Iterator[Table]:
    def title(threads: int) -> str:
        shared = f", sharing {counted(results.cores(), 'core')}" * (threads > results.cores())
        return counted(threads, "thread") + shared

    counts = shown_threads(results)
    leads = [[lead for lead, _ in over_rivals(results, n).values()] for n in counts]
    rivals = len(set(RIVALS) & set(results.contenders(SECTION)))
    workloads = counted(len(results.names(SECTION)), "workload")
    yield Table(
        f"As a multiple of the fastest of {rivals} locked tables and concurrent maps:",
        [f"in {workloads}", *map(title, counts)],
        [
            [name, *(f"{number(statistic(each))}x" for each in leads)]
            for name, statistic in STATISTICS.items()
        ],
    )


def bytes_an_object(results: Results) -> Iterator[Table]:
    titles = {SUBJECT: SUBJECT, "spinlock": "the locked table"}
    curves = {title: sizes.bytes_each(results, who) for who, title in titles.items()}
    if decades := [objects for objects in curves[SUBJECT] if log10(objects).is_integer()]:
        yield Table(
            "Resident bytes an object, with two keys each:",
            ["objects", *(f"{objects:,}" for objects in decades)],
            [[title, *(f"{curve[n]:,.0f}" for n in decades)] for title, curve in curves.items()],
        )


def headline(results: Results) -> list[Table]:
    return [*over_spinlock(results), *over_fastest_rival(results), *bytes_an_object(results)]
