"""A table of text, for a terminal or for Markdown."""

import textwrap
from dataclasses import dataclass


@dataclass
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these are aligned to the left, and the figures after them to the right

    def text(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = [
            "  ".join(
                cell.ljust(width) if column < self.text_columns else cell.rjust(width)
                for column, (cell, width) in enumerate(zip(row, widths))
            ).rstrip()
            for row in [self.header, ["-" * width for width in widths], *self.rows]
        ]
        return "\n".join([textwrap.fill(self.caption, 100), "", *lines])

    def markdown(self) -> str:
        rule = ["---" if i < self.text_columns else "--:" for i in range(len(self.header))]
        lines = [f"| {' | '.join(row)} |" for row in [self.header, rule, *self.rows]]
        return "\n".join([textwrap.fill(self.caption, 100), "", *lines]).lstrip()


def number(value: float) -> str:
    """Three significant digits or more, and never an exponent."""
    return f"{value:,.{0 if abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2}f}"


def scaled(value: float, step: int, units: list[str]) -> tuple[float, str]:
    power = sum(abs(value) >= step**above for above in range(1, len(units)))
    return value / step**power, units[power]


def duration(ns: float) -> str:
    value, unit = scaled(ns, 1000, ["ns", "µs", "ms", "s"])
    return f"{number(value)} {unit}"


def size(count: float) -> str:
    value, unit = scaled(count, 1024, ["B", "KiB", "MiB", "GiB"])
    return f"{value:.0f} {unit}" if value == int(value) else f"{number(value)} {unit}"


def against(measured: float, usual: float) -> str:
    """Two times, and their ratio."""
    ratio = measured / usual
    shown = f"1/{number(1 / ratio)}" if ratio < 0.1 else f"{number(ratio)}x"
    return f"{duration(measured)} / {duration(usual)} = {shown}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
