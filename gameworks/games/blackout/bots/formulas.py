"""The formulas of the error model, which play and calibration share.

Each takes numbers or arrays. A `person` is anything with the parameters as attributes.
"""

import math
from typing import Any

import numpy as np

from gameworks.games.blackout.names import TICK_MS, TICKS

TICK_ENDS = TICK_MS * np.arange(1, TICKS)
# A spread of 0 would divide by zero. This one is too small to move a time into another tick.
NO_SPREAD = 1e-9


def any_of(chance: Any, tries: Any) -> Any:
    """The chance of at least one error in several tries."""
    return 1 - (1 - chance) ** tries


def wrong_count(person: Any, cards: Any) -> Any:
    return any_of(person.add_error, cards)


def wrong_name(person: Any, nicknames: Any) -> Any:
    return any_of(person.name_error, 1 + nicknames)


def repeat(person: Any, spoke_before: Any) -> Any:
    return any_of(person.track_error, spoke_before)


def forgets(person: Any, load: Any) -> Any:
    """The logistic curve, in a form that cannot overflow."""
    return (1 + np.tanh((load - person.span) / person.span_spread / 2)) / 2


def grabs_early(person: Any, is_blue: Any, blue_neighbours: Any) -> Any:
    """The chance of counting ahead to a square that seems blue."""
    seems_blue = (1 - person.miscount) * is_blue + person.miscount * blue_neighbours / 2
    return person.anticipation * seems_blue


def grabbed_by(person: Any, start_ms: float) -> Any:
    """For each tick, the chance that a grab at `start_ms` plus a reaction time has come by then."""
    from scipy.special import erfcx, ndtr

    sigma, tau = max(person.rt_sigma, NO_SPREAD), max(person.rt_tau, NO_SPREAD)
    z = (TICK_ENDS - start_ms - person.rt_mu) / sigma
    if person.rt_sigma == 0:
        z -= 40  # a time that is exactly a tick's end belongs to the next tick
    beyond = sigma / tau - z
    # The ex-Gaussian's distribution function is the normal one less this tail, whose two forms
    # are equal, but each overflows where the other is used.
    with np.errstate(over="ignore", invalid="ignore"):
        tail = np.where(
            beyond > 0,
            np.exp(-z * z / 2) * erfcx(beyond / math.sqrt(2)) / 2,
            np.exp(sigma / tau * (beyond - z) / 2) * ndtr(-beyond),
        )
    return np.append(np.maximum.accumulate(np.clip(ndtr(z) - tail, 0, 1)), 1.0)


# Ties are broken at random, which spreads times evenly over their tick. Four nodes integrate
# over it exactly, since a product over the other seats is a polynomial of degree 6 at most.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)


def comes_last(grabbed: Any) -> Any:
    """Each seat's chance of losing a race, from `grabbed_by` with axes (..., seat, tick)."""
    now, so_far = _at_nodes(grabbed)
    return (now / so_far * so_far.prod(axis=-2, keepdims=True)).sum(axis=-1)


def comes_last_with(grabbed: Any, stand_ins: Any) -> Any:
    """`comes_last` with each seat in turn replaced by each of its `stand_ins`.

    `stand_ins` has axes (..., seat, stand-in, tick), and the result (..., seat, stand-in, loser).
    """
    (now, so_far), (their_now, their_so_far) = _at_nodes(grabbed), _at_nodes(stand_ins)
    others = (so_far.prod(axis=-2, keepdims=True) / so_far)[..., None, :]
    last = (their_so_far * others) @ (now / so_far).swapaxes(-1, -2)[..., None, :, :]
    own = (their_now @ others.swapaxes(-1, -2))[..., 0]
    for seat in range(grabbed.shape[-2]):
        last[..., seat, :, seat] = own[..., seat, :]
    return last


def _at_nodes(grabbed: Any) -> tuple[Any, Any]:
    """For each node of each tick: the weight of a grab there, and the chance of one before it."""
    within, shape = np.diff(grabbed, prepend=0.0)[..., None, :], (*grabbed.shape[:-1], -1)
    so_far = np.maximum(grabbed[..., None, :] - within * ((1 - _NODES[:, None]) / 2), 1e-30)
    return (within * (_WEIGHTS[:, None] / 2)).reshape(shape), so_far.reshape(shape)
