"""Tests, intervals and likelihoods."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from olsedu.core.reals import compute_log, divide_or_nan, to_float
from olsedu.core.types import Array
from olsedu.regression.covariance import Covariance
from olsedu.regression.distributions import (
    compute_f_p_value,
    compute_t_critical,
    compute_t_p_value,
)
from olsedu.regression.estimates import Estimates
from olsedu.regression.variation import Variation, compute_sequential_squares
from olsedu.regression.wald import compute_wald_statistic


class AnovaRow(NamedTuple):
    term: str
    df: int
    sum_of_squares: Fraction
    f: float
    p_value: float


@dataclass(frozen=True)
class Inference:
    """Each list has an entry for every column of X, with nan for a redundant one."""

    estimates: Estimates
    variation: Variation
    covariance: Covariance

    @cached_property
    def standard_errors(self) -> list[float]:
        errors = self.covariance.standard_errors
        if errors is None:
            return [math.nan] * len(self.estimates.beta)
        return self.estimates.mask_redundant(list(map(to_float, errors)))

    @cached_property
    def t_values(self) -> list[float]:
        """t = β / SE: how many standard errors the coefficient lies from zero."""
        errors = self.covariance.standard_errors
        if errors is None:
            return [math.nan] * len(self.estimates.beta)
        ratios = map(divide_or_nan, self.estimates.beta, errors, strict=True)
        return self.estimates.mask_redundant(list(ratios))

    @cached_property
    def p_values(self) -> list[float]:
        return [compute_t_p_value(t, self.variation.df_residual) for t in self.t_values]

    @np.errstate(all="ignore")  # a figure beyond a float's range has its own warning
    def compute_intervals(self, level: float) -> tuple[Array, Array]:
        """Return the lower and the upper ends of β ± t* × SE."""
        critical = compute_t_critical(level, self.variation.df_residual)
        coefficients, margins = (
            np.array(self.estimates.coefficients),
            critical * np.array(self.standard_errors),
        )
        return coefficients - margins, coefficients + margins

    @cached_property
    def f_statistic(self) -> float:
        """The test that every slope is zero. With robust standard errors it is the Wald test."""
        if self.covariance.robust_kind:
            return divide_or_nan(compute_wald_statistic(self.covariance), self.variation.df_model)
        return self.variation.compute_f(self.variation.ess, self.variation.df_model)

    @property
    def f_p_value(self) -> float:
        variation = self.variation
        return compute_f_p_value(self.f_statistic, variation.df_model, variation.df_residual)

    def compute_anova(self) -> list[AnovaRow]:
        """Return the classical test of what each term adds to those before it."""
        estimates, squares_by_term = self.estimates, dict[str, list[Fraction]]()
        for k in estimates.kept_columns:
            is_leading_intercept = k == 0 and estimates.constant_column == 0
            if not is_leading_intercept:
                term = ":".join(part.node.label for part in estimates.design.column_parts[k])
                squares = compute_sequential_squares(estimates, k)
                squares_by_term.setdefault(term, []).append(squares)
        rows = []
        for term, column_squares in squares_by_term.items():
            df, total = len(column_squares), sum(column_squares, Fraction(0))
            f = self.variation.compute_f(total, df)
            p_value = compute_f_p_value(f, df, self.variation.df_residual)
            rows.append(AnovaRow(term, df, total, f, p_value))
        return rows

    @property
    def log_likelihood(self) -> float:
        """The log-likelihood under normal errors."""
        ssr, n, weights = self.variation.ssr, self.estimates.design.n, self.estimates.weights
        if not ssr:
            return math.nan
        weight_term = 0.0 if weights is None else float(np.log(weights).sum())
        return (weight_term - n * (math.log(2 * math.pi) + compute_log(ssr / n) + 1)) / 2

    @property
    def parameter_count(self) -> int:
        """The coefficients, and σ."""
        return len(self.estimates.kept_columns) + 1

    @property
    def aic(self) -> float:
        return 2 * self.parameter_count - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.estimates.design.n) * self.parameter_count - 2 * self.log_likelihood
