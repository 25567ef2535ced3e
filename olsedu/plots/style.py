"""What all plots share: colours, axes, users' text as text, and point clouds of any size."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
lazy import matplotlib.pyplot as plt

from olsedu.core.errors import OlseduError
from olsedu.core.text import escape_controls, wrap_words
from olsedu.core.types import Array

BLUE, VERMILION, GREY = "#0072B2", "#D55E00", "#555555"
COLOURS = [BLUE, VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
MARKERS = "os^DvP"
DASHES = ["-", "--", "-.", ":"]
MAX_POINTS = 20_000
MAX_VECTOR_POINTS = 2_000  # more are rasterized, to keep a PDF small
MAX_INSIDE_LEGEND_ENTRIES = 3
MAX_FULL_SIZE_TICKS = 20
MAX_HORIZONTAL_TICK_CHARACTERS = 60
# Characters in a line of each kind of text, on axes of the default size.
X_LABEL_WIDTH, Y_LABEL_WIDTH, TITLE_WIDTH, TICK_WIDTH, LEGEND_WIDTH = 64, 46, 64, 32, 32


class SeriesStyle(NamedTuple):
    """Colour is never the only cue: each series has its own marker too."""

    colour: str
    marker: str


DEFAULT_STYLE = SeriesStyle(BLUE, "o")


def get_series_style(index: int) -> SeriesStyle:
    cycle_count = index // len(COLOURS)  # shifts the markers once the colours repeat
    return SeriesStyle(COLOURS[index % len(COLOURS)], MARKERS[(index + cycle_count) % len(MARKERS)])


def ensure_axes(ax: Axes | None) -> Axes:
    return ax or ensure_panels(None, (1, 1), (7, 4.6), 1)[0]


def ensure_panels(
    axes: object, shape: tuple[int, int], figure_size: tuple[float, float], panel_count: int
) -> list[Axes]:
    """Return `panel_count` of the given axes, or of a new figure's."""
    is_new = axes is None
    if is_new:
        _, axes = plt.subplots(*shape, figsize=figure_size, layout="constrained")
    panels: list[Axes] = list(np.ravel(np.asarray(axes)))
    if len(panels) < panel_count:
        raise OlseduError(f"This plot has {panel_count} panels, so it needs {panel_count} axes.")
    if is_new:
        for unused in panels[panel_count:]:
            unused.set_visible(False)
    return panels[:panel_count]


def wrap_text(text: str, width: int) -> str:
    """Break a user's text between words, so that none of it leaves the figure."""
    lines = wrap_words(escape_controls(text), width)
    return "\n".join(lines)


def label_axes(ax: Axes, x: str = "", y: str = "", title: str = "", subtitle: str = "") -> Axes:
    """A $ in a name is a dollar sign, not the start of mathematics."""
    ax.set_xlabel(wrap_text(x, X_LABEL_WIDTH), parse_math=False)
    ax.set_ylabel(wrap_text(y, Y_LABEL_WIDTH), parse_math=False)
    heading = "\n".join(wrap_text(line, TITLE_WIDTH) for line in (title, subtitle) if line)
    ax.set_title(heading, parse_math=False, loc="left", fontsize="medium")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def label_ticks(ax: Axes, names: Sequence[str], is_vertical: bool = False) -> None:
    """Put the names at 0, 1, 2, …, rotated or shrunk if they would overlap."""
    properties: dict[str, object] = {}
    character_count = len(names) * max(map(len, names))
    if len(names) > MAX_FULL_SIZE_TICKS:
        font_size = max(320 / len(names), 3) * 0.6 + 2
        properties = {"rotation": 0 if is_vertical else 90, "fontsize": font_size}
    elif not is_vertical and character_count > MAX_HORIZONTAL_TICK_CHARACTERS:
        properties = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
    axis = ax.yaxis if is_vertical else ax.xaxis
    labels = [wrap_text(name, TICK_WIDTH) for name in names]
    axis.set_ticks(range(len(names)), labels, minor=False, parse_math=False, **properties)


def add_legend(ax: Axes, entries: Mapping[str, Artist], title: str = "") -> None:
    """A long legend goes beside the plot, so that it hides no data."""
    is_long = len(entries) > MAX_INSIDE_LEGEND_ENTRIES
    legend = ax.legend(
        list(entries.values()),
        [wrap_text(entry, LEGEND_WIDTH) for entry in entries],
        title=wrap_text(title, LEGEND_WIDTH),
        loc="upper left" if is_long else None,
        bbox_to_anchor=(1, 1) if is_long else None,
    )
    for text in [*legend.get_texts(), legend.get_title()]:
        text.set_parse_math(False)


def sample_rows(row_count: int, ax: Axes | None = None) -> Array:
    """Return every row or, of very many, a fixed random sample, which a title on `ax` states."""
    if row_count <= MAX_POINTS:
        return np.arange(row_count)
    if ax:
        title = f"{MAX_POINTS:,} of {row_count:,} points"
        ax.set_title(title, loc="right", fontsize="small", color=GREY)
    return np.random.default_rng(0).choice(row_count, MAX_POINTS, replace=False)


def draw_points(
    ax: Axes,
    x: Array,
    y: Array,
    style: SeriesStyle = DEFAULT_STYLE,
    alpha: float | None = None,
    total_count: int = 0,
) -> None:
    """Points get smaller and fainter as their number, or `total_count` on these axes, grows."""
    count = max(total_count, len(x), 1)
    ax.plot(
        x,
        y,
        linestyle="",
        color=style.colour,
        marker=style.marker,
        markersize=float(np.clip(24 / count**0.3, 2.5, 7)),
        markeredgewidth=0,
        alpha=alpha or float(np.clip(12 / count**0.5, 0.1, 0.9)),
        rasterized=count > MAX_VECTOR_POINTS,
    )


def add_jitter(values: Array, seed: int, amount: float | bool) -> Array:
    """Separate equal values by up to `amount`. True means under half the usual gap between them."""
    if not amount:
        return values
    if amount is True:
        distinct, counts = np.unique(values, return_counts=True)
        frequent = distinct[counts >= counts.mean()]
        gaps = np.diff(frequent if len(frequent) > 1 else [*distinct, *distinct[-1:]])
        amount = min(0.4 * float(np.median(gaps)), 0.08 * float(np.ptp(values)))
    return values + np.random.default_rng(seed).uniform(-amount, amount, len(values))
