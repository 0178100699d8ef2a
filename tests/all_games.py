"""The built-in games, for a test that compiles each of them."""

import pytest

from gameworks.engine.catalog import built_in

SLOW_TO_COMPILE = ("catan",)


def case(name, *more):
    return pytest.param(name, *more, marks=pytest.mark.slow if name in SLOW_TO_COMPILE else [])


ALL_GAMES = list(map(case, built_in()))
