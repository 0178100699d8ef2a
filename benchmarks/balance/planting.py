"""The games of the benchmark, and the faults that each can be given. A fault is some settings."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import gameworks as gw
from gameworks.analysis.choices.options import Numbers
from gameworks.analysis.choices.verdicts import FINE, Judged
from gameworks.cli.main import main

FAULTS_IN_A_TRIAL = 3
HEAD_START = 'head_start: tuple[int, ...] = setting(0, "First points.", low=0, per_seat=True)'


class Planted(NamedTuple):
    kind: str
    subject: str
    """That of the finding which names it."""
    settings: dict[str, Any]


def starter(folder: Path) -> gw.Game:
    """The board starter, with a setting by which a seat can be favoured.

    Nothing can be built in a town that gives nothing, so that such a town is useless.
    """
    file = folder / "starter.py"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        try:
            main(["new", str(file), "--kind", "board"])
        except SystemExit as done:
            assert not done.code
        start = "        state.cart[seat] = Town.FAIRGROUND\n"
        text = file.read_text().replace("    reach: int =", f"    {HEAD_START}\n    reach: int =")
        bonus = "        state.score[seat] = state.settings.head_start[seat]\n"
        has_room = "    if state.houses.has_room(town) and state.houses.left(seat)"
        text = text.replace(has_room, f"{has_room} and sum(state.towns[town].gives)")
        file.write_text(text.replace(start, start + bonus))
    return gw.game(file)


def games(folder: Path) -> dict[str, Callable[[], gw.Game]]:
    return {
        "starter": lambda: starter(folder),
        "dominion": lambda: gw.game("dominion"),
        "splendor": lambda: gw.game("splendor"),
    }


def plant(game: gw.Game, judged: list[Judged], seed: int) -> list[Planted]:
    """Only options that were fine get a fault. Only one that is in use can be made too dear."""
    rng, numbers = random.Random(seed), Numbers(game)
    fine = [each for each in judged if each.can_be_fault and each.is_main]
    rng.shuffle(fine)
    cards = [each for each in fine if each.measured.cost]
    spaces = [e for e in fine if e.verdict == FINE and not e.measured.cost and not e.rarity.is_sure]

    def too_cheap() -> Planted:
        """It gives more for the same cost: 4 more points, or 3 more coins if it has no points."""
        option = cards.pop().option
        keys = numbers.keys(*option.subject)
        key, more = (keys["coins"], 3) if "coins" in keys else (keys["points"], 4)
        return Planted("too cheap", f"{option.name} too strong", {key: numbers.values[key] + more})

    def too_dear() -> Planted:
        """It costs 4 more of the resource that it needs most."""
        card = next(e for e in cards if e.verdict == FINE and e.measured.used > 0.2)
        cards.remove(card)
        key = max(numbers.cost_keys(*card.option.subject), key=numbers.values.__getitem__)
        return Planted("too dear", f"{card.option.name} too weak", {key: numbers.values[key] + 4})

    def useless_space() -> Planted:
        option = spaces.pop().option
        gifts = [key for column, key in numbers.keys(*option.subject).items() if "gives" in column]
        return Planted("useless space", f"{option.name} too weak", dict.fromkeys(gifts, 0))

    def strong_faction() -> Planted:
        key = rng.choice([key for key in numbers.values if key.endswith(".start.coin")])
        subject = f"{key.split('.')[1]} too strong"
        return Planted("strong faction", subject, {key: numbers.values[key] + 5})

    def favoured_seat() -> Planted:
        start = rng.choice([(3, 0), (0, 3)])
        return Planted("favoured seat", f"seats at {game.players}", {"head_start": start})

    if "head_start" in numbers.values:
        kinds = [too_cheap, too_dear, useless_space, strong_faction, favoured_seat]
        chosen = rng.sample(kinds, FAULTS_IN_A_TRIAL)
    else:
        chosen = [too_dear, too_cheap, rng.choice([too_cheap, too_dear])]
    return [each() for each in chosen]
