"""The labels of summary rows, and the statistics that each label may stand for."""

import re

import numpy as np

from olsedu.core.types import Array
from olsedu.data.cell_numbers import MAX_SCANNED_CELLS
from olsedu.data.cells import ParsedColumn
from olsedu.data.total_labels import GROUP_TOTAL_LABEL, LABEL_END

# A pattern of the words that name each statistic. The first that occurs in a label applies.
_STATISTIC_WORDS = {
    "dispersion": r"st(?:d|andard)?[. ]*(?:dev(?:iation|p)?(?:\.[sp])?|err(?:or)?)|variance"
    r"|s\.?d|std|s\.?e\.?m?|var(?:\.?[sp])?",
    "median": r"median|q2",
    "quartile": r"quartile|q[13]|[27]5%",
    "minimum": r"min(?:imum)?|low(?:est)?|smallest",
    "maximum": r"max(?:imum)?|high(?:est)?|largest",
    "count": r"counta?|sample size|n",
    "range": r"range",
    "mode": r"mode",
}
_MEAN = r"(?:means?|averages?|avg|moyenne|mittelwert)"

# The maximum attainable score, which a gradebook lists below its header.
FULL_MARKS = re.compile(
    r"(?i)(?:(?:points|marks) (?:possible|available)|possible (?:points|marks)|full marks|out of"
    rf"|max(?:imum|\.)? (?:possible|points|marks?)){LABEL_END}"
)
# Labels that name a statistic, perhaps of a group: 'Mean', 'East Average', 'Weighted mean'.
STATISTIC = re.compile(
    rf"(?i)(?!(?:above|below|low|high)[- ]average)(?:.{{1,40}} )?(?:{_MEAN}|median|variance"
    r"|st(?:d|andard)?[. ]*(?:dev(?:iation|p)?(?:\.[sp])?|error)|sample size|quartile)"
    rf"{LABEL_END}|(?:overall|m(?:in|ax)imum|count){LABEL_END}"
)
# Those of STATISTIC that are also common levels of a category, such as a rating.
POSSIBLE_LEVEL = re.compile(r"(?i)average|overall|m(?:in|ax)imum|count")
# Labels that name a statistic or an observation: Max may be a student, and Q1 a quarter.
POSSIBLE_NAME = re.compile(
    rf"(?i)(?:all|m|{'|'.join(_STATISTIC_WORDS.values())}|{_MEAN} .{{1,40}}"
    rf"|.{{1,40}} (?:count|min|max|varp?)){LABEL_END}"
)
_ANY_LABEL = (GROUP_TOTAL_LABEL, STATISTIC, FULL_MARKS, POSSIBLE_NAME)


def is_summary_label(text: str) -> bool:
    """Return whether text may be the label of a summary row."""
    return any(pattern.fullmatch(text) for pattern in _ANY_LABEL)


def is_possible_name(label: str) -> bool:
    """Return whether a summary label is as likely to be the name of an observation."""
    patterns = GROUP_TOTAL_LABEL, STATISTIC, FULL_MARKS
    return not any(pattern.fullmatch(label) for pattern in patterns)


def find_label_words(column: ParsedColumn) -> set[str]:
    """Return the distinct values of column that may be labels of summary rows."""
    if len(column.words) > MAX_SCANNED_CELLS:  # a quicker test for a column of IDs
        text = "".join(column.words).lower()
        if not any(word in text for word in ("total", "average", "mean")):
            return set()
    return set(filter(is_summary_label, column.words))


def find_labelled_rows(
    column: ParsedColumn, words: set[str], end: int | None = None
) -> dict[int, str]:
    """Return the value of each row before end in which column has one of words."""
    if not words:
        return {}
    return {row: value for row, value in enumerate(column.values[:end].tolist()) if value in words}


def get_statistic_name(label: str) -> str:
    """Return a key of _STATISTIC_WORDS, or "sum or mean" for any other label."""
    words = re.sub(r" ?\(.*\)", "", label.lower())
    if not GROUP_TOTAL_LABEL.fullmatch(label) and not re.search(rf"\b{_MEAN}\b", words):
        for name, pattern in _STATISTIC_WORDS.items():
            if re.search(rf"(?<!\w)(?:{pattern})[.:]?$", words):
                return name
    return "sum or mean"


def compute_statistics(label: str, values: Array) -> list[float]:
    """Return each statistic of values that a row with this label might hold."""
    n = len(values)
    match get_statistic_name(label):
        case "dispersion" if n > 1:
            sd = values.std(ddof=1)
            return [sd, values.std(), sd**2, values.var(), sd / np.sqrt(n)]
        case "median":
            return [np.median(values)]
        case "quartile":  # Excel's QUARTILE.INC and QUARTILE.EXC, then the median of each half
            inclusive = np.quantile(values, [0.25, 0.75], method="linear")
            exclusive = np.quantile(values, [0.25, 0.75], method="weibull")
            halves = np.quantile(values, [0.25, 0.75], method="averaged_inverted_cdf")
            return [*inclusive, *exclusive, *halves]
        case "minimum":
            return [values.min()]
        case "maximum":
            return [values.max()]
        case "count":
            return [n]
        case "range":
            return [np.ptp(values)]
        case "mode":
            distinct, counts = np.unique(values, return_counts=True)
            return list(distinct[counts == counts.max()])
    return [values.sum(), values.mean()]
