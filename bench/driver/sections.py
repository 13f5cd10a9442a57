"""The sections of a run: each makes jobs, and tables from their results."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from . import calls, growth, hosts, instructions, latency, membarrier, memory, readers, sharing
from . import sizes, sweep, throughput, writers
from .options import Options
from .results import Results
from .runner import Task
from .table import Table


class Section(Protocol):
    def jobs(self, options: Options, libraries: dict[str, Path], /) -> Iterator[Task]: ...

    def tables(self, results: Results, /) -> Iterator[Table]: ...


SECTIONS: dict[str, Section] = {
    throughput.SECTION: throughput,
    sizes.SECTION: sizes,
    calls.SECTION: calls,
    instructions.SECTION: instructions,
    membarrier.SECTION: membarrier,
    latency.SECTION: latency,
    memory.SECTION: memory,
    growth.SECTION: growth,
    writers.SECTION: writers,
    readers.SECTION: readers,
    hosts.SECTION: hosts,
    sweep.SECTION: sweep,
    sharing.SECTION: sharing,
}


def report(results: Results) -> str:
    parts = ["".join(f"\n{item}: {text}" for item, text in results.setting.items())]
    for name, section in SECTIONS.items():
        if results.cases(name):
            parts += [table.text() for table in section.tables(results)]
    return "\n\n".join(parts)
