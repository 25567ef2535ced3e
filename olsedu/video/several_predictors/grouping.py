"""Rows grouped by their value of a term: by its levels, or into low, middle and high ranges."""

from typing import NamedTuple

import numpy as np

from olsedu.core.text import escape_controls, format_list
from olsedu.core.types import Array
from olsedu.video.mobjects.formatting import figure, unquote_term
from olsedu.video.model_terms import ModelTerm, get_levels, is_binary
from olsedu.video.names import DisplayName, DisplayNames
lazy from olsedu.api.fit import Fit

MAX_LEVELS = 6  # that fit in a legend
MAX_PHRASE_LENGTH = 40  # in characters
MIN_LINE_GAP, CROWDED_LINE_GAP = 0.0001, 0.05  # as fractions of the range of y
RANGE_NAMES = {1: ["all"], 2: ["low", "high"], 3: ["low", "middle", "high"]}


class Grouping(NamedTuple):
    """`indices` has each row's group, and `median_rows` each group's row of median value.

    `is_dummy_coded` says that group 0 is the baseline and each other group has a column of X.
    """

    title: str
    labels: list[str]
    indices: Array
    median_rows: Array
    is_dummy_coded: bool = False

    @property
    def masks(self) -> list[Array]:
        """The boolean mask of each group's rows."""
        return [self.indices == index for index in range(len(self.labels))]

    def label_by_median(self, values: Array) -> Grouping:
        """Return the grouping with each range of `values` labelled by its median."""
        labels = list(self.labels)
        for index, mask in enumerate(self.masks):
            if not self.is_dummy_coded and np.ptp(values[mask]):
                labels[index] = f"around {figure(values[self.median_rows[index]])}"
        return self._replace(labels=labels)

    def compute_spans(self, values: Array) -> Array:
        """Return a row for each group, with the least and the greatest of its `values`."""
        return np.array([(values[mask].min(), values[mask].max()) for mask in self.masks])

    def compute_means(self, values: Array) -> Array:
        """Return each group's mean of `values`, which has an element or a row for each row."""
        return np.array([values[mask].mean(axis=0) for mask in self.masks])


def get_term_name(fit: Fit, term: ModelTerm) -> DisplayName:
    """Return the name of the whole of `term`: a category's, and not one of its levels'."""
    names = DisplayNames(fit)
    if get_levels(fit, term):
        return names.categories[list(fit.model.design.levels).index(term.nodes[0])]
    if len(term.columns) == 1:
        return names.terms[term.columns[0]]
    label = unquote_term(fit.labels.format_interaction(term.nodes))
    return DisplayName(label, label)


def format_term_names(fit: Fit, terms: list[ModelTerm], noun: str = "the control") -> str:
    """Return the names of `terms` for a sentence or, if they are too long, `noun` or its plural."""
    text = format_list(get_term_name(fit, term) for term in terms)
    if len(text) <= MAX_PHRASE_LENGTH:
        return text
    return noun if len(terms) == 1 else f"{noun}s"


def group_by_level(fit: Fit, term: ModelTerm) -> Grouping:
    """Group the rows by `term`, which is a category or a 0/1 column."""
    labels = [escape_controls(level) for level in get_levels(fit, term)] or ["0", "1"]
    indices = (fit.X[:, term.columns] @ np.arange(1, len(labels))).astype(int)
    _, first_rows = np.unique(indices, return_index=True)
    return Grouping(get_term_name(fit, term).title, labels, indices, first_rows, True)


def group_rows(fit: Fit, terms: list[ModelTerm]) -> Grouping:
    """Group the rows by one term's levels or values, or else by what `terms` add to ŷ."""
    columns = [j for term in terms for j in term.columns]
    values = fit.X[:, columns[0]]
    is_category = len(terms) == 1 and 0 < len(get_levels(fit, terms[0])) <= MAX_LEVELS
    if is_category or (len(columns) == 1 and is_binary(values)):
        return group_by_level(fit, terms[0])
    if len(columns) == 1:
        indices, median_rows = _split_into_ranges(values)
        labels = [_format_range(values[indices == index]) for index in range(len(median_rows))]
        return Grouping(get_term_name(fit, terms[0]).title, labels, indices, median_rows)
    coefficients = np.array(list(fit.coef.values()))[columns]
    indices, median_rows = _split_into_ranges(fit.X[:, columns] @ coefficients)
    title = f"Prediction from {format_term_names(fit, terms)}"
    return Grouping(title, RANGE_NAMES[len(median_rows)], indices, median_rows)


def _split_into_ranges(values: Array) -> tuple[Array, Array]:
    """Return each row's range, and each range's median row. Equal values share a range."""
    _, indices, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) > 3:
        # Cut after the distinct values that come nearest to a third and two thirds of the rows.
        shares = np.cumsum(counts)[:-1] / len(values)
        cuts = np.unique([np.abs(shares - share).argmin() for share in (1 / 3, 2 / 3)])
        indices = np.searchsorted(cuts, indices)
    sizes = np.bincount(indices)
    return indices, np.argsort(values, kind="stable")[np.cumsum(sizes) - 1 - sizes // 2]


def _format_range(values: Array) -> str:
    low, high = figure(values.min()), figure(values.max())
    return low if low == high else f"{low} to {high}"


def are_lines_crowded(heights: Array, x: Array, y: Array) -> bool:
    """Return whether parallel lines at `heights` need a close-up, on a plot of `y` against `x`.

    That is so if there are several, and they are distinct but close together.
    """
    if len(heights) < 3 or is_binary(x):
        return False
    mean_gap = np.ptp(heights) / (len(heights) - 1)
    return bool(MIN_LINE_GAP * np.ptp(y) < mean_gap < CROWDED_LINE_GAP * np.ptp(y))
