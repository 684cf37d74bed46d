"""A plot with its sentence, and a table of bounded length, as parts of the page."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from framasi_lab.analysis import charts
from framasi_lab.analysis.charts import MOST_PANELS, Panel
from framasi_lab.reports.page import Cell, Html, Numeral, figure, remark, table

MOST_LINES = 300
_FIGURES = {
    *("p", "Corrected p", "Share", "Equilibrium", "Observed", "By chance", "Blind picks", "Shuffled"),
    *("Mean", "Median", "Least", "Most", "Median, s", "Middle half", "Points"),
}


def plot(
    each: Sequence[Panel], draw: Callable[[Axes, pd.DataFrame], None], inches: float, what: str, reading: str
) -> list[Html]:
    cut = f" The first {MOST_PANELS} of {len(each)} panels are drawn." if len(each) > MOST_PANELS else ""
    return [figure(lambda: charts.panels(each, draw, inches), what), remark(reading + cut, "How to read it.")]


def lines_of(columns: Sequence[str], rows: pd.DataFrame, line: Callable[[Any], list[Cell]]) -> Html:
    cells = [list(map(_aligned, columns, line(row))) for row in rows.head(MOST_LINES).itertuples()]
    # A wide table need not name its only game in every row.
    only_game = columns[0] == "Game" and len(rows) <= MOST_LINES and len({own[0] for own in cells}) == 1
    first = int(only_game and len(columns) > 6)
    lines = table(columns[first:], [own[first:] for own in cells])
    more = remark(f"The CSV file has all {len(rows):,} rows.") if len(rows) > MOST_LINES else ""
    return Html(lines + more)


def _aligned(column: str, cell: Cell) -> Cell:
    if isinstance(cell, int):
        return Numeral(f"{cell:,}")
    return Numeral(cell) if column in _FIGURES and isinstance(cell, str) else cell
