"""How the cost of a call follows the store's size, the objects' spacing and idle threads."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .catalog import SUBJECT
from .options import Options
from .results import Case, Results
from .runner import Job
from .table import Table, duration, number, size, verdict
from .throughput import RATE

SECTION = "growth"
LARGEST_STORE = 10_000_000
SIZES = {
    "objects": [1_000, 10_000, 100_000, 1_000_000],
    "keys": [100, 1_000, 10_000, 100_000],
}
STRIDES = [1 << bit for bit in range(4, 31)]
IDLE_THREADS = 256
IDLE_WORKLOADS = ["replace", "retained"]


def case(experiment: str, amount: int, contender: str = SUBJECT) -> Case:
    return Case(SECTION, f"{experiment} {amount}", contender)


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    def job(experiment: str, amount: int, who: str = SUBJECT) -> Job:
        return Job(case(experiment, amount, who), SECTION, libraries[who], [experiment, amount])

    for _ in range(options.slow_rounds):
        for contender in SUBJECT, "spinlock", "striped":
            if contender in libraries:
                yield job("slowest", LARGEST_STORE, contender)
        for experiment, amounts in (SIZES | {"stride": STRIDES}).items():
            yield from (job(experiment, amount) for amount in amounts)


def row(item: str, detail: str, ratio: float, most: float | None) -> list[str]:
    shown = f"1/{number(1 / ratio)}" if ratio < 0.1 else f"{number(ratio)}x"
    if most is None:
        return [item, detail, shown, ""]
    target = f"1/{1 / most:g}" if most < 0.1 else f"{most:g}"
    return [item, detail, shown, f"{target} {verdict(ratio <= most)}"]


def rows(results: Results) -> Iterator[list[str]]:
    def compare(item: str, top: Case, bottom: Case, most: float | None) -> list[str]:
        times = " / ".join(duration(results.median(one, "ns")) for one in (top, bottom))
        return row(item, times, results.ratio(top, bottom, "ns"), most)

    for contender, most in ("spinlock", 0.01), ("striped", None):
        if (other := case("slowest", LARGEST_STORE, contender)) in results.samples:
            item = f"slowest set up to {LARGEST_STORE:,} objects, over {contender}"
            yield compare(item, case("slowest", LARGEST_STORE), other, most)
    for what, amounts in SIZES.items():
        for fewer, more in pairwise(amounts):
            item = f"mean set up to {more:,} {what}, over {fewer:,}"
            yield compare(item, case(what, more), case(what, fewer), 2.5)

    costs = {stride: results.median(case("stride", stride), "over_usual") for stride in STRIDES}
    worst = max(STRIDES, key=costs.__getitem__)
    yield row("worst stride from 16 B to 1 GiB, over 48 B", f"at {size(worst)}", costs[worst], 1.5)

    for name in IDLE_WORKLOADS:
        crowded, alone = case(name, IDLE_THREADS), case(name, 0)
        if crowded not in results.samples:  # only release 0.1.0 saved these
            continue
        times = " / ".join(duration(1e9 / results.median(one, RATE)) for one in (crowded, alone))
        item = f"{name} with {IDLE_THREADS} idle threads, over none"
        yield row(item, times, results.ratio(alone, crowded, RATE), 1.25)


def tables(results: Results) -> Iterator[Table]:
    caption = "libassoc's costs as the store grows. The keys are all on one object."
    yield Table(caption, ["item", "measured", "ratio", "at most"], list(rows(results)))
