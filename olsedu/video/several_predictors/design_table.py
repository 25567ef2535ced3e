"""The first rows of y, X and the residuals, and the sums of products of their columns."""

from collections.abc import Sequence

import numpy as np
from manim import RIGHT, Animation, VGroup

from olsedu.core.numerals import MINUS, Number
from olsedu.core.types import Array
from olsedu.maths import subscript
from olsedu.video.layout import BODY, MIN_FONT_SIZE, Region
from olsedu.video.mobjects.formatting import equals, figure, format_operand
from olsedu.video.mobjects.matrix import MAX_CELL_SIZE, TEXT_WIDTH_FRACTION, Matrix
from olsedu.video.mobjects.text import Formula, Label
from olsedu.video.mobjects.totals import Balance
from olsedu.video.names import DisplayNames
from olsedu.video.symbols import Symbols
lazy from olsedu.api.fit import Fit

MAX_VISIBLE_ROWS = 6
MAX_COLUMN_WIDTH, MAX_X_WIDTH, MATRIX_GAP = 1.75, 4.8, 0.3
BAR_SPACING = 0.4
MAX_NAME_WIDTH = 1.4  # beside a pair of bars
MATRIX_BAND, SUM_ROW = BODY.inset(top=1.35).split_rows(3.3, 1.05)  # below the headers and titles


class DesignTable:
    """The matrices `y`, `X` and `residuals` at the left, which leave `work_area` free.

    Headers that are too long become x₁, x₂ and so on, which `legend` defines.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._x_width = min(MAX_COLUMN_WIDTH, MAX_X_WIDTH / len(fit.terms))  # of one column
        self._y_width = min(MAX_COLUMN_WIDTH, 1.3 * self._x_width)
        (y_header, *self.headers), self.legend = self._choose_headers()
        self._right = BODY.left - MATRIX_GAP + 0.05
        self.y = self._append_matrix(fit.y[:, None], "y", [y_header], self._y_width)
        self.X = self._append_matrix(fit.X, "X", self.headers, self._x_width)
        self.work_area = MATRIX_BAND._replace(left=self._right + MATRIX_GAP)
        symbol = Symbols(fit).residual.typst
        self.residuals = self._append_matrix(
            fit.resid[:, None], symbol, ["residual"], MAX_COLUMN_WIDTH, "residual"
        )
        self.balance_area = MATRIX_BAND._replace(left=self._right + MATRIX_GAP, top=BODY.top)

    def _choose_headers(self) -> tuple[list[str], VGroup]:
        names = DisplayNames(self.fit)
        ones = ["ones"] if self.fit.terms[0] == "(Intercept)" else []
        response, titles = names.response.title, [name.title for name in names.terms[len(ones) :]]
        definitions = {}
        if not _fits_header(response, self._y_width):
            definitions["y"], response = response, ""
        if not all(_fits_header(title, self._x_width) for title in titles):
            symbols = [f"x{subscript(j + 1)}" for j in range(len(titles))]
            definitions.update(zip(symbols, titles, strict=True))
            titles = symbols
        text = ";  ".join(f"{symbol}\xa0is\xa0{title}" for symbol, title in definitions.items())
        legend = Label(text, SUM_ROW.centre, size=0.36, max_height=SUM_ROW.height)
        return [response, *ones, *titles], VGroup(legend)

    def _append_matrix(
        self,
        values: Array,
        title: str,
        headers: list[str],
        column_width: float,
        colour: str = "ink",
    ) -> Matrix:
        """Return the first rows of `values`, to the right of the matrices so far."""
        rows = values[:MAX_VISIBLE_ROWS].tolist()
        if len(values) > MAX_VISIBLE_ROWS:
            rows[-1] = ["⋮"] * values.shape[1]
        left = self._right + MATRIX_GAP
        self._right = left + values.shape[1] * column_width
        region = MATRIX_BAND._replace(left=left, right=self._right)
        return Matrix(rows, region.centre, region.size, title, headers, colour=colour)

    def create_sum(self, first: Array, second: Array, total: Number) -> Formula:
        """Return the first products of two columns, with any weights, and their `total`."""
        columns = [first, second] if self.fit.weights is None else [self.fit.weights, first, second]
        return create_dot_product(columns, total)

    def create_balance(self, j: int, seconds: float) -> tuple[VGroup, Formula, list[Animation]]:
        """Return bars for the products of column j and the residuals, their sum, and the pour."""
        fit = self.fit
        products = fit.X[:, j] * fit.resid * (1 if fit.weights is None else fit.weights)
        row = self.balance_area.split_rows(*[1] * len(fit.terms), gap=0)[j]
        name_area, sign_area, bar_area, zero_area = row.split_columns(1.55, 0.3, 1.6, 0.8, gap=0.08)
        upper_y = row.centre[1] + BAR_SPACING / 2
        scale = bar_area.width / (np.abs(products).sum() / 2 or 1)
        balance = Balance(products, (bar_area.left, upper_y), scale, spacing=BAR_SPACING)
        name = Label(self.headers[j], name_area.centre, size=0.36, room=MAX_NAME_WIDTH, lines=2)
        signs = [
            Formula(sign, (sign_area.centre[0], y), colour="residual")
            for sign, y in (("+", upper_y), ("-", upper_y - BAR_SPACING))
        ]
        zero = Formula("= 0", zero_area.locate_point(1, 0.5), RIGHT, "residual", 0.44)
        pour = balance.pour(np.arange(fit.nobs), self._locate_residuals, seconds)
        return VGroup(balance, name, *signs), zero, pour

    def _locate_residuals(self, rows: Array) -> Array:
        """Return a small box at the right of each row's residual, or of the gap that hides it."""
        heights = self.residuals.heights[np.minimum(rows, len(self.residuals.heights) - 1)]
        corners = np.column_stack([np.full(len(rows), self._right), heights])
        return np.hstack([corners - 0.1, corners + 0.1])


def _fits_header(title: str, column_width: float) -> bool:
    width = min(MAX_NAME_WIDTH, TEXT_WIDTH_FRACTION * column_width)
    return Label(title, size=0.36, room=width, lines=2).font_size >= MIN_FONT_SIZE


def create_dot_product(columns: Sequence[Array], total: Number) -> Formula:
    """Return the first two products of the elements of `columns`, and the `total` of them all."""
    products = [
        " × ".join(map(format_operand, row)) for row in zip(*(c[:2] for c in columns), strict=True)
    ]
    if len(columns[0]) > 2:
        products.append("⋯")
    values = [" + ".join(products), equals(total)]
    return Formula("{} thick {}", SUM_ROW.centre, colour="fit", size=0.46, values=values)


def split_product_band(size: int) -> list[Region]:
    """Return the centred regions of a square matrix of `size` rows, a vector, = and a vector."""
    band, gap, equals_width = MATRIX_BAND.inset(top=-0.5), 0.2, 0.3
    matrix_width = min(10, MAX_CELL_SIZE[0] * size)
    free_width = band.width - matrix_width - equals_width - 3 * gap
    vector_width = min(MAX_CELL_SIZE[0], free_width / 2)
    margin = free_width / 2 - vector_width
    widths = matrix_width, vector_width, equals_width, vector_width
    return band.inset(left=margin, right=margin).split_columns(*widths, gap=gap)


def create_fitted_equation(fit: Fit) -> Label:
    """Return the model with its coefficients, and with every name in full."""
    names, text = DisplayNames(fit), ""
    for term, name in zip(fit.terms, names.terms, strict=True):
        value = fit.exact[term]
        text += f" {MINUS if value < 0 else '+'}\xa0{figure(abs(value))}" if text else figure(value)
        if term != "(Intercept)":
            text += f"\xa0×\xa0{name.title}"
    text = f"predicted {names.response.title} ≈ {text}"
    return Label(text, SUM_ROW.centre, colour="fit", size=0.42, max_height=SUM_ROW.height)
