"""What a Matrix returns or raises, other than a Matrix. Each has the steps that led to it."""

from collections.abc import Sequence
from typing import Self

from olsedu.core.errors import OlseduError
from olsedu.core.exact_number import ExactNumber
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.document.blocks import Block
from olsedu.document.renderable import Renderable
from olsedu.document.steps import Steps
from olsedu.explain.traces.matrices.history import Computation
lazy from olsedu.explain.traces.matrices.registry import trace_computation


class Traceable:
    """A result that can show how it was computed."""

    _computation: Computation

    def steps(self, *, digits: int | None = None, max_rows: MaxRows = "auto") -> Steps:
        """Return the work behind this result.

        One operation is shown in full. Several are a step each, which `.steps()` opens in turn.

        Parameters
        ----------
        digits : int, optional
            The significant digits of each result, from 1 to 15. By default a short number is exact.
        max_rows : int or None, optional
            The most rows of a matrix to print, or None for every row and every column.
        """
        with use_trace_options(digits, max_rows):
            return self._build_trace()

    def _build_trace(self) -> Steps:
        return trace_computation(self._computation)

    def _attach_history(self, computation: Computation) -> Self:
        self._computation = computation
        return self


class TracedFraction(Traceable, ExactNumber):
    """An exact Fraction, with `steps()`."""

    # Fraction's own methods would copy the number without its history.
    __copy__ = __deepcopy__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[object, ...]:
        return TracedFraction, self.as_integer_ratio(), vars(self)


class TracedInteger(Traceable, int):
    """An int, with `steps()`."""


class Factorization[Factor: Renderable](Traceable, Renderable, tuple[Factor, ...]):
    """A tuple of matrices to unpack, with `steps()`."""

    def to_blocks(self) -> Sequence[Block]:
        """Return each factor."""
        return [block for factor in self for block in factor.to_blocks()]

    def to_dict(self) -> dict[str, Factor]:
        """Return each factor by its letter."""
        return dict(zip(self._computation.factors, self, strict=True))


class UnsolvableError(Traceable, OlseduError):
    """There is no inverse, or no single solution. `steps()` shows the work that finds this out."""

    def _build_trace(self) -> Steps:
        return trace_computation(self._computation, has_failed=True)
