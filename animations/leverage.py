"""The same push moves the line more from a far row than from a central one."""

from manim import Mobject

import olsedu as ols
from olsedu.video.one_predictor.line_plot import create_dots, locate_fit
from olsedu.video.one_predictor.pushed_rows import PushedRows
from olsedu.video.one_predictor.strip import STRIP, create_strip_readout
from olsedu.video.parts import Dial, Dots, Stage, Symbols, figure, fitted_line

EXAMPLE = "mtcars", "mpg ~ hp"
NEEDS = (
    "one predictor",
    "coefficients",
    "intercept",
    "unweighted",
    "varying response",
    "three values",
)

PUSH_CELLS, LEVERAGE_CELLS = STRIP.split_columns(2.3, 3.3, 3.9), STRIP.split_columns(1, 1)


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    view, symbols = PushedRows(fit), Symbols(fit)
    pushes, all_dots = view.pushes, create_dots(view.plot, fit.X[:, -1], fit.y)
    is_subset = len(pushes.x) < fit.nobs
    stage.claim("A row far out in x has leverage")
    stage.add(view.plot, all_dots)
    if is_subset:
        stage.beat(f"Take {len(pushes.x)} of the {fit.nobs:,} rows, so that each one counts.")
        stage.wait(1)
    else:
        stage.beat("Every row pulls on the line. Do they all pull equally?")
    legend = stage.legend(view)
    stage.swap([all_dots], [view.dots, legend])
    stage.show(view.original_line, view.line, view.residual_parts)

    stage.beat(f"Suppose that a central row were off by {figure(pushes.size)}. Push it.")
    parts = push_row(stage, view, pushes.central_row)
    stage.beat("Give the farthest row the same push. The line swings after it.")
    stage.hide(*parts, view.release(1))
    parts = push_row(stage, view, pushes.far_row)

    central_share, far_share = pushes.fit.hat[[pushes.central_row, pushes.far_row]]
    stage.beat(
        f"The line followed {central_share:.0%} of the first push, and {far_share:.0%} of this. "
        "That part never shows in the residual."
    )
    stage.play(view.release(1.5))
    stage.play(view.push(pushes.far_row, 2))
    trace_leverage(stage, view, symbols, parts)

    if is_subset:
        stage.beat(f"Among all {fit.nobs:,} rows, each one has less leverage: the curve sinks.")
        line = fitted_line(locate_fit(view.plot, fit))
        stage.swap([view.dots, view.line, view.original_line, legend], [all_dots, line])
        name = f'"all rows: max" {symbols.leverage.typst}'
        readout = create_strip_readout(1, name, fit.hat.max(), cells=LEVERAGE_CELLS)
        stage.show(view.create_leverage_curve(fit, "ink"), readout)


def push_row(stage: Stage, view: PushedRows, row: int) -> list[Mobject]:
    """Push `row`, and split the push between the line and the residual. Return the new parts."""

    def get_push() -> float:
        return float(abs(view.changes()[row]))

    def get_line_move() -> float:
        return view.compute_line_move(row)

    parts: list[Mobject] = [
        view.create_push_marks(row),
        create_strip_readout(0, '"push"', get_push, "contrast", PUSH_CELLS),
        create_strip_readout(1, '"line moves"', get_line_move, "fit", PUSH_CELLS),
        create_strip_readout(
            2, '"residual moves"', lambda: get_push() - get_line_move(), "residual", PUSH_CELLS
        ),
    ]
    stage.show(*parts)
    stage.play(view.push(row, 3))
    stage.wait(1.5)
    return parts


def trace_leverage(
    stage: Stage, view: PushedRows, symbols: Symbols, outgoing: list[Mobject]
) -> None:
    pushes, plot = view.pushes, view.leverage_plot
    stage.beat(
        "Plot just the line's move. A push lifts it a little, and turns it about the mean of x."
    )
    row = Dial(pushes.far_row)
    response = view.create_response(row)
    stage.add(view.create_push_trails())
    stage.swap([*outgoing, view.residual_parts], [plot, view.create_pivot(), response])

    stage.beat("Push each row in turn. The farther out, the more it turns, and the longer its arm.")
    for index, (x, leverage) in enumerate(zip(pushes.x, pushes.fit.hat, strict=True)):
        stage.play(view.push(index, 0.8), row.to(index, 0.8))
        stage.add(Dots(plot.at(x, leverage), "contrast", radius=0.08))

    stage.beat("The share that the line follows is the leverage. It grows with distance squared.")
    stage.hide(response, view.release(1))
    name = f'"{len(pushes.x)} rows: max" {symbols.leverage.typst}'
    stage.show(
        view.create_leverage_curve(pushes.fit, "contrast"),
        create_strip_readout(0, name, pushes.fit.hat.max(), "contrast", LEVERAGE_CELLS),
        seconds=1.5,
    )
