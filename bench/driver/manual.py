"""Rewrites the figures in the README and the manual, each block between its two marks."""

import re
from collections.abc import Iterable

from . import overview, throughput
from .catalog import ROOT, WORKLOADS
from .results import Results
from .sections import SECTIONS
from .table import Table

PAGES = ["README.md", "docs/performance.md", "docs/measurements.md", "docs/benchmarking.md"]
CHARTS = ROOT / "docs" / "charts"
BLOCK = re.compile(r"(<!-- ci/bench: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def rewritten(results: Results) -> dict[str, str]:
    """The new text of each page."""
    blocks: dict[str, Iterable[Table]] = {
        name: section.tables(results) for name, section in SECTIONS.items() if results.cases(name)
    }
    works = [[name, workload.work] for name, workload in WORKLOADS.items()]
    setting = [[*pair] for pair in results.setting.items()]
    blocks |= {
        "headline": overview.headline(results),
        "standings": overview.standings(results),
        "setting": [Table("", ["item", "setting"], setting, 2)],
        "workloads": [Table("Objects and keys are drawn at random.", ["name", "work"], works, 2)],
        "throughput": throughput.comparisons(results),
    }

    def filled(block: re.Match[str]) -> str:
        tables = "\n\n".join(table.markdown() for table in blocks.get(block[2], []))
        return f"{block[1]}\n{tables or 'This run did not measure it.'}\n\n{block[3]}"

    return {page: BLOCK.sub(filled, (ROOT / page).read_text()) for page in PAGES}


def rewrite(results: Results) -> None:
    for page, text in rewritten(results).items():
        (ROOT / page).write_text(text)
