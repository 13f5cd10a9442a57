# mypy: disable-error-code="import"
"""Draws the charts of whichever sections a run has."""

from math import ceil
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator

from . import latency, memory, overview, sizes, throughput
from .catalog import LIMIT, RIVALS, SUBJECT, WORKLOADS
from .results import Case, Results
from .table import counted, number

BEST = "fastest rival"
COLOURS = {
    BEST: "#ed9b1f",
    SUBJECT: "#0b5cad",
    "spinlock": "#d1495b",
    "backoff": "#f0a3ad",
    "mutex": "#8c564b",
    "striped": "#ed9b1f",
    "striped_mutex": "#b5651d",
    LIMIT: "#999999",
    "boost": "#2a9d5c",
    "tbb": "#8e63c9",
    "libcuckoo": "#22b8cf",
    "lfht": "#a8b324",
    "g_dataset": "#333333",
}
OTHER_COLOUR = "#e040a0"
STANDINGS = {"ahead": COLOURS[SUBJECT], "level": "#999999", "behind": "#d1495b"}


def line_style(contender: str) -> dict[str, object]:
    return {
        "label": contender,
        "color": COLOURS.get(contender, OTHER_COLOUR),
        "linewidth": 2.8 if contender == SUBJECT else 1.2,
        "linestyle": "--" if contender == LIMIT else "-",
        "marker": "o",
        "markersize": 3,
        "zorder": 3 if contender == SUBJECT else 2,
    }


def panels(count: int, most_columns: int, title: str, height: float = 2.9) -> tuple[Any, list[Any]]:
    columns = min(count, most_columns)
    rows = ceil(count / columns)
    figure = Figure(figsize=(11, height * rows + 0.9), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def add_legend(figure: Any, axes: Any) -> None:
    figure.get_layout_engine().set(rect=(0, 0, 0.85, 1))
    figure.legend(*axes.get_legend_handles_labels(), loc="center right", frameon=False)


def throughput_chart(results: Results) -> Any:
    section = throughput.SECTION
    names, counts = results.names(section), results.threads(section)
    title = f"Million calls a second against threads ({results.setting['processor']})"
    figure, all_axes = panels(len(names), 5, title, height=2.2)
    lines = {who: [who] for who in (SUBJECT, *throughput.other_builds(results), "spinlock")}
    for name, axes in zip(names, all_axes):
        for label, among in (lines | {BEST: RIVALS}).items():
            found = (throughput.fastest(results, name, threads, among) for threads in counts)
            if cases := [case for case in found if case]:
                rates = [throughput.rate(results, case) for case in cases]
                axes.plot([case.threads for case in cases], rates, **line_style(label))
        axes.set_xscale("log", base=2)
        axes.set_xticks(counts, map(str, counts))
        axes.set(title=name, ylim=(0, None))
        axes.grid(axis="y", alpha=0.3)
    add_legend(figure, all_axes[0])
    return figure


def latency_chart(results: Results) -> Any:
    section = latency.SECTION
    runs = [(name, n) for name in results.names(section) for n in results.threads(section)]
    figure, all_axes = panels(len(runs), 2, "The time of one step, by percentile (lower is better)")
    for (name, threads), axes in zip(runs, all_axes):
        for contender in results.contenders(section):
            case = Case(section, name, contender, threads)
            percentiles = list(results.samples[case])
            times = [results.median(case, at) for at in percentiles]
            axes.plot(percentiles, times, **line_style(contender))
        axes.set(title=f"{name}, {counted(threads, 'thread')}", yscale="log")
        axes.set_yticks([1e2, 1e4, 1e6, 1e8], ["100 ns", "10 µs", "1 ms", "100 ms"])
        axes.minorticks_off()
        axes.tick_params(axis="x", labelsize=9)
        axes.grid(axis="y", alpha=0.3)
    add_legend(figure, all_axes[0])
    return figure


def memory_chart(results: Results) -> Any:
    figure, all_axes = panels(2, 2, memory.footprint_title(results))
    names = results.contenders(memory.SECTION)
    for measure, title, axes in zip(memory.MEASURES, ["in use from malloc", "resident"], all_axes):
        held = [memory.footprint(results, name, measure) for name in names]
        colours = [COLOURS.get(name, OTHER_COLOUR) for name in names]
        bars = axes.barh(names, [size or 0 for size in held], color=colours)
        labels = ["own allocator" if size is None else number(size) for size in held]
        axes.bar_label(bars, labels, padding=3)
        axes.set(title=title, xmargin=0.12)
        axes.invert_yaxis()
    all_axes[1].sharex(all_axes[0])
    all_axes[0].autoscale(axis="x")
    return figure


def keys_chart(results: Results) -> Any:
    title = "Resident bytes an object, by its number of keys (lower is better)"
    figure, (axes,) = panels(1, 1, title, height=2.6)
    curves = memory.by_keys(results)
    for contender, curve in curves.items():
        axes.plot(list(curve), list(curve.values()), **line_style(contender))
    axes.set(xticks=list(curves[SUBJECT]), xlabel="keys", ylim=(0, None))
    axes.grid(axis="y", alpha=0.3)
    add_legend(figure, axes)
    return figure


def sizes_chart(results: Results) -> Any:
    timed = results.threads(sizes.SECTION)[:2] if sizes.curve(results, "get", SUBJECT) else []
    title = f"Gets and memory, by the number of objects ({results.setting['processor']})"
    figure, (*rate_axes, memory_axes) = panels(len(timed) + 1, 3, title, height=2.7)
    for who in results.contenders(sizes.SECTION):
        for threads, axes in zip(timed, rate_axes):
            cases = sizes.curve(results, "get", who, threads)
            rates = [throughput.rate(results, case) for case in cases.values()]
            axes.plot(list(cases), rates, **line_style(who))
            axes.set(title=f"million gets a second, {counted(threads, 'thread')}")
        curve = sizes.bytes_each(results, who)
        memory_axes.plot(list(curve), list(curve.values()), **line_style(who))
    memory_axes.set(title="resident bytes an object", ylim=(0, None))
    for axes in rate_axes:
        axes.set(yscale="log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
    for axes in *rate_axes, memory_axes:
        axes.set(xscale="log", xlabel="objects")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(axis="y", alpha=0.3)
    add_legend(figure, memory_axes)
    return figure


def headline_chart(results: Results) -> Any:
    names, counts = results.names(throughput.SECTION), overview.shown_threads(results)
    figure = Figure(figsize=(11, 1.4 + 0.25 * len(names)), layout="constrained")
    figure.suptitle(
        "libassoc's throughput as a multiple of the fastest rival's, which each bar names\n"
        f"({results.setting['processor']}; bars to the left are losses)"
    )
    (all_axes,) = figure.subplots(1, len(counts), sharex=True, sharey=True, squeeze=False)
    every_lead = [1.0]
    for threads, axes in zip(counts, all_axes):
        for name, (lead, rival) in throughput.over_rivals(results, threads).items():
            row, colour = names.index(name), STANDINGS[overview.standing(lead)]
            axes.barh(row, lead - 1, 0.7, left=1, color=colour)
            label = f" {number(lead)}x  {rival}"
            axes.text(max(lead, 1), row, label, va="center", fontsize=8.5)
            every_lead.append(lead)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(title=counted(threads, "thread"), xscale="log")
    least, most, ticks = min(every_lead) / 1.1, max(every_lead), [0.2, 0.5, 1, 2, 5, 10, 20]
    first = all_axes[0]
    first.set_xticks(ticks, [f"{tick:g}x" for tick in ticks])
    first.set_yticks(range(len(names)), [f"{name}: {WORKLOADS[name].title}" for name in names])
    first.tick_params(axis="y", labelsize=9)
    first.set(xlim=(least, most * (most / least) ** 0.9), ylim=(len(names) - 0.4, -0.6))
    first.minorticks_off()
    return figure


def draw(results: Results, folder: Path) -> None:
    rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
    charts = {
        throughput.SECTION: throughput_chart,
        sizes.SECTION: sizes_chart,
        latency.SECTION: latency_chart,
        memory.SECTION: memory_chart,
    }
    charts = {name: chart for name, chart in charts.items() if results.cases(name)}
    if memory.by_keys(results):
        charts["keys"] = keys_chart
    if set(RIVALS) & set(results.contenders(throughput.SECTION)):
        charts["headline"] = headline_chart
    folder.mkdir(exist_ok=True)
    for name, chart in charts.items():
        chart(results).savefig(folder / f"{name}.png", dpi=100)
