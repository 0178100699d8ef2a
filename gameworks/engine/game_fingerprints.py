"""Fingerprints of what a user's game adds to a run."""

from dataclasses import fields

from gameworks.compiler.references import is_built_in
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, components_of, rules_of, tables_of
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.kit.contract import Mechanics, Rules


def rules_fingerprint(rules: Rules) -> Fingerprint:
    """Covers the code and the state, but neither comments nor the words of replays."""
    rules = declared_rules(rules)
    parts = {
        field.name: getattr(rules, field.name)
        for field in sorted(fields(Mechanics), key=lambda field: field.name)
        # Fields at their defaults are left out, so that a release may add a field.
        if getattr(rules, field.name) != field.default
    }
    return users_fingerprint(parts)


def tables_fingerprint(game: Game) -> Fingerprint:
    """Covers what the rules work out from the settings before play."""
    muted = [component.name in game.settings.muted for component in components_of(game)]
    tables = None if is_built_in(rules_of(game).prepare) else tables_of(game)
    return users_fingerprint(tables, [number for number, is_muted in enumerate(muted) if is_muted])
