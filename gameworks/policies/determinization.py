"""Determinization: what search needs in order to play out games that fit what a seat knows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gameworks.compiler.entry_points import EntryPoint
from gameworks.compiler.references import is_built_in
from gameworks.engine.driver import WAITING, GameSlot, Seating, seed_game
from gameworks.engine.expansion.rules import declared_rules, redealing_of
from gameworks.engine.game import Game, aim_of, layout_of, low_score_leads, rules_of
from gameworks.engine.seating import Lineup, SeatedPolicy, seating_of
from gameworks.engine.state_layout import nothing_hidden
from gameworks.files.errors import InputError
from gameworks.kit.primitives import count_bits
from gameworks.kit.settings import MAX_TURNS
from gameworks.kit.streams import Rng


@dataclass(frozen=True)
class SearchHooks:
    resample: Callable[[Any, int, Rng], None]
    outlook: Callable[[Any, int], float]
    """Values a game that was cut short."""
    payoff: Callable[[Any, int], float]
    """Values one that ended."""
    sign: int
    """-1 if less of these two is better."""


def search_hooks_of(game: Game, policy: str) -> SearchHooks:
    rules = rules_of(game)
    if rules.resample is None and layout_of(game).secrets:
        raise InputError(
            f"{policy} cannot play {game.name}, which has Hidden fields but no `resample`. "
            "Add one to its Rules."
        )
    if (redealing := redealing_of(rules)) and (problem := redealing.problem_for_search()):
        raise InputError(f"{policy} cannot play {game.name}. {problem}")
    for_score = aim_of(game) == "score"
    return SearchHooks(
        rules.resample or nothing_hidden,
        # A game that is cut short gives nobody the win, and leaves each score as it stands.
        rules.outlook or (own_score if for_score else _no_win),
        own_score if for_score else win_share,
        -1 if for_score and low_score_leads(game) else 1,
    )


def users_search_hooks(game: Game) -> dict[str, Any]:
    """The hooks that the game's author wrote. They are part of a search policy's fingerprint."""
    rules = declared_rules(rules_of(game))
    hooks = {"resample": rules.resample, "consistent": rules.consistent, "outlook": rules.outlook}
    own: dict[str, Any] = {
        key: hook for key, hook in hooks.items() if hook and not is_built_in(hook)
    }
    if not is_built_in(rules.play or rules.setup):
        own["free_choices"] = list(rules.free_choices)
        if aim_of(game) == "score":
            own["aim"] = "low score" if low_score_leads(game) else "high score"
    return own


def horizon_of(game: Game, rounds: int) -> int:
    """The turns of a playout. It can stop early only if the game can judge a position."""
    return rounds * game.players if rules_of(game).outlook else MAX_TURNS


def playout_seating(lineup: Lineup, policy: str) -> Seating:
    seating, in_python = seating_of(lineup)
    if in_python:
        raise InputError(f"{policy} needs compiled policies, and {in_python[0].name} is not.")
    for player in (player for seat in lineup for player in seat if player.memory_bytes):
        raise InputError(
            f"{policy} cannot use {player.name} in its playouts, since that policy has a memory."
        )
    return seating


def pause(slot: GameSlot) -> int:
    slot.status = WAITING
    return 0


def pausing_policy(compiled: bool) -> SeatedPolicy:
    """It takes no decision, so a game that is played on stops at its next real choice."""
    return SeatedPolicy("", EntryPoint(pause, GameSlot, compiled, "a pause in a sampled game"))


def pausing_seating(game: Game, compiled: bool) -> Seating:
    return seating_of([[pausing_policy(compiled)] * len(game.decisions)] * game.players)[0]


def detach_from_real_game(world: Any, key: int) -> None:
    """Give a copy its own dice, and no log or skipped firing."""
    world.state.ledger.log = None
    world.state.ledger.skipped_firing = 0
    seed_game(world, key)


def limit_horizon(state: Any, horizon: int) -> None:
    state.ledger.max_turns = min(state.ledger.max_turns, state.turn + horizon)


def win_share(state: Any, seat: int) -> float:
    winners = state.ledger.winners
    return 1 / count_bits(winners) if winners >> seat & 1 else 0.0


def own_score(state: Any, seat: int) -> float:
    return float(state.score[seat])


def _no_win(state: Any, seat: int) -> float:
    return 0.0
