"""Information-set tree search (Cowling, Powley and Whitehouse, 2012), which selects by PUCT.

Each playout starts in a world drawn afresh from what the seat knows. A node stands for all that the
seat to act sees there, so no seat in the tree reads a secret or a sealed pick, and chance needs no
nodes. The nth try of every first action meets the same world, which takes luck out of comparing
them.
"""

import math
from collections.abc import Callable
from typing import Any

from gameworks.compiler.vectors import scratch
from gameworks.engine.driver import (
    ANSWERED,
    OVER,
    PLAYING,
    SEARCHING,
    WAITING,
    GameSlot,
    Int64Ref,
    Seating,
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
    Activations,
    encode_observation,
    forward_pass,
    portable_exp,
    predict_value,
    seat_offset,
)
from gameworks.policies.network.records import Logits, Network, Sample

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


class Node(Record):
    """An edge for each legal action follows it."""

    key: int
    seat: int
    options: int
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
    least: float  # that the searching seat got from a playout, like `most`
    most: float
    worth: Array[float] = array(MAX_SEATS)
    depth: int
    nodes: Array[int] = array(MAX_DEPTH)
    edges: Array[int] = array(MAX_DEPTH)


NODE_BYTES, EDGE_BYTES = size_of(Node), size_of(Edge)


def pause(slot: GameSlot) -> int:
    slot.status = WAITING
    return 0


def mcts_function(layout: StateLayout, hooks: SearchHooks, guided: bool) -> Callable[[Any], int]:
    slot_type, observation_type, fill_observation = (
        layout.slot,
        layout.observation,
        layout.fill_observation,
    )
    resample, outlook, payoff, sign = hooks.resample, hooks.outlook, hooks.payoff, hooks.sign
    words = size_of(observation_type) // 8

    def play_out(plan: MctsConfig, world: Any, action: int) -> None:
        world.action, world.status = action, ANSWERED
        status = call(plan.advance, world)
        if status != OVER and status != WAITING:
            raise RuntimeError("a playout reached a decision that could not be played")

    def settle(state: Any, tree: Tree) -> None:
        is_cut = state.ledger.outcome == TRUNCATED
        for seat in range(state.players):
            tree.worth[seat] = sign * (outlook(state, seat) if is_cut else payoff(state, seat))

    def judge_by_playing(plan: MctsConfig, world: Any, seen: Any, node: int, tree: Tree) -> None:
        world.seating = plan.playing
        limit_horizon(world.state, plan.horizon)
        play_out(plan, world, default_action(world))
        settle(world.state, tree)

    def judge_nothing(plan: MctsConfig, world: Any, seen: Any, node: int, tree: Tree) -> None:
        pass

    judge = evaluate_with_network if guided else judge_by_playing
    set_priors = evaluate_with_network if guided else judge_nothing

    def descend(plan: MctsConfig, world: Any, tree: Tree) -> None:
        """From the first action to a new node or the end, whose worth it leaves in `tree`."""
        while not world.state.over:
            seen = local(observation_type)
            fill_observation(world.state, world.state.seat, seen)
            key = information_set_key(seen, words, world.legal)
            bucket = bucket_for(plan, tree, key)
            if not bucket.value:
                bucket.value = add_node(tree, key, world)
                judge(plan, world, seen, bucket.value, tree)
                return
            if tree.depth == MAX_DEPTH:
                judge(plan, world, seen, 0, tree)
                return
            play_out(plan, world, select_puct(plan, tree, bucket.value).action)
        settle(world.state, tree)

    def mcts(slot: Any) -> int:
        plan, seat, tree = reinterpret(slot.parameters, MctsConfig), slot.state.seat, local(Tree)
        for bucket in range(plan.buckets):
            record_at_offset(slot.workspace, 8 * bucket, Int64Ref).value = 0
        tree.workspace, tree.free, tree.end = slot.workspace, 8 * plan.buckets, plan.workspace_bytes
        key, rng = mix64(slot.state.ledger.policy_position), local(Rng)
        root, seen = add_node(tree, 0, slot), local(observation_type)
        fill_observation(slot.state, seat, seen)
        set_priors(plan, slot, seen, root, tree)
        rng.position = key
        shuffle_edges(node_at(tree, root), rng)
        world: Any = local(slot_type)
        slot.status = SEARCHING
        while tree.playouts < plan.budget and not slot.stop.value:
            first = select_puct(plan, tree, root)
            copy_record(world, slot)
            world.seating, rng.position = plan.pausing, derive_key(key, int(first.visits))
            detach_from_real_game(world, rng.word())
            resample(world.state, seat, rng)
            play_out(plan, world, first.action)
            descend(plan, world, tree)
            backpropagate(tree, seat)
        slot.status = PLAYING
        return most_visited(node_at(tree, root))

    return mcts


def default_action(world: Any) -> int:
    decider = world.seating.deciders[world.state.seat][world.state.decision]
    world.parameters = decider.parameters
    return call(decider.entry, world)


def evaluate_with_network(plan: MctsConfig, world: Any, seen: Any, node: int, tree: Tree) -> None:
    network, sample = plan.guide, scratch(Sample)
    activations, logits = scratch(Activations), scratch(Logits).at
    encode_observation(network, seen, world.legal, sample)
    forward_pass(network.weights, sample, activations, logits)
    for seat in range(network.players):
        value = predict_value(
            network.weights, activations, seat_offset(network, world.state.seat, seat)
        )
        tree.worth[seat] = plan.zero + plan.unit * value
    if node:
        total = 0.0
        for rank in range(sample.legal_count):
            logits[rank] = portable_exp(logits[rank] / PRIOR_TEMPERATURE)
            total += logits[rank]
        for rank in range(sample.legal_count):
            edge_of(node_at(tree, node), rank).prior = logits[rank] / total


def information_set_key(seen: Any, words: int, legal: Any) -> int:
    key = 0
    for word in range(words):
        key = wrapping_multiply(
            key ^ record_at_offset(seen, 8 * word, Int64Ref).value, GOLDEN_GAMMA
        )
        key ^= key >> 29 & (1 << 35) - 1
    for action in legal:
        key = wrapping_multiply(key ^ action, GOLDEN_GAMMA)
    mixed: int = mix64(key)
    return mixed


def bucket_for(plan: MctsConfig, tree: Tree, key: int) -> Int64Ref:
    """The one that holds this key's node, or else the empty one where it belongs."""
    place = key & plan.buckets - 1
    while True:
        bucket = record_at_offset(tree.workspace, 8 * place, Int64Ref)
        if not bucket.value or node_at(tree, bucket.value).key == key:
            return bucket
        place = place + 1 & plan.buckets - 1


def node_at(tree: Tree, offset: int) -> Node:
    return record_at_offset(tree.workspace, offset, Node)


def edge_of(node: Node, rank: int) -> Edge:
    return record_at_offset(node, NODE_BYTES + rank * EDGE_BYTES, Edge)


def add_node(tree: Tree, key: int, world: Any) -> int:
    """Returns its offset, or 0 if the workspace is full."""
    offset, options = tree.free, len(world.legal)
    if offset + NODE_BYTES + options * EDGE_BYTES > tree.end:
        return 0
    tree.free += NODE_BYTES + options * EDGE_BYTES
    node = node_at(tree, offset)
    node.key, node.seat, node.options, node.visits, node.total = key, world.state.seat, 0, 0.0, 0.0
    for action in world.legal:
        edge = edge_of(node, node.options)
        edge.action, edge.prior, edge.visits, edge.total = action, 1 / options, 0.0, 0.0
        node.options += 1
    return offset


def shuffle_edges(node: Node, rng: Rng) -> None:
    """Ties go to the first edge, and should not always go to the lowest action."""
    spare = local(Edge)
    for rank in range(1, node.options):
        other = rng.below(rank + 1)
        copy_record(spare, edge_of(node, rank))
        copy_record(edge_of(node, rank), edge_of(node, other))
        copy_record(edge_of(node, other), spare)


def select_puct(plan: MctsConfig, tree: Tree, offset: int) -> Edge:
    """The most promising edge, which joins the path. One never tried is taken to be average."""
    node = node_at(tree, offset)
    stakes = (tree.most - tree.least) / 2 + 1 / (tree.playouts + 1)
    bonus = plan.exploration * stakes * math.sqrt(node.visits + 1)
    average, best, promise = node.total / max(node.visits, 1.0), 0, -math.inf
    for rank in range(node.options):
        edge = edge_of(node, rank)
        hope = (edge.total + average + bonus * edge.prior) / (edge.visits + 1)
        if hope > promise:
            best, promise = rank, hope
    tree.nodes[tree.depth], tree.edges[tree.depth] = offset, best
    tree.depth += 1
    return edge_of(node, best)


def backpropagate(tree: Tree, searcher: int) -> None:
    for step in range(tree.depth):
        node = node_at(tree, tree.nodes[step])
        edge = edge_of(node, tree.edges[step])
        node.visits += 1
        edge.visits += 1
        node.total += tree.worth[node.seat]
        edge.total += tree.worth[node.seat]
    tree.depth = 0
    got = tree.worth[searcher]
    tree.least = min(tree.least, got) if tree.playouts else got
    tree.most = max(tree.most, got) if tree.playouts else got
    tree.playouts += 1


def most_visited(node: Node) -> int:
    best = edge_of(node, 0)
    for rank in range(node.options):
        edge = edge_of(node, rank)
        if edge.visits > best.visits or (edge.visits == best.visits and edge.total > best.total):
            best = edge
    return best.action
