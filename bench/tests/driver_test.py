"""Checks ci/bench's statistics, reports and refusals, on saved runs: nothing here is timed."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BENCH = HERE.parents[1] / "ci" / "bench"
RELEASED_RUNS = [HERE / "saved_by_0.1.0.json", HERE / "saved_by_0.2.0.json"]

sys.path.insert(0, str(HERE.parent))
from driver import manual, overview
from driver.results import Case, Results
from driver.sections import report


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

    def test_ratios_are_taken_round_by_round_and_agree_with_the_rates(self) -> None:
        run = saved_run({
            ("libassoc", 1): [10e6, 20e6, 90e6],
            ("spinlock", 1): [20e6, 10e6, 180e6],  # the ratio of the medians would be 1
            ("libassoc", 2): [60e6],
            ("spinlock", 2): [10e6],
            ("lfht", 2): [50e6],
            ("unlocked", 2): [90e6],  # not a rival, and nor is another build
            ("before", 2): [80e6],
        })
        output = self.bench("--from run.json", run).stdout
        rows = [" ".join(line.split()) for line in output.splitlines() if line.startswith("get")]
        self.assertEqual(rows[0], "get 20.0 40.0 (0.50x) - -")
        self.assertEqual(rows[-1], "get - 0.75x spinlock 0.50x lfht 1.20x")

    def test_the_summary_shows_losses_beside_wins(self) -> None:
        (self.folder / "run.json").write_text(saved_run({
            (contender, threads): [rate if contender == "libassoc" else 100]
            for threads, rate in [(1, 94), (2, 104), (8, 300)]
            for contender in ("libassoc", "backoff")
        }))
        (table,) = overview.standings(Results.load(self.folder / "run.json"))
        self.assertEqual(table.rows, [
            ["1", "0", "0", "get 0.94x"],
            ["2", "0", "1", "none"],
            ["8", "1, by 3.00x to 3.00x", "0", "none"],
        ])

    def test_a_run_saved_by_each_release_opens_whole(self) -> None:
        for run in RELEASED_RUNS:
            with self.subTest(run.name):
                done = self.bench("--from run.json --json out.json", run.read_text())
                self.assertEqual(done.returncode, 0, done.stderr)
                again = json.loads((self.folder / "out.json").read_text())
                self.assertEqual(again, json.loads(run.read_text()))
                self.assertEqual(done.stdout, report(Results.load(run)) + "\n")

    def test_every_saved_case_is_in_the_report(self) -> None:
        for results in map(Results.load, RELEASED_RUNS):
            for case, figures in results.samples.items():
                with self.subTest(case):  # changing the case changes the report
                    changed = {name: [old[0] * 7 * len(name) + 1] for name, old in figures.items()}
                    altered = Results(results.setting, results.samples | {case: changed})
                    self.assertNotEqual(report(altered), report(results))

    def test_the_manual_keeps_no_figure_of_an_earlier_run(self) -> None:
        pages = manual.rewritten(Results.load(RELEASED_RUNS[0]))
        self.assertIn("| worst | ", pages["README.md"])
        self.assertNotIn("a retaining get | ", pages["README.md"].split("<!-- ci/bench")[1])
        self.assertIn("readers -->\n\nThis run did not", pages["docs/measurements.md"])

    def test_the_readme_gives_the_range_over_every_size(self) -> None:
        results = Results({"processor": "none, 2 cores"})
        for objects, rate in (100, 120), (3_000, 83), (1_000_000, 200):
            for who, calls, resident in ("libassoc", rate, 90), ("spinlock", 100, 170):
                timed = {"calls_per_second": calls}
                for name in "get", "retained", "replace":
                    results.add(Case("sizes", f"{name} {objects}", who), timed)
                memory = {"objects": objects, "full_resident": objects * resident}
                results.add(Case("sizes", f"memory {objects}", who), memory)
                results.add(Case("throughput", "get", who, 8), timed)
        speed, rivals, memory = overview.headline(results)
        self.assertEqual(speed.rows[0], ["a borrowed get", "0.83x to 2.00x"])
        self.assertEqual(rivals.header[1], "8 threads, sharing 2 cores")
        self.assertEqual(memory.header, ["objects", "100", "1,000,000"])
        self.assertEqual([row[1:] for row in memory.rows], [["90", "90"], ["170", "170"]])

    def test_bad_input_is_refused_and_writes_nothing(self) -> None:
        whole = saved_run({("libassoc", 1): [1]})
        for flags, saved, message in [
            ("--threads 0", "", "not a number from 1"),
            ("--threads 1,,2", "", "not a number from 1"),
            ("--rounds many", "", "not a number from 1"),
            ("--shrink 0", "", "not a number from 1"),
            ("--workloads get,put", "", "no 'put'"),
            ("--contenders none", "", "no 'none'"),
            ("--library old=absent.so", "", "an existing file"),
            ("--charts absent/charts", "", "cannot write"),
            ("--releases 0.0.9", "", "no '0.0.9'"),
            ("--releases 0.2.0 --library release-0.2.0=run.json", "", "the same name"),
            ("--objects 100,0", "", "not a number from 1"),
            ("--manual --objects 100", "", "needs the full set"),
            ("--from run.json --releases 0.2.0", whole, "measures nothing"),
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
