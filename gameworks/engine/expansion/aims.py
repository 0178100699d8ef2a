"""What the seats play for, and with whom, at each size of table."""

from collections.abc import Callable, Mapping
from typing import Any

from gameworks.compiler.codegen import from_source
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.names import SEAT
from gameworks.kit.records import Field
from gameworks.kit.state import State

AIMS = "win", "score", "turns"
Teams = tuple[tuple[int, ...], ...]


def aim_at(rules: Rules, players: int) -> str:
    return rules.aim.get(players, "win") if isinstance(rules.aim, Mapping) else rules.aim


def teams_at(rules: Rules, players: int) -> Teams:
    """The seats of each team. Empty if each seat plays for itself."""
    return tuple(tuple(sorted(team)) for team in (rules.teams or {}).get(players, ()))


def check_aims(rules: Rules) -> None:
    for aim in rules.aim.values() if isinstance(rules.aim, Mapping) else [rules.aim]:
        if aim not in AIMS:
            raise InputError(
                f'{rules.name}: aim is "win", "score" or "turns", not {aim!r}. For an aim at each '
                'size of table, write aim={1: "score", 2: "win"}.'
            )
    example = "as in teams={4: [(0, 2), (1, 3)]}"
    if not isinstance(rules.teams or {}, Mapping):
        raise InputError(f"{rules.name}: give the teams for each number of players, {example}.")
    for name, by_size in ("aim", rules.aim), ("teams", rules.teams):
        for players in by_size if isinstance(by_size, Mapping) else ():
            if players not in rules.players:
                raise InputError(
                    f"{rules.name}: `{name}` has an entry for {players!r} players, but the game is "
                    f"for {rules.players[0]} to {rules.players[-1]}."
                )
    for players, teams in (rules.teams or {}).items():
        if not _divides_the_table(teams, players):
            raise InputError(
                f"{rules.name}: with {players} players, each seat from 0 to {players - 1} must be "
                f"in exactly one team, {example}."
            )


def _divides_the_table(teams: Any, players: int) -> bool:
    try:
        return all(teams) and sorted(s for team in teams for s in team) == list(range(players))
    except TypeError:
        return False


def _sizes_for_turns(rules: Rules) -> tuple[int, ...]:
    return tuple(players for players in rules.players if aim_at(rules, players) == "turns")


def has_teams_or_turns(rules: Rules) -> bool:
    return bool(rules.teams or _sizes_for_turns(rules))


def team_fields(rules: Rules) -> list[Field]:
    """`state.team[seat]`, which all seats see."""
    if not rules.teams:
        return []
    shape, players_at = (rules.players[-1],), State._fields["players"].offset
    return [Field("team", "b", shape=shape, axes=(SEAT,), exact=True, players_at=players_at)]


def initialise_teams(state: Any, rules: Rules) -> None:
    if rules.teams:
        alone = [(seat,) for seat in range(state.players)]
        for number, team in enumerate(teams_at(rules, state.players) or alone):
            for seat in team:
                state.team[seat] = number


def state_methods(rules: Rules) -> dict[str, Any]:
    """What replaces the methods of `State` that concern the end of the game."""
    methods: dict[str, Any] = {}
    if rules.teams:
        methods |= {"_team_of": _team_of, "_team_score": _team_score}
    if sizes := _sizes_for_turns(rules):
        source = f"def score_turns(state):\n    if state.players in {sizes}: count(state)"
        methods["_score_turns"] = from_source(source, count=_score_turns)
    return methods


def _team_of(state: Any, seat: int) -> int:
    seats = 0
    for other in range(state.players):
        seats |= int(state.team[other] == state.team[seat]) << other
    return seats


def _team_score(state: Any, seat: int) -> int:
    total = 0
    for other in range(state.players):
        total += int(state.score[other]) if state.team[other] == state.team[seat] else 0
    return total


def _score_turns(state: Any) -> None:
    """A seat that does not win counts as slow as any can be, or losing quickly would pay."""
    ledger = state.ledger
    for seat in range(state.players):
        has_won = ledger.winners >> seat & 1
        state.score[seat] = state.turn if has_won else max(ledger.max_turns, ledger.later_turns)


def with_turns_scored(rules: Rules, step: Callable[..., None], parameters: str) -> Any:
    """A `setup` or an `apply` that puts the turns in the scores, once the rules have ended."""
    if not (step and _sizes_for_turns(rules)):  # type: ignore[truthy-function]
        return step
    source = f"""
        def step_and_score({parameters}):
            step({parameters})
            if state.over: state._score_turns()
    """
    return from_source(source, step=step)
