"""Compiled policies that answer a batch of decisions in one call, as a neural network does.

Where several games are in play, such a policy makes each slot wait, and the driver collects their
queries. Anywhere else, as in a search, it is given a batch of one at once.
"""

from gameworks.kit.annotations import Array, Pointer, array
from gameworks.kit.records import Code, Record

MAX_QUERIES = 16


class Query(Record):
    """One decision, and then its answer."""

    observation: Pointer[Record]
    slot: Pointer[Record]  # the game, with its legal actions
    position: int  # of the policy's random numbers
    action: int


class QueryBatch(Record):
    parameters: Pointer[Record]
    count: int
    queries: Array[Query] = array(MAX_QUERIES)


class BatchPolicy(Record):
    answer: Pointer[Code]  # takes a QueryBatch
    parameters: Pointer[Record]
    queue: int  # 0 if it answers at once. Otherwise its number among the policies that wait.
