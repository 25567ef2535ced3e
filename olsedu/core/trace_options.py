"""The `digits` and `max_rows` of the trace that is being built.

They are held in a context variable, as the precision of the `decimal` module is, so the functions
that format a number or a table read them and a trace need not pass them on.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from olsedu.core.errors import OlseduError

type MaxRows = int | Literal["auto"] | None

MAX_TRACE_DIGITS = 15  # a p-value or a logarithm is a float, which has no more


@dataclass(frozen=True)
class TraceOptions:
    """How a trace prints its numbers and its tables.

    Attributes
    ----------
    digits : int or None
        The significant digits of each result. With None, a short exact number is printed whole.
    max_rows : int, "auto" or None
        The most rows that a table prints. With None it prints them all.
    """

    digits: int | None = None
    max_rows: MaxRows = "auto"

    @contextmanager
    def activate(self) -> Iterator[None]:
        """Within the block, `get_trace_options` returns these options."""
        token = _active_options.set(self)
        try:
            yield
        finally:
            _active_options.reset(token)


DEFAULT_OPTIONS = TraceOptions()
_active_options = ContextVar("trace_options", default=DEFAULT_OPTIONS)


def get_trace_options() -> TraceOptions:
    return _active_options.get()


def use_trace_options(
    digits: int | None = None, max_rows: MaxRows = "auto"
) -> AbstractContextManager[None]:
    """Return a context in which a user's `digits` and `max_rows` are active."""
    return parse_trace_options(digits, max_rows).activate()


def parse_trace_options(digits: int | None, max_rows: MaxRows) -> TraceOptions:
    """Validate a user's options. One that has its default keeps the active value."""
    enclosing = get_trace_options()
    digits = enclosing.digits if digits is None else _validate_digits(digits)
    is_automatic = isinstance(max_rows, str) and max_rows == "auto"
    max_rows = enclosing.max_rows if is_automatic else _validate_max_rows(max_rows)
    return TraceOptions(digits, max_rows)


def _validate_digits(digits: object) -> int:
    count = _to_count(digits)
    if count is None or count > MAX_TRACE_DIGITS:
        raise OlseduError(
            f"digits must be an integer from 1 to {MAX_TRACE_DIGITS}; got {digits!r}. "
            "It counts significant digits."
        )
    return count


def _validate_max_rows(max_rows: object) -> int | None:
    count = _to_count(max_rows)
    if count is None and max_rows is not None:
        raise OlseduError(
            f"max_rows must be a positive integer, or None for every row; got {max_rows!r}."
        )
    return count


def _to_count(value: object) -> int | None:
    """Return `value` as an int if it is a positive integer, and otherwise None."""
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) > 0:
        return int(value)
    return None
