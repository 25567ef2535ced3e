"""Font fallback in plots, and the warning for characters that no font has."""

import matplotlib.pyplot as plt
import pytest

import olsedu as ols
from olsedu.document.glyphs import MissingGlyphWarning

pytestmark = pytest.mark.filterwarnings("error")

UNDRAWABLE = "\U00050001\U00050002"  # unassigned, and so in no font


@pytest.mark.parametrize("plot", [ols.Fit.plot, ols.plots.coefficients, ols.plots.observed])
def test_missing_glyphs_get_one_warning_in_a_plot(plot):
    fit = ols.lm(
        f"`y{UNDRAWABLE}` ~ `{UNDRAWABLE}`", {f"y{UNDRAWABLE}": [1, 3, 2], UNDRAWABLE: [1, 2, 4]}
    )
    with pytest.warns(MissingGlyphWarning, match="50001.*50002") as caught:
        plot(fit).figure.canvas.draw()
    assert len(caught) == 1
    plt.close("all")


@pytest.mark.parametrize("plot", [ols.Fit.plot, ols.plots.coefficients])
def test_missing_glyphs_in_ticks_and_legends_get_one_warning(plot):
    levels = {"g": [*UNDRAWABLE] * 4, "h": ["a", "a", UNDRAWABLE, UNDRAWABLE] * 2}
    fit = ols.lm(f"`{UNDRAWABLE}` ~ g * h", {UNDRAWABLE: [1, 3, 2, 5, 4, 7, 9, 6], **levels})
    with pytest.warns(MissingGlyphWarning) as caught:
        plot(fit)
        plt.gcf().canvas.draw()
    assert len(caught) == 1
    plt.close("all")


def test_a_plot_takes_a_glyph_from_another_font():
    name = "\N{SCRIPT CAPITAL H} \N{MATHEMATICAL BOLD SCRIPT CAPITAL A}"
    ax = ols.fit_line(name, "y", {name: [1, 2, 3, 4], "y": [2, 3, 5, 4]}).plot()
    ax.figure.canvas.draw()
    assert len(ax.xaxis.label.get_fontfamily()) > 1
    plt.close("all")
