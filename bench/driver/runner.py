"""Runs the measuring programs, each as a process that is bounded in memory and time."""

import json
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Protocol

from .catalog import BUILD
from .results import Case, Results

MEMORY_CAP = 6 << 30
STACK_ALLOWANCE = 8 << 20
PATIENCE_SECONDS = 180

Process = subprocess.Popen[bytes]


class Task(Protocol):
    @property
    def case(self) -> Case: ...

    def run(self, results: Results, /) -> None: ...


def finish(process: Process) -> None:
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, process.args)


@dataclass(frozen=True)
class Job:
    """A program that prints one sample of a case's figures, as a JSON object."""

    case: Case
    program: str
    library: Path
    arguments: list[str | int]
    milliseconds: int = 0  # how long it is asked to take

    def limit(self) -> None:
        cap = MEMORY_CAP + self.case.threads * STACK_ALLOWANCE
        hard_cap = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if hard_cap != resource.RLIM_INFINITY:
            cap = min(cap, hard_cap)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
        signal.alarm(PATIENCE_SECONDS + self.milliseconds // 250)

    @contextmanager
    def started(self, *under: str) -> Iterator[tuple[Process, IO[bytes]]]:
        """Gives the process, and the file that its output goes to."""
        program = BUILD / "bench" / f"bench_{self.program}"
        command = [*map(str, [*under, program, self.library, *self.arguments])]
        with TemporaryFile() as output:
            with subprocess.Popen(command, stdout=output, preexec_fn=self.limit) as process:
                try:
                    yield process, output
                finally:
                    process.kill()

    def run(self, results: Results) -> None:
        with self.started() as (process, output):
            finish(process)
            output.seek(0)
            results.add(self.case, json.load(output))


def await_stop(process: Process) -> None:
    event = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    if not event or event.si_code != os.CLD_STOPPED:
        raise subprocess.CalledProcessError(process.wait(), process.args)


@dataclass(frozen=True)
class Race:
    """Processes of bench_throughput that take turns, in an order that is reversed each round."""

    jobs: list[Job]
    rounds: int

    @property
    def case(self) -> Case:
        return self.jobs[0].case

    def run(self, results: Results) -> None:
        with ExitStack() as stack:
            racers = [stack.enter_context(job.started()) for job in self.jobs]
            for process, _ in racers:
                await_stop(process)
            for turn in range(self.rounds):
                for process, _ in reversed(racers) if turn % 2 else racers:
                    process.send_signal(signal.SIGCONT)
                    await_stop(process)
            for process, _ in racers:
                process.send_signal(signal.SIGCONT)
            for job, (process, output) in zip(self.jobs, racers):
                finish(process)
                output.seek(0)
                for row in json.load(output)["benchmarks"]:  # in Google Benchmark's format
                    if row["run_type"] == "iteration":
                        results.add(job.case, {"calls_per_second": row["calls_per_second"]})


def run_tasks(section: str, tasks: Sequence[Task], results: Results) -> None:
    """Shows progress on one line of a terminal, or on a line for each quarter in a log."""
    live = sys.stderr.isatty()
    for done, task in enumerate(tasks):
        if live or done * 4 % len(tasks) < 4:
            line = f"{section} {done * 100 // len(tasks):3}%  {task.case.name}"
            print(f"\r\033[K{line}" if live else line, end="" if live else "\n", file=sys.stderr)
        task.run(results)
    if live:
        print("\r\033[K", end="", file=sys.stderr, flush=True)
