"""Playing games so that they can be grouped by a trait: as it is dealt, or as we assign it."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import permutations, product

import numpy as np

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.shared.plans import effort
from gameworks.engine.game import Game, layout_of, setting_fields
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Games, Match
from gameworks.files.errors import InputError, unknown
from gameworks.kit.settings import setting_info
from gameworks.policies.base import Policy
from gameworks.runs.pool import Pool
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally

MOST_TABLES, MOST_TRAINED_ON = 600, 64
BLOCK = 5000


def factions_of(game: Game) -> list[str]:
    """The traits whose values have names."""
    return [name for name, field in layout_of(game).traits.items() if field.labels]


def chosen_trait(game: Game, given: str | None) -> str | None:
    traits = list(layout_of(game).traits)
    if given is None:
        return next(iter(factions_of(game)), None)
    if (name := str(given).strip().lower()) not in traits:
        raise unknown("trait", given, traits)
    return name


def label_of(game: Game, trait: str, value: int) -> str:
    labels = layout_of(game).traits[trait].labels
    return labels[value] if 0 <= value < len(labels) else str(value)


def titles_of(game: Game, trait: str, values: Iterable[int]) -> dict[int, str]:
    """As a sheet spells them, if they come from one. A bare number follows the trait's name."""
    field = layout_of(game).traits[trait]
    titles = getattr(field.meaning, "_titles", [each.replace("_", " ") for each in field.labels])
    name = trait.replace("_", " ")
    return {n: titles[n] if 0 <= n < len(titles) else f"{name} {n}" for n in values}


def is_assignable(game: Game, trait: str | None) -> bool:
    """Whether a setting of the trait's name takes one of its names for each seat."""
    field = setting_fields(game).get(trait or "")
    return bool(field and setting_info(field).per_seat and setting_info(field).of)


def tables_for(game: Game, trait: str | None) -> list[Game]:
    """Every way to assign the trait, or a sample in which each table goes round all the seats."""
    if trait is None or not is_assignable(game, trait):
        return [game]
    count, seats = len(setting_info(setting_fields(game)[trait]).of or ()), game.players
    repeats = count < seats
    if (count**seats if repeats else math.perm(count, seats)) <= MOST_TABLES:
        lineups = list(
            product(range(count), repeat=seats) if repeats else permutations(range(count), seats)
        )
    else:
        rng = np.random.default_rng(0)
        drawn = [rng.choice(count, seats, repeats) for _ in range(MOST_TABLES // seats)]
        lineups = [tuple(np.roll(each, turn).tolist()) for each in drawn for turn in range(seats)]
    tables = []
    for lineup in lineups:
        with suppress(InputError):  # the rules may forbid a table
            tables.append(game.with_settings({trait: lineup}))
    return tables or [game]


def player_for(tables: Sequence[Game], retrainer: Retrainer, pool: Pool) -> Policy:
    """One that has met every faction."""
    if len(tables) == 1:
        return retrainer.for_games(tables, pool)[0]
    order = np.random.default_rng(0).permutation(len(tables))[:MOST_TRAINED_ON]
    return retrainer.trained_on([[tables[place] for place in order]], pool)[0]


def matches_for(
    game: Game, trait: str | None, bot: Retrainer, seed: int, pool: Pool, options: IntervalOptions
) -> list[Match]:
    """A match for each way to assign the trait, with one bot in every seat."""
    tables = tables_for(game, trait)
    seated = [player_for(tables, bot, pool)] * game.players
    return [Match(table, seated, seed, options=options) for table in tables]


def play_grouped(
    pool: Pool, tables: Sequence[Match], traits: Sequence[str], games: int, pairs: bool = False
) -> tuple[Tally, dict[str, TraitTally]]:
    """The tables share the games equally, so a few more may be played."""
    of_scores = bool(tables[0].columns.scoring)

    def play(table: Match, block: Games, stop: StopSignal) -> tuple[Tally, list[TraitTally]]:
        rows = table.play(block, stop=stop)
        return Tally.of(rows), [TraitTally.of([rows], trait, of_scores, pairs) for trait in traits]

    each = -(-games // len(tables))
    ranges = [range(place * each, (place + 1) * each) for place in range(len(tables))]
    confidence = tables[0].options.confidence
    total = Tally(tables[0].columns, confidence=confidence)
    grouped = {trait: TraitTally(trait, of_scores, confidence=confidence) for trait in traits}
    block = max(BLOCK // effort(tables[:1]), 10)
    for _, (tally, parts) in pool.map_blocks(play, tables, ranges, block):
        total.add(tally)
        for part in parts:
            grouped[part.trait].add(part)
    return total, grouped
