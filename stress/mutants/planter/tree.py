"""A copy of the tree with every bug in it at once, so that one build serves them all.

Each edited function keeps its own body, and gains one for each of its bugs. The environment's
PLANTED_BUG picks the bug that is live."""

import os
import subprocess
from collections import defaultdict
from pathlib import Path

from .bug import Bug
from .source import Function

SKIPPED = ("build", ".git", "__pycache__")
# Forced inlining would multiply the bodies of nested functions.
SWITCH = """\
#ifndef PLANTED_BUG
#define PLANTED_BUG
#define always_inline unused
char *getenv(const char *name);
int atoi(const char *text);
static int planted_bug;
__attribute__((constructor(101))) static void choose_planted_bug(void)
{
    planted_bug = getenv("PLANTED_BUG") ? atoi(getenv("PLANTED_BUG")) : 0;
}
#endif
"""


def planted(bugs: list[Bug]) -> dict[Path, str]:
    """The text of each edited file. Bugs are numbered from 1."""
    variants: dict[Function, list[tuple[int, str]]] = defaultdict(list)
    for number, bug in enumerate(bugs, 1):
        for function, body in bug.bodies.items():
            variants[function].append((number, body))
    texts = {function.file: function.file.read_text() for function in variants}
    for function in sorted(variants, key=lambda each: -each.start):
        text = texts[function.file]
        before, after = text[: function.start], text[function.start + len(function.body) :]
        line = "\n#line %d\n" % (before.count("\n") + 1)
        choices = "".join(f"if (planted_bug == {n}){line}{b} else " for n, b in variants[function])
        texts[function.file] = f"{before}{{ {choices}{line}{function.body} }}{after}"
    switch = "#ifndef __cplusplus\n" + SWITCH + "#endif\n#line 1\n"
    return {file: switch + text for file, text in texts.items()}


def copy(root: Path, bugs: list[Bug], folders: tuple[str, ...] = (".",)) -> None:
    """Writes only what differs from the last run's copy, so that little is built again."""
    edited = planted(bugs)
    wanted = set()
    for top in folders:
        for folder, inner, names in os.walk(top):
            inner[:] = [name for name in inner if Path(folder, name).parts[0] not in SKIPPED]
            for file in (Path(folder, name) for name in names if name not in SKIPPED):
                content = edited[file].encode() if file in edited else file.read_bytes()
                target = root / file
                wanted.add(target)
                if not target.exists() or target.read_bytes() != content:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content)
                    target.chmod(file.stat().st_mode)
    for stale in set(filter(Path.is_file, root.rglob("*"))) - wanted:
        stale.unlink()


def compiles(root: Path) -> bool:
    """Prints the compiler's errors, if there are any."""
    sources = [file for file in root.glob("src/**/*.c") if "objc" not in file.parts]
    flags = ["-fsyntax-only", "-D_GNU_SOURCE", "-Werror=implicit-function-declaration"]
    includes = [f"-I{root}/include", f"-I{root}/src"]
    return subprocess.run(["cc", *flags, *includes, *sources]).returncode == 0


def build(root: Path, into: Path, targets: set[str], log: Path) -> bool:
    configure = ["cmake", "-S", str(root), "-B", str(into), "--preset", "release"]
    make = ["cmake", "--build", str(into), "--target", *sorted(targets)]
    with log.open("w") as out:
        return all(
            subprocess.run(step, stdout=out, stderr=out).returncode == 0
            for step in (configure, make)
        )
