"""`gw.price`: whether a card is priced right, and what it should cost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gameworks.analysis.bots.retrainer import Retrainer, strongest_player
from gameworks.analysis.choices.judging import MAX_GAMES, Judge
from gameworks.analysis.choices.options import COSTS, Numbers, Option, options_of
from gameworks.analysis.prices.result import DEAD, MUST, Offer, Prices
from gameworks.analysis.shared.card_lists import cards_to_judge
from gameworks.analysis.shared.search_space import grid_axes
from gameworks.analysis.shared.variants import Variants
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game
from gameworks.engine.interval_options import DEFAULT_OPTIONS
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.runs.arguments import checked_int, interval_options, seed_or_random
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance

MAX_OFFERS = 1000


@checks_rules_first
def price(
    game: Any,
    cards: Sequence[str] | str | None = None,
    vary: Mapping[str, Any] | None = None,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Prices:
    """Find what each card is worth to take, and call it `dead`, `fair`, a `must` or `undecided`.

    This is `choices` for the cards, which are by default all but the game's staples.
    `vary={"cost": [2, 3, 4]}` tries each of them at each cost, or at each value of another number
    on it. The policy is `learned` by default, and is trained further for each value.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    count = None if games is None else checked_int("games", games, 2, MAX_GAMES)
    retrainer, takes, caveat = Retrainer.of(game, policy), card_taking_of(game), ""
    number, offers = offers_for(game, cards_to_judge(game, cards), vary)
    match = Match(game, [retrainer.bot] * game.players, seed, options=options)
    with Pool(workers, client, "Pricing") as pool:
        if offers:
            retrainer = strongest_player(game, policy, pool, options)
            caveat = retrainer.caveat
            offers, count = _judged(offers, retrainer, match, count, pool)
            offers = _with_second_bot(offers, retrainer, match, count, pool)
    provenance = Provenance.among(game, [retrainer.bot], seed, options)
    return Prices(provenance, (count or 0) if offers else 0, takes, number, offers, _caveat=caveat)


def offers_for(game: Game, cards: list[str], vary: Any) -> tuple[str, list[Offer]]:
    """The number that is varied, and each card at each of its values."""
    numbers, ways = Numbers(game), _ways_to_take(game)
    if not vary or not cards:
        costs = {card: numbers.cost(*ways[card][0].subject) for card in cards}
        return "cost", [Offer(ways[card], game, costs[card], costs[card]) for card in cards]
    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError(
            'Vary one number on the cards, as in {"cost": [2, 3, 4]}, or --vary cost=2,3,4 on '
            "the command line."
        )
    ((typed, values),) = vary.items()
    offers, column = [], ""
    for card in cards:
        column, key = _setting(game, numbers.keys(*ways[card][0].subject), card, str(typed))
        tried = grid_axes(Variants(game, "random", 0, DEFAULT_OPTIONS), {key: values})[key]
        if len(tried) * len(cards) > MAX_OFFERS:
            raise InputError(
                f"That is {len(tried) * len(cards):,} prices to try; the limit is {MAX_OFFERS:,}."
            )
        for variant in (game.with_settings({key: value}) for value in tried):
            own = game if variant.settings == game.settings else variant
            offers.append(Offer(ways[card], own, own.settings.flat()[key], numbers.values[key]))
    return column, offers


def _ways_to_take(game: Game) -> dict[str, list[Option]]:
    takes, found = card_taking_of(game), dict[str, list[Option]]()
    for option in options_of(game):
        if takes.card_of.flat[option.number] >= 0:
            found.setdefault(option.name, []).append(option)
    return found


def _setting(game: Game, keys: Mapping[str, str], card: str, typed: str) -> tuple[str, str]:
    """The column that was meant, and its setting. A cost may be called a price."""
    keys = {("cost" if column in COSTS else column): key for column, key in keys.items()}
    parts = ["cost" if part in COSTS else part for part in typed.strip().lower().split(".")]
    for column in (".".join(parts[-2:]), parts[-1]):
        if column in keys:
            return column, keys[column]
    if amounts := [each for each in keys if "." in each and each.partition(".")[0] in parts]:
        raise InputError(
            f"{card} has an amount for each resource: {', '.join(amounts)}. Vary one of "
            f"them, as in --vary {amounts[0]}=1,2,3."
        )
    raise InputError(
        f"{card} has no number called {parts[-1]} among the settings of {game.name}. It takes "
        f"a column of the card sheet that the rules read, or a setting {card}_{parts[-1]}."
    )


def _judged(
    offers: list[Offer], retrainer: Retrainer, match: Match, games: int | None, pool: Pool
) -> tuple[list[Offer], int | None]:
    variants = list(dict.fromkeys(offer.game for offer in offers))
    judges = {}
    for variant, bot in zip(variants, retrainer.for_games(variants, pool), strict=True):
        wanted = [way for offer in offers if offer.game is variant for way in offer.ways]
        judge = Judge(match.variant(variant, [bot] * variant.players), games, pool)
        judges[variant], games = judge.run(wanted), judge.games
    return [offer.judged_by(judges[offer.game]) for offer in offers], games


def _with_second_bot(
    offers: list[Offer], retrainer: Retrainer, match: Match, games: int | None, pool: Pool
) -> list[Offer]:
    """It checks the values nearest to the printed one at which a card is dead, and a must."""
    flagged = [each for each in offers if each.first_verdict in (DEAD, MUST)]
    flagged.sort(key=lambda each: -abs((each.value or 0) - (each.printed or 0)))
    doubted = list({(each.card, each.first_verdict): each for each in flagged}.values())
    if not doubted or not retrainer.second:
        return offers
    again, _ = _judged(doubted, retrainer.second, match, games, pool)
    seconds = {id(each): other.first_verdict for each, other in zip(doubted, again, strict=True)}
    return [replace(each, second_verdict=seconds.get(id(each))) for each in offers]
