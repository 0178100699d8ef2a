"""`gw.price`: whether a card is priced right, and what it should cost."""

from collections.abc import Mapping, Sequence
from typing import Any

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.prices.costs import cost_of, numbers_by_resource, setting_for
from gameworks.analysis.prices.result import Prices
from gameworks.analysis.prices.worth import Offer, Worth, with_second_opinion, worths
from gameworks.analysis.shared.card_lists import cards_to_judge, games_for_each
from gameworks.analysis.shared.search_space import grid_axes
from gameworks.analysis.shared.variants import Variants
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import Game, as_game
from gameworks.engine.interval_options import DEFAULT_OPTIONS
from gameworks.files.errors import InputError
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.runs.arguments import interval_options, seed_or_random
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance

USUAL_GAMES = 20_000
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

    `cards` are by default all but the game's staples. `vary={"cost": [2, 3, 4]}` tries each of them
    at each cost, or at each value of another number on it. The policy is `learned` by default, and
    is trained on for each cost and each card. Each seat that is measured plays `games` games.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    retrainer, takes = Retrainer.of(game, policy), card_taking_of(game)
    count = games_for_each(games, USUAL_GAMES, retrainer.bot)
    number, offers = _offers(game, cards_to_judge(game, cards), vary)
    with Pool(workers, client, "Pricing") as pool:
        if offers:
            retrainer = retrainer.checked(pool, options, may_replace=policy is None)
        found = worths(offers, retrainer, count, seed, pool, options)
        found = with_second_opinion(
            found, _mildest(game, number, found), retrainer, count, seed, pool, options
        )
    printed = {offer.card: cost_of(game, offer.card, number) for offer in offers}
    provenance = Provenance.among(game, [retrainer.bot], seed, options)
    return Prices(provenance, count * bool(found), takes, number, printed, found, retrainer.caveat)


def _offers(game: Game, cards: list[str], vary: Any) -> tuple[str, list[Offer]]:
    if not vary or not cards:
        return "cost", [Offer(card, game) for card in cards]
    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError(
            'Vary one number on the cards, as in {"cost": [2, 3, 4]}, or --vary cost=2,3,4 on '
            "the command line."
        )
    ((typed, values),) = vary.items()
    parts, offers = str(typed).strip().lower().split("."), []
    is_by_resource = parts[1:] and numbers_by_resource(game, cards[0], parts[-2])
    number = ".".join(parts[-2:]) if is_by_resource else parts[-1]
    for card in cards:
        key = setting_for(game, card, number)
        if key is None and (amounts := numbers_by_resource(game, card, number.partition(".")[0])):
            raise InputError(
                f"{card} has an amount for each resource: {', '.join(amounts)}. Vary one of "
                f"them, as in --vary {amounts[0]}=1,2,3."
            )
        if key is None or cost_of(game, card, number) is None:
            raise InputError(
                f"{card} has no number called {number} among the settings of {game.name}. It takes "
                f"a column of the card sheet that the rules read, or a setting {card}_{number}."
            )
        tried = grid_axes(Variants(game, "random", 0, DEFAULT_OPTIONS), {key: values})[key]
        if len(tried) * len(cards) > MAX_OFFERS:
            raise InputError(
                f"That is {len(tried) * len(cards):,} prices to try; the limit is {MAX_OFFERS:,}."
            )
        for variant in (game.with_settings({key: value}) for value in tried):
            offers.append(Offer(card, game if variant.settings == game.settings else variant))
    return number, offers


def _mildest(game: Game, number: str, found: Sequence[Worth]) -> list[Worth]:
    """For each card, the values nearest to the printed one at which it is dead, and a must."""

    def distance(each: Worth) -> float:
        card, variant = each.offer
        return abs((cost_of(variant, card, number) or 0) - (cost_of(game, card, number) or 0))

    flagged = sorted((each for each in found if each.is_flagged), key=distance, reverse=True)
    return list({(each.offer.card, each.verdict): each for each in flagged}.values())
