"""Rewrites the tables in docs/performance.md, each between its two marks."""

import re
from collections.abc import Iterable

from . import throughput
from .catalog import ROOT, WORKLOADS
from .results import Results
from .sections import SECTIONS
from .table import Table

PAGE = ROOT / "docs" / "performance.md"
CHARTS = ROOT / "docs" / "charts"
BLOCK = re.compile(r"(<!-- ci/bench: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def rewrite(results: Results) -> None:
    blocks: dict[str, Iterable[Table]] = {
        name: section.tables(results) for name, section in SECTIONS.items()
    }
    works = [[name, work] for name, work in WORKLOADS.items()]
    setting = [[*pair] for pair in results.setting.items()]
    blocks |= {
        "setting": [Table("The figures on this page come from one run.", ["item", "setting"], setting, 2)],
        "workloads": [Table("Objects and keys are drawn at random.", ["name", "work"], works, 2)],
        "targets": throughput.summary(results),
        "losses": [throughput.losses(results)],
        "throughput": throughput.comparisons(results),
    }

    def filled(block: re.Match[str]) -> str:
        tables = "\n\n".join(table.markdown() for table in blocks[block[2]])
        return f"{block[1]}\n{tables}\n\n{block[3]}"

    PAGE.write_text(BLOCK.sub(filled, PAGE.read_text()))
