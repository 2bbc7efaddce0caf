import numpy as np
import pytest

from rocequiv import roc_curve
from rocequiv.roc import FPR_GRID, Bootstrap, roc_band
from rocequiv.roc.rescaling import deviation_scale


@pytest.mark.parametrize(("decimals", "is_weighted"), [(5, False), (0, False), (1, True)])
def test_scaled_resamples_vary_as_new_samples_do(decimals, is_weighted):
    """Both columns have effects, and the same rows and units get new scores again and again."""
    rng = np.random.default_rng(decimals)
    labels = rng.random(4000) < 0.3
    units = rng.integers([250, 1000], size=(4000, 2))
    weights = rng.choice([1, 3], 4000) if is_weighted else None
    points = slice(20, 140, 20)

    def draw():
        effects = rng.normal(size=(2, 1000))
        scores = rng.normal(labels) + 0.4 * labels * (effects[0, units[:, 0]] + effects[1, units[:, 1]])
        return roc_curve(labels, scores.round(decimals), sample_weight=weights)

    def scaled_spread():
        curve = draw().given(units)
        bootstrap = Bootstrap(curve, n_resamples=128)
        lengths = FPR_GRID * curve.fp[-1] + roc_band(curve, bootstrap=bootstrap).tpr * curve.tp[-1]
        return (bootstrap.curves.std(axis=0) * deviation_scale(curve, lengths))[points]

    new_samples = [
        np.interp(FPR_GRID[points], curve.fpr, curve.tpr) for curve in (draw() for _ in range(400))
    ]
    estimated = np.mean([scaled_spread() for _ in range(6)], axis=0)
    np.testing.assert_allclose(estimated, np.std(new_samples, axis=0), rtol=0.15)
