"""The range and the ticks of one axis."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from olsedu.core.numerals import MINUS
from olsedu.core.types import Array
from olsedu.video.mobjects.formatting import format_power_of_ten, unquote_term
from olsedu.video.names import DisplayName

MAX_TICK_LENGTH = 6  # in characters
UNIT_NAMES = {3: "thousands", 6: "millions", 9: "billions", -3: "thousandths", -6: "millionths"}


class AxisScale(NamedTuple):
    """A name, the values at the two ends, and the label of each tick by its value."""

    name: str
    low: float
    high: float
    ticks: dict[float, str]
    unit: str = ""  # a suffix for the name, such as " (millions)"

    @property
    def title(self) -> str:
        """The name with its suffix."""
        return self.name + self.unit

    def share(self, value: ArrayLike) -> Array:
        """Return the position of `value` along the axis: 0 at `low` and 1 at `high`."""
        return np.asarray((np.asarray(value) - self.low) / (self.high - self.low))


def axis(
    name: str | DisplayName, *values: ArrayLike, pad: float = 0.07, most: int = 7
) -> AxisScale:
    """Return an axis that spans `values`, with at most `most` ticks at round numbers.

    `pad` is the margin at each end, as a fraction of the range of `values`.
    """
    low = min(float(np.asarray(array).min()) for array in values)
    high = max(float(np.asarray(array).max()) for array in values)
    is_constant = high - low <= 1e-14 * abs(high)
    margin = (abs(high) / 10 or 1) if is_constant else pad * (high - low)
    low, high = low - margin, high + margin
    ticks, step = _choose_ticks(low, high, max_count=most)
    labels, unit = _label_ticks(ticks, step)
    labels_by_value = dict(zip(map(float, ticks), labels, strict=True))
    suffix = f" ({unit})" if unit else ""
    return AxisScale(_format_title(name), low, high, labels_by_value, suffix)


def categories(name: str | DisplayName, levels: Sequence[str]) -> AxisScale:
    """Return an axis with `levels` at 0, 1, 2 and so on."""
    return AxisScale(_format_title(name), -0.5, len(levels) - 0.5, dict(enumerate(levels)))


def _format_title(name: str | DisplayName) -> str:
    return name.title if isinstance(name, DisplayName) else unquote_term(name)


def _choose_ticks(low: float, high: float, max_count: int) -> tuple[list[Decimal], Decimal]:
    """Return the ticks and their step: the smallest round step that gives `max_count` or fewer."""
    exponent = math.floor(math.log10(high - low)) - 1
    # A step of 25 needs an extra digit, so it is for axes where 50 would leave too few ticks.
    multiples = (1, 2, 5, 10, 20, 25, 50) if max_count < 5 else (1, 2, 5, 10, 20, 50)
    for multiple in multiples:
        step = Decimal(multiple).scaleb(exponent)
        indices = range(math.ceil(Decimal(low) / step), math.floor(Decimal(high) / step) + 1)
        if len(indices) <= max_count:
            break
    return [index * step for index in indices], step


def _label_ticks(ticks: list[Decimal], step: Decimal) -> tuple[list[str], str]:
    """Return the labels and their unit. Long labels are shortened by an offset, then a scale."""
    units = []
    if _has_long_label(ticks) and abs(ticks[0]) > 1000 * step:  # as with timestamps
        units.append(f"above {ticks[0].normalize():,f}".replace("-", MINUS))
        ticks = [tick - ticks[0] for tick in ticks]
    if _has_long_label(ticks):
        exponent = 3 * (max(map(abs, ticks)).adjusted() // 3)
        units.insert(0, UNIT_NAMES.get(exponent, format_power_of_ten(exponent)))
        ticks = [tick.scaleb(-exponent) for tick in ticks]
    return _format_ticks(ticks), " ".join(units)


def _has_long_label(ticks: list[Decimal]) -> bool:
    return any(len(label) > MAX_TICK_LENGTH for label in _format_ticks(ticks))


def _format_ticks(ticks: list[Decimal]) -> list[str]:
    """Format every tick with the same number of decimal places."""
    exponents = [int(tick.normalize().as_tuple().exponent) for tick in ticks]
    decimal_places = -min([0, *exponents])
    separator = "," if any(abs(tick) >= 10_000 for tick in ticks) else ""
    return [f"{tick:{separator}.{decimal_places}f}".replace("-", MINUS) for tick in ticks]
