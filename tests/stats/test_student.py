import pytest
from scipy import stats

from gameworks.stats.intervals import MANY_GAMES, t_score

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("freedom", [1, MANY_GAMES - 1, MANY_GAMES, 10**4, 10**10])
@pytest.mark.parametrize("among", [1, 30, 10_000])
def test_the_series_gives_students_quantiles(freedom, among):
    assert t_score(freedom, among, confidence=0.95) == pytest.approx(
        stats.t.isf(0.025 / among, freedom), rel=1e-9
    )
