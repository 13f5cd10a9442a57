"""Installs and builds what a run needs, and no more."""

import subprocess
import sys
from pathlib import Path

from .catalog import BUILD, PEERS, ROOT
from .options import CORES, Options


def quietly(*command: str | Path) -> None:
    """Shows the command's output only if it fails."""
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        print(done.stdout, file=sys.stderr)
    done.check_returncode()


def set_up(*groups: str, required: bool = True) -> None:
    subprocess.run([ROOT / "ci" / "setup", *groups], stdout=sys.stderr, check=required)


def configure(options: Options) -> None:
    set_up("build", "bench")
    if PEERS.keys() & options.contenders:
        set_up("bench-peers", required=False)
    if "instructions" in options.sections:
        set_up("bench-instructions")
    print("building", file=sys.stderr)
    quietly("cmake", "--preset", "bench")


def build(contenders: list[str], programs: list[str]) -> dict[str, Path]:
    """Returns the library of each contender that can run."""
    listing = (BUILD / "bench" / "libraries.txt").read_text().splitlines()
    known = {name: rest for name, *rest in (line.split(" ", 2) for line in listing)}
    libraries, targets = {}, [f"bench_{program}" for program in programs]
    for name in contenders:
        if name in known:
            targets.append(known[name][0])
            libraries[name] = Path(known[name][1])
        else:
            print(f"{name} is skipped: {PEERS[name]} is not installed", file=sys.stderr)
    quietly("cmake", "--build", BUILD, "--parallel", str(CORES), "--target", *targets)
    return libraries
