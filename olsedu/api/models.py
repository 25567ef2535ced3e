"""The ways to fit a model, and the comparison of several."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from olsedu.api.designs import build_explained_design
from olsedu.api.fit import Fit
from olsedu.explain.summary import STAR_THRESHOLDS, Comparison, build_comparison
from olsedu.formula.specs import create_formula_spec, create_matrix_spec, create_pair_spec
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.regression.comparison import collect_models
from olsedu.regression.covariance import parse_robust_kind
from olsedu.regression.model import LinearModel
lazy from olsedu.regression.summary_statistics import fit_summary_statistics

type Statistic = float | Fraction | Decimal | str | None


def fit_line(x: Any, y: Any, data: Any = None, notation: NotationSource = None) -> Fit:
    """Fit the line ŷ = α̂ + β̂x by the closed form. Give two sequences, or two names and `data`."""
    design = build_explained_design(create_pair_spec(x, y, data), notation)
    return Fit(LinearModel(design, is_closed_form=True))


def fit_line_from_summary(
    *,
    n: Statistic = None,
    sum_x: Statistic = None,
    sum_y: Statistic = None,
    sum_xx: Statistic = None,
    sum_xy: Statistic = None,
    sum_yy: Statistic = None,
    mean_x: Statistic = None,
    mean_y: Statistic = None,
    sd_x: Statistic = None,
    sd_y: Statistic = None,
    r: Statistic = None,
    sxx: Statistic = None,
    sxy: Statistic = None,
    syy: Statistic = None,
    x_name: str = "x",
    y_name: str = "y",
    notation: NotationSource = None,
) -> Fit:
    """Fit a line from `n` and one set of summary statistics, with no rows of data.

    The sets are sum_x, sum_y, sum_xx (Σx²), sum_xy and sum_yy; mean_x, mean_y, sd_x, sd_y (with
    n − 1) and r; and mean_x, mean_y, sxx (Σ(x − x̄)²), sxy and syy. Statistics that no data could
    have are an error. The fit has everything that does not need the rows. Without sum_yy or syy it
    has the line and its predictions, but no R², standard errors, tests or intervals.
    """
    statistics = {
        "n": n,
        "sum_x": sum_x,
        "sum_y": sum_y,
        "sum_xx": sum_xx,
        "sum_xy": sum_xy,
        "sum_yy": sum_yy,
        "mean_x": mean_x,
        "mean_y": mean_y,
        "sd_x": sd_x,
        "sd_y": sd_y,
        "r": r,
        "sxx": sxx,
        "sxy": sxy,
        "syy": syy,
    }
    return Fit(fit_summary_statistics(statistics, (x_name, y_name), load_notation(notation)))


def lm(
    formula: str,
    data: Any,
    weights: Any = None,
    reference: Mapping[str, object] | None = None,
    se: str | None = None,
    notation: NotationSource = None,
) -> Fit:
    """Fit a model given in R's notation, such as "mpg ~ hp + wt", by (X′X)⁻¹X′y.

    `weights` is a column's name, an expression such as "1/x^2", or a sequence. `reference` picks
    each category's baseline, as in {"education": "High school"}. `se` asks for robust standard
    errors, "HC0" to "HC3". `notation` names a textbook's symbols, or a file of your own.
    """
    design = build_explained_design(
        create_formula_spec(formula, data, weights, reference), notation
    )
    return Fit(LinearModel(design, parse_robust_kind(se)))


def least_squares(
    X: Any, y: Any, weights: Any = None, se: str | None = None, notation: NotationSource = None
) -> Fit:
    """Fit y on the columns of X as given: for an intercept, include a column of ones."""
    design = build_explained_design(create_matrix_spec(X, y, weights), notation)
    return Fit(LinearModel(design, parse_robust_kind(se)))


def compare(
    *fits: Fit | Sequence[Fit] | Mapping[str, Fit],
    names: Sequence[str] | None = None,
    stars: Sequence[float] | float = STAR_THRESHOLDS,
    digits: int = 4,
) -> Comparison:
    """Tabulate each model's coefficients over their standard errors, with stars and its own n."""
    thresholds = stars if isinstance(stars, Sequence) else [stars]
    return build_comparison(collect_models(fits, names), thresholds, digits)
