"""The calculation dummies: a regression on a category with three levels."""

from enum import StrEnum, auto
from fractions import Fraction

from olsedu.api.models import lm
from olsedu.core.mistakes import MistakeId
from olsedu.document.steps import Step, Steps
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.maths import format_math, format_name
from olsedu.notation.convention import Notation
from olsedu.practice.recipe import Dice, Evaluation, Given, Mistake, Part, Recipe
from olsedu.practice.recipes import common, sampling


class DummyStepKind(StrEnum):
    GROUP_CONTRASTS = auto()
    NORMAL_EQUATIONS = auto()
    GROUP_PREDICTION = auto()
    CHANGE_BASELINE = auto()


def _draw_data(dice: Dice) -> Given:
    """Draw three groups of two or three rows, each with an integer mean."""
    groups: list[str] = []
    y: list[int] = []
    for group in "ABC":
        row_count = dice.draw_item([2, 3])
        minimum = dice.draw_item(range(1, 30))
        groups += [group] * row_count
        y += dice.column(row_count, range(minimum, minimum + 12), _is_valid_group)
    return {"group": groups, "y": y}


def _is_valid_group(y: list[int]) -> bool:
    return sampling.has_integer_mean(y) and len(set(y)) > 1


def _compute_group_mean(w: Evaluation, group: str) -> Fraction:
    values = [y for row_group, y in zip(w.group, w.y, strict=True) if row_group == group]
    return Fraction(sum(values), len(values))


def _create_coefficient_part(group: str, subscript: str) -> Part:
    return Part(
        f"group_{group.lower()}",
        f"the coefficient of the dummy for {group}",
        "A dummy's coefficient says how far its group lies from the baseline.",
        f"the mean of {group} − the mean of A",
        aliases=(group, f"group{group}"),
        symbols=(f"β̂{subscript}", f"β{subscript}"),
    )


def _build_solution(w: Evaluation) -> Steps:
    notation = w.get_notation()
    fit = lm("y ~ group", {"group": w.group, "y": w.y}, notation=notation)
    trace = fit.steps()
    b0, b1, b2 = fit.exact.values()
    matrix_step = Step(
        "(X′X)⁻¹X′y gives the same coefficients.",
        trace[-1].work,
        value=fit.exact,
        create_substeps=lambda: trace[1:],
        kind=DummyStepKind.NORMAL_EQUATIONS,
        operands={"group": w.group, "y": w.y},
    )
    prediction_step = Step(
        "In group C, only C's dummy is 1.",
        [format_calculation(notation.translate_text("ŷ = β̂₀ + β̂₂"), Arithmetic(b0) + b2, b0 + b2)],
        value=b0 + b2,
        kind=DummyStepKind.GROUP_PREDICTION,
        operands={"intercept": b0, "group_c": b2},
    )
    baseline_step = Step(
        "With B as the baseline, C is measured from B.",
        [format_calculation(notation.translate_text("β̂₂ − β̂₁"), Arithmetic(b2) - b1, b2 - b1)],
        value=b2 - b1,
        kind=DummyStepKind.CHANGE_BASELINE,
        operands={"group_b": b1, "group_c": b2},
    )
    contrast_step = _build_contrast_step(w.mean_a, w.mean_b, w.mean_c, notation)
    return Steps([trace[0], contrast_step, matrix_step, prediction_step, baseline_step])


def _build_contrast_step(
    mean_a: Fraction, mean_b: Fraction, mean_c: Fraction, notation: Notation
) -> Step:
    translate = notation.translate_text
    work = [format_math(translate("β̂₀ = {} = {}"), format_name("mean of A"), mean_a)]
    for symbol, group, mean in [("β̂₁", "B", mean_b), ("β̂₂", "C", mean_c)]:
        contrast = format_name(f"mean of {group} − mean of A")
        formula = format_math(translate(symbol) + " = {}", contrast)
        work.append(format_calculation(formula, Arithmetic(mean) - mean_a, mean - mean_a))
    return Step(
        "The fit predicts each group's mean, and the intercept is the baseline's.",
        work,
        value=(mean_a, mean_b - mean_a, mean_c - mean_a),
        reason="Only 2 groups get a dummy: a third would make the dummies add up to the column of "
        "ones, and X′X would have no inverse.",
        kind=DummyStepKind.GROUP_CONTRASTS,
        operands={"mean_a": mean_a, "mean_b": mean_b, "mean_c": mean_c},
    )


DUMMIES = Recipe(
    title="Fit a category with dummies",
    prompt="Regress y on group, with an intercept and with A as the baseline.",
    draw=_draw_data,
    rules={
        "mean_a": lambda w: _compute_group_mean(w, "A"),
        "mean_b": lambda w: _compute_group_mean(w, "B"),
        "mean_c": lambda w: _compute_group_mean(w, "C"),
        "dummies": lambda w: len(set(w.group)) - 1,
        "intercept": lambda w: w.mean_a,
        "group_b": lambda w: w.mean_b - w.intercept,
        "group_c": lambda w: w.mean_c - w.intercept,
        "prediction": lambda w: w.intercept + w.group_c,
        "rebased": lambda w: w.group_c - w.group_b,
    },
    parts=[
        Part(
            "dummies",
            "the number of dummy columns in X",
            "A row with 0 in every dummy already tells you its group.",
            "the number of groups − 1",
        ),
        Part(
            "intercept",
            "the intercept",
            "The intercept is the prediction when every dummy is 0. Which group is that?",
            "the mean of A",
            aliases=common.INTERCEPT_PART.aliases,
            symbols=(*common.INTERCEPT_PART.symbols, "β̂₀", "β₀"),
        ),
        _create_coefficient_part("B", "₁"),
        _create_coefficient_part("C", "₂"),
        Part(
            "prediction",
            "the predicted y in group C",
            "Put 1 for the dummy for C, and 0 for the other.",
            "ŷ = intercept + group_c",
            ("ŷ", "y", "yhat", "y_hat"),
        ),
        Part(
            "rebased",
            "the coefficient of the dummy for C, if B were the baseline",
            "The predictions stay the same, but each group is now measured from B.",
            "group_c − group_b",
        ),
    ],
    mistakes=[
        Mistake(
            MistakeId.DUMMY_TRAP,
            "With a dummy for every group, the dummies add up to the column of ones, "
            "and X′X has no inverse.",
            {"dummies": lambda w: len(set(w.group))},
        ),
        Mistake(
            MistakeId.OVERALL_MEAN,
            "You took the mean of all the rows as the intercept. It belongs to the baseline alone.",
            {"intercept": lambda w: Fraction(sum(w.y), len(w.y))},
        ),
        Mistake(
            MistakeId.NO_COLUMN_OF_ONES,
            "That is the group's own mean, as in a model with no column of ones. With an "
            "intercept, each group is measured from the baseline.",
            {
                "group_b": lambda w: w.mean_b,
                "group_c": lambda w: w.mean_c,
                "rebased": lambda w: w.mean_c,
            },
            carried=False,
        ),
        Mistake(
            MistakeId.LOST_SIGN,
            "You subtracted the wrong way round. Take the group's mean minus the baseline's.",
            {
                "group_b": lambda w: -w.without_mistakes.group_b,
                "group_c": lambda w: -w.without_mistakes.group_c,
            },
        ),
        Mistake(
            MistakeId.WRONG_BASELINE,
            "You measured C from the wrong group. Check which one is the baseline in this part.",
            {
                "group_c": lambda w: w.without_mistakes.rebased,
                "rebased": lambda w: w.without_mistakes.group_c,
            },
            carried=False,
        ),
        Mistake(
            MistakeId.NO_INTERCEPT,
            "You left out the intercept. A coefficient is only the distance from the baseline.",
            {"prediction": lambda w: w.group_c},
        ),
    ],
    solution=_build_solution,
    follows_notation=True,
)
