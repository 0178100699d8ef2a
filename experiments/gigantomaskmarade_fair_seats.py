"""What is the smallest change that makes the seats fair?

For each number of players: judge the printed rules; if they are not surely fair, screen every
change of one step, and judge the best of each kind on fresh seeds.
"""

import argparse

import gameworks as gw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=1_000_000, help="Screening plays a tenth of this.")
parser.add_argument("--seed", type=int, default=1)
given = parser.parse_args()


def small_changes(game):
    """By kind, from those that touch only the set-up to those that touch every turn."""
    seats, deck = range(game.players), dict(game.settings.deck)
    return {
        "mask": [{"mask_starts": seat} for seat in seats[1:]],
        "piece": [{"start_pieces": [int(n == seat) for n in seats]} for seat in seats[1:]],
        "card": [{f"deck.{card}": copies - 1} for card, copies in deck.items() if copies],
        "puzzle": [{"pieces_to_win": game.settings.pieces_to_win + step} for step in (-1, 1)],
    }


def seats_of(game, games, seed):
    return gw.simulate(game, "greedy", games, seed).win_rates()


def judge(game, change):
    seats = seats_of(game.with_settings(change), given.games, given.seed)
    verdicts = set(seats.verdict)
    verdict = "fair" if verdicts == {"fair"} else "undecided"
    verdict = "unfair" if verdicts & {"favoured", "handicapped"} else verdict
    named = "".join(f"`{key}={value}`" for key, value in change.items()) or "none"
    shares = ", ".join(f"{100 * share:.1f}" for share in seats.share)
    error = 50 * (seats.high - seats.low).max()
    print(f"| {game.players} | {named} | {shares} (± {error:.1f}) | {verdict} |")
    return verdict


def unevenness(game):
    shares = seats_of(game, given.games // 10, given.seed + 1).share
    return (shares - shares.mean()).abs().max()


print("| players | change | win shares (%) | seats |\n|---|---|---|---|")
for players in range(2, 6):
    game = gw.game("gigantomaskmarade", players)
    if judge(game, {}) != "fair":
        for changes in small_changes(game).values():
            judge(game, min(changes, key=lambda change: unevenness(game.with_settings(change))))
