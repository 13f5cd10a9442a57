"""The command line."""

import argparse
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from .catalog import CONTENDERS, LATENCY_WORKLOADS, LOCKS, OBJECT_COUNTS, QUICK_WORKLOADS
from .catalog import RELEASES, SECTION_NAMES, SUBJECT, WORKLOADS
from .results import Results

CORES = len(os.sched_getaffinity(0))
ALWAYS_IN_FULL = ["throughput", "latency", "memory", "growth", "sharing"]  # in release 0.1.0 too


@dataclass
class Options:
    sections: list[str]
    workloads: list[str]
    contenders: list[str]
    named_contenders: bool  # by --contenders
    libraries: dict[str, Path]
    releases: list[str]
    threads: list[int]
    objects: list[int]
    rounds: int
    crowded_rounds: int  # with more threads than cores
    slow_rounds: int  # for all that varies but throughput
    milliseconds: int | None
    shrink: int
    latency_workloads: list[str]
    latency_threads: list[int]
    saved: Results | None
    json: Path | None
    charts: Path | None
    manual: bool

    def shrunk(self, size: int) -> int:
        return max(1, size // self.shrink)

    def chosen(self, libraries: dict[str, Path], usual: list[str]) -> dict[str, Path]:
        """Every build of libassoc, and the usual rivals unless --contenders named others."""
        return {
            name: library
            for name, library in libraries.items()
            if self.named_contenders or name in (SUBJECT, *usual) or name not in CONTENDERS
        }


def count_up_to(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 to {most}")
        return int(text)

    return parse


def counts_up_to(most: int) -> Callable[[str], list[int]]:
    return lambda text: sorted(set(map(count_up_to(most), text.split(","))))


def some_of(known: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = list(known) if text == "all" else text.split(",")
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"no '{name}'; there are {', '.join(known)}")
        return [name for name in known if name in names]

    return parse


def named_library(text: str) -> tuple[str, Path]:
    name, _, path = text.partition("=")
    if not name or name in CONTENDERS or not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"'{text}' is not a new name, '=' and an existing file")
    return name, Path(path).resolve()


def output_file(text: str) -> Path:
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"cannot write a file at '{text}'")
    return path


def output_folder(text: str) -> Path:
    path = Path(text)
    existing = path if path.exists() else path.parent
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise argparse.ArgumentTypeError(f"cannot write into a folder at '{text}'")
    return path


def saved_run(text: str) -> Results:
    try:
        return Results.load(Path(text))
    except OSError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise argparse.ArgumentTypeError(f"'{text}' was not written by --json") from error


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ci/bench",
        description="Builds libassoc and compares it with locks and concurrent maps. With no "
        "flags: six workloads against the lock baselines, in under a minute.",
        epilog="A LIST is separated by commas; one of names may be 'all'. "
        "docs/benchmarking.md has the method.",
    )
    add = parser.add_argument
    add("--full", action="store_true", help="every section, workload and contender")
    lists = {"sections": SECTION_NAMES, "workloads": list(WORKLOADS), "contenders": CONTENDERS}
    for flag, known in lists.items():
        add(f"--{flag}", type=some_of(known), metavar="LIST", help=", ".join(known))
    add("--library", type=named_library, action="append", default=[], metavar="NAME=FILE",
        help="one more contender, such as an earlier build of libassoc.so")
    add("--releases", type=some_of(RELEASES), metavar="LIST",
        help=f"race these too, built from git's history: {', '.join(RELEASES)}")
    add("--objects", type=counts_up_to(10_000_000), metavar="LIST",
        help="the stores of the section 'sizes'; default: nine, from 100 objects to a million")
    add("--threads", type=counts_up_to(1024), metavar="LIST",
        help="default: 1, 2, 8, and powers of two up to the number of cores")
    add("--rounds", type=count_up_to(1000), metavar="N",
        help="default: 20 of throughput (8 with more threads than cores), else 5")
    add("--milliseconds", type=count_up_to(60000), metavar="N",
        help="the length of one timed run; default: 4, or 40 with more threads than cores")
    add("--shrink", type=count_up_to(1000), metavar="N",
        help="divide the largest stores, crowds of readers and longest runs by N, for a rehearsal")
    add("--json", type=output_file, metavar="FILE", help="save every sample")
    add("--charts", type=output_folder, metavar="FOLDER", help="draw the charts there")
    add("--manual", action="store_true",
        help="as --full, with the last release unless another build is given; rewrite the "
        "figures and charts of the README and docs/")
    add("--from", dest="saved", type=saved_run, metavar="FILE",
        help="report a run that --json saved, instead of measuring")
    return parser


def refuse_conflicts(parser: argparse.ArgumentParser, given: argparse.Namespace) -> None:
    filters = any([given.sections, given.workloads, given.contenders, given.threads, given.objects])
    measuring = [given.full, given.rounds, given.milliseconds, given.shrink]
    if given.saved and (filters or any(measuring) or given.library or given.releases):
        parser.error("--from measures nothing, so it goes only with --json, --charts and --manual")
    if {f"release-{version}" for version in given.releases or []} & dict(given.library).keys():
        parser.error("--library and --releases give two contenders the same name")
    if given.manual and filters:
        parser.error("--manual needs the full set, with no filter")
    if given.manual and given.saved and not all(map(given.saved.cases, ALWAYS_IN_FULL)):
        parser.error("--manual needs a run that was saved with --full")


def parse_options() -> Options:
    parser = make_parser()
    given = parser.parse_args()
    refuse_conflicts(parser, given)
    full = given.full or given.manual
    contenders = given.contenders or (CONTENDERS if full else LOCKS)
    powers_of_two = (1 << bit for bit in range(CORES.bit_length()))
    last_release = [*RELEASES][-1:] if given.manual and not given.library else []
    rounds, shrink = given.rounds or 20, given.shrink or 1
    return Options(
        sections=given.sections or (SECTION_NAMES if full else ["throughput"]),
        workloads=given.workloads or (list(WORKLOADS) if full else QUICK_WORKLOADS),
        contenders=list(dict.fromkeys([SUBJECT, *contenders])),
        named_contenders=bool(given.contenders),
        libraries=dict(given.library),
        releases=given.releases or last_release,
        threads=given.threads or sorted({1, 2, 8, CORES, *powers_of_two}),
        objects=given.objects or [n for n in OBJECT_COUNTS if n * shrink <= OBJECT_COUNTS[-1]],
        rounds=rounds,
        crowded_rounds=ceil(rounds * 2 / 5),
        slow_rounds=given.rounds or 5,
        milliseconds=given.milliseconds,
        shrink=shrink,
        latency_workloads=given.workloads or LATENCY_WORKLOADS,
        latency_threads=given.threads or [2, 8],
        saved=given.saved,
        json=given.json,
        charts=given.charts,
        manual=given.manual,
    )
