"""Overfitting: more powers always fit the rows at hand better, but can predict others worse."""

from olsedu import Fit
from olsedu.video.parts import Dial, Stage, figure
from olsedu.video.several_predictors.curves import FITTED, HELD_OUT, CurvePlot, ErrorChart
from olsedu.video.several_predictors.polynomials import PolynomialFits

EXAMPLE = "mtcars", "mpg ~ wt"
NEEDS = (
    "one predictor",
    "coefficients",
    "intercept",
    "unweighted",
    "imperfect fit",
    "five values",
    "ten rows",
)


def storyboard(stage: Stage, fit: Fit) -> None:
    polynomials = PolynomialFits(fit)
    picture = CurvePlot(fit, polynomials)
    chart = ErrorChart(polynomials, picture.degree)
    count, max_degree = len(polynomials.fitted_rows), polynomials.degrees[-1]
    stage.claim("A closer fit is not always a better prediction")
    stage.add(picture.plot, picture.swarm.dots, stage.legend(picture.swarm))

    stage.beat(f"Take {count} typical rows from across the range. Hold out the rest.")
    stage.show(picture.create_fitted_markers(), seconds=1.5)
    stage.hide(picture.swarm.dots, seconds=1.5)

    stage.beat("Fit a line to them. Its typical miss is the root of the mean squared residual.")
    fitted_stems, fitted_degree = picture.create_stems(FITTED), Dial(1)
    stage.show(picture.create_curve(), fitted_stems, seconds=1.5)
    series = chart.create_series(FITTED, fitted_degree)
    stage.show(chart.plot, chart.create_cursor(), series, chart.create_readout(FITTED))

    stage.beat("Add a square, a cube and so on. Each could be left at zero, so none fits worse.")
    for degree in polynomials.degrees[1:]:
        stage.play(picture.degree.to(degree, 1.6), fitted_degree.to(degree, 1.6))
        stage.wait(0.4)

    stage.beat(f"With {count} coefficients for {count} rows, it hits them all. Now test it.")
    stage.show(picture.create_held_out_dots(), seconds=1.5)
    stage.show(picture.create_stems(HELD_OUT), chart.create_readout(HELD_OUT), seconds=1.5)

    stage.beat("Go back to the line, and follow the misses on the held-out rows.")
    stage.play(picture.degree.to(1, 2.5))
    stage.show(chart.create_series(HELD_OUT, picture.degree))
    for degree in polynomials.degrees[1:]:
        stage.play(picture.degree.to(degree, 1.6))
        stage.wait(0.4)

    errors = polynomials.errors[:, HELD_OUT]
    best_degree = polynomials.degrees[errors.argmin()]
    if best_degree < max_degree:
        stage.beat(
            f"The held-out miss is least at power {best_degree}: {figure(errors.min())}. "
            f"At power {max_degree} it is {figure(errors[-1])}."
        )
    else:
        stage.beat("On these rows, the highest power also predicts best. Only the test could tell.")
    stage.show(chart.mark_error(best_degree), seconds=1.5)

    stage.beat("Beyond the fitted rows, nothing holds the curve. Compare it with the line.")
    stage.show(picture.shade_extrapolation(), picture.create_line(), seconds=1.5)
