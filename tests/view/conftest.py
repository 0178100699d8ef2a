import pytest


@pytest.fixture(scope="module", autouse=True)
def _skip_first_check(without_first_check):
    pass
