"""Deciding whether each b and β in a line is a parameter, an estimate or a trial value."""

from dataclasses import replace

from olsedu.algebra.syntax.settings import LineFeatures, has_transposed_label
from olsedu.algebra.syntax.tree import (
    COEFFICIENT_LABELS,
    ESTIMATE_LABELS,
    Chain,
    Expression,
    Operator,
    Setting,
    add_terms,
    create_array,
    create_name,
)

type Renaming = dict[str, str]

TRIAL_LABELS = {label: f"{label}_trial" for label in ESTIMATE_LABELS}
POPULATION_LABELS = {label: f"{label}_population" for label in ("alpha", "beta")}
FREE_LABELS = {estimate: label for label, estimate in ESTIMATE_LABELS.items()}
MARKERS = (Operator.PARAMETER, Operator.TRIAL, Operator.ESTIMATE)


def resolve_coefficients(chain: Chain, features: LineFeatures, default: Setting) -> Chain:
    """Replace each marked coefficient by the name that it stands for in chain."""
    line = features.line
    has_parameters = Operator.PARAMETER in line.operators
    renamings: dict[Operator, Renaming] = {marker: {} for marker in MARKERS}
    renamings[Operator.TRIAL] = _choose_trial_renaming(features, chain.setting)
    if chain.setting is Setting.POPULATION:
        if not features.has_sample:
            free_labels = TRIAL_LABELS if has_parameters else {}
            renamings[Operator.ESTIMATE] = {
                estimate: free_labels.get(label, label) for estimate, label in FREE_LABELS.items()
            }
        # In a derivation about the population, the coefficients are those of any line.
        has_mse = any(node.operator is Operator.CALL for node in features.nodes)
        if features.is_population_regression and default is not Setting.POPULATION and not has_mse:
            renamings[Operator.PARAMETER] = POPULATION_LABELS
    vectors = {
        label: create_array(letter)
        for label, letter in [("alpha", "a"), ("alpha_hat", "a"), ("c", "c")]
        if has_transposed_label(line, label)
    }

    def resolve_node(node: Expression) -> Expression:
        if node.operator in MARKERS:
            (name,) = node.args
            if name.label in vectors and node.operator is not Operator.PARAMETER:
                return vectors[name.label]
            return _rename_coefficient(name, renamings[node.operator])
        if node == create_name("c"):
            return vectors.get("c", node)
        return node.map_args(resolve_node)

    is_distinguished = features.has_distinct_trials or Operator.TRIAL in line.operators
    return replace(
        chain.map_sides(resolve_node), has_parameters=has_parameters and is_distinguished
    )


def _choose_trial_renaming(features: LineFeatures, setting: Setting) -> Renaming:
    """b is the estimate under E or Var, and otherwise a free number, which differs from β."""
    has_parameters = Operator.PARAMETER in features.line.operators
    is_sampled = setting.is_model or setting.has_matrices
    moments = add_terms(features.moments)
    has_standard_error = features.line.operators & {
        Operator.STANDARD_ERROR,
        Operator.ESTIMATED_COVARIANCE,
    }
    trials = [node for node in moments.iter_nodes() if node.operator is Operator.TRIAL]
    # Without b, a is a constant where it stands beside a random term, as in Var(a yᵢ).
    has_estimate = any(node.args[0].label != "alpha" for node in trials) or any(
        trial in moment.args for moment in features.moments for trial in trials
    )
    if (is_sampled and has_estimate) or has_standard_error:
        return ESTIMATE_LABELS
    if has_parameters and features.has_errors and not features.has_distinct_trials:
        return ESTIMATE_LABELS if not trials else TRIAL_LABELS  # b = β + (X′X)⁻¹X′ε
    is_model = features.has_errors or setting.is_model
    if has_parameters or (is_model and (trials or features.has_distinct_trials)):
        return TRIAL_LABELS
    return {}


def _rename_coefficient(node: Expression, renaming: Renaming) -> Expression:
    if node.label in COEFFICIENT_LABELS:
        return replace(node, label=renaming.get(node.label, node.label))
    return node.map_args(lambda arg: _rename_coefficient(arg, renaming))
