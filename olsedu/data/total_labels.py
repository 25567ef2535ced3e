"""The labels that mark a row of totals, in a file or in a frame."""

import re
from typing import Any

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.frames import get_raw_columns
from olsedu.data.literals import quote_text
from olsedu.table import Table, as_array

_SCOPE = r"(?:(?:grand|sub|column|class|overall)[- ]?)?"
LABEL_END = r"[.:]?(?: ?\(.{0,40}\))?"
_SUM = r"(?:tota(?:l|ls|le|al|ux|les|lt)|sums?|summe|somme|suma|(?:ins)?gesamt|итого|合计|合計|Σ|∑)"
TOTAL_LABEL = re.compile(rf"(?i){_SCOPE}{_SUM}{LABEL_END}")
GROUP_TOTAL_LABEL = re.compile(
    rf"(?i){_SCOPE}{_SUM}(?:[ :(.].{{0,40}})?|.{{1,40}} (?:sub)?totals?:?"
)


def reject_totals_row(data: Any, response: Array) -> None:
    """Raise if data, a frame that another library read, ends in a labelled total of response."""
    if isinstance(data, Table) or response.dtype.kind not in "iuf" or len(response) < 3:
        return
    with np.errstate(all="ignore"):
        is_sum = abs(np.nansum(response[:-1], dtype=float) / response[-1] - 1) < 1e-3
    if not is_sum:
        return
    for column in get_raw_columns(data).values():
        for cell in as_array(column).ravel()[-1:]:
            if isinstance(cell, str) and GROUP_TOTAL_LABEL.fullmatch(cell.strip()):
                raise OlseduError(
                    f"The last row, {quote_text(cell)}, is the total of the others, not an "
                    "observation. Remove it, or open the file with ols.read, which leaves it out."
                )
