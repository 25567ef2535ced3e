"""The registry of student mistakes: each identifier, its description and where it is used.

How to detect a mistake, and the feedback on it, depend on the exercise and are defined with it.
"""

from enum import Flag, StrEnum, auto
from typing import Self


class MistakeScope(Flag):
    """Where a mistake is used."""

    CALCULATION = auto()  # diagnosed in a numeric answer
    DERIVATION = auto()  # diagnosed in a line of algebra
    INJECTED = auto()  # introduced into a line for the "error" form of an exercise


CALCULATION, DERIVATION, INJECTED = MistakeScope


class MistakeId(StrEnum):
    """A value of `Verdict.mistake`. It compares, prints and serialises as its string.

    The strings are stable: teachers' scripts and spreadsheets depend on them.
    """

    description: str
    scope: MistakeScope

    def __new__(cls, identifier: str, description: str, scope: MistakeScope) -> Self:
        member = str.__new__(cls, identifier)
        member._value_ = identifier
        member.description = description
        member.scope = scope
        return member

    def __repr__(self) -> str:
        return repr(self.value)

    # Sums
    N_VERSUS_N_MINUS_1 = (
        "n-versus-n-minus-1",
        "Divided by n for n − 1, or the reverse",
        CALCULATION | DERIVATION | INJECTED,
    )
    SQUARE_OF_SUM = ("square-of-sum", "Mixed up Σx² and (Σx)²", CALCULATION | DERIVATION | INJECTED)
    PRODUCT_OF_SUMS = (
        "product-of-sums",
        "Mixed up Σxy and ΣxΣy",
        CALCULATION | DERIVATION | INJECTED,
    )
    SUM_OF_CONSTANT = ("sum-of-constant", "Took Σα to be α", CALCULATION | DERIVATION)
    TAKEN_OUT_OF_SUM = (
        "taken-out-of-sum",
        "Took a factor with an index out of its sum",
        CALCULATION | DERIVATION,
    )
    CANCELLED_ACROSS_SUMS = (
        "cancelled-across-sums",
        "Cancelled xᵢ between two sums",
        CALCULATION | DERIVATION,
    )

    # Signs and factors
    CHAIN_RULE_SIGN = ("chain-rule-sign", "Lost the sign in the chain rule", DERIVATION)
    CHAIN_RULE_FACTOR = ("chain-rule-factor", "Lost the xᵢ in the chain rule", DERIVATION)
    RESIDUAL_SIGN = ("residual-sign", "Took predicted minus actual", CALCULATION | DERIVATION)
    LOST_SIGN = ("lost-sign", "Lost another sign", CALCULATION | INJECTED)
    LOST_FACTOR = ("lost-factor", "Dropped a factor of a product", INJECTED)

    # The line
    X_ON_Y = ("x-on-y", "Regressed x on y", CALCULATION | DERIVATION)
    UPSIDE_DOWN = ("upside-down", "Found Sxx / Sxy", CALCULATION)
    SWAPPED_SLOPE_INTERCEPT = (
        "swapped-slope-intercept",
        "Exchanged α and β",
        CALCULATION | DERIVATION,
    )
    NO_COLUMN_OF_ONES = (
        "no-column-of-ones",
        "Left the column of ones out of X",
        CALCULATION | DERIVATION,
    )
    NOT_CENTRED = ("not-centred", "Did not subtract the means", CALCULATION)
    NO_INTERCEPT = ("no-intercept", "Left the intercept out of a prediction", CALCULATION)
    INTERCEPT_IN_DIFFERENCE = (
        "intercept-in-difference",
        "Added the intercept to a difference",
        CALCULATION,
    )

    # Matrices
    INVERSE_OF_X = ("inverse-of-x", "Used X⁻¹y", CALCULATION | DERIVATION)
    REVERSED_PRODUCT = (
        "reversed-product",
        "Multiplied matrices in the wrong order",
        CALCULATION | DERIVATION | INJECTED,
    )
    INVERTED_EACH_ENTRY = ("inverted-each-entry", "Inverted a matrix entry by entry", CALCULATION)
    NO_DETERMINANT = ("no-determinant", "Did not divide by the determinant", CALCULATION)
    DIAGONAL_NOT_SWAPPED = (
        "diagonal-not-swapped",
        "Did not swap the diagonal of a 2 × 2 inverse",
        CALCULATION,
    )

    # Correlation and R²
    VARIANCE_FOR_SD = (
        "variance-for-sd",
        "Used the variance for the standard deviation",
        CALCULATION,
    )
    NOT_STANDARDISED = ("not-standardised", "Used deviations for Z-scores", CALCULATION)
    SLOPE_FOR_R = ("slope-for-r", "Gave the slope for r", CALCULATION)
    R_OR_R_SQUARED = ("r-or-r-squared", "Mixed up r and r²", CALCULATION)
    NOT_SQUARED = ("not-squared", "Left out a square", CALCULATION | INJECTED)
    EXPLAINED_FOR_RESIDUAL = (
        "explained-for-residual",
        "Gave the explained sum of squares for SSR",
        CALCULATION,
    )
    UNEXPLAINED_SHARE = ("unexplained-share", "Gave SSR / TSS for R²", CALCULATION)

    # Dummies
    DUMMY_TRAP = ("dummy-trap", "Gave every group a dummy", CALCULATION)
    OVERALL_MEAN = ("overall-mean", "Took the mean of all rows as the intercept", CALCULATION)
    WRONG_BASELINE = ("wrong-baseline", "Measured from the wrong group", CALCULATION)

    # Rounding and earlier answers
    ROUNDED_EARLY = ("rounded-early", "Worked from a rounded value", CALCULATION)
    ROUNDED_TOO_FAR = ("rounded-too-far", "Gave too few digits", CALCULATION)
    FOLLOW_THROUGH = (
        "follow-through",
        "Used the right method on an earlier wrong answer",
        CALCULATION,
    )
