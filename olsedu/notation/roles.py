"""The quantities whose symbols differ between textbooks."""

from enum import StrEnum, auto


class Role(StrEnum):
    """Each value is a key of a notation file's [symbols] table."""

    INTERCEPT = auto()  # the population's parameters
    SLOPE = auto()
    INTERCEPT_ESTIMATE = auto()  # their least-squares estimates
    SLOPE_ESTIMATE = auto()
    INTERCEPT_TRIAL = auto()  # the arguments of the objective
    SLOPE_TRIAL = auto()
    COEFFICIENTS = auto()  # the vector, which takes a subscript for each of several predictors
    COEFFICIENTS_ESTIMATE = auto()
    COEFFICIENTS_TRIAL = auto()
    ERROR = auto()  # takes the subscript i
    RESIDUAL = auto()
    TOTAL_SQUARES = auto()
    EXPLAINED_SQUARES = auto()
    RESIDUAL_SQUARES = auto()
    OBJECTIVE = auto()  # the sum of squared residuals as a function of the trial values
    X_SQUARES = auto()  # Σ(xᵢ − x̄)²
    COVARIANCE = auto()  # of the sample's x and y
    SIGMA_ESTIMATE = auto()
    VARIANCE_ESTIMATE = auto()
    STANDARD_ERROR = auto()  # a function of an estimate
    LEVERAGE = auto()
    EXPECTATION = auto()  # an operator, with its pair of brackets last
    VARIANCE = auto()


class Option(StrEnum):
    """Each value is a key of a notation file's [options] table."""

    STANDARD_ERROR_MAY_USE_SIGMA = auto()  # SE() is written with the true σ as well
    P_COUNTS_INTERCEPT = auto()  # even in n − p − 1, where other books mean the predictors


class CoefficientUse(StrEnum):
    """What α and β stand for in a text, since the default notation writes both uses alike."""

    PARAMETER = auto()
    TRIAL = auto()
