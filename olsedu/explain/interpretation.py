"""Results in words."""

import math

from olsedu.core.numerals import format_rounded
from olsedu.explain.coefficients import CoefficientDescriber
from olsedu.explain.notes import format_warnings
from olsedu.explain.units import format_amount
from olsedu.formula.labels import DesignLabels
from olsedu.formula.transforms import get_logarithm
from olsedu.regression.correlation import PairModel
from olsedu.regression.distributions import MIN_P_VALUE
from olsedu.regression.model import LinearModel
from olsedu.regression.warnings import list_model_warnings
from olsedu.table import format_p_value

CORRELATION_SIZES = {0.5: "large", 0.3: "moderate", 0.1: "small"}  # by the least |r|


def interpret_model(model: LinearModel) -> list[str]:
    describer = CoefficientDescriber(model)
    sentences = list(map(describer.describe_coefficient, range(len(model.terms))))
    if model.design.has_y_squares:
        sentences += [*_describe_uncertainty(model), *_describe_goodness_of_fit(model)]
    sentences += format_warnings(list_model_warnings(model))
    return list(dict.fromkeys(sentences))  # the columns of one curve share a description


def _describe_uncertainty(model: LinearModel) -> list[str]:
    """Say what a standard error and a p-value mean, for the first slope."""
    j, inference = next(iter(model.estimates.slope_columns), 0), model.inference
    p_value = inference.p_values[j]
    if math.isnan(p_value):
        return []
    term = DesignLabels(model.design).format_term(j, in_sentence=True)
    error = format_rounded(inference.standard_errors[j], 3)
    estimate = format_rounded(model.estimates.coefficients[j])
    probability = "below 10⁻³⁰⁰" if p_value < MIN_P_VALUE else format_p_value(p_value)
    return [
        f"The standard error of {term} is {error}: from one random sample to the next, "
        f"its estimate of {estimate} would typically vary by about that much.",
        f"Its p-value is {probability}: the chance of an estimate at least this far from zero if "
        "the true coefficient were zero. It is not the chance that the coefficient is zero, "
        "and it says nothing about size or cause.",
    ]


def _describe_goodness_of_fit(model: LinearModel) -> list[str]:
    variation, design = model.variation, model.design
    if not variation.df_model or not variation.tss:
        return []
    labels, node = DesignLabels(design), design.spec.formula.response
    response = labels.format_response(in_sentence=True)
    baseline = "its mean" if model.has_intercept else "zero"
    sentences = [
        f"R² is {format_rounded(variation.r_squared, 3)}: the model removes that share of the "
        f"squared error left by predicting {response} with {baseline}."
    ]
    if variation.sigma > 0 and design.weights is None:
        is_logged = get_logarithm(node, design.evaluator) is not None
        scale = f" in {response}" if is_logged else ""
        sigma = format_amount(variation.sigma, labels.get_node_unit(node), 3, is_difference=True)
        sentences.append(f"A typical prediction misses by about {sigma}{scale}.")
    return [" ".join(sentences)]


def interpret_correlation(pairs: PairModel) -> list[str]:
    notes = format_warnings(pairs.warnings)
    if math.isnan(pairs.r):
        return notes
    return [
        f"r is {format_rounded(pairs.r, 3)}, {_describe_association(pairs)}. (As a rule of thumb "
        "0.1 is small, 0.3 moderate and 0.5 large.)",
        "r measures how tightly the points follow a straight line, not how steep it is. It can "
        "miss a curve, and it does not say that either one causes the other.",
        *notes,
    ]


def _describe_association(pairs: PairModel) -> str:
    r, labels = pairs.r, DesignLabels(pairs.design)
    x_name, y_name = (
        labels.format_term(1, in_sentence=True),
        labels.format_response(in_sentence=True),
    )
    sizes = [size for threshold, size in CORRELATION_SIZES.items() if abs(r) >= threshold]
    if not sizes:
        return f"little or no straight-line relation between {x_name} and {y_name}"
    size = "perfect" if abs(r) == 1 else sizes[0]
    sign, trend = ("positive", "higher") if r > 0 else ("negative", "lower")
    return f"a {size} {sign} correlation: cases with higher {x_name} tend to have {trend} {y_name}"
