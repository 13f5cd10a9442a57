"""The programs that catch bugs: how to run each, and how to read its complaint."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

LIMIT_SECONDS = 120
LIMIT_BYTES = 2 << 30
TIMED_OUT = (124, 137, -9)


@dataclass(frozen=True)
class Program:
    path: Path
    complaint: str  # a pattern, whose groups together are the complaint
    replay: str = ""  # one whose group is the arguments that repeat only the failure
    cannot_replay: int = 0  # the status when that schedule exists only with the bug


# A failed assertion of cmocka's says little, so the name of its test stands in. The last
# alternative is liburcu's abort.
CMOCKA = (
    r"(?:^\[ RUN +\] (\S+)\n(?:(?!\[ RUN ).*\n)*?.*?)?([^/\s]+:\d+:)(?: error|( required: .*))"
    r"|(Unrecoverable error: .*)"
)
PROGRAMS = {
    "explore": Program(
        Path("stress/explore/assoc-explore"), r"^FAILED: (.*)", r"^Replay: \S+ (.*)", 2
    ),
    "weak": Program(
        Path("stress/weak/assoc-weak"),
        r"\A(.*)(?s:.*)^assoc-weak: failed",
        r"to replay: assoc-weak (.*)",
    ),
    "contract": Program(Path("tests/contract/contract_tests"), CMOCKA),
    "life": Program(Path("tests/life/life_tests"), CMOCKA),
}


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str
    complaint: str


@dataclass(frozen=True)
class Check:
    text: str
    program: Program
    arguments: list[str]

    def run(self, build: Path, bug: int) -> Outcome:
        """Bug 0 is none."""
        limits = ["prlimit", "--core=0", f"--as={LIMIT_BYTES}"]
        limits += ["timeout", "--foreground", "--kill-after=5", str(LIMIT_SECONDS)]
        done = subprocess.run(
            [*limits, build / self.program.path, *self.arguments],
            env=os.environ | {"PLANTED_BUG": str(bug)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        found = re.search(self.program.complaint, done.stdout, re.MULTILINE)
        complaint = " ".join(part.strip() for part in found.groups() if part) if found else ""
        return Outcome(done.returncode, done.stdout, complaint)

    def narrowed(self, failure: Outcome) -> "Check":
        """The part of the check that failed."""
        found = self.program.replay and re.search(self.program.replay, failure.output, re.MULTILINE)
        return Check(self.text, self.program, shlex.split(found[1])) if found else self


def parse_check(text: str) -> Check | None:
    name, *arguments = shlex.split(text) or [""]
    return Check(text, PROGRAMS[name], arguments) if name in PROGRAMS else None
