"""What every F test of restrictions on a model has."""

from dataclasses import dataclass

from olsedu.formula.warnings import ResultWarning
from olsedu.regression.distributions import compute_f_p_value
from olsedu.regression.model import LinearModel


@dataclass(frozen=True)
class FTest:
    model: LinearModel  # without the restrictions
    restriction_count: int
    statistic: float  # nan if it is undefined
    warnings: list[ResultWarning]

    @property
    def df(self) -> tuple[int, int]:
        return self.restriction_count, self.model.variation.df_residual

    @property
    def p_value(self) -> float:
        return compute_f_p_value(self.statistic, *self.df)
