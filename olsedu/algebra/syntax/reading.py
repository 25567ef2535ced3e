"""Reading a line: parsing it, and giving each name its meaning in the line's setting."""

import re
from dataclasses import replace

from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.coefficients import resolve_coefficients
from olsedu.algebra.syntax.dimensions import is_matrix_valued
from olsedu.algebra.syntax.implicit import fill_implicit_symbols
from olsedu.algebra.syntax.parser import parse_line
from olsedu.algebra.syntax.partition import resolve_blocks
from olsedu.algebra.syntax.settings import LineFeatures, infer_setting, list_unresolved_names
from olsedu.algebra.syntax.tree import (
    POPULATION_OPERATORS,
    ROW_SUMS,
    Chain,
    Expression,
    Operator,
    Setting,
    create_array,
    create_name,
    mark_ambiguous,
)
from olsedu.algebra.syntax.vocabulary import Vocabulary

COEFFICIENT_VECTORS = ("beta", "beta_hat", "beta_trial")
ARRAY_SPELLINGS = ("X", "y", "Y", "e", "y_hat", "Y_hat", "epsilon")
CONTINUATION = re.compile(r"[\s$&]*(?:=(?!=?>)|[<>≤≥]|\\[lg]eq?(?![a-z]))")
RANDOM_X_MESSAGE = (
    "It compares moments given x with moments over x. The checker treats x as fixed here."
)
X_MEAN_MESSAGE = "The checker treats x as fixed, so it has no sampling distribution for x̄."


def parse_readings(
    text: str, vocabulary: Vocabulary, default_setting: Setting = Setting.SAMPLE
) -> list[Chain]:
    """Parse text in the setting that its notation implies, or else in default_setting.

    In the design setting β̂ may be the slope or the coefficient vector, so there are two readings.
    At most one of them has consistent dimensions.
    """
    chain = resolve_blocks(parse_line(text, vocabulary), vocabulary)
    features = LineFeatures(chain.root, vocabulary.notation)
    default_setting = _find_definition_setting(features, vocabulary) or default_setting
    setting = infer_setting(features, default_setting)
    chain = resolve_coefficients(replace(chain, setting=setting), features, default_setting)
    options = [False, True] if setting.is_design else [setting is Setting.MATRIX]
    readings = []
    for is_beta_vector in options:
        resolved = chain.map_sides(NameResolver(setting, features, is_beta_vector).resolve_node)
        readings.append(fill_implicit_symbols(resolved, features, vocabulary, is_beta_vector))
    return list(dict.fromkeys(readings))


def is_continuation(text: str) -> bool:
    """Whether text starts with a relation, and so continues the previous line."""
    return bool(CONTINUATION.match(text))


def _find_definition_setting(features: LineFeatures, vocabulary: Vocabulary) -> Setting | None:
    """Return the setting in which one of the line's names was defined, unless that is a sample."""
    settings = (vocabulary.settings.get(node.label) for node in features.nodes)
    return next((setting for setting in settings if setting not in (None, Setting.SAMPLE)), None)


class NameResolver:
    """Gives each name and statistic its meaning in setting, and removes the spelling markers."""

    def __init__(self, setting: Setting, features: LineFeatures, is_beta_vector: bool) -> None:
        self.setting = setting
        self.features = features
        self.is_beta_vector = is_beta_vector

    def resolve_node(self, node: Expression, allow_arrays: bool = True) -> Expression:
        allow_arrays = allow_arrays and self.setting.has_matrices
        match node.operator:
            case Operator.UNRESOLVED_NAME if allow_arrays and self._is_free_vector(node):
                return create_array("x_")
            case Operator.NAME if node.label in ("x", "y") and self.features.has_random_rows:
                return self._resolve_column(node)
            case Operator.UNRESOLVED_NAME:
                return _resolve_array(node.label) if allow_arrays else self._resolve_column(node)
            case Operator.NAME if node.label in COEFFICIENT_VECTORS:
                return create_array(node.label) if allow_arrays and self.is_beta_vector else node
            case Operator.SLOPE | Operator.DESCRIPTIVE:
                return node.args[0]
            case Operator.NUMBERED_X if not self.setting.has_two_predictors:
                raise UnreadableError(
                    "Write x_i for a row, or x_{i1} and x_{i2} for two predictors."
                )
            case Operator.NUMBERED_X | Operator.SECOND_X | Operator.POPULATION_MOMENT:
                return self.resolve_node(node.args[0], allow_arrays)
            case Operator.CONDITIONAL:
                return self._resolve_conditional(node.args[0], allow_arrays)
        # Arrays cannot be summed, and are entries only of a matrix of blocks.
        is_literal = node.operator is Operator.MATRIX and self.setting is not Setting.MATRIX
        allow_arrays = allow_arrays and node.operator not in ROW_SUMS and not is_literal
        node = node.map_args(lambda arg: self.resolve_node(arg, allow_arrays))
        if node.operator is Operator.ABS and is_matrix_valued(node.args[0]):
            return replace(node, operator=Operator.DETERMINANT)
        if node.operator is Operator.TRANSPOSE and node.free_indices and not node.has_array:
            raise UnreadableError("A name with an index is one number, not a row of X. Use X'X.")
        return self._resolve_moment(node) if node.operator in POPULATION_OPERATORS else node

    def _is_free_vector(self, node: Expression) -> bool:
        """x is any vector in a rule of matrix calculus, such as that for x′Ax."""
        has_constant = bool(self.features.line.names & {"A", "B", "alpha"})
        return node.label == "x" and has_constant and self.features.unresolved == {"x"}

    def _resolve_column(self, node: Expression) -> Expression:
        if node.label.upper() not in ("X", "Y", "Z", "Y_HAT"):
            return create_name(node.label, "i")
        is_random_variable = self.setting is Setting.POPULATION and len(node.label) == 1
        return create_name(node.label.upper() if is_random_variable else node.label.lower(), "i")

    def _resolve_moment(self, node: Expression) -> Expression:
        if self.setting is Setting.POPULATION:
            return Expression(POPULATION_OPERATORS[node.operator], node.args, index="i")
        if not (self.setting.is_model or self.setting.has_matrices) or _is_descriptive(node):
            return node
        moment = Expression(POPULATION_OPERATORS[node.operator], node.args)
        is_x_mean = all(arg.operator is Operator.MEAN and arg.names == {"x"} for arg in node.args)
        has_fixed_argument = any(arg.names <= {"x", "z"} for arg in node.args)
        if moment.operator is Operator.CORRELATION and has_fixed_argument:
            return mark_ambiguous(
                moment, "The checker treats x as fixed here, so it has no variance."
            )
        if is_x_mean and "sigma" in self.features.line.names:
            return mark_ambiguous(moment, X_MEAN_MESSAGE)
        return moment

    def _resolve_conditional(self, moment: Expression, allow_arrays: bool) -> Expression:
        """With x fixed, a condition on x changes nothing, unless another moment averages over x."""
        resolved = self.resolve_node(moment, allow_arrays)
        if self.setting.is_model and _has_marginal_moment(self.features.line):
            return mark_ambiguous(resolved, RANDOM_X_MESSAGE)
        return resolved


def _resolve_array(label: str) -> Expression:
    if label not in ARRAY_SPELLINGS:
        raise UnreadableError(f"{label!r} is not a matrix, as X, y, beta, e, H and I are.")
    return create_array(label.replace("Y", "y"))


def _is_descriptive(node: Expression) -> bool:
    """var(x) describes the data, even where the errors are random."""
    return node.operator is not Operator.EXPECTATION and all(
        arg.free_indices and arg.names <= {"x", "z"} for arg in node.args
    )


def _has_marginal_moment(node: Expression) -> bool:
    """Whether node has a moment of the variables x or y that is not conditional on x."""
    if node.operator is Operator.CONDITIONAL:
        return False
    if node.operator in POPULATION_OPERATORS and list_unresolved_names(node) & {*"xyXY"}:
        return True
    return any(map(_has_marginal_moment, node.args))
