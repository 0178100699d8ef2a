"""Fingerprints that say whether a seed still gives the same games, here or on another machine."""

from gameworks.engine import driver
from gameworks.engine.fingerprint import fingerprint
from gameworks.engine.game import Game
from gameworks.kit.contract import Rules
from gameworks.kit.records import bytes_of


def rules_fingerprint(rules: Rules) -> str:
    """Covers the code and the state, but neither comments nor the words of replays."""
    functions = rules.setup, rules.legal, rules.apply, rules.observe
    shapes = rules.state, rules.observation, rules.actions, rules.decisions
    return fingerprint(functions, shapes, portable=True)


def tables_fingerprint(game: Game) -> str:
    """Covers what the rules work out from the settings before play."""
    tables = b"" if game._tables is None else bytes(bytes_of(game._tables))
    muted = [component.name in game.settings.muted for component in game._components]
    return fingerprint(tables, [number for number, is_muted in enumerate(muted) if is_muted])


def engine_fingerprint() -> str:
    loop = driver.work, driver.advance_function, driver.decide_function, driver.look_function
    return fingerprint(loop, portable=True)
