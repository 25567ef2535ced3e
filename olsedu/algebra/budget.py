"""Limits on the size of a line and on the computation spent checking it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction

from olsedu.algebra.errors import BudgetExceededError, UnreadableError

MAX_LINE_LENGTH = 1_000  # characters
MAX_LINKS = 12  # relations in one line
MAX_NESTED_POWER = 1_000  # the product of nested exponents
MAX_EXPANDED_SIZE = 20_000  # nodes, once every name is replaced by its definition
MAX_DERIVATIVE_SIZE = 150  # nodes that depend on the variable of differentiation
MAX_BITS = 10_000  # in an intermediate number: about 3,000 decimal digits
MAX_OPERATIONS = 30_000  # for one proof, or for one search for a counterexample

_remaining_operations: ContextVar[float] = ContextVar("remaining_operations", default=float("inf"))


def require_at_most(count: float | Fraction, limit: int, description: str) -> None:
    """Raise UnreadableError if count exceeds limit. description names what is counted."""
    if count > limit:
        raise UnreadableError(f"Too many {description}: the limit is {limit:,}.")


def require_link_count(link_count: int) -> None:
    require_at_most(link_count, MAX_LINKS, "links in the chain")


@contextmanager
def limit_operations(operation_count: int = MAX_OPERATIONS) -> Iterator[None]:
    """Start a new budget. Unlike a timeout, it gives the same verdict on every machine."""
    token = _remaining_operations.set(operation_count)
    try:
        yield
    finally:
        _remaining_operations.reset(token)


def consume_budget(operation_count: int) -> None:
    """Subtract operation_count from the budget; raise BudgetExceededError if it goes negative."""
    _remaining_operations.set(_remaining_operations.get() - operation_count)
    if _remaining_operations.get() < 0:
        raise BudgetExceededError(
            f"Working it out would pass the limit of {MAX_OPERATIONS:,} operations."
        )


def estimate_operation_cost(number: Fraction, power: int = 1) -> int:
    """Return the cost of one operation on number**power, which must fit in MAX_BITS."""
    bits = max(number.numerator.bit_length(), number.denominator.bit_length()) * abs(power)
    if bits > MAX_BITS:
        raise BudgetExceededError(f"A number in it passes the limit of {MAX_BITS:,} binary digits.")
    return 1 + bits // 200
