"""The network's decision. Like the rules, it runs compiled or as it stands."""

from collections.abc import Callable
from typing import Any

from gameworks.compiler.vectors import (
    WIDTH,
    Vector,
    add_scaled,
    dot,
    keep_where_positive,
    scratch,
    vector_at,
)
from gameworks.engine.driver import Cell, Flag, Word
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.primitives import beside, copy_record, local, lowest_bit, shift_left, view
from gameworks.kit.records import Record
from gameworks.kit.streams import Rng
from gameworks.policies.network.encoding import FLOAT_STEPS, KNOTS
from gameworks.policies.network.records import (
    FIRST_BIAS,
    FLAG,
    FLOAT,
    HEADING_BYTES,
    HIDDEN,
    KNOT_BYTES,
    MAX_TERMS,
    NAME,
    READING_BYTES,
    SAMPLE_BYTES,
    SEAT_NUMBER,
    SECOND_BIAS,
    TERM_BYTES,
    TRUNK,
    VALUES,
    Knot,
    Network,
    Ranks,
    Reading,
    Real,
    Recorder,
    Sample,
    Scores,
)

LOWEST, HIGHEST = KNOTS[0], KNOTS[-1]


class Layers(Record):
    first: Vector
    second: Vector
    last: Vector  # the sum of the two


def encode(network: Network, observation: Any, legal: Any, sample: Sample) -> None:
    """List the vectors that a decision switches on. Only what is unusual is looked at."""
    seat, ranks, about = observation.seat, scratch(Ranks).at, scratch(Sample)
    for thing in range(network.things):
        ranks[thing] = -1
    sample.terms = sample.options = about.terms = 0
    first = network.first_action + observation.decision * network.actions
    for action in legal:
        thing = view(Cell, network.thing_of_action + 4 * action).value
        if thing >= 0:
            ranks[thing] = sample.options
        shift = after(network, seat, thing) - thing if 0 <= thing < MAX_SEATS else 0
        add_term(about, first + action + shift, sample.options, 1.0)
        sample.options += 1
    for word in range(network.words):
        bits = beside(observation, 8 * word, Word).value
        unusual = bits ^ view(Word, network.usual + 16 * word).value
        unusual &= view(Word, network.usual + 16 * word + 8).value
        while unusual:
            number = view(
                Cell, network.reading_of_bit + 4 * (64 * word + lowest_bit(unusual))
            ).value
            reading = view(Reading, network.readings + number * READING_BYTES)
            unusual &= ~reading.mask
            value = shift_left(bits, 64 - reading.shift - reading.bits) >> 64 - reading.bits
            if reading.kind == FLOAT:
                real = FLOAT_STEPS * beside(observation, 8 * word, Real).value
                value = int(real) if LOWEST < real < HIGHEST else HIGHEST if real > 0 else LOWEST
            read(network, reading, value, seat, ranks, sample, about)
    sample.trunk = sample.terms
    for place in range(about.terms):
        copy_record(sample.term[sample.trunk + place], about.term[place])
    sample.terms += about.terms


def after(network: Network, seat: int, other: int) -> int:
    """How many places after `seat` the other sits."""
    return other - seat + network.players * (other < seat)


def read(
    network: Network,
    reading: Reading,
    value: int,
    seat: int,
    ranks: Any,
    trunk: Sample,
    about: Sample,
) -> None:
    kind, place = reading.kind, after(network, seat, reading.seat) if reading.seat >= 0 else 0
    label, beyond, magnitude, is_held = 0, 0.0, 0.0, False
    if kind == SEAT_NUMBER:
        if not 0 <= value < network.players:
            return
        label, is_held = after(network, seat, value), True
    elif kind == NAME:
        label = min(max(value + 2, 0), reading.span - 1)
        is_held = label == value + 2 and 2 <= label < reading.span - 1
    elif kind == FLAG:
        label = value & 1
    else:
        knot = view(Knot, network.knots + (min(max(value, LOWEST), HIGHEST) - LOWEST) * KNOT_BYTES)
        label, beyond, magnitude = knot.below, knot.beyond, knot.magnitude
    span = reading.span
    add_value(trunk, reading.own + place * span, span, TRUNK, label, beyond, magnitude)
    if reading.thing >= 0 and ranks[reading.thing] >= 0:
        first = reading.about_thing + place * span
        add_value(about, first, span, ranks[reading.thing], label, beyond, magnitude)
    if reading.about_seat >= 0 and ranks[reading.seat] >= 0:
        add_value(about, reading.about_seat, span, ranks[reading.seat], label, beyond, magnitude)
    if is_held and reading.holds >= 0 and ranks[reading.first_held + value] >= 0:
        add_term(about, reading.holds + place, ranks[reading.first_held + value], 1.0)


def add_value(
    sample: Sample, first: int, span: int, target: int, label: int, beyond: float, magnitude: float
) -> None:
    add_term(sample, first + label, target, 1 - beyond)
    if beyond:
        add_term(sample, first + label + 1, target, beyond)
    if magnitude:
        add_term(sample, first + span - 1, target, magnitude)


def add_term(sample: Sample, vector: int, target: int, weight: float) -> None:
    if sample.terms < MAX_TERMS:
        term = sample.term[sample.terms]
        term.vector, term.target, term.weight = vector, target, weight
        sample.terms += 1


def evaluate(weights: int, sample: Sample, layers: Layers, scores: Any) -> None:
    """Fill the layers, and give each legal action a score, the best 0."""
    total = scratch(Vector)
    copy_record(total, vector_at(weights, FIRST_BIAS))
    for place in range(sample.trunk):
        term = sample.term[place]
        add_scaled(total, vector_at(weights, term.vector), term.weight)
    keep_where_positive(total, total)
    copy_record(layers.first, total)
    copy_record(total, vector_at(weights, SECOND_BIAS))
    for unit in range(WIDTH):
        add_scaled(total, vector_at(weights, HIDDEN + unit), layers.first.at[unit])
    keep_where_positive(total, total)
    copy_record(layers.second, total)
    add_scaled(total, layers.first, 1.0)
    copy_record(layers.last, total)
    for rank in range(sample.options):
        scores[rank] = 0.0
    for place in range(sample.trunk, sample.terms):
        term = sample.term[place]
        scores[term.target] += term.weight * dot(total, vector_at(weights, term.vector))
    best = scores[0]
    for rank in range(sample.options):
        best = scores[rank] if scores[rank] > best else best
    for rank in range(sample.options):
        scores[rank] -= best


def odds(score: float) -> float:
    """e to the power of a score, from products alone: libraries' exp differs between machines."""
    root = 1 + score / 4096 if score > -40 else 0.0
    for _ in range(12):
        root *= root
    return root


def pick(scores: Any, options: int, lot: float) -> tuple[int, float]:
    """The rank of an action, and the chance that it had."""
    total = 0.0
    for rank in range(options):
        scores[rank] = odds(scores[rank])
        total += scores[rank]
    left, chosen = lot * total, 0
    for rank in range(options):
        if scores[rank] > 0 and left >= 0:
            chosen = rank
        left -= scores[rank]
    return chosen, scores[chosen] / total


def value_of(weights: int, layers: Layers, place: int) -> float:
    """What the seat that sits so many places after the one that acts can expect."""
    return dot(layers.last, vector_at(weights, VALUES + place))


def decide_function(
    look: Callable[[Any, int, Any], None], observation_type: type[Record]
) -> Callable[[Any], int]:
    def decide(slot: Any) -> int:
        network, observation = view(Network, slot.parameters), local(observation_type)
        look(slot.state, slot.state.seat, observation)
        is_recorded = network.recorder != 0 and has_room(view(Recorder, network.recorder))
        sample = (
            view(Sample, view(Recorder, network.recorder).free) if is_recorded else scratch(Sample)
        )
        layers, scores, rng = scratch(Layers), scratch(Scores).at, local(Rng)
        encode(network, observation, slot.legal, sample)
        evaluate(network.weights, sample, layers, scores)
        rng.position = slot.state.ledger.policy_position
        sample.chosen, sample.chance = pick(scores, sample.options, rng.random())
        if is_recorded:
            sample.row, sample.seat = slot.row, slot.state.seat
            out_of_curiosity(network, sample, slot.legal, slot.state.decision, rng)
            keep(network, sample, layers)
        action: int = slot.legal[sample.chosen]
        return action

    return decide


def out_of_curiosity(network: Network, sample: Sample, legal: Any, decision: int, rng: Rng) -> None:
    """A bot that is sure of an action never tries it again. A chance of 0 marks such a try."""
    recorder, rank = view(Recorder, network.recorder), 0
    if recorder.curiosity > 0:
        for action in legal:
            is_new = view(Flag, recorder.curious + decision * network.actions + action).raised
            if is_new and rng.random() < recorder.curiosity and rank != sample.chosen:
                sample.chosen, sample.chance = rank, 0.0
            rank += 1


def has_room(recorder: Recorder) -> bool:
    return recorder.count < recorder.room and recorder.free + SAMPLE_BYTES <= recorder.end


def keep(network: Network, sample: Sample, layers: Layers) -> None:
    recorder = view(Recorder, network.recorder)
    view(Word, recorder.samples + 8 * recorder.count).value = recorder.free
    for seat in range(network.players):
        value = value_of(network.weights, layers, after(network, sample.seat, seat))
        view(Real, recorder.values + 8 * (recorder.count * network.players + seat)).value = value
    recorder.free += HEADING_BYTES + sample.terms * TERM_BYTES
    recorder.count += 1
