"""Simulated data with a chosen correlation, a curve or unequal spread."""

from functools import cache

import numpy as np

from olsedu.api.correlation import correlation
from olsedu.api.fit import Fit
from olsedu.core.types import Array
from olsedu.video.one_predictor.samples import Samples, fit_points

SEED = 0
CLOUD_ROW_COUNT, CURVE_ROW_COUNT, FAN_ROW_COUNT = 200, 80, 240
MAX_CLOUD_RADIUS = 2.4  # a farther row would widen the axes
FAN_SLOPE = 1.0


def simulate_round_cloud() -> tuple[Array, Array]:
    """Return two columns of Z-scores whose correlation is exactly zero."""
    points = np.random.default_rng(SEED).normal(size=(CLOUD_ROW_COUNT, 2))
    x, y = points[np.hypot(*points.T) < MAX_CLOUD_RADIUS].T
    pair = correlation(x, fit_points(x, y).resid)
    return np.asarray(pair.zx), np.asarray(pair.zy)


def mix_to_correlation(zx: Array, z_noise: Array, r: float) -> Array:
    """Return Z-scores whose correlation with `zx` is `r`. `z_noise` is uncorrelated with `zx`."""
    return np.asarray(r * zx + np.sqrt(max(1 - r**2, 0)) * z_noise)


def simulate_curve() -> tuple[Fit, Fit]:
    """Return the fits of y and of log(y), for a y that grows by a constant percentage."""
    x = np.linspace(1, 10, CURVE_ROW_COUNT).round(2)
    log_y = 0.35 * x + np.random.default_rng(SEED).normal(0, 0.12, CURVE_ROW_COUNT)
    y = np.exp(log_y).round(2)
    return fit_points(x, y), fit_points(x, np.log(y))


@cache
def simulate_fan(count: int) -> Samples:
    """Return `count` samples at the same x, whose errors grow with x. Few rows have a large x."""
    x = (1 + 9 * np.linspace(0, 1, FAN_ROW_COUNT) ** 3).round(2)
    errors = np.random.default_rng(SEED).normal(0, 0.45 * x, (count, FAN_ROW_COUNT))
    responses = (10 + FAN_SLOPE * x + errors).round(2)
    return Samples([fit_points(x, y) for y in responses], FAN_SLOPE)
