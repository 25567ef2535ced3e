"""The definition of each built-in name and operator."""

from functools import cache

from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.partition import build_block_definitions
from olsedu.algebra.syntax.reading import parse_readings
from olsedu.algebra.syntax.tree import (
    BINDERS,
    ONE,
    Expression,
    N,
    Operator,
    Setting,
    create_mean,
    create_sum,
)
from olsedu.algebra.syntax.vocabulary import CORE_VOCABULARY, Vocabulary

type Definitions = dict[Expression, Expression]  # each left side, mapped to its right side

DEFINITIONS = """
beta_hat = Sxy / Sxx
alpha_hat = ybar - beta_hat xbar
yhat_i = alpha_hat + beta_hat x_i
e_i = y_i - yhat_i
r = Sxy / sqrt(Sxx Syy)
SST = Syy
ESS = sum((yhat_i - ybar)^2)
R2 = 1 - sum(e_i^2) / SST
rho = Cov(X, Y) / sqrt(V[X] V[Y])
SSR(alpha, beta) = sum((y_i - alpha - beta x_i)^2)
SSR(c) = sum((y_i - c)^2)
MSE(alpha, beta) = E[(Y - alpha - beta X)^2]
MSE(c) = E[(X - c)^2]
"""
MATRIX_DEFINITIONS = """
beta_hat = (X'X)^-1 X'y
yhat = X beta_hat
e = y - yhat
epsilon = y - X beta
H = X (X'X)^-1 X'
M = I - H
Hessian = 2 X'X
I_p = (X'X)^-1 X'X
SSR(beta) = (y - X beta)'(y - X beta)
"""
OPTIONAL_DEFINITIONS = """
df = n - p
sigma_hat = sqrt(sum(e_i^2) / df)
MSR = ESS / (p - 1)
F = MSR / sigma_hat^2
R2_adj = 1 - sigma_hat^2 / (SST / (n - 1))
d_i = x_i - xbar
k_i = d_i / Sxx
w_i = d_i / Sxx
yhat_h = alpha_hat + beta_hat x_h
yhat_0 = alpha_hat + beta_hat x_0
Varhat(beta_hat) = sigma_hat^2 / Sxx
Varhat(alpha_hat) = sigma_hat^2 (1 / n + xbar^2 / Sxx)
"""
# These replace definitions above where X has any number of columns, or there are two predictors.
GENERAL_MATRIX_DEFINITIONS = "sigma_hat = sqrt(e'e / df)"
TWO_PREDICTOR_DEFINITIONS = """
beta_hat = (Szz Sxy - Sxz Szy) / (Sxx Szz - Sxz^2)
beta_hat_2 = (Sxx Szy - Sxz Sxy) / (Sxx Szz - Sxz^2)
alpha_hat = ybar - beta_hat xbar - beta_hat_2 zbar
yhat_i = alpha_hat + beta_hat x_i + beta_hat_2 z_i
SSR(alpha, beta, beta_2) = sum((y_i - alpha - beta x_i - beta_2 z_i)^2)
SST_1 = Sxx
SST_2 = Szz
r_12 = cor(x, z)
R_1 = |r_12|
R_2 = |r_12|
beta_tilde_1 = Sxy / Sxx
beta_tilde_0 = ybar - beta_tilde_1 xbar
delta_tilde_1 = Sxz / Sxx
r_hat_1i = x_i - xbar - (z_i - zbar) Sxz / Szz
r_hat_2i = z_i - zbar - (x_i - xbar) Sxz / Sxx
x_hat_1i = x_i - r_hat_1i
x_hat_2i = z_i - r_hat_2i
"""


@cache
def _parse_definitions(source: str, setting: Setting = Setting.SAMPLE) -> Definitions:
    chains = (
        parse_readings(line, CORE_VOCABULARY, setting)[0] for line in source.strip().splitlines()
    )
    return {_remove_ambiguity(c.sides[0]): _remove_ambiguity(c.sides[1]) for c in chains}


def _remove_ambiguity(node: Expression) -> Expression:
    """In a built-in definition, each symbol has its built-in meaning."""
    return node.args[0] if node.operator is Operator.AMBIGUOUS else node.map_args(_remove_ambiguity)


@cache
def load_core_definitions(setting: Setting = Setting.SAMPLE) -> Definitions:
    """Return the built-in definitions that hold in setting."""
    definitions = (
        _parse_definitions(DEFINITIONS)
        | _parse_definitions(MATRIX_DEFINITIONS, Setting.MATRIX)
        | _parse_definitions(OPTIONAL_DEFINITIONS)
        | build_block_definitions()
    )
    if setting is Setting.MATRIX:
        definitions |= _parse_definitions(GENERAL_MATRIX_DEFINITIONS, setting)
    if setting.has_two_predictors:
        definitions |= _parse_definitions(TWO_PREDICTOR_DEFINITIONS)
    return definitions


def expand_once(
    node: Expression, vocabulary: Vocabulary, setting: Setting = Setting.SAMPLE
) -> Expression | None:
    """Return the definition of node, one level deep, or None if it has none."""
    if node.operator in (Operator.NAME, Operator.ARRAY):
        key = Expression(node.operator, label=node.label, index="i" if node.index else "")
        definition = vocabulary.definitions.get(key) or load_core_definitions(setting).get(key)
        return definition.swap_index(node.index) if definition else None
    if node.operator in (Operator.CALL, Operator.IMPLICIT_CALL):
        return _expand_call(node, load_core_definitions(setting) | vocabulary.definitions)
    return _expand_operator(node) if node.args else None


def _expand_operator(node: Expression) -> Expression | None:
    def apply_bound(operator: Operator, *args: Expression) -> Expression:
        return Expression(operator, args, index=node.index)

    def subtract_center(center: Operator, arg: Expression) -> Expression:
        return arg - apply_bound(center, arg)

    u, v = node.args[0], node.args[-1]
    match node.operator:
        case Operator.MEAN:
            return create_sum(u, node.index) / N
        case Operator.CENTERED_SUM:
            return create_sum(
                subtract_center(Operator.MEAN, u) * subtract_center(Operator.MEAN, v), node.index
            )
        case Operator.SAMPLE_VARIANCE | Operator.SAMPLE_COVARIANCE:
            return apply_bound(Operator.CENTERED_SUM, u, v) / (N - ONE)
        case Operator.VARIANCE | Operator.COVARIANCE:
            left, right = (subtract_center(Operator.EXPECTATION, arg) for arg in (u, v))
            product = left * (right.to_transpose() if v.has_array else right)
            return apply_bound(Operator.EXPECTATION, product)
        case Operator.SAMPLE_SD:
            return apply_bound(Operator.SAMPLE_VARIANCE, u).to_sqrt()
        case Operator.SD:
            return apply_bound(Operator.VARIANCE, u).to_sqrt()
        case Operator.SAMPLE_CORRELATION | Operator.CORRELATION:
            moment = (
                Operator.COVARIANCE
                if node.operator is Operator.CORRELATION
                else Operator.CENTERED_SUM
            )
            scale = (apply_bound(moment, u, u) * apply_bound(moment, v, v)).to_sqrt()
            return apply_bound(moment, u, v) / scale
        case Operator.Z_SCORE:
            return (u - create_mean(u)) / Expression(Operator.SAMPLE_SD, (u,), index=u.index)
        case Operator.HAT_ENTRY:
            sxx = Expression(Operator.CENTERED_SUM, (u, u), index=u.index)
            return ONE / N + (u - create_mean(u)) * (v - create_mean(v)) / sxx
        case Operator.STANDARD_ERROR:
            return Expression(Operator.ESTIMATED_COVARIANCE, (u, u)).to_sqrt()
        case Operator.T_STATISTIC:
            return (u - v) / Expression(Operator.STANDARD_ERROR, (u,))
        case Operator.ABS:
            return (u**2).to_sqrt()
        case Operator.POWER if u.operator is Operator.NORM and node.label == "2":
            return u.args[0].to_transpose() * u.args[0]
        case Operator.NORM:
            return (u.to_transpose() * u).to_sqrt()
    return None


def _expand_call(call: Expression, definitions: Definitions) -> Expression:
    def list_argument_kinds(node: Expression) -> list[bool]:
        return [arg.has_array for arg in node.args]

    heads = [h for h in definitions if h.operator is Operator.CALL and h.label == call.label]
    for head in heads:
        # A sum in the body would capture an argument's index.
        is_captured = call.free_indices and not definitions[head].operators.isdisjoint(BINDERS)
        if list_argument_kinds(head) == list_argument_kinds(call) and not is_captured:
            return definitions[head].substitute_nodes(dict(zip(head.args, call.args, strict=True)))
    if call.label in ("SSR", "MSE"):
        raise UnreadableError(
            f"{call.label} takes an intercept and a slope, as in {call.label}(a, b)."
        )
    raise UnreadableError(f"The arguments of {call.label} do not match those in its definition.")
