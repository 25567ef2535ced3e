"""`HypothesisTest`: an F test of restrictions on a model."""

from collections.abc import Sequence

from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.document.blocks import Block
from olsedu.document.renderable import Renderable
from olsedu.document.steps import Steps
from olsedu.explain.hypotheses import build_test_blocks
from olsedu.explain.notes import format_warnings
from olsedu.regression.f_test import FTest
lazy from olsedu.explain.traces.hypothesis import trace_test


class HypothesisTest(Renderable):
    """An F test, from `fit.test_hypothesis` or `small.anova(large)`."""

    def __init__(self, test: FTest) -> None:
        self._test = test

    @property
    def statistic(self) -> float:
        """F, or nan if it is undefined. For one restriction it is the square of t."""
        return self._test.statistic

    @property
    def p_value(self) -> float:
        """The chance of an F at least this large if the restrictions are true."""
        return self._test.p_value

    @property
    def df(self) -> tuple[int, int]:
        """The degrees of freedom of F: the number of restrictions, and the residual's."""
        return self._test.df

    @property
    def notes(self) -> list[str]:
        """What a reader of the result must know, such as why F is undefined."""
        return format_warnings(self._test.warnings)

    def steps(self, *, digits: int | None = None, max_rows: MaxRows = "auto") -> Steps:
        """Return the work behind F and its p-value. The options are those of `Fit.steps`."""
        with use_trace_options(digits, max_rows):
            return trace_test(self._test)

    def to_blocks(self) -> Sequence[Block]:
        """Return what the test displays by itself: what it tests, F, the p-value and the notes."""
        return build_test_blocks(self._test)
