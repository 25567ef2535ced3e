"""What a lesson says, in teaching order, to suit the model."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from olsedu import plots
from olsedu.algebra.derivation import Derivation, derive
from olsedu.api.describe import correlations, group_means
from olsedu.api.fit import Fit
from olsedu.core import content
from olsedu.core.numerals import format_rounded
from olsedu.core.text import format_list
from olsedu.document.blocks import Block, BulletList
from olsedu.document.renderable import Document
from olsedu.explain.equations import format_fitted_equation
from olsedu.explain.overviews import describe_table
from olsedu.export.lesson.blocks import CollapsibleSection, PlotBlock, TableOfContents, VideoBlock
from olsedu.export.lesson.warm_up import WarmUp
from olsedu.formula.labels import append_unit
from olsedu.plots.automatic import choose_plot
from olsedu.plots.predictors import Predictors, Setting, format_setting
from olsedu.practice.catalogue import exercise
from olsedu.table import Table
from olsedu.video.render import unsuitable

MIN_ROWS_TO_SMOOTH = 30
MAX_ROWS_WITH_SQUARES = 60
MAX_GROUPING_COLUMNS = 2
EXERCISE_TITLES = {
    "correlation-by-hand": "Correlation by hand",
    "line-by-hand": "Line by hand",
    "matrix-by-hand": "Matrix by hand",
    "r-squared-by-hand": "R² by hand",
    "dummies": "Dummies",
}


class Outline:
    """The lesson teaches correlation and the line on one column, and then the whole model."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.design, self.predictors = fit, fit.model.design, Predictors(fit.model)
        self.notation, self.labels, self.warm_up = fit.notation, fit.labels, WarmUp(fit)
        self.response = self.labels.format_response(in_sentence=True)
        self.predictor_list = format_list(
            self.labels.format_column(name, in_sentence=True) for name in self.predictors.names
        )
        self.needs_jitter = (
            fit.nobs > 100 and len(np.unique(self.warm_up.correlation.x)) < fit.nobs / 10
        )
        self.videos: list[VideoBlock] = []

    def build_document(self) -> Document:
        opening_video = self._add_video(self.fit, "squares", "interaction", "groups", "confounding")
        sections = [
            Document("The data", self._build_data_section()),
            Document("Correlation", self._build_correlation_section()),
            Document("The line", self._build_line_section()),
            Document("Where the formulas come from", self._build_derivation_section()),
            Document("The matrix form", self._build_matrix_section()),
            Document("The results in words", self._build_results_section()),
            Document("Checking the fit", self._build_diagnostics_section()),
            Document("Exercises", self._build_exercise_section()),
        ]
        title = f"Predicting {self.response} from {self.predictor_list}"
        introduction = (
            "This page works out a least-squares fit from the raw data, with nothing hidden. "
            "You can redo any line on a calculator, and open a step into finer ones."
        )
        equation = format_fitted_equation(self.fit.model, fractions=False)
        return Document(
            title, [introduction, equation, *opening_video, TableOfContents(sections), *sections]
        )

    def _add_video(self, fit: Fit, *scenes: str) -> list[Block]:
        """Register and return the first of these scenes that can show the model and is unused."""
        for scene in scenes:
            is_used = any(video.scene == scene for video in self.videos)
            if not is_used and not unsuitable(scene, fit):
                summary = content.list_summaries("scene")[scene]
                caption = self.notation.translate_text(summary, is_matrix_form=scene == "matrix")
                self.videos.append(VideoBlock(scene, caption, fit))
                return [self.videos[-1]]
        return []

    def _build_data_section(self) -> list[Block]:
        fit, spec, overview = self.fit, self.design.spec, describe_table(self.fit.data)
        weighting = f" and weighted by {spec.weights.name}" if spec.weights else ""
        blocks: list[Block] = [
            f"The model is {fit.formula}, fitted on {fit.nobs:,} rows{weighting}.",
            BulletList(fit.notes),
            Table({name: overview[name] for name in overview if name != "missing"}),
            CollapsibleSection("The first rows", [fit.data.to_grid(10)]),
        ]
        groups = list(filter(self.predictors.is_category, self.predictors.names))
        response = spec.formula.response
        if groups and not response.args:
            blocks.append(group_means(response.text, groups[:MAX_GROUPING_COLUMNS], fit.data))
        return [*blocks, self._build_data_picture()]

    def _build_data_picture(self) -> PlotBlock:
        fit, response, names = self.fit, self.response, self.predictor_list
        plot = choose_plot(fit.model)
        if plot is plots.observed:
            caption = f"Each row's {response} against the model's prediction of it."
            return PlotBlock(caption, fit.plot)
        if plot is plots.interaction:
            return PlotBlock(f"The model's predictions of {response}, by {names}.", fit.plot)
        caption = f"{self.labels.format_response()} against {names}, with the model's predictions."
        if self.needs_jitter:
            caption += " Equal answers are shaken apart so that each shows."
        smooth = fit.nobs >= MIN_ROWS_TO_SMOOTH
        return PlotBlock(
            caption, partial(fit.plot, band=True, jitter=self.needs_jitter, smooth=smooth)
        )

    def _build_correlation_section(self) -> list[Block]:
        blocks: list[Block] = [
            self._introduce_correlation(),
            self.warm_up.correlation.steps(),
            PlotBlock(
                "Each point as two Z-scores. Circles have a positive product and pull r up; "
                "triangles have a negative one and pull it down.",
                partial(self.warm_up.correlation.plot, jitter=self.needs_jitter),
            ),
            self.warm_up.correlation.interpret(),
        ]
        variables = self.design.evaluator.variables.values()
        numeric = [v.name for v in variables if v.levels is None and not v.find_non_answers()]
        if len(numeric) > 2:
            blocks.append(Document("Every pair of columns", [correlations(self.fit.data, numeric)]))
        return blocks + self._add_video(self.warm_up.line, "zscores")

    def _introduce_correlation(self) -> str:
        sentences = []
        if not self.fit.model.is_line:
            sentences.append(
                f"We begin with one column, {self.warm_up.phrase}, and every row counting equally."
            )
            if self.warm_up.is_dummy:
                sentences.append(
                    "It is a dummy: 1 in the rows that have that level, and 0 in the rest."
                )
        sentences.append(
            f"The correlation r says how tightly {self.warm_up.phrase} and {self.response} "
            "follow a straight line, on a scale from −1 to 1."
        )
        return " ".join(sentences)

    def _build_line_section(self) -> list[Block]:
        introduction = (
            t"The least-squares line predicts {self.response} as ŷ = α̂ + β̂x. A residual is what it "
            t"misses by, e = y − ŷ. No other line has a smaller sum of squared residuals, or SSR."
        )
        blocks: list[Block] = [self.notation.translate_text(introduction)]
        if self.fit.nobs <= MAX_ROWS_WITH_SQUARES:
            caption = "The least-squares line. Each square's area is one squared residual."
            blocks.append(PlotBlock(caption, partial(self.warm_up.line.plot, squares=True)))
        blocks += [*self._add_video(self.warm_up.line, "squares"), self.warm_up.line.steps("line")]
        if differences := self._list_differences():
            blocks.append(
                f"Unlike the full model, this line {format_list(differences)}. So its slope need "
                f"not be the coefficient of {self.warm_up.phrase} there, which is "
                f"{format_rounded(self.fit.coef[self.warm_up.term])}."
            )
        return blocks

    def _list_differences(self) -> list[str]:
        """Return the reasons why the line's slope is not that column's coefficient in the model."""
        differences = []
        if self.fit.model.variation.df_model > 1:
            if self.warm_up.is_dummy and len(self.predictors.names) == 1:
                differences.append("compares one group with all other rows together")
            else:
                differences.append("ignores the other columns")
        if self.fit.weights is not None:
            differences.append("counts every row equally")
        if not self.fit.has_intercept:
            differences.append("has an intercept")
        return differences

    def _build_derivation_section(self) -> list[Block]:
        optional_names = ["minimum"]
        if self.fit.levels:
            optional_names.append("group-means")
        if len(self.predictors.names) > 1:
            optional_names.append("omitted-variable")
        optional_proofs = map(self._load_derivation, optional_names)
        return [
            "Why those two formulas? Apart from the assumptions, each line below was proved for "
            "any data when this page was made.",
            self._load_derivation("line"),
            *(CollapsibleSection(f"Further: {proof.title}", [proof]) for proof in optional_proofs),
        ]

    def _load_derivation(self, name: str) -> Derivation:
        """Return the bundled derivation `name`, having verified each of its lines."""
        derivation = derive(name, notation=self.notation)
        derivation.verify()
        return derivation

    def _build_matrix_section(self) -> list[Block]:
        fit = self.fit
        if fit.model.is_line:
            introduction = (
                "With more predictors the same idea is written with matrices. On one predictor it "
                "gives the same two numbers again."
            )
        else:
            introduction = "One formula fits the full model, however many columns it has."
        if fit.weights is not None:
            introduction += " Each row's products count by its weight."
        blocks: list[Block] = [introduction]
        if fit.has_intercept:
            blocks += [
                f"{self.labels.format_category(node)} becomes a 0/1 column for each level. With an "
                f"intercept, {levels[0]} is left out as the baseline: otherwise the columns would "
                "add up to the column of ones, and X′X would have no inverse."
                for node, levels in self.design.levels.items()
            ]
        title = self.notation.translate_text("Why β̂ = (X′X)⁻¹X′y", is_matrix_form=True)
        proof = CollapsibleSection(title, [self._load_derivation("matrix")])
        return [*blocks, fit.steps("matrix"), proof, *self._add_video(fit, "matrix")]

    def _build_results_section(self) -> list[Block]:
        fit = self.fit
        return [
            fit.equation(),
            fit.interpret(),
            Document("The summary", fit.summary().body),
            CollapsibleSection(
                f"Where the p-value of {self.warm_up.phrase} comes from",
                [fit.steps("p_value", self.warm_up.term)],
            ),
            CollapsibleSection("Where R² comes from", [fit.steps("r_squared")]),
            *self._add_video(fit, "groups", "adjust", "plane", "r-squared"),
        ]

    def _build_diagnostics_section(self) -> list[Block]:
        return [
            "Least squares always gives an answer. The residuals show whether to trust it. A curve "
            "means that the model has the wrong shape. Uneven spread makes the classical standard "
            "errors unreliable. A row with high leverage and a large residual moves the whole fit.",
            PlotBlock(
                "Four checks: residuals against fitted values, against normal quantiles, their "
                "size against fitted values, and against leverage.",
                partial(plots.diagnostics, self.fit),
                (2, 2),
            ),
        ]

    def _build_exercise_section(self) -> list[Block]:
        predictors = self.predictors
        row = {name: predictors.get_typical_value(name) for name in predictors.columns}
        settings = format_list(self._format_setting(name, row[name]) for name in predictors.names)
        question = f"Predict {self.response} where {settings}, with a 95% prediction interval."
        tasks = [_build_task("1. On these data", [question], self.fit.steps("prediction", row))]
        names = ["correlation-by-hand", "line-by-hand", "matrix-by-hand"]
        names.append("dummies" if self.fit.levels else "r-squared-by-hand")
        for number, name in enumerate(names, start=2):
            task = exercise(name, seed=1, notation=self.notation)
            title = f"{number}. {EXERCISE_TITLES[name]}"
            tasks.append(_build_task(title, task.question(), task.solution()))
        return tasks

    def _format_setting(self, name: str, value: Setting) -> str:
        """Return "weight (1,000 lb) is 3.2"."""
        phrase = self.labels.format_column(name, in_sentence=True)
        return f"{append_unit(phrase, self.labels.get_unit(name))} is {format_setting(value)}"


def _build_task(title: str, question: Sequence[Block], solution: Block) -> Block:
    return Document(title, [*question, CollapsibleSection("Solution", [solution])])
