"""The short check that an analysis runs first, so that it never reports on faulty rules."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from gameworks.checks.check import PlayerCountChecks
from gameworks.compiler import code_cache
from gameworks.compiler.references import is_built_in
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, as_game, rules_of, without_position
from gameworks.engine.game_fingerprints import rules_fingerprint, tables_fingerprint
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.version import ENGINE_VERSION, __version__

GAMES = 200
SEED = 1

F = TypeVar("F", bound=Callable[..., Any])


def checks_rules_first(analysis: F) -> F:
    """Decorate an analysis whose first parameter is the game."""

    name = next(iter(inspect.signature(analysis).parameters))

    @wraps(analysis)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        if not arguments and name not in keywords:
            return analysis(**keywords)  # which raises Python's own error
        game = as_game(arguments[0] if arguments else keywords.pop(name))
        refuse_faulty_rules(without_position(game))
        return analysis(game, *arguments[1:], **keywords)

    return cast(F, checked)


def refuse_faulty_rules(game: Game) -> None:
    """Run a short check, and cache a pass. The project's tests check the built-in games."""
    rules = declared_rules(rules_of(game))
    if is_built_in(rules.play or rules.setup):
        return
    key = _fingerprint(game)
    if not key.unread and code_cache.read(f"checked_{key.hash}"):
        return
    if mistake := PlayerCountChecks(game, SEED, "random", True, is_short=True).first_mistake(GAMES):
        raise InputError(f"{game.title} has a mistake, so its results would be wrong.\n{mistake}")
    if not key.unread:  # or the hash would stand for other rules too
        code_cache.write(f"checked_{key.hash}", b"passed")


def _fingerprint(game: Game) -> Fingerprint:
    rules = declared_rules(rules_of(game))
    code = rules_fingerprint(rules), tables_fingerprint(game), rules.resample, rules.consistent
    texts = rules.events._texts, rules.decisions._texts, rules.words, rules.why_won
    setup = game.players, repr(game.settings.flat()), rules.low_score_leads
    return users_fingerprint(code, texts, setup, __version__, ENGINE_VERSION)
