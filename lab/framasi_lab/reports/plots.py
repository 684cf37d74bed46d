"""Plots in the project's look. They are plain figures, which need no screen and leave pyplot alone."""

import contextlib
import contextvars
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from framasi_lab.arrays import Floats

INK, QUIET, LINE, ACCENT, SOFT = "#23253a", "#5d6075", "#e0ddd3", "#3d46c4", "#c9cdf7"
# The accent, and then Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = (ACCENT, "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", INK, "#999933")
WIDE_INCHES, NARROW_INCHES = 9.0, 3.7

_DASHES = ("-", "--", ":", "-.")
_STYLE: Any = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": LINE,
    "axes.labelcolor": QUIET,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": LINE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "framasi",
    "xtick.color": LINE,
    "ytick.color": LINE,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}
_narrow = contextvars.ContextVar("narrow", default=False)


class Plot(Figure):
    def _repr_svg_(self) -> str:
        """Show in a notebook that has not loaded pyplot."""
        return as_svg(self)


@contextlib.contextmanager
def for_phones() -> Iterator[None]:
    """Lay the plots that are made meanwhile out for a narrow screen."""
    token = _narrow.set(True)
    try:
        yield
    finally:
        _narrow.reset(token)


def is_narrow() -> bool:
    return _narrow.get()


def as_svg(figure: Figure) -> str:
    stream = io.StringIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        # Text is kept as text, so the reader's own fonts draw what matplotlib's lacks.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return stream.getvalue()


def bars(names: Sequence[str], values: Floats, label: str, errors: Floats | None = None) -> Figure:
    with _by_name(names, label) as (figure, axes):
        spread = None if errors is None else np.nan_to_num(errors)
        axes.barh(
            range(len(names)), values, 0.68, xerr=spread, color=ACCENT, error_kw={"ecolor": INK, "lw": 1}
        )
    return figure


def distributions(samples: Mapping[str, Floats], label: str) -> Figure:
    """A box for each name, with whiskers to its extremes, and the values as dots while they are few."""
    with _by_name(list(samples), label) as (figure, axes):
        for row, values in enumerate(samples.values()):
            least, low, middle, high, most = np.percentile(values, [0, 25, 50, 75, 100])
            axes.plot([least, most], [row, row], color=QUIET, lw=0.8, zorder=1)
            axes.barh(row, high - low, 0.6, left=low, color=SOFT, zorder=2).patches[0].sticky_edges.x.clear()
            axes.plot([middle, middle], [row - 0.3, row + 0.3], color=ACCENT, lw=2, zorder=4)
            if len(values) <= 30:
                axes.plot(values, np.full(len(values), row), ".", color=INK, ms=3, alpha=0.55, zorder=3)
    return figure


def heat_map(values: Floats, rows: Sequence[str], columns: Sequence[str], label: str) -> Figure:
    """Cells carry their number while it fits. Many names make the text small, and very many are left out."""
    count, narrow = max(len(rows), len(columns)), is_narrow()
    cell = min(0.5, (2.2 if narrow else 6.2) / count)
    size = min(8 if narrow else 10, cell * 62)
    margin = 0.4 + 0.0085 * size * max(len(short(name)) for name in columns)
    with new_figure(cell * len(rows) + margin + 0.8) as (figure, axes):
        colours = LinearSegmentedColormap.from_list("framasi", ["#fbfaf6", SOFT, ACCENT, "#171a55"])
        image = axes.imshow(values, cmap=colours, aspect="auto", interpolation="none")
        if size >= 2:
            axes.set_xticks(range(len(columns)), list(map(short, columns)), rotation=90, fontsize=size)
            axes.set_yticks(range(len(rows)), list(map(short, rows)), fontsize=size)
        axes.xaxis.tick_top()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        for (row, column), value in np.ndenumerate(values) if cell >= 0.22 else ():
            colour = "white" if value > values.min() + 0.49 * np.ptp(values) else INK
            text = f"{value + 0:.{2 if cell > 0.33 else 1}f}" if abs(value) < 100 else f"{value:.3g}"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=min(9, cell * 28))
        bar = figure.colorbar(image, location="bottom", label=label, aspect=40, pad=0.02)
        bar.ax.spines[:].set_visible(False)
    return figure


def lines(
    x: Any, series: Mapping[str, Any], x_label: str, y_label: str, errors: Mapping[str, Any] | None = None
) -> Figure:
    """`errors` draws a band on each side of a line."""
    per_row = 1 if is_narrow() and max(map(len, series)) > 14 else 2 if is_narrow() else 4
    with new_figure((2.6 if is_narrow() else 3.4) + 0.22 * -(-len(series) // per_row)) as (figure, axes):
        drawn = []
        for index, (name, values) in enumerate(series.items()):
            dashes, colour = divmod(index, len(COLOURS))
            drawn += axes.plot(x, values, _DASHES[dashes % len(_DASHES)], color=COLOURS[colour], lw=1.5)
            if errors:
                low, high = values - errors[name], values + errors[name]
                axes.fill_between(x, low, high, color=COLOURS[colour], alpha=0.15, lw=0)
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.margins(x=0)
        axes.grid(axis="y")
        if len(series) > 1:
            figure.legend(
                drawn, [short(name, 36) for name in series], loc="outside lower center", ncols=per_row
            )
    return figure


@contextlib.contextmanager
def new_figure(height_inches: float) -> Iterator[tuple[Figure, Axes]]:
    with mpl.rc_context({**_STYLE, "font.size": 8.5 if is_narrow() else 10}):
        figure = Plot((NARROW_INCHES if is_narrow() else WIDE_INCHES, height_inches), layout="constrained")
        yield figure, figure.add_subplot()


@contextlib.contextmanager
def _by_name(names: Sequence[str], label: str) -> Iterator[tuple[Figure, Axes]]:
    """Axes with a row for each name, the first at the top."""
    with new_figure(0.8 + (0.3 if len(names) < 20 else 0.2) * len(names)) as (figure, axes):
        yield figure, axes
        axes.set_yticks(range(len(names)), list(map(short, names)))
        axes.set(xlabel=label, ylim=(len(names) - 0.4, -0.6))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")


def short(name: str, most: int | None = None) -> str:
    """Cut from the start, since the names of files and their strategies differ at the end."""
    most = most or (22 if is_narrow() else 30)
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= most else "…" + name[1 - most :]
