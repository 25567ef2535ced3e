"""Derivatives in which α̂, β̂, ŷ and e belong to the line that varies, and not to the fitted one."""

from dataclasses import replace

from olsedu.algebra.syntax.definitions import expand_once
from olsedu.algebra.syntax.tree import (
    COEFFICIENT_LABELS,
    ESTIMATE_LABELS,
    Expression,
    Operator,
    Setting,
)
from olsedu.algebra.syntax.vocabulary import Vocabulary

TRIAL_BY_ESTIMATE = {estimate: label for label, estimate in ESTIMATE_LABELS.items()}
FITTED_LABELS = frozenset({"e", "y_hat"})


def varies_fitted_line(node: Expression) -> bool:
    """Whether node has a derivative such as ∂SSR/∂β̂, or ∂Σeᵢ²/∂β."""
    for inner in node.iter_nodes():
        if inner.operator is Operator.DERIVATIVE:
            variable, operand = inner.args
            if variable.names & TRIAL_BY_ESTIMATE.keys() or is_trial_residual(variable, operand):
                return True
    return False


def is_trial_residual(variable: Expression, operand: Expression) -> bool:
    """Whether operand can depend on variable, which is α or β, only through e or ŷ."""
    return (
        bool(variable.names & ESTIMATE_LABELS.keys())
        and bool(operand.names & FITTED_LABELS)
        and operand.names.isdisjoint(COEFFICIENT_LABELS)
    )


def to_trial_line(node: Expression, vocabulary: Vocabulary, setting: Setting) -> Expression:
    """Write out e and ŷ in node, and replace each estimate by a free coefficient."""
    if node.label in TRIAL_BY_ESTIMATE:
        return replace(node, label=TRIAL_BY_ESTIMATE[node.label])
    if node.label in FITTED_LABELS and (definition := expand_once(node, vocabulary, setting)):
        return to_trial_line(definition, vocabulary, setting)
    return node.map_args(lambda arg: to_trial_line(arg, vocabulary, setting))
