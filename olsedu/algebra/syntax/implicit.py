"""The symbols whose meaning the rest of the line supplies: SSR, MSE, H, t, k, p, μ, σ and SE."""

from dataclasses import replace

from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.names import (
    COEFFICIENT_COUNT,
    FREE_T,
    HESSIAN,
    MU,
    PREDICTOR_COUNT,
    PREDICTOR_COUNT_P,
    T_STATISTIC,
)
from olsedu.algebra.syntax.notation_names import FITTED_SSR, OBJECTIVE_SSR
from olsedu.algebra.syntax.settings import LineFeatures, has_terms
from olsedu.algebra.syntax.tree import (
    ALPHA_HAT,
    BETA_HAT,
    ESTIMATE_LABELS,
    ONE,
    SIGMA,
    SIGMA_HAT,
    ZERO,
    Chain,
    Expression,
    N,
    Operator,
    Setting,
    apply_operator,
    create_array,
    create_name,
    create_number,
    mark_ambiguous,
)
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.notation.roles import Option

type Replacements = dict[Expression, Expression]

IMPLICIT_SSR, IMPLICIT_MSE = (Expression(Operator.CALL, label=label) for label in ("SSR", "MSE"))
HAT_MATRIX = create_array("H")
TEST_LABELS = frozenset({"F_", "MSR_", "df_", "sigma_hat_", "r", "R2"})
AMBIGUOUS_MSE = "Books differ on whether MSE divides by n or by n − 2. Write the fraction out."
AMBIGUOUS_COUNT = (
    "Books differ on whether {} counts the intercept. Write the number, as in n − 2, or df."
)
ONE_SAMPLE_MESSAGE = "The checker has standard errors only under the regression model."
AMBIGUOUS_MOMENT = "Say which variable it describes, as in mu_X or sigma_X."


def fill_implicit_symbols(
    chain: Chain, features: LineFeatures, vocabulary: Vocabulary, is_beta_vector: bool
) -> Chain:
    chain = chain.map_sides(lambda side: _resolve_standard_errors(side, features))
    replacements = _choose_objective_calls(chain, features, is_beta_vector)
    replacements |= _choose_counts(chain, vocabulary) | _choose_moments(chain)
    if T_STATISTIC.label in chain.root.names:
        is_free = _is_t_free(chain.root)
        replacements[T_STATISTIC] = FREE_T if is_free else _choose_t_statistic(chain.root)
    if _is_h_hessian(chain) and HAT_MATRIX not in vocabulary.definitions:
        replacements[HAT_MATRIX] = HESSIAN
        if chain.setting is Setting.MATRIX and not chain.root.has_derivative:
            chain = replace(chain, setting=Setting.DESIGN)  # where its entries are known
    replacements |= _mark_ambiguous_symbols(chain.root)
    replacements |= _choose_user_names(chain, features, vocabulary)
    return chain.map_sides(lambda side: side.substitute_nodes(replacements))


def _choose_user_names(
    chain: Chain, features: LineFeatures, vocabulary: Vocabulary
) -> Replacements:
    """Give a function without arguments those of its definition.

    A definition holds its trial values as α and β, so it cannot stand beside the parameters.
    """
    replacements = {
        replace(head, args=()): replace(head, operator=Operator.IMPLICIT_CALL)
        for head in vocabulary.definitions
        if head.operator is Operator.CALL
    }
    if chain.has_parameters or chain.setting.is_model or features.has_errors:
        for node in chain.root.iter_nodes():
            if node.label in vocabulary.trial_labels and not node.args:
                reason = f"{node.label} depends on trial values. Write them out beside parameters."
                replacements[node] = mark_ambiguous(replacements.get(node, node), reason)
    return replacements


def _choose_objective_calls(
    chain: Chain, features: LineFeatures, is_beta_vector: bool
) -> Replacements:
    """Give SSR and MSE without arguments the line's own: α and β, c, or else the estimates."""
    names, setting = chain.root.names, chain.setting

    def list_arguments(labels: dict[str, str]) -> tuple[Expression, ...]:
        if is_beta_vector:
            return (create_array(labels["beta"]),)
        count = 3 if setting.has_two_predictors else 2
        return tuple(map(create_name, labels.values()))[:count]

    # Parameters are not the objective's arguments where the notation has other symbols for those.
    has_only_parameters = (
        features.has_distinct_trials and Operator.TRIAL not in features.line.operators
    )
    is_fitted = setting.is_model or features.has_errors or has_only_parameters
    is_fitted = is_fitted or _is_compared_with_objective(chain)
    has_free_line = bool(names & ESTIMATE_LABELS.keys()) and (
        chain.root.has_derivative or not is_fitted
    )
    estimates = list_arguments(ESTIMATE_LABELS)
    trials = list_arguments({label: label for label in ESTIMATE_LABELS})
    if (
        not is_beta_vector
        and "c" in names
        and not names & {"alpha", "beta", "alpha_hat", "beta_hat"}
    ):
        args: tuple[Expression, ...] = (create_name("c"),)
    elif has_free_line or setting is Setting.POPULATION:
        args = trials
    else:
        args = estimates
    calls = {
        IMPLICIT_SSR: Expression(Operator.IMPLICIT_CALL, args, "SSR"),
        IMPLICIT_MSE: Expression(Operator.IMPLICIT_CALL, args, "MSE"),
        # In a derivative, the sum can only be the objective.
        FITTED_SSR: Expression(
            Operator.IMPLICIT_CALL, args if chain.root.has_derivative else estimates, "SSR"
        ),
    }
    calls[OBJECTIVE_SSR] = calls[IMPLICIT_SSR]
    has_estimates = bool(names & {"e", "y_hat", *ESTIMATE_LABELS.values()})
    if args == estimates and (not has_estimates or names & ESTIMATE_LABELS.keys()):
        calls[OBJECTIVE_SSR] = Expression(Operator.IMPLICIT_CALL, trials, "SSR")
    if setting is not Setting.POPULATION and IMPLICIT_MSE in features.nodes:
        calls[IMPLICIT_MSE] = _choose_sample_mse(chain.root, calls[IMPLICIT_MSE])
    return calls


def _is_compared_with_objective(chain: Chain) -> bool:
    """Whether SSR is a term opposite the objective, as in SSR(a, b) = SSR + Σ(ŷᵢ − a − b xᵢ)²."""
    has_term = any(
        side.operator is Operator.ADD and IMPLICIT_SSR in side.args for side in chain.sides
    )
    return has_term and any(
        side.operator in (Operator.SUM, Operator.CALL) and side.names & {"alpha", "beta"}
        for side in chain.sides
    )


def _choose_sample_mse(line: Expression, call: Expression) -> Expression:
    """MSE is σ̂² in most books, but SSR / n in some, so a line that divides by n is ambiguous."""
    if "ESS" in line.names and has_terms(line, N, -create_number(2)):
        raise UnreadableError(AMBIGUOUS_MSE)
    has_divisor_n = any(
        (node.operator is Operator.DIVIDE and node.args[1] == N)
        or (node.operator is Operator.MEAN and node.args[0].args)
        for node in line.iter_nodes()
    )
    if has_divisor_n and "x" not in line.names:
        return mark_ambiguous(call, AMBIGUOUS_MSE)
    return SIGMA_HAT**2


def _choose_counts(chain: Chain, vocabulary: Vocabulary) -> Replacements:
    """k or p counts the predictors in n − k − 1 or n − p − 1. Otherwise p counts coefficients."""
    line, k, p = chain.root, PREDICTOR_COUNT, COEFFICIENT_COUNT
    if not line.names & {k.label, p.label}:
        return {}

    def is_predictor_count(count: Expression) -> bool:
        return has_terms(line, N, -count, -ONE) or has_terms(line, count, ONE)

    replacements = {}
    has_residual_df = has_terms(line, N, -p, -ONE) or has_terms(line, N, -(p + ONE))
    is_p_fixed = k.label in line.names or Option.P_COUNTS_INTERCEPT in vocabulary.notation.options
    if has_residual_df and not is_p_fixed:
        replacements[p] = PREDICTOR_COUNT_P
    elif is_predictor_count(p):
        replacements[p] = mark_ambiguous(p, AMBIGUOUS_COUNT.format("p"))
    is_count = has_terms(line, N, -k) or line.names & {"df_", "F_", "MSR_", "p_"}
    is_count = is_count or line.operators & {Operator.TRACE, Operator.HAT_ENTRY}
    if not is_count and not has_terms(line, N, -(k + ONE)):
        replacements[k] = create_name("k_free_")
    elif not is_predictor_count(k):
        replacements[k] = mark_ambiguous(k, AMBIGUOUS_COUNT.format("k"))
    return replacements


def _choose_moments(chain: Chain) -> Replacements:
    """In a population, a bare μ or σ describes the line's one variable, or σ the error."""
    if chain.setting is not Setting.POPULATION:
        has_expectation = Operator.EXPECTATION in chain.root.operators
        return {MU: mark_ambiguous(MU, AMBIGUOUS_MOMENT)} if has_expectation else {}
    names = chain.root.names
    variables = names & {"X", "Y", "Z"}
    if names & {"alpha_population", "beta_population", "epsilon"}:
        return {SIGMA: Expression(Operator.SD, (create_name("epsilon", "i"),), index="i")}
    if len(variables) != 1:
        return {name: mark_ambiguous(name, AMBIGUOUS_MOMENT) for name in (MU, SIGMA)}
    args = (create_name(min(variables), "i"),)
    return {
        MU: Expression(Operator.EXPECTATION, args, index="i"),
        SIGMA: Expression(Operator.SD, args, index="i"),
    }


def _mark_ambiguous_symbols(line: Expression) -> Replacements:
    """Mark the symbols that books also use in a sense that this line may have."""
    replacements = {}
    has_second_predictor = line.names & {"z", "beta_2", "beta_hat_2", "beta_hat", "delta_tilde_1_"}
    for node in line.iter_nodes():
        is_tilde = node.label in ("beta_tilde_0_", "beta_tilde_1_")
        if is_tilde and not has_second_predictor:
            replacements[node] = mark_ambiguous(node, "Say which estimator has the tilde.")
        # Beside kᵢ, dᵢ is often the difference between another estimator's weights and kᵢ.
        if node.operator is Operator.MULTIPLY and {"k_", "d_"} <= {a.label for a in node.args}:
            replacements[node] = mark_ambiguous(node, "Books differ on d_i. Define it first.")
        is_mean_error = node.operator is Operator.STANDARD_ERROR and (
            node.args[0].operator is Operator.MEAN
        )
        if is_mean_error and SIGMA_HAT.label not in line.names:
            replacements[node] = mark_ambiguous(node, ONE_SAMPLE_MESSAGE)
    return replacements


def _is_h_hessian(chain: Chain) -> bool:
    """Whether H is the Hessian of SSR. The hat matrix is n × n, and its determinant is 0."""
    line = chain.root
    if HAT_MATRIX.label not in line.names or line.names & {"M", "I", "y"}:
        return False
    if apply_operator(Operator.DETERMINANT, HAT_MATRIX) in line.iter_nodes():
        return not (chain.is_equation and ZERO in chain.sides)
    has_literal = Operator.MATRIX in line.operators and "X" not in line.names
    return HAT_MATRIX in chain.sides and (line.has_derivative or has_literal)


def _is_t_free(line: Expression) -> bool:
    """Whether t is any number, as in Syy − 2t Sxy + t² Sxx ≥ 0, and not the test statistic."""
    has_test = line.names & TEST_LABELS or Operator.STANDARD_ERROR in line.operators
    is_subject = any(side.names == {T_STATISTIC.label} for side in line.args)
    return not (has_test or is_subject or has_terms(line, N, -create_number(2)))


def _choose_t_statistic(line: Expression) -> Expression:
    """t tests the coefficient whose standard error is in line, against its parameter or zero."""
    errors = [node for node in line.iter_nodes() if node.operator is Operator.STANDARD_ERROR]
    estimate = errors[0].args[0] if errors else BETA_HAT
    if not errors and "alpha_hat" in line.names and "beta_hat" not in line.names:
        estimate = ALPHA_HAT
    parameters = [
        create_name(label)
        for label, estimate_label in ESTIMATE_LABELS.items()
        if estimate_label == estimate.label and label in line.names
    ]
    return apply_operator(Operator.T_STATISTIC, estimate, parameters[0] if parameters else ZERO)


def _resolve_standard_errors(node: Expression, features: LineFeatures) -> Expression:
    """Read SE(β) as SE(β̂), and as the true deviation where the notation writes it with σ."""
    node = node.map_args(lambda arg: _resolve_standard_errors(arg, features))
    if node.operator is Operator.CALL and node.args and node.label.endswith("SSR"):
        return replace(node, label="SSR")
    if node.operator is Operator.T_STATISTIC:  # t_{β̂}, which tests against zero
        return replace(node, args=(node.args[0], ZERO))
    if node.operator is not Operator.STANDARD_ERROR:
        return node
    (argument,) = node.args
    argument = replace(argument, label=ESTIMATE_LABELS.get(argument.label, argument.label))
    operator = Operator.SD if features.has_true_standard_errors else Operator.STANDARD_ERROR
    return apply_operator(operator, argument)
