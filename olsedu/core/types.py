"""Type aliases."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]  # of any dtype, including Python objects such as Fraction
PathLike = str | os.PathLike[str]

type JsonValue = bool | int | float | str | Sequence[JsonValue] | Mapping[str, JsonValue] | None
type JsonObject = dict[str, JsonValue]
