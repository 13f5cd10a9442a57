"""Plants each named bug of stress/mutants/, or all of them, and shows which check catches it."""

import argparse
import fcntl
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn

from . import source, tree
from .bug import FOLDER, Bug, Stale, load
from .checks import LIMIT_SECONDS, TIMED_OUT

WORK = Path("build/mutants")
BUILD, LOGS = WORK / "build", WORK / "logs"


def die(message: str) -> NoReturn:
    sys.exit(f"ci/mutants: {message}")


def parse_arguments() -> tuple[list[str], bool]:
    parser = argparse.ArgumentParser(
        prog="ci/mutants",
        description=__doc__,
        epilog=f"Exits with 1 unless every bug is caught, and with 2 on bad input. "
        f"Logs are in {LOGS}/.",
    )
    parser.add_argument(
        "--check", action="store_true", help="only verifies that the bugs apply and compile"
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    arguments = parser.parse_intermixed_args()
    known = [file.stem for file in FOLDER.glob("*.bug")]
    for name in arguments.names:
        if name not in known:
            parser.error(f"no bug '{name}' in {FOLDER}/")
    return arguments.names or known, arguments.check


def load_all(names: list[str]) -> list[Bug]:
    library, bugs = source.library(), []
    for name in names:
        try:
            bugs.append(load(name, library))
        except Stale as reason:
            print(f"{FOLDER}/{name}.bug: {reason}", file=sys.stderr)
    if len(bugs) < len(names):
        die(f"{len(names) - len(bugs)} of {len(names)} bugs do not apply")
    return sorted(bugs, key=Bug.order)


def try_bug(number: int, bug: Bug) -> tuple[bool, str]:
    """Says whether it was caught, with the complaint or else with what happened."""
    outcome = bug.check.run(BUILD, number)
    (LOGS / f"{bug.name}.log").write_text(outcome.output)
    if outcome.status == 0:
        return False, "SURVIVED"
    if outcome.status in TIMED_OUT:
        return False, f"NO VERDICT in {LIMIT_SECONDS} s"
    if not outcome.complaint:
        return False, f"NO COMPLAINT, but status {outcome.status}"
    control = bug.check.narrowed(outcome).run(BUILD, 0)
    if control.complaint or control.status not in (0, bug.check.program.cannot_replay):
        return False, "FAILS WITH NO BUG PLANTED"
    return True, outcome.complaint


def try_all(bugs: list[Bug]) -> list[str]:
    """Returns the names of those that were not caught."""
    row = "{:<30} {:<6} {:<42} {}".format
    print(row("BUG", "BREAKS", "CHECK", "COMPLAINT"))
    missed = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for bug, (caught, verdict) in zip(bugs, pool.map(try_bug, range(1, len(bugs) + 1), bugs)):
            print(row(bug.name, bug.rule, bug.check.text, verdict), flush=True)
            missed += [] if caught else [bug.name]
    return missed


def main() -> None:
    start = time.monotonic()
    names, only_check = parse_arguments()
    groups = ["build"] + ([] if only_check else ["tests", "weak"])
    if subprocess.run(["ci/setup", *groups]).returncode:
        sys.exit(1)
    bugs = load_all(names)
    with tempfile.TemporaryDirectory() as scratch:
        tree.copy(Path(scratch), bugs, ("include", "src"))
        if not tree.compiles(Path(scratch)):
            die("a bug does not compile")
    if only_check:
        print(f"ci/mutants: {len(bugs)} of {len(bugs)} bugs apply")
        return

    LOGS.mkdir(parents=True, exist_ok=True)
    with (WORK / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            die(f"another run is using {WORK}/")
        tree.copy(WORK / "tree", bugs)
        targets = {bug.check.program.path.name for bug in bugs}
        if not tree.build(WORK / "tree", BUILD, targets, LOGS / "build.log"):
            die(f"cannot build; see {LOGS}/build.log")
        if missed := try_all(bugs):
            die(f"not caught: {' '.join(missed)}; see {LOGS}/")
    print(f"ci/mutants: {len(bugs)} of {len(bugs)} bugs caught in {time.monotonic() - start:.0f} s")


main()
