"""Information-set tree search (Cowling, Powley and Whitehouse, 2012), which selects by PUCT.

Each playout starts in a new determinization, called a world here. A node stands for all that the
seat to act sees there, so no seat in the tree reads a secret or a sealed pick, and chance needs no
nodes. The nth visit to every first action uses the same world (common random numbers), which takes
luck out of comparing them.
"""

import math
from collections.abc import Callable
from typing import Any

from gameworks.compiler.vectors import scratch
from gameworks.engine.driver import (
    ANSWERED,
    ILLEGAL,
    OVER,
    PLAYING,
    SEARCHING,
    WAITING,
    GameSlot,
    Int64Ref,
    Seating,
    copy_slot,
)
from gameworks.engine.state_layout import StateLayout
from gameworks.kit.annotations import MAX_SEATS, Array, Pointer, array
from gameworks.kit.primitives import (
    call,
    copy_record,
    local,
    record_at_offset,
    reinterpret,
    wrapping_multiply,
)
from gameworks.kit.records import Code, Record, size_of
from gameworks.kit.state import TRUNCATED
from gameworks.kit.streams import GOLDEN_GAMMA, Rng, derive_key, mix64
from gameworks.policies.determinization import SearchHooks, detach_from_real_game, limit_horizon
from gameworks.policies.network.forward import (
    compute_play_logits,
    earned_score,
    portable_exp,
    predict_value,
    run_trunk,
)
from gameworks.policies.network.lookups import add_decision, seat_offset
from gameworks.policies.network.records import ForwardPass, Logits, Network

MAX_DEPTH = 256
PRIOR_TEMPERATURE = 2.0
"""A guide is nearly sure of its move, and would keep the search from trying any other."""


class MctsConfig(Record):
    budget: int
    exploration: float
    horizon: int  # of a playout past the tree, in turns
    buckets: int  # a power of 2. The workspace starts with the offset of a node for each.
    workspace_bytes: int
    advance: Pointer[Code]
    pausing: Pointer[Seating]  # it stops at each free choice
    playing: Pointer[Seating]
    guide: Pointer[Network]
    zero: float  # with `unit`, what the guide's values stand for
    unit: float
    score_weight: float  # of the score so far, which is added to them


class Node(Record):
    """An edge for each legal action follows it."""

    key: int
    seat: int
    edge_count: int
    visits: float
    total: float


class Edge(Record):
    action: int
    prior: float
    visits: float
    total: float


class Tree(Record):
    """A node is named by its offset in the workspace. 0 stands for none."""

    workspace: Pointer[Record]
    free: int
    end: int
    playouts: int
    lowest_payoff: float  # that the searching seat has had from a playout
    highest_payoff: float
    values: Array[float] = array(MAX_SEATS)  # of the last playout, for each seat
    depth: int
    nodes: Array[int] = array(MAX_DEPTH)
    edges: Array[int] = array(MAX_DEPTH)


NODE_BYTES, EDGE_BYTES = size_of(Node), size_of(Edge)


def mcts_function(layout: StateLayout, hooks: SearchHooks, guided: bool) -> Callable[[Any], int]:
    slot_type, observation_type, fill_observation = (
        layout.slot,
        layout.observation,
        layout.fill_observation,
    )
    resample, outlook, payoff, sign = hooks.resample, hooks.outlook, hooks.payoff, hooks.sign
    words = size_of(observation_type) // 8

    def play_out(config: MctsConfig, world: Any, action: int) -> None:
        world.action, world.status = action, ANSWERED
        status = call(config.advance, world)
        while status == ILLEGAL:  # A simple bot may count on moves that the tree did not make.
            rank = mix64(world.state.ledger.policy_position) % len(world.legal)
            world.action, world.status = world.legal[rank], ANSWERED
            status = call(config.advance, world)
        if status != OVER and status != WAITING:
            raise RuntimeError("a playout reached a decision that could not be played")

    def record_payoffs(state: Any, tree: Tree) -> None:
        is_truncated = state.ledger.outcome == TRUNCATED
        for seat in range(state.players):
            tree.values[seat] = sign * (
                outlook(state, seat) if is_truncated else payoff(state, seat)
            )

    def evaluate_by_playout(
        config: MctsConfig, world: Any, seen: Any, node: int, tree: Tree
    ) -> None:
        world.seating = config.playing
        limit_horizon(world.state, config.horizon)
        play_out(config, world, default_action(world))
        record_payoffs(world.state, tree)

    def keep_uniform_priors(
        config: MctsConfig, world: Any, seen: Any, node: int, tree: Tree
    ) -> None:
        pass

    evaluate = evaluate_with_network if guided else evaluate_by_playout
    set_priors = evaluate_with_network if guided else keep_uniform_priors

    def descend(config: MctsConfig, world: Any, tree: Tree) -> None:
        """Play down the tree to a new node or the game's end, and set `tree.values`."""
        while not world.state.over:
            seen = local(observation_type)
            fill_observation(world.state, world.state.seat, seen)
            key = information_set_key(seen, words, world.legal)
            bucket = bucket_for(config, tree, key)
            if not bucket.value:
                bucket.value = add_node(tree, key, world)
                evaluate(config, world, seen, bucket.value, tree)
                return
            if tree.depth == MAX_DEPTH:
                evaluate(config, world, seen, 0, tree)
                return
            play_out(config, world, select_puct(config, tree, bucket.value).action)
        record_payoffs(world.state, tree)

    def mcts(slot: Any) -> int:
        config, seat, tree = reinterpret(slot.parameters, MctsConfig), slot.state.seat, local(Tree)
        for bucket in range(config.buckets):
            record_at_offset(slot.workspace, 8 * bucket, Int64Ref).value = 0
        tree.workspace, tree.free, tree.end = (
            slot.workspace,
            8 * config.buckets,
            config.workspace_bytes,
        )
        key, rng = mix64(slot.state.ledger.policy_position), local(Rng)
        root, seen = add_node(tree, 0, slot), local(observation_type)
        fill_observation(slot.state, seat, seen)
        set_priors(config, slot, seen, root, tree)
        rng.position = key
        shuffle_edges(node_at(tree, root), rng)
        world: Any = local(slot_type)
        slot.status = SEARCHING
        while tree.playouts < config.budget and not slot.stop.value:
            first = select_puct(config, tree, root)
            copy_slot(world, slot)
            world.seating, rng.position = config.pausing, derive_key(key, int(first.visits))
            detach_from_real_game(world, rng.word())
            resample(world.state, seat, rng)
            play_out(config, world, first.action)
            descend(config, world, tree)
            backpropagate(tree, seat)
        slot.status = PLAYING
        return most_visited(node_at(tree, root))

    return mcts


def default_action(world: Any) -> int:
    decider = world.seating.deciders[world.state.seat][world.state.decision]
    world.parameters = decider.parameters
    return call(decider.entry, world)


def evaluate_with_network(config: MctsConfig, world: Any, seen: Any, node: int, tree: Tree) -> None:
    network, batch, logits = config.guide, scratch(ForwardPass), scratch(Logits).at
    batch.count = 0
    add_decision(network, batch, reinterpret(seen, Record), reinterpret(world, GameSlot))
    run_trunk(network, batch)
    sample, output = batch.samples[0], batch.output[0]
    for seat in range(network.players):
        value = predict_value(network, output, seat_offset(network.players, sample.seat, seat))
        earned = config.score_weight * earned_score(network, world, seat)
        tree.values[seat] = config.zero + config.unit * value + earned
    if node:
        compute_play_logits(network, batch, 0, logits)
        total = 0.0
        for rank in range(sample.legal_count):
            logits[rank] = portable_exp(logits[rank] / PRIOR_TEMPERATURE)
            total += logits[rank]
        for rank in range(sample.legal_count):
            edge_of(node_at(tree, node), rank).prior = logits[rank] / total


def information_set_key(seen: Any, words: int, legal: Any) -> int:
    """A hash of the observation and the legal actions. Its four parts are computed in parallel."""
    first, second, third, fourth = 0, 0, 0, 0
    quarter = words // 4
    for index in range(quarter):
        first = hash_in_word(first, seen, index)
        second = hash_in_word(second, seen, quarter + index)
        third = hash_in_word(third, seen, 2 * quarter + index)
        fourth = hash_in_word(fourth, seen, 3 * quarter + index)
    key = mix64(mix64(mix64(mix64(first) ^ second) ^ third) ^ fourth)
    for index in range(4 * quarter, words):
        key = hash_in_word(key, seen, index)
    for action in legal:
        key = wrapping_multiply(key ^ action, GOLDEN_GAMMA)
    mixed: int = mix64(key)
    return mixed


def hash_in_word(key: int, record: Any, index: int) -> int:
    word = record_at_offset(record, 8 * index, Int64Ref).value
    key = wrapping_multiply(key ^ word, GOLDEN_GAMMA)
    return int(key ^ key >> 29 & (1 << 35) - 1)


def bucket_for(config: MctsConfig, tree: Tree, key: int) -> Int64Ref:
    """The bucket that holds this key's node, or else the empty bucket where it belongs."""
    index = key & config.buckets - 1
    while True:
        bucket = record_at_offset(tree.workspace, 8 * index, Int64Ref)
        if not bucket.value or node_at(tree, bucket.value).key == key:
            return bucket
        index = index + 1 & config.buckets - 1


def node_at(tree: Tree, offset: int) -> Node:
    return record_at_offset(tree.workspace, offset, Node)


def edge_of(node: Node, rank: int) -> Edge:
    return record_at_offset(node, NODE_BYTES + rank * EDGE_BYTES, Edge)


def add_node(tree: Tree, key: int, world: Any) -> int:
    """Returns its offset, or 0 if the workspace is full."""
    offset, edge_count = tree.free, len(world.legal)
    if offset + NODE_BYTES + edge_count * EDGE_BYTES > tree.end:
        return 0
    tree.free += NODE_BYTES + edge_count * EDGE_BYTES
    node = node_at(tree, offset)
    node.key, node.seat, node.edge_count, node.visits, node.total = (
        key,
        world.state.seat,
        0,
        0.0,
        0.0,
    )
    for action in world.legal:
        edge = edge_of(node, node.edge_count)
        edge.action, edge.prior, edge.visits, edge.total = action, 1 / edge_count, 0.0, 0.0
        node.edge_count += 1
    return offset


def shuffle_edges(node: Node, rng: Rng) -> None:
    """Ties go to the first edge, and should not always go to the lowest action."""
    spare = local(Edge)
    for rank in range(1, node.edge_count):
        other = rng.below(rank + 1)
        copy_record(spare, edge_of(node, rank))
        copy_record(edge_of(node, rank), edge_of(node, other))
        copy_record(edge_of(node, other), spare)


def select_puct(config: MctsConfig, tree: Tree, offset: int) -> Edge:
    """Add the edge with the highest score to the path. An untried edge counts as average."""
    node = node_at(tree, offset)
    payoff_scale = (tree.highest_payoff - tree.lowest_payoff) / 2 + 1 / (tree.playouts + 1)
    bonus = config.exploration * payoff_scale * math.sqrt(node.visits + 1)
    average, best, best_score = node.total / max(node.visits, 1.0), 0, -math.inf
    for rank in range(node.edge_count):
        edge = edge_of(node, rank)
        score = (edge.total + average + bonus * edge.prior) / (edge.visits + 1)
        if score > best_score:
            best, best_score = rank, score
    tree.nodes[tree.depth], tree.edges[tree.depth] = offset, best
    tree.depth += 1
    return edge_of(node, best)


def backpropagate(tree: Tree, searcher: int) -> None:
    for step in range(tree.depth):
        node = node_at(tree, tree.nodes[step])
        edge = edge_of(node, tree.edges[step])
        node.visits += 1
        edge.visits += 1
        node.total += tree.values[node.seat]
        edge.total += tree.values[node.seat]
    tree.depth = 0
    payoff = tree.values[searcher]
    tree.lowest_payoff = min(tree.lowest_payoff, payoff) if tree.playouts else payoff
    tree.highest_payoff = max(tree.highest_payoff, payoff) if tree.playouts else payoff
    tree.playouts += 1


def most_visited(node: Node) -> int:
    best = edge_of(node, 0)
    for rank in range(node.edge_count):
        edge = edge_of(node, rank)
        if edge.visits > best.visits or (edge.visits == best.visits and edge.total > best.total):
            best = edge
    return best.action
