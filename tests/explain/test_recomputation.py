"""Every registered trace can be redone from its printed numbers, on random data."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from explain.recomputation import assert_recomputable, assert_rounds_to, get_result

import olsedu as ols
from olsedu.document.blocks import Grid
from olsedu.explain.traces.registry import FIGURES, ArgumentKind
from olsedu.maths import format_math

HOURS, SCORES = [2, 3, 5, 7, 9, 11], [65, 70, 74, 83, 88, 97]
MODELS = [
    ("y ~ x", {}),
    ("y ~ x + z", {}),
    ("y ~ x", {"weights": "w"}),
    ("y ~ x + z", {"se": "HC1"}),
    ("y ~ 0 + x", {}),
]
SEED_COUNT = 10


def create_case(seed):
    """Return random data, a fit of them, and the options of its traces."""
    generator = random.Random(seed)
    row_count = generator.choice([5, 6, 7, 9, 12, 45])

    def create_column(offsets):
        offset, bound = generator.choice(offsets), generator.choice([9, 999])
        unit = generator.choice([1, 1, 7, 100, Fraction(1, 1000), 10**9])
        values = generator.sample(range(-bound - row_count, bound), row_count)
        return [offset + Fraction(value) / unit for value in values]

    data = {"x": create_column([0, 0, 2000]), "y": create_column([0, 70]), "z": create_column([0])}
    data["w"] = [Fraction(generator.randint(1, 9), 3) for _ in range(row_count)]
    formula, fit_options = MODELS[seed % len(MODELS)]
    options = {"digits": generator.choice([None, None, 2, 3, 10])}
    options["max_rows"] = generator.choice(["auto", "auto", 3])
    return data, ols.lm(formula, data, **fit_options), options


def create_argument(kind, data):
    if kind is ArgumentKind.NONE:
        return None
    if kind in (ArgumentKind.TERM, ArgumentKind.OPTIONAL_TERM):
        return "x"
    if kind is ArgumentKind.NEW_ROW:
        return {"x": data["x"][0] + 1, "z": data["z"][1]}
    return 1  # a row's number


@pytest.mark.parametrize("figure", FIGURES)
def test_each_trace_of_a_fit_is_recomputable(figure):
    counts = Counter()
    for seed in range(SEED_COUNT):
        data, fit, options = create_case(seed)
        try:
            steps = fit.steps(figure, create_argument(FIGURES[figure].argument, data), **options)
        except ols.OlseduError:  # the figure does not apply to this model
            continue
        counts += assert_recomputable(steps, options["digits"], depth=int(seed < len(MODELS)))
    assert counts.total() >= 2


@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_the_trace_of_a_correlation_is_recomputable(seed):
    data, _, options = create_case(seed)
    steps = ols.correlation("x", "y", data).steps(**options)
    counts = assert_recomputable(steps, options["digits"])
    assert counts["lines"] >= 6 and counts["cells"] >= 21 and counts["totals"] >= 9


@pytest.mark.parametrize("name", ["line", "deviations", "correlation", "r-squared"])
def test_a_derivation_with_data_is_recomputable(name):
    assert assert_recomputable(ols.derive(name, x=HOURS, y=SCORES))["lines"] >= 1


def test_the_squared_residuals_add_up_to_their_total():
    steps = ols.fit_line(HOURS, SCORES).steps("ssr")
    grid = steps[0].work[-1]
    assert sum(Fraction(row[-1]) for row in grid.rows) == Fraction("6.88767")
    assert str(grid.footer[-1][-1]) == "SSR ≈ 6.88767"


@pytest.mark.parametrize(("xs", "ys"), [(HOURS, SCORES), ([1, 2, 3], [1.2345678, 2.7, 3.5555559])])
def test_each_fitted_value_follows_from_the_printed_coefficients(xs, ys):
    *_, intercept, slope, grid = ols.fit_line(xs, ys).steps("ssr")[0].work
    a, b = (Fraction(get_result(line)) for line in (intercept, slope))
    for x, row in zip(xs, grid.rows, strict=True):
        assert Fraction(row[0]) == x
        assert_rounds_to(a + b * x, row[2], row)


def test_a_column_of_the_design_matrix_has_one_form():
    fit = ols.lm("y ~ a", {"y": [1, 2, 4], "a": [Fraction(1, 3), 0.125, 5]})
    assert [row[1] for row in fit.steps()[0].work[0].rows] == ["0.33333", "0.12500", "5.00000"]


def test_a_small_mean_square_follows_from_its_printed_sum_of_squares():
    data = {"y": [3, 5, 4, 9, 11, 10, 15], "a": [1, 2, 3, 4, 5, 6, 8], "b": [2, 1, 4, 3, 7, 5, 4]}
    (grid,) = ols.lm("y ~ a + b", data).steps("anova")[-1].work
    assert grid.rows[1][:4] == ["b", "1", "0.0106376", "0.0106376"]


@pytest.mark.parametrize(
    ("x", "y", "digits"),
    [
        ([0, 1, 1], [0, 1, 2.75], 2),  # Sxy = 1.25, from thirds
        ([0, 1, 1], [0, 1, 1850.75], 2),  # Sxy = 1234.5, whose integer part keeps its digits
        ([5, 5, 2], [0.5, 2, 6], 1),  # Sxy = −9.5
        ([5, 2, 4, 4, 4, 5], [3, 2, 4.5, 3.5, 0, 1], 1),  # Sxy = 0
        ([1_700_000_200, 1_700_000_200, 1_700_000_300], [0, 0, 1], None),
    ],
)
def test_a_tie_gets_the_digit_that_settles_it(x, y, digits):
    fit = ols.fit_line(x, y)
    assert assert_recomputable(fit.steps(digits=digits), digits)["totals"] == 4
    assert assert_recomputable(fit.steps("matrix", digits=digits), digits, depth=1)["lines"] > 4


@pytest.mark.parametrize(
    "block",
    [
        Grid(["", "a"], [["1", "0.048"], ["2", "1.83"]], [["Σ", "SSR ≈ 1.87980"]]),
        Grid(["a"], [["725/12"], ["84.5833"]]),
        Grid(["y", "ŷ", "e = y − ŷ"], [["65", "65.2192", "−0.219178"]]),
        format_math("x̄ = 37 / 6 = 37/6 ≈ 6.16667"),
        format_math("β̂ = 208.5 / (365/6) ≈ 3.4274"),
        format_math("β̂ ≈ 208.5 / 60.8 ≈ 3.4274"),
    ],
)
def test_the_check_rejects_each_kind_of_fault(block):
    with pytest.raises(AssertionError):
        assert_recomputable(ols.Steps([ols.Step("A fault.", [block])]))
