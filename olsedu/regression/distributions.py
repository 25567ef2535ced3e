"""The tails of t, F and the normal. scipy is imported only when one is needed."""

from numbers import Real

lazy from scipy.special import fdtrc, ndtri, stdtr, stdtrit

from olsedu.core.errors import OlseduError

DEFAULT_LEVEL = 0.95
MIN_P_VALUE = 1e-300  # a float underflows below this


def compute_t_p_value(t: float, df: int) -> float:
    """Return the probability of a t at least this far from zero, on either side."""
    return float(2 * stdtr(df, -abs(t)))


def compute_t_critical(level: float, df: int) -> float:
    """Return the t* for which P(−t* ≤ T ≤ t*) equals `level`."""
    return float(-stdtrit(df, _compute_tail_area(level)))


def compute_normal_critical(level: float) -> float:
    """Return the z* for which P(−z* ≤ Z ≤ z*) equals `level`."""
    return float(-ndtri(_compute_tail_area(level)))


def _compute_tail_area(level: float) -> float:
    if not isinstance(level, Real) or not 0 < level < 1:
        raise OlseduError(f"level must lie between 0 and 1, such as 0.95 for 95%, not {level!r}.")
    return (1 - float(level)) / 2


def compute_f_p_value(f: float, df_numerator: int, df_denominator: int) -> float:
    """Return the probability of an F at least this large."""
    return float(fdtrc(df_numerator, df_denominator, f))
