"""Installs and builds what a run needs, and no more."""

import shutil
import subprocess
import sys
from pathlib import Path

from .catalog import BUILD, PEERS, PROGRAMS, RELEASES, ROOT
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
    if {"calls", "instructions"} & set(options.sections):
        set_up("bench-instructions")
    print("building", file=sys.stderr)
    quietly("cmake", "--preset", "bench")


def build_releases(versions: list[str]) -> dict[str, Path]:
    """Returns the library of each release that git's history has."""
    libraries = {}
    for version in versions:
        name, source = f"release-{version}", BUILD / "releases" / version
        archive = source.with_name(f"{version}.tar")
        source.mkdir(parents=True, exist_ok=True)
        export = ["git", "archive", f"--output={archive}", RELEASES[version]]
        if not shutil.which("git") or subprocess.run(export, cwd=ROOT, check=False).returncode:
            print(f"{name} is skipped: it needs git and the whole history", file=sys.stderr)
            continue
        quietly("tar", "-xf", archive, "-C", source)
        built = source / "build"
        quietly("cmake", "-S", source, "-B", built, "-GNinja", "-DCMAKE_BUILD_TYPE=Release")
        quietly("cmake", "--build", built, "--parallel", str(CORES), "--target", "assoc")
        libraries[name] = built / "src" / "libassoc.so"
    return libraries


def build(contenders: list[str], sections: list[str]) -> dict[str, Path]:
    """Returns the library of each contender that can run."""
    listing = (BUILD / "bench" / "libraries.txt").read_text().splitlines()
    known = {name: rest for name, *rest in (line.split(" ", 2) for line in listing)}
    programs = (program for name in sections for program in PROGRAMS.get(name, [name]))
    libraries, targets = {}, [f"bench_{program}" for program in programs]
    for name in contenders:
        if name in known:
            targets.append(known[name][0])
            libraries[name] = Path(known[name][1])
        else:
            print(f"{name} is skipped: {PEERS[name]} is not installed", file=sys.stderr)
    quietly("cmake", "--build", BUILD, "--parallel", str(CORES), "--target", *targets)
    return libraries
