"""The plot that a result's own `plot()` draws."""

from collections.abc import Callable, Mapping
from inspect import signature

from matplotlib.axes import Axes

from olsedu.core.errors import create_unknown_name_error
from olsedu.plots.correlation import quadrants
from olsedu.plots.interaction_plot import interaction
from olsedu.plots.predictors import Predictors, require_model
from olsedu.plots.residuals import observed
from olsedu.plots.scatter_plot import scatter
from olsedu.regression.model import LinearModel

PlotFunction = Callable[..., Axes]

INTERACTION_OPTIONS = {"x", "by", "level"}
DATA_PARAMETERS = {"fit", "result", "y", "data"}


def choose_plot(model: LinearModel) -> PlotFunction:
    """Return the plot that shows the most about this model."""
    predictors = Predictors(model)
    has_category = any(map(predictors.is_category, predictors.names))
    if len(predictors.names) == 1 and not has_category:
        return scatter
    has_interaction = any(len(term) > 1 for term in model.design.spec.formula.terms)
    return interaction if has_interaction or has_category else observed


def plot_fit(fit: object, ax: Axes | None, options: Mapping[str, object]) -> Axes:
    """Draw the chosen plot. An option of `scatter` alone asks for a scatter plot."""
    draw = choose_plot(require_model(fit)) if options.keys() <= INTERACTION_OPTIONS else scatter
    return _call_plot(draw, fit, ax, options)


def plot_correlation(result: object, ax: Axes | None, options: Mapping[str, object]) -> Axes:
    return _call_plot(quadrants, result, ax, options)


def _call_plot(
    draw: PlotFunction, result: object, ax: Axes | None, options: Mapping[str, object]
) -> Axes:
    accepted = [name for name in signature(draw).parameters if name not in DATA_PARAMETERS]
    for name in options:
        if name not in accepted:
            raise create_unknown_name_error("option", name, accepted)
    return draw(result, ax=ax, **options)
