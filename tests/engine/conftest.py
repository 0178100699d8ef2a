import pytest


@pytest.fixture
def no_specialised_loop():
    """The engine's own tests leave it on."""
