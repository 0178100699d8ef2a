"""The set-up that Blackout's scenarios share."""

import gameworks as gw


class Table(gw.Scenario):
    def hold(self):
        """Nobody grabs."""
        assert self.asked == (0, "watch")
        return self.choose(*["hold"] * self.players)

    @property
    def causes(self):
        return {cause: count for cause, count in self.tokens.items() if count}


def track(*squares, players=4, seed=0, **settings):
    """The die shows 1, so the pawn meets these squares in order. Seat 0 is the youngest."""
    usual = {"track": ["start", *squares], "die": [1], "people.ages": list(range(players))}
    return Table(gw.game("blackout", players, usual | settings), seed, stop_at_forced=True)
