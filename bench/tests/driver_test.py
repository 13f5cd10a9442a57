"""Checks ci/bench's statistics, verdicts and refusals, on made-up runs: nothing here is timed."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "ci" / "bench"


def saved_run(rates: dict[tuple[str, int], list[float]]) -> str:
    cases = [
        {"section": "throughput", "name": "get", "contender": contender, "threads": threads}
        | {"figures": {"calls_per_second": rounds}}
        for (contender, threads), rounds in rates.items()
    ]
    return json.dumps({"setting": {"processor": "none"}, "cases": cases})


class DriverTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def bench(self, flags: str, saved: str) -> subprocess.CompletedProcess[str]:
        (self.folder / "run.json").write_text(saved)
        command = [str(BENCH), *flags.split()]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def test_ratios_are_taken_round_by_round_and_judged(self) -> None:
        run = saved_run({
            ("libassoc", 1): [10, 20, 90],
            ("spinlock", 1): [20, 10, 180],  # the ratio of the medians would be 1
            ("libassoc", 2): [60, 60, 60],
            ("spinlock", 2): [10, 10, 10],
            ("striped", 2): [20, 20, 20],
            ("boost", 2): [30, 30, 30],
            ("lfht", 2): [50, 50, 50],
        })
        targets = self.bench("--from run.json", run).stdout.splitlines()[-1]
        self.assertEqual(
            " ".join(targets.split()), "get spinlock 0.50x lfht 1.20x"
        )

    def test_bad_input_is_refused_and_writes_nothing(self) -> None:
        whole = saved_run({("libassoc", 1): [1]})
        for flags, saved, message in [
            ("--threads 0", "", "not a number from 1"),
            ("--threads 1,,2", "", "not a number from 1"),
            ("--rounds many", "", "not a number from 1"),
            ("--workloads get,put", "", "no 'put'"),
            ("--contenders none", "", "no 'none'"),
            ("--library old=absent.so", "", "an existing file"),
            ("--charts absent/charts", "", "cannot write"),
            ("--manual --threads 2", "", "needs the full set"),
            ("--from absent.json", "", "No such file"),
            ("--from run.json", "[]", "not written by --json"),
            ("--from run.json", saved_run({("spinlock", 1): [1]}), "incomplete"),
            ("--from run.json --rounds 2", whole, "measures nothing"),
            ("--from run.json --manual", whole, "saved with --full"),
        ]:
            with self.subTest(flags):
                done = self.bench(f"{flags} --json out.json", saved)
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(message, done.stderr)
                self.assertEqual([path.name for path in self.folder.iterdir()], ["run.json"])


if __name__ == "__main__":
    unittest.main()
