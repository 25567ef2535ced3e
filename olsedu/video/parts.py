"""The names that a scene file imports. The visual ones are ordinary Manim objects."""

from olsedu.maths import format_math
from olsedu.video.layout import (
    BODY,
    LEFT_HALF,
    MAIN,
    NOTE_FONT_SIZE,
    PANEL,
    RIGHT_HALF,
    TICK_FONT_SIZE,
    TOP_STRIP,
    WIDE,
    Region,
    get_panel_rows,
    locate_panel_row,
)
from olsedu.video.mobjects.axes import axis, categories
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.formatting import equals, figure, short
from olsedu.video.mobjects.matrix import Matrix
from olsedu.video.mobjects.plot import Plot, Space, View, measure_name_margins
from olsedu.video.mobjects.scatter import Scatter, area, fitted_line
from olsedu.video.mobjects.shapes import (
    Arrow,
    Boxes,
    Dashes,
    Dots,
    Lines,
    Patch,
    colour_of,
    outlines,
)
from olsedu.video.mobjects.text import Figure, Formula, Label, Readout
from olsedu.video.mobjects.transitions import Dial, Fade
from olsedu.video.names import DisplayNames
from olsedu.video.requirements import adjustable, predictors
from olsedu.video.stage import Stage
from olsedu.video.symbols import Symbols

__all__ = [
    "BODY",
    "LEFT_HALF",
    "MAIN",
    "NOTE_FONT_SIZE",
    "PANEL",
    "RIGHT_HALF",
    "TICK_FONT_SIZE",
    "TOP_STRIP",
    "WIDE",
    "Arrow",
    "Boxes",
    "Cloud",
    "Dashes",
    "Dial",
    "DisplayNames",
    "Dots",
    "Fade",
    "Figure",
    "Formula",
    "Label",
    "Lines",
    "Matrix",
    "Patch",
    "Plot",
    "Readout",
    "Region",
    "Scatter",
    "Space",
    "Stage",
    "Symbols",
    "View",
    "adjustable",
    "area",
    "axis",
    "categories",
    "colour_of",
    "equals",
    "figure",
    "fitted_line",
    "format_math",
    "get_panel_rows",
    "locate_panel_row",
    "measure_name_margins",
    "outlines",
    "predictors",
    "short",
]
