"""An epoch as a list of tasks, which threads take in turn without leaving compiled code.

A minibatch takes about a millisecond, which is too short for threads to meet in Python.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gameworks.compiler.atomics import atomic_increment, atomic_load, compare_and_swap
from gameworks.kit.primitives import local
from gameworks.kit.records import dtype_of
from gameworks.learning.adam import update_biases, update_weights
from gameworks.learning.backward import (
    SAMPLES_AT_ONCE,
    add_head_gradients,
    add_layer_gradients,
    add_trunk_gradients,
    backpropagate,
)
from gameworks.learning.records import ADAM_PARTS, SHARDS, Epoch, Task
from gameworks.policies.network.forward import fix_width
from gameworks.policies.network.records import Network

BACKPROPAGATE, SUM_TRUNK, SUM_HEADS, SUM_LAYERS, ADAM, BIASES = 1, 2, 4, 8, 16, 32
SUMS = SUM_TRUNK, SUM_HEADS, SUM_LAYERS
WHOLE_SHARD = BACKPROPAGATE | sum(SUMS)
MAX_SPINS = 200_000
"""About 0.1 ms. A longer wait means that the machine is busy, and another thread needs the core."""


def minibatch_tasks(parts: int) -> Any:
    """With each shard in so many parts. A whole shard is one task, to stay in one core's cache."""
    shards = range(SHARDS)
    if parts == 1:
        stages = [[(WHOLE_SHARD, shard, 0, 1) for shard in shards]]
    else:
        stages = [
            [(BACKPROPAGATE, shard, part, parts) for shard in shards for part in range(parts)],
            [(job, shard, 0, 1) for job in SUMS for shard in shards],
        ]
    stages.append([(ADAM, 0, part, ADAM_PARTS) for part in range(ADAM_PARTS)])
    stages.append([(BIASES, 0, 0, 1)])
    tasks: list[tuple[int, ...]] = []
    for stage in stages:
        tasks += [(*task, len(tasks)) for task in stage]
    return np.array(tasks, dtype_of(Task))


def work_function(blocks: int) -> Callable[[Epoch], int]:
    def work(epoch: Epoch) -> int:
        network = local(Network)
        fix_width(network, epoch.network, blocks)
        return work_on_epoch(network, epoch)

    return work


def work_on_epoch(network: Network, epoch: Epoch) -> int:
    """Do tasks until a wait is long, and return how many; or until all are taken, and return -1."""
    count, spins, finished = len(epoch.tasks), 0, 0
    while spins < MAX_SPINS:
        ticket = atomic_load(epoch.taken)
        minibatch, task = ticket // count, epoch.tasks[ticket % count]
        if minibatch >= epoch.minibatches:
            return -1
        while atomic_load(epoch.done) < minibatch * count + task.after and spins < MAX_SPINS:
            spins += 1
        if spins < MAX_SPINS and compare_and_swap(epoch.taken, ticket, ticket + 1):
            run_task(network, epoch, task, minibatch)
            atomic_increment(epoch.done)
            spins, finished = 0, finished + 1
    return finished


def share(start: int, stop: int, part: int, parts: int) -> tuple[int, int]:
    return start + (stop - start) * part // parts, start + (stop - start) * (part + 1) // parts


def run_task(network: Network, epoch: Epoch, task: Task, minibatch: int) -> None:
    if task.jobs & ADAM:
        samples = 0
        for number in range(SHARDS):
            start, stop = share(0, epoch.shards[number].size, minibatch, epoch.minibatches)
            samples += stop - start
        update_weights(network, epoch, task.part, max(samples, 1))
        return
    if task.jobs & BIASES:
        update_biases(network, epoch)
        return
    shard = epoch.shards[task.shard]
    start, stop = share(0, shard.size, minibatch, epoch.minibatches)
    first, last = share(start, stop, task.part, task.parts)
    for chunk in range(first, last, SAMPLES_AT_ONCE):
        end = min(chunk + SAMPLES_AT_ONCE, last)
        row = 0 if task.jobs == WHOLE_SHARD else chunk - start  # no later task needs those rows
        if task.jobs & BACKPROPAGATE:
            backpropagate(network, epoch, shard, chunk, end, row)
        if task.jobs & SUM_LAYERS:
            add_layer_gradients(network, shard, end - chunk, row)
        if task.jobs & SUM_HEADS:
            add_head_gradients(network, shard, chunk, end, row)
        if task.jobs & SUM_TRUNK:
            add_trunk_gradients(network, shard, chunk, end, row)
