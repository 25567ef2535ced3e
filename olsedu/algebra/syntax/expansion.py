"""Replacing each name by its definition, and each derivative by its value."""

from olsedu.algebra.budget import MAX_EXPANDED_SIZE
from olsedu.algebra.errors import UndecidedError, UnreadableError
from olsedu.algebra.syntax.definitions import expand_once, load_core_definitions
from olsedu.algebra.syntax.differentiation import compute_derivative, compute_jacobian
from olsedu.algebra.syntax.dimensions import (
    BLOCK_SIZE,
    infer_dimensions,
    infer_row_count,
    is_matrix_valued,
)
from olsedu.algebra.syntax.model import (
    POPULATION_DEFINITIONS,
    build_design_arrays,
    build_model_mean,
    compute_error_degree,
    substitute_errors,
    substitute_model,
)
from olsedu.algebra.syntax.names import (
    COEFFICIENT_COUNT,
    FREE_VECTORS,
    PREDICTOR_COUNT,
    PREDICTOR_COUNT_P,
    SELECTOR_LABELS,
)
from olsedu.algebra.syntax.partition import BLOCK_TRACE_MESSAGE, expand_block_matrix, has_selectors
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.settings import TWO_PREDICTOR_NAMES
from olsedu.algebra.syntax.tree import (
    ESTIMATE_LABELS,
    ONE,
    POPULATION_OPERATORS,
    ROW_SUMS,
    SIGMA,
    SIGMA_HAT,
    Expression,
    N,
    Operator,
    Setting,
    apply_operator,
    create_name,
    create_number,
    create_sum,
)
from olsedu.algebra.syntax.trial_line import is_trial_residual, to_trial_line
from olsedu.algebra.syntax.vocabulary import Vocabulary

ESTIMATES = frozenset(ESTIMATE_LABELS.values())
MIXED_SETTINGS_MESSAGE = "It mixes expectations in a population with the data of one sample."
ONE_PREDICTOR_LABELS = ("k_", "w_", "y_hat_h_", "y_hat_0_")
MODEL_SETTINGS = {
    Setting.SAMPLE: Setting.MODEL,
    Setting.TWO_PREDICTOR_SAMPLE: Setting.TWO_PREDICTOR_MODEL,
}
SAMPLE_SETTINGS = {model: sample for sample, model in MODEL_SETTINGS.items()}
MOMENT_OPERATORS = frozenset(POPULATION_OPERATORS.values())


class Expander:
    """Expands a tree until it has only arithmetic, sums and expectations of data and free numbers.

    The names in preserved_names are left as they are.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        setting: Setting,
        preserved_names: frozenset[str] = frozenset(),
    ) -> None:
        self.vocabulary = vocabulary
        self.setting = setting
        self.preserved_names = preserved_names
        self._cache: dict[Expression, Expression] = {}

    def __call__(self, node: Expression) -> Expression:
        if node not in self._cache:
            self._cache[node] = self._expand_node(node)
            if self._cache[node].size > MAX_EXPANDED_SIZE:
                raise UndecidedError(
                    f"Written out, it passes the limit of {MAX_EXPANDED_SIZE:,} symbols."
                )
        return self._cache[node]

    def _expand_node(self, node: Expression) -> Expression:
        if node.label in self.preserved_names and not node.args:
            return node
        self._require_supported(node)
        match node.operator:
            case Operator.DERIVATIVE:
                return self._expand_derivative(*node.args)
            case Operator.EXPECTATION:
                return self._expand_expectation(node)
            case Operator.ESTIMATED_COVARIANCE:
                return self._expand_estimated_covariance(node)
            case Operator.TRACE:
                return self._expand_trace(node.args[0])
            case Operator.MATRIX if self.setting is Setting.MATRIX and node.has_array:
                return self(expand_block_matrix(node))
            case Operator.POWER if node.label == "2" and _is_estimated_deviation(node.args[0]):
                return self(node.args[0]).args[0]  # the radicand
            case Operator.NAME if meaning := self._expand_name(node):
                return meaning
            case Operator.ARRAY if self.setting.is_design:
                if array := build_design_arrays(self.setting).get(node.label):
                    return array
        definition = expand_once(node, self.vocabulary, self.setting)
        return self(definition) if definition else node.map_args(self)

    def _require_supported(self, node: Expression) -> None:
        if node.operator is Operator.AMBIGUOUS:
            raise UndecidedError(node.label)
        if self.setting is Setting.POPULATION and (node == N or node.operator in ROW_SUMS):
            raise UndecidedError(MIXED_SETTINGS_MESSAGE)
        if self.setting is Setting.POPULATION and node.label in TWO_PREDICTOR_NAMES:
            raise UndecidedError("The checker has only one predictor in a population.")
        if node.label in SELECTOR_LABELS and self.setting is not Setting.MATRIX:
            raise UndecidedError("It mixes the blocks of X with the rows of one predictor.")
        if node.operator is Operator.DIVIDE and BLOCK_SIZE in infer_dimensions(node.args[1]):
            raise UndecidedError("A block may have several columns. Multiply by an inverse.")
        is_weight = node.label in ONE_PREDICTOR_LABELS and node != PREDICTOR_COUNT
        if self.setting.has_two_predictors and (is_weight or node.operator is Operator.HAT_ENTRY):
            raise UndecidedError(f"The checker defines {to_text(node)} only for one predictor.")

    def _expand_name(self, node: Expression) -> Expression | None:
        """Return the meaning that the setting gives to a name, if any."""
        if node in (PREDICTOR_COUNT, PREDICTOR_COUNT_P):
            return self(COEFFICIENT_COUNT - ONE)
        if node == COEFFICIENT_COUNT and self.setting is not Setting.MATRIX:
            return create_number(3 if self.setting.has_two_predictors else 2)
        is_population = self.setting is Setting.POPULATION
        if is_population and node.label in POPULATION_DEFINITIONS:
            return self(POPULATION_DEFINITIONS[node.label])
        if not node.index or create_name(node.label, "i") in self.vocabulary.definitions:
            return None
        if is_population != (node.label in ("X", "Y", "Z")):
            raise UndecidedError(MIXED_SETTINGS_MESSAGE)
        if is_population:
            return create_name(node.label.lower(), node.index)
        if self.setting.is_model and node.label == "y":
            return build_model_mean(self.setting, node.index) + create_name("epsilon", node.index)
        if self.setting.has_matrices and node.label == "epsilon":
            return substitute_errors(node, self.setting)
        return None

    def _expand_expectation(self, node: Expression) -> Expression:
        operand = self(node.args[0])
        if self.setting is Setting.POPULATION:
            # A population is a table of equally likely cases. Its size cancels, and a rule about
            # moments that holds for every such table holds for every distribution that has them.
            return create_sum(operand) / N
        if not self.setting.is_model:
            operand = substitute_model(operand, self.setting)
        return apply_operator(Operator.ERROR_EXPECTATION, operand)

    def _expand_estimated_covariance(self, node: Expression) -> Expression:
        """Return the covariance of two statistics that are linear in y, with σ̂² for σ²."""
        formula = load_core_definitions().get(node)
        if formula and not self.setting.has_two_predictors:
            return self(formula)
        expand = Expander(self.vocabulary, MODEL_SETTINGS.get(self.setting, self.setting))
        for arg in node.args:
            statistic = expand(arg)
            if self.setting.has_matrices:
                statistic = substitute_model(statistic, self.setting)
            if compute_error_degree(statistic) != 1:
                raise UndecidedError(
                    "The checker has standard errors only for statistics that are linear in y."
                )
        return self(SIGMA_HAT**2) * expand(Expression(Operator.COVARIANCE, node.args) / SIGMA**2)

    def _expand_trace(self, matrix: Expression) -> Expression:
        expanded = self(matrix)
        if has_selectors(expanded):
            raise UndecidedError(BLOCK_TRACE_MESSAGE)
        return apply_operator(Operator.TRACE, expanded, self(infer_row_count(expanded)))

    def _expand_derivative(self, variable: Expression, operand: Expression) -> Expression:
        if variable.operator is Operator.TRANSPOSE:  # ∂f/∂β′ is the transpose of ∂f′/∂β
            row = operand.to_transpose() if is_matrix_valued(operand) else operand
            return self._expand_derivative(variable.args[0], row).to_transpose()
        self._require_free_variable(variable)
        if is_trial_residual(variable, operand):
            operand = to_trial_line(operand, self.vocabulary, self.setting)
        if self.setting.is_model and _has_only_errors(operand):
            expand = Expander(self.vocabulary, SAMPLE_SETTINGS[self.setting])
            operand = substitute_errors(operand, self.setting)
            return self(expand._expand_derivative(variable, operand))
        if self.setting.is_model or (self.setting.is_design and operand.has_array):
            raise UndecidedError(
                "The checker cannot differentiate here. Give the derivative its own line."
            )
        # α̂ and β̂ stay unexpanded while one of them varies, as in books that minimise over them.
        preserved_names = ESTIMATES if variable.label in ESTIMATES else self.preserved_names
        function = Expander(self.vocabulary, self.setting, preserved_names)(operand)
        if has_selectors(function):
            raise UndecidedError("The checker cannot differentiate the blocks of X.")
        is_hessian = operand.operator is Operator.DERIVATIVE and operand.args[0] == variable
        if variable.has_array and (is_hessian or is_matrix_valued(function)):
            derivative = compute_jacobian(function, variable, is_gradient=is_hessian)
        else:
            derivative = compute_derivative(function, variable)
        estimates = {node for node in derivative.iter_nodes() if node.label in ESTIMATES}
        return derivative.substitute_nodes({node: self(node) for node in estimates})

    def _require_free_variable(self, variable: Expression) -> None:
        is_number = variable.operator is Operator.NAME and not variable.index
        is_name = is_number or variable.label in ("beta", "beta_hat", *FREE_VECTORS)
        is_count = variable in (N, COEFFICIENT_COUNT, PREDICTOR_COUNT, PREDICTOR_COUNT_P)
        is_free = not is_count and not expand_once(variable, self.vocabulary, self.setting)
        if not (is_name and (is_free or variable.label in ESTIMATES)):
            raise UnreadableError(
                f"Differentiate by a free number such as beta, not by {to_text(variable)}."
            )


def _has_only_errors(operand: Expression) -> bool:
    """Whether operand, like Σεᵢ², depends on the coefficients only through ε = y − α − βx."""
    return operand.names - {"n"} == {"epsilon"} and operand.operators.isdisjoint(MOMENT_OPERATORS)


def _is_estimated_deviation(node: Expression) -> bool:
    return node == SIGMA_HAT or node.operator is Operator.STANDARD_ERROR
