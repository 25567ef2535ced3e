"""The symbols that a scene shows, in its fit's notation."""

from olsedu.maths import Math, format_math, parse_notation, subscript
from olsedu.notation.roles import Role
lazy from olsedu.api.fit import Fit

TRIAL_ROLES = {
    Role.INTERCEPT_ESTIMATE: Role.INTERCEPT_TRIAL,
    Role.SLOPE_ESTIMATE: Role.SLOPE_TRIAL,
    Role.COEFFICIENTS_ESTIMATE: Role.COEFFICIENTS_TRIAL,
    Role.RESIDUAL_SQUARES: Role.OBJECTIVE,
}


class Symbols:
    """The symbols of the least-squares fit or, with `is_trial`, of a line that is only a guess.

    Each is a formula, which `Formula` and `Readout` typeset and an f-string shows as text.
    """

    def __init__(self, fit: Fit, is_trial: bool = False) -> None:
        self._notation, self._is_trial = fit.notation, is_trial
        self.intercept = self._get_symbol(Role.INTERCEPT_ESTIMATE)
        self.slope = self._get_symbol(Role.SLOPE_ESTIMATE)
        self.coefficients = self._get_symbol(Role.COEFFICIENTS_ESTIMATE)
        self.residual = self._get_symbol(Role.RESIDUAL)
        self.ssr = self._get_symbol(Role.RESIDUAL_SQUARES)
        self.ess = self._get_symbol(Role.EXPLAINED_SQUARES)
        self.tss = self._get_symbol(Role.TOTAL_SQUARES)
        self.standard_error = self._get_symbol(Role.STANDARD_ERROR)
        self.population_slope = self._get_symbol(Role.SLOPE)
        self.error = self._get_symbol(Role.ERROR)
        self.leverage = self._get_symbol(Role.LEVERAGE)
        self.sigma = self._get_symbol(Role.SIGMA_ESTIMATE)

    def format_coefficient(self, j: int) -> Math:
        """Return the symbol for the coefficient of predictor `j` of several, such as β̂₂."""
        return format_math("{}" + subscript(j), self.coefficients)

    def _get_symbol(self, role: Role) -> Math:
        if self._is_trial:
            role = TRIAL_ROLES.get(role, role)
        return parse_notation(self._notation.get_symbol(role))
