"""Inferring a line's setting from its symbols: X may be a column, a variable or a matrix."""

from functools import cached_property
from itertools import pairwise

from olsedu.algebra.syntax.names import (
    AUXILIARY_COLUMNS,
    BLOCK_LABELS,
    TWO_PREDICTOR_NUMBERS,
    create_unresolved_name,
)
from olsedu.algebra.syntax.tree import (
    BINDERS,
    POPULATION_OPERATORS,
    ROW_SUMS,
    TWO_PREDICTOR_SETTINGS,
    Expression,
    N,
    Operator,
    Setting,
    add_terms,
    create_number,
)
from olsedu.notation.convention import Notation
from olsedu.notation.roles import Option, Role

MATRIX_OPERATORS = {
    Operator.TRANSPOSE,
    Operator.ARRAY,
    Operator.MATRIX,
    Operator.DETERMINANT,
    Operator.TRACE,
    Operator.NORM,
}
SIMPLE_REGRESSION_NAMES = {"alpha_hat", "r", "SST", "ESS", "R2", "F_", "MSR_", "R2_adj_"}
SIMPLE_REGRESSION_NAMES |= {"y_hat_h_", "y_hat_0_", *TWO_PREDICTOR_NUMBERS}
SAMPLE_NAMES = {"n", "beta_hat", "beta_hat_2", "sigma_hat_", "df_"}
SAMPLE_OPERATORS = {Operator.MEAN, Operator.STANDARD_ERROR, Operator.ESTIMATED_COVARIANCE}
TWO_PREDICTOR_NAMES = {"beta_2", "beta_hat_2", *TWO_PREDICTOR_NUMBERS, *AUXILIARY_COLUMNS}
TWO = create_number(2)


class LineFeatures:
    """The properties of a parsed line that decide its setting."""

    def __init__(self, line: Expression, notation: Notation) -> None:
        self.line = line
        self.notation = notation
        self.nodes = list(line.iter_nodes())
        self.unresolved = list_unresolved_names(line)
        self.moments = _list_moments(line)
        self.has_errors = "epsilon" in line.names | self.unresolved
        self.has_expectation = Operator.EXPECTATION in line.operators

    @cached_property
    def has_rows(self) -> bool:
        return Operator.SUM in self.line.operators or any(
            node.operator is Operator.NAME and (node.index or node.label in SIMPLE_REGRESSION_NAMES)
            for node in _remove_constants(self.line).iter_nodes()
        )

    @cached_property
    def has_sample(self) -> bool:
        has_names = _remove_constants(self.line).names & SAMPLE_NAMES
        has_ssr = any(node.operator is Operator.CALL and "SSR" in node.label for node in self.nodes)
        return bool(self.has_rows or has_names or has_ssr or self.line.operators & SAMPLE_OPERATORS)

    @cached_property
    def moment_variables(self) -> set[str]:
        """The names without an index in the arguments of moments, in lower case."""
        return {label.lower() for label in list_unresolved_names(add_terms(self.moments))}

    @cached_property
    def has_distinct_trials(self) -> bool:
        """Whether the notation keeps its parameters' symbols for parameters alone."""
        return self.notation.get_symbol(Role.SLOPE_TRIAL) != self.notation.get_symbol(Role.SLOPE)

    @cached_property
    def has_true_standard_errors(self) -> bool:
        """Whether SE() is written with σ here, as some notations allow, and not with σ̂."""
        has_sigma = "sigma" in self.line.names or bool(self.moments)
        return (
            Option.STANDARD_ERROR_MAY_USE_SIGMA in self.notation.options
            and Operator.STANDARD_ERROR in self.line.operators
            and has_sigma
            and "sigma_hat_" not in self.line.names
        )

    @cached_property
    def has_only_variables(self) -> bool:
        """Whether it is built from the random variables X, Y and Z and constants, as aX + b is."""
        is_matrix = self.line.operators & MATRIX_OPERATORS or any(map(_is_x_times_beta, self.nodes))
        has_variables = bool(self.unresolved) and self.unresolved <= {"X", "Y", "Z"}
        has_coefficients = Operator.SLOPE in self.line.operators
        return has_variables and not (is_matrix or has_coefficients or self.has_sample)

    @cached_property
    def has_random_rows(self) -> bool:
        """Whether Xᵢ and Yᵢ are random variables, as in β₁ = cov(Xᵢ, Yᵢ) / var(Xᵢ)."""
        return (
            self.has_distinct_trials
            and Operator.PARAMETER in self.line.operators
            and self.line.operators.isdisjoint({*ROW_SUMS, Operator.CONDITIONAL})
            and self.line.names <= {"x", "y", "epsilon", "alpha", "beta"}
            and any(moment.names == {"x"} for moment in self.moments)
            and any("y" in moment.names for moment in self.moments)
        )

    @cached_property
    def is_population_regression(self) -> bool:
        """Whether it relates moments of X and Y to the parameters: β₁ = Cov(X, Y) / Var(X)."""
        if self.has_random_rows:
            return True
        if self.has_sample or not {"x", "y"} <= self.moment_variables or self.line.has_derivative:
            return False
        has_numbered_parameter = any(
            node.operator is Operator.PARAMETER and Operator.SLOPE in node.operators
            for node in self.nodes
        )
        has_variables = self.has_distinct_trials or self.has_expectation or "X" in self.unresolved
        has_model = self.has_errors or "sigma" in self.line.names
        return (has_numbered_parameter and (has_variables or has_model)) or self.has_errors


def infer_setting(features: LineFeatures, default: Setting) -> Setting:
    """Return the setting that the line implies, or else default."""
    line = features.line
    if line.names & BLOCK_LABELS and not features.has_rows:
        return Setting.MATRIX
    setting = _infer_matrix_setting(features, default) or _infer_scalar_setting(features, default)
    has_two_predictors = Operator.SECOND_X in line.operators or line.names & TWO_PREDICTOR_NAMES
    if has_two_predictors or default.has_two_predictors:
        return TWO_PREDICTOR_SETTINGS.get(setting, setting)
    return setting


def list_unresolved_names(node: Expression) -> set[str]:
    return {leaf.label for leaf in node.iter_nodes() if leaf.operator is Operator.UNRESOLVED_NAME}


def has_terms(line: Expression, *terms: Expression) -> bool:
    """Whether one sum in line has all of terms."""
    return any(
        node.operator is Operator.ADD and set(terms) <= set(node.args)
        for side in line.args
        for node in side.iter_nodes()
    )


def _infer_matrix_setting(features: LineFeatures, default: Setting) -> Setting | None:
    line = features.line
    has_scalars = (
        features.has_rows
        or Operator.SLOPE in line.operators
        or ("alpha" in line.names and not has_transposed_label(line, "alpha"))
    )
    # An X outside every sum is the design matrix, unless the line uses it as a variable.
    is_x_variable = has_scalars or default is Setting.POPULATION
    if features.moments and not any(map(_is_x_times_beta, features.nodes)):
        is_x_variable = True
    has_design_matrix = "X" in _find_unbound_names(line) and not is_x_variable
    is_default = default.has_matrices and not features.has_rows
    if not (line.operators & MATRIX_OPERATORS or has_design_matrix or is_default):
        return None
    # n − 2 and tr(H) = 2 count the columns of X.
    has_two_columns = has_terms(line, N, -TWO) or (
        Operator.TRACE in line.operators and TWO in line.args
    )
    is_mixed = has_scalars or Operator.MATRIX in line.operators or "J" in line.names
    return Setting.DESIGN if is_mixed or has_two_columns or default.is_design else Setting.MATRIX


def has_transposed_label(line: Expression, label: str) -> bool:
    """Whether the name with label is itself transposed, as in a′β."""
    return any(
        node.operator is Operator.TRANSPOSE
        and node.args[0].names == {label}
        and all(len(inner.args) <= 1 for inner in node.iter_nodes())
        for node in line.iter_nodes()
    )


def _infer_scalar_setting(features: LineFeatures, default: Setting) -> Setting:
    line, moments = features.line, features.moments
    has_sigma = "sigma" in line.names
    has_fixed_x = (
        bool({"x", "X"} & _find_unbound_names(line)) and "x" not in features.moment_variables
    )
    if features.has_expectation and has_fixed_x and Operator.PARAMETER in line.operators:
        return Setting.MODEL  # E(Y) = β₀ + β₁X
    if Operator.CONDITIONAL in line.operators or features.has_true_standard_errors:
        return Setting.MODEL
    if Operator.POPULATION_MOMENT in line.operators or features.is_population_regression:
        return Setting.POPULATION

    capitals = features.unresolved & {"X", "Y", "Z"}
    has_variables = bool(features.moment_variables - {"e", "y_hat"})
    # The variance of a statistic of the whole sample, such as β̂, is over repeated samples.
    has_statistics = features.has_sample or (not has_variables and _has_latin_slope(moments))
    index_counts = {len(add_terms(node.args).free_indices) for node in moments}
    has_sampling_moment = (has_statistics and 0 in index_counts) or 2 in index_counts
    implies_errors = (features.has_expectation and features.has_sample and not has_variables) or (
        moments and has_sigma and not capitals and features.moment_variables != {"x"}
    )
    if features.has_errors or implies_errors or has_sampling_moment:
        return Setting.MODEL
    if default.is_model and not capitals:
        return Setting.MODEL

    has_mse = not features.has_sample and any(
        node.operator is Operator.CALL and node.label == "MSE" for node in features.nodes
    )
    is_population = default is Setting.POPULATION or (moments and (capitals or has_sigma))
    if features.has_expectation or "rho" in line.names or has_mse:
        return Setting.POPULATION
    return Setting.POPULATION if is_population and not features.has_sample else Setting.SAMPLE


def _list_moments(node: Expression) -> list[Expression]:
    """Return the nodes such as Var(u), whose meaning depends on the setting."""
    if node.operator is Operator.DESCRIPTIVE:
        return []
    moments = [node] if node.operator in POPULATION_OPERATORS else []
    return moments + [moment for arg in node.args for moment in _list_moments(arg)]


def _has_latin_slope(moments: list[Expression]) -> bool:
    """Whether a coefficient spelled without a hat, as b is, stands in a moment as an estimate."""
    return any(
        node.operator is Operator.ESTIMATE
        or (node.operator is Operator.TRIAL and node.args[0].label != "alpha")
        for node in add_terms(moments).iter_nodes()
    )


def _remove_constants(node: Expression) -> Expression:
    """Remove a and b, which may be constants even where the notation's estimates are so spelled."""
    if node.operator is Operator.ESTIMATE and not node.args[0].args:
        return TWO
    return node.map_args(_remove_constants)


def _is_x_times_beta(node: Expression) -> bool:
    return node.operator is Operator.MULTIPLY and any(
        left == create_unresolved_name("X") and right.names & {"beta", "beta_hat"}
        for left, right in pairwise(node.args)
    )


def _find_unbound_names(node: Expression) -> set[str]:
    """Return the unresolved names that are outside every sum and expectation."""
    if node.operator is Operator.UNRESOLVED_NAME:
        return {node.label}
    if node.operator in BINDERS:
        return set()
    return set[str]().union(*map(_find_unbound_names, node.args))
