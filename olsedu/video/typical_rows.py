"""A few rows that resemble all the rows of a fit on one predictor."""

from collections.abc import Sequence

import numpy as np

from olsedu.core.types import Array
lazy from olsedu.api.fit import Fit

CANDIDATE_COUNT = 2000


def select_typical_rows(fit: Fit, strata: Sequence[Array]) -> Array:
    """Return one row of each of `strata`, which are arrays of row indices.

    Of many random draws, it is the one that is most like all the rows: in the quantiles of y, and
    in having residuals with a mean of 0, no slope on x, and the same root mean square.
    """
    generator, x = np.random.default_rng(0), fit.X[:, -1]
    candidates = np.column_stack([generator.choice(rows, CANDIDATE_COUNT) for rows in strata])
    residuals, z_scores = fit.resid[candidates], (x[candidates] - x.mean()) / x.std()
    quantiles = np.quantile(fit.y, (np.arange(len(strata)) + 0.5) / len(strata))
    deviations = [
        np.abs(np.sort(fit.y[candidates]) - quantiles).mean(axis=1),
        residuals.mean(axis=1),
        (residuals * z_scores).mean(axis=1),
        np.sqrt((residuals**2).mean(axis=1)) - fit.resid.std(),
    ]
    points = np.sort(x[candidates] + 1j * fit.y[candidates])
    tie_counts = (np.diff(points) == 0).sum(axis=1)  # of rows whose dots would coincide
    return np.asarray(candidates[np.lexsort([np.linalg.norm(deviations, axis=0), tie_counts])[0]])
