"""Measures, or reads a saved run, and then reports."""

import os
import subprocess
import sys

from . import manual, sharing
from .build import build, build_releases, configure, set_up
from .options import Options, parse_options
from .results import Results
from .runner import run_tasks
from .sections import SECTIONS, report
from .setting import describe


def measure(options: Options) -> Results:
    load = os.getloadavg()[0]
    configure(options)
    libraries = build(options.contenders, options.sections)
    libraries |= build_releases(options.releases) | options.libraries
    results = Results(describe(options, load))
    for name in options.sections:
        used = build([*sharing.COUNTED.values()], []) if name == sharing.SECTION else libraries
        run_tasks(name, list(SECTIONS[name].jobs(options, used)), results)
    return results


def check_saved(results: Results, for_manual: bool) -> None:
    """Before anything is written: a run that was edited may lack a sample that a table needs."""
    try:
        report(results)
        if for_manual:
            manual.rewritten(results)
    except (ArithmeticError, LookupError, ValueError) as error:
        sys.exit(f"ci/bench: the saved run is incomplete: {error}")


def main() -> None:
    options = parse_options()
    folders = [folder for folder in (options.charts, options.manual and manual.CHARTS) if folder]
    if options.saved:
        check_saved(options.saved, options.manual)
    if folders:
        set_up("bench-charts")
    results = options.saved or measure(options)
    if options.json:
        results.save(options.json)
    print(report(results))
    for folder in folders:
        from . import charts  # only now is matplotlib sure to be there

        charts.draw(results, folder)
    if options.manual:
        manual.rewrite(results)


try:
    main()
except (OSError, ImportError, subprocess.SubprocessError) as error:
    sys.exit(f"\nci/bench: {error}")
except KeyboardInterrupt:
    sys.exit("\nci/bench: interrupted")
