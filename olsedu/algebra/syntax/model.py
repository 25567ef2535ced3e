"""The regression model, y = α + βx + ε, written as trees in each setting."""

from fractions import Fraction
from functools import cache, lru_cache
from math import inf

from olsedu.algebra.syntax.tree import (
    ALPHA,
    BETA,
    BETA_2,
    INDICES,
    ONE,
    ZERO,
    Expression,
    Operator,
    Setting,
    add_terms,
    create_array,
    create_data_vector,
    create_name,
)

HIGHER_MOMENTS_MESSAGE = "The assumptions on the errors settle only their means and variances."
_X, _Y = create_name("X", "i"), create_name("Y", "i")
_INTERCEPT, _SLOPE = create_name("alpha_population"), create_name("beta_population")
# In a population, the parameters are those of the best linear predictor of Y.
POPULATION_DEFINITIONS = {
    _SLOPE.label: Expression(Operator.COVARIANCE, (_X, _Y), index="i")
    / Expression(Operator.VARIANCE, (_X,), index="i"),
    _INTERCEPT.label: Expression(Operator.EXPECTATION, (_Y - _SLOPE * _X,), index="i"),
    "epsilon": _Y - _INTERCEPT - _SLOPE * _X,
}


def build_model_mean(setting: Setting, index: str) -> Expression:
    """Return α + βxᵢ, with the second predictor's term if setting has one."""
    mean = ALPHA + BETA * create_name("x", index)
    return mean + BETA_2 * create_name("z", index) if setting.has_two_predictors else mean


@cache
def build_design_arrays(setting: Setting) -> dict[str, Expression]:
    """Return the arrays of a design setting, in which X = 1 [1, 0] + x [0, 1] and β = [α; β]."""
    count = 3 if setting.has_two_predictors else 2
    ones = create_data_vector("1")
    terms = []
    for position, column in enumerate("1xz"[:count]):
        unit_row = tuple(ONE if k == position else ZERO for k in range(count))
        terms.append(create_data_vector(column) * Expression(Operator.MATRIX, unit_row, str(count)))
    parameters = (ALPHA, BETA, BETA_2)[:count]
    trials = tuple(create_name(f"{parameter.label}_trial") for parameter in parameters)
    return {
        "X": add_terms(terms),
        "y": create_data_vector("y"),
        "J": ones * ones.to_transpose(),
        "beta": Expression(Operator.MATRIX, parameters, "1"),
        "beta_trial": Expression(Operator.MATRIX, trials, "1"),
    }


def substitute_model(node: Expression, setting: Setting) -> Expression:
    """Replace y by its mean plus the errors, throughout an expanded tree."""
    arrays = build_design_arrays(setting)
    replacements = {
        create_array("y"): create_array("X") * create_array("beta") + create_array("epsilon"),
        arrays["y"]: arrays["X"] * arrays["beta"] + create_data_vector("epsilon"),
    }
    for index in INDICES:
        error = create_name("epsilon", index)
        replacements[create_name("y", index)] = build_model_mean(setting, index) + error
    return node.substitute_nodes(replacements)


def substitute_errors(node: Expression, setting: Setting) -> Expression:
    """Replace each εᵢ by yᵢ minus its mean."""
    return node.substitute_nodes(
        {
            create_name("epsilon", i): create_name("y", i) - build_model_mean(setting, i)
            for i in INDICES
        }
    )


@lru_cache(maxsize=4096)
def compute_error_degree(node: Expression) -> float:
    """Return an upper bound on the degree in ε of an expanded tree; inf if ε is in a divisor."""
    if not node.is_random:
        return 0
    degrees = [compute_error_degree(arg) for arg in node.args]
    match node.operator:
        case Operator.MULTIPLY:
            return sum(degrees)
        case Operator.DIVIDE if degrees[1]:
            return inf
        case Operator.POWER | Operator.SQRT:
            exponent = float(Fraction(node.label or "1/2"))
            return degrees[0] * exponent if exponent > 0 else inf
    return max(degrees, default=1)
