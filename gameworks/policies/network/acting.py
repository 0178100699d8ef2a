"""A network's answers to a batch of decisions. It is compiled once for each width."""

from collections.abc import Callable
from typing import Any

from gameworks.compiler.vectors import scratch
from gameworks.engine.driver import GameSlot
from gameworks.engine.queries import Query, QueryBatch
from gameworks.kit.annotations import Pointer
from gameworks.kit.primitives import local, reinterpret
from gameworks.kit.records import Record
from gameworks.kit.state import Observation
from gameworks.kit.streams import Rng
from gameworks.policies.network.forward import (
    compute_play_logits,
    fix_width,
    portable_exp,
    run_trunk,
)
from gameworks.policies.network.lookups import add_decision, has_room
from gameworks.policies.network.records import HEAD_LOOKUPS, ForwardPass, Logits, Network, Sample
from gameworks.policies.network.rollout import Rollout, part_with_room, store_sample


class Actor(Record):
    network: Pointer[Network]
    rollout: Pointer[Rollout]  # None outside training


def answer_function(blocks: int) -> Callable[[QueryBatch], int]:
    def answer(asked: QueryBatch) -> int:
        actor = reinterpret(asked.parameters, Actor)
        network = local(Network)
        fix_width(network, actor.network, blocks)
        answer_queries(network, actor.rollout, asked)
        return 0

    return answer


def answer_queries(network: Network, rollout: Rollout, asked: QueryBatch) -> None:
    batch, done = scratch(ForwardPass), 0
    while done < asked.count:
        batch.count = 0
        while done + batch.count < asked.count and has_room(batch):
            query = asked.queries[done + batch.count]
            add_decision(network, batch, query.observation, reinterpret(query.slot, GameSlot))
        run_trunk(network, batch)
        for number in range(batch.count):
            choose_action(network, rollout, batch, number, asked.queries[done + number])
        done += batch.count


def choose_action(
    network: Network, rollout: Rollout, batch: ForwardPass, number: int, query: Query
) -> None:
    sample = batch.samples[number]
    logits, rng = scratch(Logits).at, local(Rng)
    compute_play_logits(network, batch, number, logits)
    for rank in range(sample.legal_count):
        logits[rank] *= network.sharpness
    rng.position = query.position
    sample.chosen, sample.old_prob = sample_softmax(logits, sample.legal_count, rng.random())
    game = reinterpret(query.slot, GameSlot).game
    part = -1 if rollout is None else part_with_room(rollout, game)
    if part >= 0:
        if rollout.epsilon > 0:
            first_flag = reinterpret(query.observation, Observation).decision * network.actions
            force_exploration(rollout, batch, sample, first_flag, rng)
        sample.game = game - rollout.first_game
        store_sample(network, rollout, rollout.parts[part], batch, number, query.slot)
    query.action = legal_action(batch, sample, sample.chosen)


def legal_action(batch: ForwardPass, sample: Sample, rank: int) -> int:
    return batch.actions[sample.head_start - HEAD_LOOKUPS + rank]


def sample_softmax(logits: Any, count: int, uniform: float) -> tuple[int, float]:
    """The index of the sampled action, and its probability. It overwrites the logits."""
    total = 0.0
    for action in range(count):
        logits[action] = portable_exp(logits[action])
        total += logits[action]
    remaining, chosen = uniform * total, 0
    for action in range(count):
        chosen = max(chosen, action * ((logits[action] > 0) & (remaining >= 0)))  # with no branch
        remaining -= logits[action]
    return chosen, logits[chosen] / total


def force_exploration(
    rollout: Rollout, batch: ForwardPass, sample: Sample, first_flag: int, rng: Rng
) -> None:
    """ε-exploration of the flagged actions, which a converged policy might never try again."""
    for rank in range(sample.legal_count):
        is_flagged = rollout.explored_actions[first_flag + legal_action(batch, sample, rank)]
        if is_flagged and rng.random() < rollout.epsilon and rank != sample.chosen:
            sample.chosen, sample.old_prob = rank, 0.0
