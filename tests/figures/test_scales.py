import numpy as np
import pytest

from embedlab.figures.scales import Scale

RNG = np.random.default_rng(0)
COLUMNS = {
    "normal": ("linear", RNG.normal(size=5000)),
    "years": ("linear", RNG.integers(1990, 2020, 5000)),
    "log-normal": ("log", RNG.lognormal(0, 2, 5000)),
    "tiny": ("log", 1e-7 * RNG.lognormal(0, 2, 5000)),
    "mostly zero": ("log", np.where(RNG.random(5000) < 0.95, 0, RNG.lognormal(0, 3, 5000))),
    "both signs": ("log", RNG.standard_cauchy(5000)),
    "one outlier": ("quantile", np.append(RNG.normal(100, 5, 5000), 1e12)),
}


@pytest.mark.parametrize(("kind", "values"), COLUMNS.values(), ids=COLUMNS)
def test_a_scale_keeps_the_order_and_spreads_the_values(kind, values):
    scale = Scale.of(values)
    positions = scale(np.sort(values))
    assert (scale.kind, positions[0], positions[-1]) == (kind, 0, 1)
    assert (np.diff(positions) >= 0).all()
    assert np.ptp(np.quantile(positions[positions > 0], [0.1, 0.9])) >= 0.2
    for text, position in scale.ticks.items():
        assert scale(np.array(float(text.replace(",", "")))) == pytest.approx(position)
    assert len(scale.ticks) == 5


def test_a_log_scale_is_the_logarithm():
    values = np.append(np.repeat([1.0, 10, 100], 30), 10_000)
    assert Scale.of(values)(np.array([1, 10, 100, 10_000])) == pytest.approx([0, 0.25, 0.5, 1])


@pytest.mark.parametrize("values", [[3.0, 3.0], [np.nan, np.inf], [0.0, 1.0, np.nan]])
def test_constant_and_blank_columns_have_a_scale(values):
    scale = Scale.of(np.array(values))
    assert np.array_equal(np.isfinite(scale(np.array(values))), np.isfinite(values))
    assert scale.ticks
