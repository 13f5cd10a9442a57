"""Describes the machine, the build and the length of a run."""

import platform
import re
import subprocess
from pathlib import Path

from .catalog import BUILD
from .options import CORES, Options
from .throughput import run_length


def found(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.MULTILINE)
    return match[1].strip() if match else "unknown"


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def describe(options: Options, load: float) -> dict[str, str]:
    cpu = output("env", "LC_ALL=C", "lscpu")
    cache = (BUILD / "CMakeCache.txt").read_text()
    compiler = found(r"^CMAKE_C_COMPILER:\w+=(.*)", cache)
    system = found(r'^PRETTY_NAME="(.*)"', Path("/etc/os-release").read_text())
    virtual = ", virtual" if "Hypervisor vendor" in cpu else ""
    model, l2, l3 = (found(f"^ *{row}[^:]*:(.*)", cpu) for row in ("Model name", "L2", "L3"))
    return {
        "processor": f"{model}, {platform.machine()}, {CORES} cores{virtual}",
        "caches": f"L2 {l2}, L3 {l3}",
        "system": f"{system}, {' '.join(platform.libc_ver())}",
        "compiler": output(compiler, "--version").splitlines()[0],
        "flags": found(r"^CMAKE_C_FLAGS_RELEASE:\w+=(.*)", cache),
        "rounds": f"{options.rounds} of {run_length(options, 1)} ms; "
        f"{options.crowded_rounds} of {run_length(options, CORES + 1)} ms with more threads than "
        f"cores; {options.slow_rounds} of all else that varies",
        "load before the run": f"{load:.1f}",
    } | ({"shrunk": f"{options.shrink} times"} if options.shrink > 1 else {})
