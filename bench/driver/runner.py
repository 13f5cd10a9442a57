"""Runs the measuring programs, each as a process that is bounded in memory and time."""

import json
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Timer
from time import monotonic
from typing import IO, Protocol

from .catalog import BUILD, COUNTED_SECTIONS
from .options import CORES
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

    def memory_cap(self) -> int:
        cap = MEMORY_CAP + self.case.threads * STACK_ALLOWANCE
        hard_cap = resource.getrlimit(resource.RLIMIT_DATA)[1]
        return cap if hard_cap == resource.RLIM_INFINITY else min(cap, hard_cap)

    @contextmanager
    def started(self, *under: str) -> Iterator[tuple[Process, IO[bytes]]]:
        """Gives the process, and the file that its output goes to."""
        program = BUILD / "bench" / f"bench_{self.program}"
        capped = ["prlimit", f"--data={self.memory_cap()}", *under]
        command = [*map(str, [*capped, program, self.library, *self.arguments])]
        with TemporaryFile() as output, subprocess.Popen(command, stdout=output) as process:
            deadline = Timer(PATIENCE_SECONDS + self.milliseconds / 250, process.kill)
            deadline.start()
            try:
                yield process, output
            finally:
                deadline.cancel()
                process.kill()

    def run(self, results: Results) -> None:
        with self.started() as (process, output):
            finish(process)
            output.seek(0)
            results.add(self.case, json.load(output))


def experiment(section: str, name: str, size: int, contender: str, library: Path) -> Job:
    """For a program that is built on measure/experiment.c."""
    return Job(Case(section, f"{name} {size}", contender), section, library, [name, size])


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
    """Shows progress on one line of a terminal, and then the time that the section took."""

    def run(task: Task) -> Results:
        task.run(own := Results({}))
        return own

    start, wipe = monotonic(), "\r\033[K" if sys.stderr.isatty() else ""
    with ThreadPoolExecutor(CORES) as pool:
        outcomes = pool.map(run, tasks) if section in COUNTED_SECTIONS else map(run, tasks)
        try:
            for done, task in enumerate(tasks):
                if wipe:
                    line = f"{wipe}{section} {done * 100 // len(tasks):3}%  {task.case.name}"
                    print(line, end="", file=sys.stderr, flush=True)
                results.extend(next(outcomes))
        finally:
            pool.shutdown(cancel_futures=True)
    print(f"{wipe}{section}: {monotonic() - start:.0f} s", file=sys.stderr)
