"""Instructions for each step of a workload, as callgrind counts them on one thread."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import BUILD, SUBJECT
from .options import Options
from .results import Case, Results
from .runner import Job, finish
from .table import Table

SECTION = "instructions"
STEPS = 8192
PROFILES = BUILD / "callgrind"


class Count(Job):
    """Leaves its profile behind, for callgrind_annotate."""

    def run(self, results: Results) -> None:
        PROFILES.mkdir(exist_ok=True)
        profile = PROFILES / f"{self.case.name}.{self.case.contender}"
        tool = ["valgrind", "-q", "--tool=callgrind", "--toggle-collect=counted_steps*"]
        with self.started(*tool, "--dump-instr=yes", f"--callgrind-out-file={profile}") as started:
            finish(started[0])
        total = profile.read_text().rpartition("totals:")[2]
        results.add(self.case, {"per_step": int(total) / STEPS})


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    """get_1m runs the instructions of get, and would take minutes to fill."""
    usual = [SUBJECT, "spinlock", *options.libraries]
    for name in options.workloads:
        for contender, library in libraries.items():
            if name != "get_1m" and (options.named_contenders or contender in usual):
                yield Count(Case(SECTION, name, contender), SECTION, library, [name, STEPS])


def tables(results: Results) -> Iterator[Table]:
    contenders = results.contenders(SECTION)

    def row(name: str) -> list[str]:
        counts = (results.median(Case(SECTION, name, who), "per_step") for who in contenders)
        return [name, *(f"{count:,.0f}" for count in counts)]

    caption = "Instructions a step on one thread, the workload's loop and callbacks included."
    yield Table(caption, ["workload", *contenders], [*map(row, results.names(SECTION))])
