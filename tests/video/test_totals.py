"""The selection of rows, and the bars that count them."""

import numpy as np
import pytest
from video.scene_inspection import inspect_storyboard

from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.tiles import compute_hatching
from olsedu.video.mobjects.totals import BAR_THICKNESS, MAX_MOVING_ROWS, Balance, Total


@pytest.mark.parametrize("row_count", [3, 50, 51, 20_000])
def test_the_batches_hold_every_row_once(row_count):
    x, y = np.random.default_rng(0).normal(size=(2, row_count))
    cloud = Cloud(x, y)
    one, few, rest = cloud.split_rows(y)
    assert sorted([*one, *few, *rest]) == list(range(row_count))
    assert {*one, *few} == set(cloud.few)
    assert y[one] == y[cloud.few].max()


def test_the_detailed_rows_span_skewed_data():
    generator = np.random.default_rng(0)
    x, y = generator.beta(4, 1, 5000), generator.uniform(size=5000)
    few = Cloud(x, y).few
    assert len(few) == 12
    assert np.ptp(x[few]) > 0.5 * np.ptp(x)
    assert np.ptp(y[few]) > 0.7 * np.ptp(y)


def test_the_detailed_rows_are_distinct_points():
    x, y = np.random.default_rng(0).integers(0, 2, (2, 500))
    few = Cloud(x, y).few
    assert sorted(zip(x[few], y[few], strict=True)) == [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.mark.parametrize("row_count", [1, 7, 3000])
def test_the_bar_has_the_area_of_the_rows_that_have_arrived(row_count, tmp_path):
    amounts, counts = np.random.default_rng(0).uniform(size=row_count), []
    rows, scale = np.arange(row_count)[::-1], 4 / amounts.sum()
    total = Total(amounts, (1, 0), scale)

    def inspect_frame(stage):
        counts.append(total.count_rows())
        expected = scale * amounts[rows[: counts[-1]]].sum() * BAR_THICKNESS
        assert total.bar.fills.width * total.bar.fills.height == pytest.approx(expected)
        assert len(total.moving_boxes.fills.points) <= 16 * MAX_MOVING_ROWS

    def storyboard(stage):
        stage.add(total)
        for batch in rows[:1], rows[1:]:
            stage.play(total.pour(batch, lambda rows: np.tile([-3, 0, -2, 1], (len(rows), 1))))

    inspect_storyboard(storyboard, inspect_frame, tmp_path, 4)
    assert counts == sorted(counts)
    assert (counts[0], counts[-1]) == (0, row_count)


def test_a_balance_separates_the_signs():
    balance = Balance(np.array([3.0, -1, 0, -4]), (0, 0), 0.5, is_full=True)
    assert balance.positive.bar.fills.width == pytest.approx(1.5)
    assert balance.negative.bar.fills.width == pytest.approx(2.5)


def test_hatching_stays_inside_its_box():
    points = compute_hatching([3, 2, 1, 1.5]).reshape(-1, 2)
    assert len(points) > 20
    assert (points >= np.array([1, 1.5]) - 1e-9).all()
    assert (points <= np.array([3, 2]) + 1e-9).all()
