def timid(observation, legal, rng):
    return 0 if observation.total < 10 else 1  # roll, or hold


def neighbour(observation, legal, rng):
    """In the first release, seat 0 read the sixteenth seat's score, and not the last player's."""
    behind = observation.score[observation.seat] < observation.score[observation.seat - 1]
    return 0 if observation.total < (30 if behind else 10) else 1
