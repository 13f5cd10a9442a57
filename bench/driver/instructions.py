"""Instructions for each step of a workload, as callgrind counts them on one thread."""

from collections.abc import Iterator
from pathlib import Path

from .catalog import BUILD
from .options import Options
from .results import Case, Results
from .runner import Job, finish
from .table import Table

SECTION = "instructions"
STEPS = 8192
PROFILES = BUILD / "callgrind"


def profile_of(job: Job) -> Path:
    return PROFILES / f"{job.case.name}.{job.case.contender}"


def callgrind(job: Job, function: str, *flags: str) -> str:
    """Returns what the job printed. Its profile stays behind, for callgrind_annotate."""
    PROFILES.mkdir(exist_ok=True)
    tool = ["valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--collect-bus=yes", *flags]
    tool += [f"--toggle-collect={function}", f"--callgrind-out-file={profile_of(job)}"]
    with job.started(*tool) as (process, output):
        finish(process)
        output.seek(0)
        return output.read().decode()


def totals(profile: Path) -> tuple[int, int]:
    """All instructions, and the locked ones. Callgrind leaves out a last count of zero."""
    every, locked, *_ = *profile.read_text().rpartition("totals:")[2].split(), "0"
    return int(every), int(locked)


class Count(Job):
    def run(self, results: Results) -> None:
        callgrind(self, "counted_steps*")
        results.add(self.case, {"per_step": totals(profile_of(self))[0] / STEPS})


def jobs(options: Options, libraries: dict[str, Path]) -> Iterator[Job]:
    """get_1m runs the instructions of get, and would take minutes to fill."""
    for name in options.workloads:
        for contender, library in options.chosen(libraries, ["spinlock"]).items():
            if name != "get_1m":
                yield Count(Case(SECTION, name, contender), SECTION, library, [name, STEPS])


def tables(results: Results) -> Iterator[Table]:
    contenders = results.contenders(SECTION)

    def row(name: str) -> list[str]:
        counts = (results.median(Case(SECTION, name, who), "per_step") for who in contenders)
        return [name, *(f"{count:,.0f}" for count in counts)]

    caption = "Instructions a step on one thread, the workload's loop and callbacks included."
    yield Table(caption, ["workload", *contenders], [*map(row, results.names(SECTION))])
