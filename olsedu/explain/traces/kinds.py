"""The operations that a trace's steps record, and what every trace shares."""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum, auto
from fractions import Fraction

from olsedu.core.numerals import Number
from olsedu.document.blocks import Block
from olsedu.document.steps import Step
from olsedu.maths import Math, format_fraction, format_math


class StepKind(StrEnum):
    # Sums over the rows
    SUM = auto()
    TERM = auto()
    MEANS = auto()
    DEVIATIONS = auto()
    SUM_OF_PRODUCTS = auto()
    STANDARD_DEVIATIONS = auto()
    Z_PRODUCTS = auto()
    QUADRANTS = auto()
    CORRELATION = auto()
    SLOPE = auto()
    INTERCEPT = auto()
    # Matrices
    DESIGN_MATRIX = auto()
    MATRIX_PRODUCT = auto()
    DOT_PRODUCT = auto()
    AUGMENT = auto()
    SCALE_ROW = auto()
    SUBTRACT_ROW = auto()
    ZERO_PIVOT = auto()
    ELIMINATE_COLUMN = auto()
    MATRIX_ENTRY = auto()
    SWAP_ROWS = auto()
    MATRIX = auto()
    TRANSPOSE = auto()
    MATRIX_SUM = auto()
    MATRIX_DIFFERENCE = auto()
    MATRIX_MULTIPLE = auto()
    DIAGONAL_SUM = auto()
    RREF = auto()
    RANK = auto()
    DETERMINANT = auto()
    ADJUGATE = auto()
    SOLUTION = auto()
    GENERAL_SOLUTION = auto()
    CONTRADICTION = auto()
    SINGULAR = auto()
    NULLSPACE = auto()
    PROJECTION = auto()
    LU = auto()
    ORTHOGONAL_COLUMN = auto()
    GRAM_SCHMIDT = auto()
    INVERSE = auto()
    COEFFICIENTS = auto()
    # Inference
    SSR = auto()
    TSS = auto()
    DEGREES_OF_FREEDOM = auto()
    SIGMA = auto()
    R_SQUARED = auto()
    ADJ_R_SQUARED = auto()
    ROBUST_VARIANCE = auto()
    STD_ERROR = auto()
    T_STATISTIC = auto()
    SLOPES = auto()
    COVARIANCE = auto()
    WALD_STATISTIC = auto()
    F_STATISTIC = auto()
    P_VALUE = auto()
    CRITICAL_VALUE = auto()
    INTERVAL = auto()
    LOG_LIKELIHOOD = auto()
    INFORMATION_CRITERION = auto()
    PREDICTION = auto()
    LEVERAGE = auto()
    MEAN_SQUARE = auto()
    ANOVA_TERM = auto()
    ANOVA_TABLE = auto()
    HYPOTHESIS = auto()
    RESTRICTION_DIFFERENCES = auto()
    SINGLE_RESTRICTION_F = auto()
    WALD_F = auto()
    NESTED_F = auto()
    SAMPLE_CORRELATION = auto()
    CORRELATION_T = auto()
    FISHER_Z = auto()
    CORRELATION_INTERVAL = auto()
    # Diagnostics
    VIF = auto()
    VIF_TABLE = auto()
    LEVERAGES = auto()
    COOKS_DISTANCE = auto()
    COOKS_DISTANCES = auto()
    # Other routes to the coefficients
    GIVEN_STATISTICS = auto()
    RAW_SUMS = auto()
    SLOPE_FROM_SUMS = auto()
    SLOPE_FROM_CORRELATION = auto()
    SLOPE_THROUGH_ORIGIN = auto()
    INTERCEPT_FROM_SUMS = auto()
    INTERCEPT_FROM_MEANS = auto()
    AUXILIARY_REGRESSION = auto()
    PARTIAL_SLOPE = auto()
    PROJECTIONS = auto()
    BACK_SUBSTITUTION = auto()
    STANDARDISE = auto()
    GRADIENT = auto()
    DESCENT_ITERATION = auto()
    DESCENT_PATH = auto()
    UNSTANDARDISE = auto()
    DESCENT_COMPARISON = auto()
    # One column
    MEAN = auto()
    STANDARD_DEVIATION = auto()
    Z_SCORES = auto()

    UNDEFINED = auto()


def create_step(
    kind: StepKind,
    title: str,
    *work: Block,
    operands: Mapping[str, object],
    value: object,
    reason: str = "",
    substeps: Callable[[], Sequence[Step]] | None = None,
) -> Step:
    return Step(title, work, value, reason, substeps, kind=kind, operands=operands)


def create_undefined_step(title: str, *work: Block, reason: str = "") -> Step:
    return create_step(StepKind.UNDEFINED, title, *work, operands={}, value=math.nan, reason=reason)


class UndefinedFigureError(Exception):
    """A trace has reached a figure that does not exist. The fit's warnings say why."""


def require_defined(value: Number | None) -> Fraction:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        raise UndefinedFigureError
    return Fraction(value)


def format_ratio(prefix: str, numerator: str, denominator: str) -> Math:
    """Return `prefix` followed by a fraction, as in 't = β / SE'."""
    fraction = format_fraction(format_math(numerator), format_math(denominator))
    return format_math(prefix + "{}", fraction)
