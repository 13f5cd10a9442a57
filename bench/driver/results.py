"""The samples of one run, as they are kept in JSON, and the statistics taken from them."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

from .catalog import SUBJECT


@dataclass(frozen=True)
class Case:
    section: str
    name: str
    contender: str
    threads: int = 1


@dataclass
class Results:
    setting: dict[str, str]
    # Each figure has one sample for each round, in order.
    samples: dict[Case, dict[str, list[float]]] = field(default_factory=dict)

    def add(self, case: Case, figures: dict[str, float]) -> None:
        for figure, value in figures.items():
            self.samples.setdefault(case, {}).setdefault(figure, []).append(value)

    def extend(self, other: "Results") -> None:
        for case, figures in other.samples.items():
            for figure, values in figures.items():
                self.samples.setdefault(case, {}).setdefault(figure, []).extend(values)

    def median(self, case: Case, figure: str) -> float:
        return median(self.samples[case][figure])

    def ratio(self, top: Case, bottom: Case, figure: str) -> float:
        """The median of round-by-round ratios, which a machine's drift disturbs least."""
        rounds = zip(self.samples[top][figure], self.samples[bottom][figure], strict=True)
        return median(above / below for above, below in rounds)

    def cases(self, section: str) -> list[Case]:
        return [case for case in self.samples if case.section == section]

    def sizes(self, section: str, experiment: str, contender: str = SUBJECT) -> dict[int, Case]:
        """An experiment's cases, which are named "experiment size", by size."""
        return {
            int(case.name.split()[1]): case
            for case in self.cases(section)
            if case.name.startswith(f"{experiment} ") and case.contender == contender
        }

    def names(self, section: str) -> list[str]:
        return list(dict.fromkeys(case.name for case in self.cases(section)))

    def contenders(self, section: str) -> list[str]:
        return list(dict.fromkeys(case.contender for case in self.cases(section)))

    def threads(self, section: str) -> list[int]:
        return sorted({case.threads for case in self.cases(section)})

    def cores(self) -> int:
        match = re.search(r"(\d+) cores", self.setting["processor"])
        if not match:
            raise ValueError("it does not give the processor's cores")
        return int(match[1])

    def save(self, path: Path) -> None:
        cases = [asdict(case) | {"figures": figures} for case, figures in self.samples.items()]
        path.write_text(json.dumps({"setting": self.setting, "cases": cases}, indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        saved = json.loads(path.read_text())
        results = Results({"processor": saved["setting"]["processor"], **saved["setting"]})
        for case in saved["cases"]:
            figures = case["figures"]
            key = Case(case["section"], case["name"], case["contender"], int(case["threads"]))
            results.samples[key] = {name: [*map(float, each)] for name, each in figures.items()}
        return results
