"""The sentence for each typed warning."""

from collections.abc import Iterable

from olsedu.core.numerals import format_number, format_rounded
from olsedu.core.reals import compute_sqrt
from olsedu.core.text import format_count, format_list
from olsedu.data.label_lookup import format_code
from olsedu.formula import warnings as data
from olsedu.formula.warnings import ResultWarning
from olsedu.regression import correlation, descriptive, prediction
from olsedu.regression import warnings as fit


def format_warnings(warnings: Iterable[ResultWarning]) -> list[str]:
    return list(map(format_warning, warnings))


def format_warning(warning: ResultWarning) -> str:
    for format_family in (
        _format_data_warning,
        _format_fit_warning,
        _format_statistic_warning,
        _format_prediction_warning,
        _format_overview_warning,
    ):
        if (sentence := format_family(warning)) is not None:
            return sentence
    raise TypeError(f"{type(warning).__name__} has no sentence.")


def _conjugate_was(row_count: int) -> str:
    return "was" if row_count == 1 else "were"


def _format_data_warning(warning: ResultWarning) -> str | None:
    match warning:
        case data.SourceNote(text):
            return text
        case data.DroppedRows(dropped_count, row_count, missing_counts):
            outcome = "not predicted," if isinstance(warning, data.UnpredictedRows) else "dropped"
            columns = format_list(f"{name} ({count:,})" for name, count in missing_counts.items())
            return (
                f"{dropped_count:,} of {row_count:,} rows {_conjugate_was(dropped_count)} "
                f"{outcome} for missing values in {columns}."
            )
        case data.ZeroWeightRows(dropped_count, weights):
            rows = format_count(dropped_count, "row")
            return f"{rows} {_conjugate_was(dropped_count)} dropped because {weights} is zero."
        case data.TimeAsDays(column, is_date):
            return f"{column} is measured in {'days since 1970-01-01' if is_date else 'days'}."
        case data.TextAsNumbers(column):
            return f"{column} holds numbers stored as text; they were read as numbers."
        case data.CodesAsNumbers(column, lowest, highest, labels):
            return (
                f"{column} is measured by its codes, from {format_code(labels, lowest)} to "
                f"{format_code(labels, highest)}."
            )
        case data.LabelledPredictor(term, is_category=True):
            return (
                f"{term} has value labels, so it is a category. For one slope on its codes, write "
                f"as.numeric({term})."
            )
        case data.LabelledPredictor(term, is_category=False):
            return (
                f"The file calls {term} a scale, so its codes are numbers. To compare its labelled "
                f"groups, write factor({term})."
            )
    return None


def _format_fit_warning(warning: ResultWarning) -> str | None:
    match warning:
        case fit.RedundantColumn():
            return _format_redundancy(warning)
        case fit.NearCollinearity(terms, inflation):
            subject = format_list(terms if len(terms) > 1 else [*terms, "the other columns"])
            factor = format_rounded(compute_sqrt(inflation), 2)
            return (
                f"{subject} are nearly collinear, so their separate coefficients mean little: the "
                f"overlap makes a standard error up to {factor} times as large. Predictions within "
                "the data are still sound. Remove a column that repeats the others, or centre one "
                "before taking powers and products."
            )
        case fit.NoResidualDegrees():
            return (
                "There are only as many rows as coefficients, so the fit passes through every "
                "point and nothing is left to measure error with: the residual standard deviation, "
                "standard errors and tests are undefined."
            )
        case fit.PerfectFit():
            return (
                "This is a perfect fit: every residual is zero, or only rounding. The standard "
                "errors are 0, so t, F, their p-values and the likelihood are undefined."
            )
        case fit.UndefinedRobustErrors(kind):
            return (
                f"{kind} divides by 1 − leverage, and some row has leverage 1, so the standard "
                "errors are undefined. HC0 and HC1 do not."
            )
        case fit.ZeroRobustError():
            return "A robust standard error is 0, as its rows have no residuals; t is undefined."
        case fit.ConstantResponse(response):
            return f"{response} does not vary, so R² is undefined."
        case fit.UncentredRSquared(response):
            return (
                f"With no intercept, R² is measured from zero, not from the mean of {response}. "
                "Do not compare it with the R² of a model that has one."
            )
        case fit.CoefficientOutOfRange(term, value):
            return (
                f"The coefficient of {term}, {format_number(value)}, is beyond the range of a "
                "float. Change the units, or use .exact."
            )
    return None


def _format_statistic_warning(warning: ResultWarning) -> str | None:
    match warning:
        case fit.NoSlopes():
            return "There is no predictor to test, so F is undefined."
        case fit.SingularRobustCovariance(kind):
            return (
                f"The {kind} covariance of the slopes has no inverse, as when a group has no "
                "residuals, so F is undefined."
            )
        case fit.DevianceOutOfRange():
            return "The deviance is beyond the range of a float; .ssr holds it exactly."
        case fit.FullLeverageRows(row_count):
            return (
                f"The fit must pass through {format_count(row_count, 'row')} with leverage 1, so "
                "cooksd and std_resid are undefined there."
            )
        case fit.UndefinedLeaveOneOut():
            return "Leaving out a row leaves no degrees of freedom, so sigma is undefined."
        case fit.ClassicalAnova(kind):
            return (
                f"These F tests are classical: they assume equal variances, and ignore {kind}. "
                "test_hypothesis, or --test, gives a robust one."
            )
        case fit.ImpliedRestrictions(count):
            restrictions = format_count(count, "restriction")
            return f"{restrictions} {_conjugate_was(count)} left out, as implied by the others."
        case fit.RoundedStatistics(r):
            return (
                f"These statistics give r = {format_rounded(r, 9)}, which no data can, but those "
                "of a perfect fit round to them. The slope and the intercept hold; standard errors "
                "would need more digits."
            )
        case fit.OmittedStatistic(name):
            return (
                f"{name} was not given, so this is the line alone. R², the residual standard "
                "deviation, standard errors, tests and intervals need it."
            )
        case correlation.PerfectCorrelation():
            return "The points lie on a line, so the t and the p-value of r are undefined."
    return None


def _format_prediction_warning(warning: ResultWarning) -> str | None:
    match warning:
        case prediction.ViolatedRelation(relation, row_count):
            return (
                f"{_format_relation(relation)} in every row of the fit, but not in "
                f"{format_count(row_count, 'new row')}, so the prediction there is undefined."
            )
        case prediction.Extrapolation(column, minimum, maximum, row_count):
            return (
                f"This extrapolates: {column} is outside the range of the data, "
                f"{format_rounded(minimum, 6)} to {format_rounded(maximum, 6)}, in "
                f"{format_count(row_count, 'row')}. The pattern may not hold there."
            )
        case prediction.ImpossibleProbabilities(response, row_count):
            return (
                f"{response} is 0 or 1, but the line does not know that: "
                f"{row_count:,} of these predicted probabilities would lie outside 0 to 1."
            )
    return None


def _format_overview_warning(warning: ResultWarning) -> str | None:
    match warning:
        case correlation.ConstantColumns(columns):
            verb = "does" if len(columns) == 1 else "do"
            return (
                f"{format_list(columns)} {verb} not vary. A constant has a standard deviation of "
                "0, so it has no Z-scores and r is undefined."
            )
        case correlation.PairwiseDeletion(minimum, maximum):
            return f"Each r uses its own complete pairs: {minimum:,} to {maximum:,} rows."
        case correlation.UndefinedCorrelations():
            return "r is undefined where a column does not vary on the complete pairs."
        case descriptive.UndeclaredNonAnswers(variables):
            examples = format_list(
                f"{v.name} has {format_code(v.metadata.value_labels, min(v.find_non_answers()))}"
                for v in variables
            )
            return (
                "A column has no figures until its non-answers are named in ols.declare_missing or "
                f"ols.declare_valid: {examples}."
            )
    return None


def _format_redundancy(warning: fit.RedundantColumn) -> str:
    relation = warning.relation
    if not relation.combination:
        return (
            f"{relation.term} does not vary (it is 0 in every row), so its coefficient is "
            "undefined."
        )
    if warning.constant_value is not None:
        value = format_number(warning.constant_value)
        return (
            f"{relation.term} does not vary (it is constant at {value}), so its slope is undefined."
        )
    return (
        f"{relation.term} is redundant, because {_format_relation(relation)}. Its coefficient is "
        "undefined."
    )


def _format_relation(relation: fit.ColumnRelation) -> str:
    """Return an equation such as z = 2·x − 1."""
    right = ""
    for multiplier, term in relation.combination:
        if right:
            right += " − " if multiplier < 0 else " + "
        elif multiplier < 0:
            right = "−"
        magnitude = format_number(abs(multiplier))
        if term is None:
            right += magnitude
        else:
            right += term if magnitude == "1" else f"{magnitude}·{term}"
    return f"{relation.term} = {right or 0}"
