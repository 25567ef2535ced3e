"""The exceptions that stop the checking of a line."""

from olsedu.core.errors import OlseduError


class UnreadableError(OlseduError):
    """The text is not a line of the notation."""


class UndecidedError(OlseduError):
    """The checker has no rule for the expression."""


class BudgetExceededError(UndecidedError):
    """The computation would exceed the limit on operations or on the size of a number."""


class UndefinedValueError(OlseduError):
    """An expression has no value. The message completes 'it ...', as in 'divides by zero'."""
