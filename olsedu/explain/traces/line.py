"""The trace of the line by its closed form."""

from collections.abc import Iterator

from olsedu.core.errors import OlseduError
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step, create_undefined_step, format_ratio
from olsedu.explain.traces.pairs import PairTracer
from olsedu.formula.labels import DesignLabels
from olsedu.regression.correlation import PairModel
from olsedu.regression.model import LinearModel
from olsedu.regression.simple import PairSums, compute_intercept, compute_slope


def has_closed_form(model: LinearModel) -> bool:
    """Return whether the model is a line with a slope, whose figures follow from x̄ and Sxx."""
    return model.is_line and not model.estimates.solution.relations


def trace_line(model: LinearModel) -> Iterator[Step]:
    if not model.is_line:
        raise OlseduError("The closed form needs one predictor, an intercept and no weights.")
    sums, translate = model.estimates.get_pair_sums(), model.design.notation.translate_text
    tracer = PairTracer(PairModel(model.design, sums))
    yield tracer.trace_means()
    yield create_step(
        StepKind.DEVIATIONS,
        "Measure each point from the centre.",
        *tracer.build_deviation_table([tracer.sxy, tracer.sxx]),
        operands={"mean_x": sums.mean_x, "mean_y": sums.mean_y},
        value=(sums.sxy, sums.sxx),
        substeps=lambda: list(map(tracer.trace_product_sum, [tracer.sxy, tracer.sxx])),
    )
    if model.estimates.solution.relations:
        yield create_undefined_step(
            f"{DesignLabels(model.design).format_term(1)} does not vary, so there is no slope.",
            reason=translate(
                "β̂ = Sxy / Sxx, and Sxx is 0 or only rounding. The best that a line can do is ȳ."
            ),
        )
        return
    yield trace_slope(model, sums)
    yield trace_intercept(model, sums)


def trace_slope(model: LinearModel, sums: PairSums) -> Step:
    slope, translate = compute_slope(sums), model.design.notation.translate_text
    formula = format_ratio(translate("β̂ = "), "Sxy", translate("Sxx"))
    return create_step(
        StepKind.SLOPE,
        "The slope is how x and y move together, over how much x moves.",
        format_calculation(formula, Arithmetic(sums.sxy) / sums.sxx, slope),
        operands={"sxy": sums.sxy, "sxx": sums.sxx},
        value=slope,
    )


def trace_intercept(model: LinearModel, sums: PairSums) -> Step:
    slope, intercept = compute_slope(sums), compute_intercept(sums)
    formula = model.design.notation.translate_text("α̂ = ȳ − β̂ x̄")
    arithmetic = Arithmetic(sums.mean_y) - Arithmetic(slope) * sums.mean_x
    return create_step(
        StepKind.INTERCEPT,
        "The line passes through the centre.",
        format_calculation(formula, arithmetic, intercept),
        operands={"mean_y": sums.mean_y, "slope": slope, "mean_x": sums.mean_x},
        value=intercept,
    )
