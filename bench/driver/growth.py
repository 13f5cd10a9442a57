"""How the cost of a call follows the store's size and the objects' spacing."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .catalog import SUBJECT
from .options import Options
from .results import Case, Results
from .runner import Job, experiment
from .table import Table, against, number, size
from .throughput import RATE

SECTION = "growth"
LARGEST_STORE, LARGEST_TIMED_STORE = 10_000_000, 2_000_000
SIZES = {
    "objects": [1_000, 10_000, 100_000, 1_000_000],
    "keys": [100, 1_000, 10_000, 100_000],
}
STRIDES = [1 << bit for bit in range(4, 31)]


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    def job(name: str, amount: int, contender: str = SUBJECT) -> Job:
        return experiment(SECTION, name, amount, contender, libraries[contender])

    yield job("largest", options.shrunk(LARGEST_STORE))
    for _ in range(options.slow_rounds):
        for contender in SUBJECT, "spinlock", "striped":
            if contender in libraries:
                yield job("slowest", options.shrunk(LARGEST_TIMED_STORE), contender)
        for name, amounts in (SIZES | {"stride": STRIDES}).items():
            yield from (job(name, amount) for amount in amounts)


def rows(results: Results) -> Iterator[list[str]]:
    def compared(top: Case, bottom: Case) -> str:
        return against(results.median(top, "ns"), results.median(bottom, "ns"))

    for objects, case in results.sizes(SECTION, "largest").items():
        item = f"most that one set allocates, up to {objects:,} objects"
        yield [item, size(results.median(case, "bytes"))]
    for contender in "spinlock", "striped":
        for objects, case in results.sizes(SECTION, "slowest", contender).items():
            item = f"slowest set up to {objects:,} objects, over {contender}"
            yield [item, compared(results.sizes(SECTION, "slowest")[objects], case)]
    for what in SIZES:
        for (fewer, below), (more, above) in pairwise(results.sizes(SECTION, what).items()):
            yield [f"mean set up to {more:,} {what}, over {fewer:,}", compared(above, below)]

    strides = results.sizes(SECTION, "stride").items()
    cost, worst = max((results.median(case, "over_usual"), stride) for stride, case in strides)
    yield ["worst stride from 16 B to 1 GiB, over 48 B", f"at {size(worst)}: {number(cost)}x"]

    for name in "replace", "retained":  # only in runs that release 0.1.0 saved
        if cases := results.sizes(SECTION, name):
            crowded, alone = (1e9 / results.median(cases[idle], RATE) for idle in (256, 0))
            yield [f"{name} with 256 idle threads, over none", against(crowded, alone)]


def tables(results: Results) -> Iterator[Table]:
    caption = "libassoc's costs as the store grows. The keys are all on one object."
    yield Table(caption, ["item", "measured"], list(rows(results)))
