"""Plots draw on the given axes, show the fitted values, and treat users' text as text."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import olsedu as ols

NAME = r"=<b>a&b$c$_d#e|f\g{h}[i](j)*k*"
LEVEL = '<script>"x"</script>\x1b[31m'
DATA = {"y": [2, 3, 5, 4, 7, 9], NAME: [1, 2, 3, 4, 5, 7], "g": ["!", LEVEL] * 3}
FIT = ols.lm(f"y ~ `{NAME}` + g", DATA)
LINE = ols.fit_line(NAME, "y", DATA)


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.close("all")


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: LINE.plot(ax, band=True, smooth=True, jitter=True, guesses=[(1, 1)]),
        lambda ax: FIT.plot(ax),
        lambda ax: ols.correlation(NAME, "y", DATA).plot(ax),
        lambda ax: ols.plots.coefficients(FIT, LINE, ax=ax),
        lambda ax: ols.plots.predictions(FIT, DATA, ax),
    ],
)
def test_plots_take_and_return_axes_and_keep_text(ax, draw):
    assert draw(ax) is ax
    ax.figure.canvas.draw()
    texts = ax.figure.findobj(
        lambda artist: hasattr(artist, "get_parse_math") and NAME in artist.get_text()
    )
    assert texts
    assert not any(text.get_parse_math() for text in texts)


def test_an_interaction_plot_title_states_fixed_values_and_interval_type(ax):
    ols.lm("mpg ~ factor(am) * factor(vs) + hp", ols.dataset("mtcars")).plot(ax)
    assert ax.get_title("left") == "With hp = 123\nBars are 95% confidence intervals"


def test_scatter_rejects_a_table_without_column_names():
    with pytest.raises(ols.OlseduError, match="two names and the data"):
        ols.plots.scatter(ols.dataset("mtcars"))


def test_squares_are_square_and_the_line_is_the_fit(ax):
    LINE.plot(ax, squares=True).figure.canvas.draw()
    sides = np.array([path.get_extents().size for path in ax.collections[0].get_paths()])
    assert sides[:, 0] == pytest.approx(sides[:, 1])
    assert sides[:, 0] / sides[0, 0] == pytest.approx(abs(LINE.resid / LINE.resid[0]))
    x, y = ax.lines[-1].get_data()
    assert y == pytest.approx(LINE.intercept + LINE.slope * x)


def test_the_gallery_has_the_requested_correlations(ax):
    datasets = [panel.lines[0].get_data() for panel in ols.plots.gallery([-1, 0, 0.35])]
    assert [np.corrcoef(*points)[0, 1] for points in datasets] == pytest.approx([-1, 0, 0.35])


@pytest.mark.parametrize(
    "formula",
    [
        "mpg ~ 1",
        "mpg ~ hp * wt",
        "mpg ~ am * vs",
        "mpg ~ factor(cyl)",
        "log(mpg) ~ log(hp)",
        "mpg ~ wt + I(2 * wt)",
        "I(2 * wt) ~ wt",
        "mpg ~ I(hp > 100) * wt",
    ],
)
def test_any_model_has_a_plot_and_diagnostics(ax, formula):
    fit = ols.lm(formula, ols.dataset("mtcars"))
    assert fit.plot(ax).lines
    assert ols.plots.diagnostics(fit)[0].lines[0].get_ydata() == pytest.approx(fit.resid)
