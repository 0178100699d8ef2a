"""The compiled steps of training. They know no game, so they are compiled once for all."""

from gameworks.compiler.vectors import (
    WIDTH,
    Vector,
    add_over_root,
    add_scaled,
    add_squares,
    keep_where_positive,
    scale,
    scratch,
    vector_at,
)
from gameworks.engine.driver import Flag, Word
from gameworks.kit.annotations import MAX_SEATS, Array, array
from gameworks.kit.primitives import copy_record, local, view
from gameworks.kit.records import Record
from gameworks.policies.network.forward import Layers, evaluate, odds, value_of
from gameworks.policies.network.records import (
    FIRST_BIAS,
    FIXED_VECTORS,
    HIDDEN,
    SECOND_BIAS,
    VALUES,
    Heading,
    Real,
    Sample,
    Scores,
)

CLIP = 0.2
SELDOM = 0.02
VALUE_WEIGHT = 1.0
MOMENTUM, MEMORY = 0.9, 0.99  # of Adam. With these two, a vector's first step needs no correction.
FLOOR = 0.5
"""Beside the root of a gradient's mean square: a vector that is seldom on moves by less."""


class Lesson(Record):
    """One shard's samples, and what is learnt from them."""

    players: int
    samples: int
    count: int
    values: int  # for each sample and seat: its value, and later its target
    payoffs: int  # for each game and seat
    trace: float  # λ
    own_turns_only: bool
    squares: float  # of the advantages

    order: int
    start: int
    stop: int
    weights: int
    transposed: int
    gradients: int
    touched: int
    advantage_scale: float
    temperature: float


class Step(Record):
    weights: int
    transposed: int
    vectors: int
    touched: int
    means: int
    squares: int
    shards: int
    gradients: Array[int] = array(8)
    rate: float


class Returns(Record):
    """For each seat that acts, the return of each seat."""

    at: Array[Array[float]] = array(MAX_SEATS, MAX_SEATS)


def real(address: int, place: int) -> Real:
    return view(Real, address + 8 * place)


def look_back(lesson: Lesson) -> int:
    """From the end of each game to its start: each sample's advantage, and its targets.

    Where seats have secrets, another seat's values know nothing of this one's cards. A return then
    passes through the seat's own decisions alone.
    """
    players, returns, row = lesson.players, local(Returns).at, -1
    lesson.squares = 0.0
    for number in range(lesson.count - 1, -1, -1):
        sample = view(Heading, view(Word, lesson.samples + 8 * number).value)
        if sample.row != row:
            row = sample.row
            for acting in range(players):
                for seat in range(players):
                    returns[acting][seat] = real(lesson.payoffs, row * players + seat).value
        ahead = returns[sample.seat if lesson.own_turns_only else 0]
        for seat in range(players):
            cell = real(lesson.values, number * players + seat)
            if seat == sample.seat:
                sample.advantage = ahead[seat] - cell.value
                lesson.squares += sample.advantage**2
            value, cell.value = cell.value, ahead[seat]
            ahead[seat] = value + lesson.trace * (ahead[seat] - value)
    return 0


def learn(lesson: Lesson) -> int:
    """Add the gradients of some samples, uphill."""
    layers, scores, chances = scratch(Layers), scratch(Scores).at, scratch(Scores).at
    for place in range(lesson.start, lesson.stop):
        number = view(Word, lesson.order + 8 * place).value
        sample = view(Sample, view(Word, lesson.samples + 8 * number).value)
        evaluate(lesson.weights, sample, layers, scores)
        pulls_on_scores(lesson, sample, scores, chances)
        pull = local(Vector)
        for rank in range(sample.trunk, sample.terms):
            term = sample.term[rank]
            slope = term.weight * scores[term.target]
            pull_on(lesson, term.vector, layers.last, slope)
            add_scaled(pull, vector_at(lesson.weights, term.vector), slope)
        for seat in range(lesson.players):
            later = seat - sample.seat + lesson.players * (seat < sample.seat)
            error = real(lesson.values, number * lesson.players + seat).value
            error -= value_of(lesson.weights, layers, later)
            error *= VALUE_WEIGHT / (lesson.players - 1 if later else 1)
            add_scaled(vector_at(lesson.gradients, VALUES + later), layers.last, error)
            add_scaled(pull, vector_at(lesson.weights, VALUES + later), error)
        back_through_layers(lesson, sample, layers, pull)
    return 0


def pulls_on_scores(
    lesson: Lesson, sample: Sample, scores: Array[float], chances: Array[float]
) -> None:
    """Replace each score by the slope, there, of the clipped gain and the bonus for mixing."""
    total = mean_score = 0.0
    for rank in range(sample.options):
        chances[rank] = odds(scores[rank])
        total += chances[rank]
    for rank in range(sample.options):
        chances[rank] /= total
        mean_score += chances[rank] * scores[rank]
    ratio = chances[sample.chosen] / sample.chance if sample.chance else 1.0
    is_clipped = ratio > 1 + CLIP if sample.advantage > 0 else ratio < 1 - CLIP
    if not sample.chance:  # Nothing else would stop the fall of an action that it never takes.
        is_clipped = sample.advantage < 0 and chances[sample.chosen] < SELDOM
    gain = 0.0 if is_clipped else min(ratio, 1 / CLIP) * sample.advantage
    for rank in range(sample.options):
        mixing = lesson.temperature * chances[rank] * (mean_score - scores[rank])
        slope = gain * ((rank == sample.chosen) - chances[rank]) + mixing
        scores[rank] = lesson.advantage_scale * slope


def back_through_layers(lesson: Lesson, sample: Sample, layers: Layers, pull: Vector) -> None:
    second, first = scratch(Layers).second, scratch(Vector)
    copy_record(second, pull)
    keep_where_positive(second, layers.second)
    add_scaled(vector_at(lesson.gradients, SECOND_BIAS), second, 1.0)
    copy_record(first, pull)
    for unit in range(WIDTH):
        add_scaled(first, vector_at(lesson.transposed, unit), second.at[unit])
    keep_where_positive(first, layers.first)
    copy_record(pull, second)
    for unit in range(WIDTH):
        add_scaled(vector_at(lesson.gradients, HIDDEN + unit), pull, layers.first.at[unit])
    add_scaled(vector_at(lesson.gradients, FIRST_BIAS), first, 1.0)
    for rank in range(sample.trunk):
        term = sample.term[rank]
        pull_on(lesson, term.vector, first, term.weight)


def pull_on(lesson: Lesson, vector: int, direction: Vector, factor: float) -> None:
    add_scaled(vector_at(lesson.gradients, vector), direction, factor)
    touched = view(Flag, lesson.touched + vector)
    if not touched.raised:  # threads share these, so a needless write would be slow
        touched.raised = True


def take_step(step: Step) -> int:
    """Adam (Kingma and Ba, 2015), on the vectors that were switched on. Clears the gradients."""
    for vector in range(step.vectors):
        touched = view(Flag, step.touched + vector)
        if not (touched.raised or vector < FIXED_VECTORS):
            continue
        touched.raised, total = False, local(Vector)
        for shard in range(step.shards):
            add_scaled(total, vector_at(step.gradients[shard], vector), 1.0)
            scale(vector_at(step.gradients[shard], vector), 0.0)
        mean, squares = vector_at(step.means, vector), vector_at(step.squares, vector)
        scale(mean, MOMENTUM)
        add_scaled(mean, total, 1 - MOMENTUM)
        scale(squares, MEMORY)
        add_squares(squares, total, 1 - MEMORY)
        add_over_root(vector_at(step.weights, vector), mean, squares, step.rate, FLOOR)
    for unit in range(WIDTH):
        for other in range(WIDTH):
            weight = vector_at(step.weights, HIDDEN + unit).at[other]
            vector_at(step.transposed, other).at[unit] = weight
    return 0
