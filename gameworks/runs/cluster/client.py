"""Sending games to a Dask cluster, and collecting what its workers return."""

import logging
import sys
import time
import uuid
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from gameworks.files.errors import GameworksError, InputError

if TYPE_CHECKING:
    from gameworks.engine.match import Match
    from gameworks.runs.chunks import Chunker, T, Task, Timed

CLUSTER_CHUNK_SECONDS = 0.5
CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 8
LOST_WORKERS_SECONDS = 60
"""Long enough for workers that died to be started again."""


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at this address, or None if there is no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs Dask. Install it with `pip install "dask[distributed]"`, '
            'or `pip install ".[dask]"` in a clone of Gameworks.'
        ) from None
    advice = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not address.strip():
        raise InputError(f"The scheduler's address is empty. {advice}")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # errors are raised below
    try:
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(
            f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} seconds. {advice}"
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"Cannot use the address {address!r}: {error}. {advice}") from None
    try:
        yield client
    finally:
        with suppress(OSError):  # a scheduler that has gone must not hold up Ctrl-C
            client.close(timeout=1)


def is_open(client: Any) -> bool:
    return getattr(client, "status", None) == "running"


class Cluster:
    """A Dask client, as a `Pool` uses it."""

    def __init__(self, client: Any) -> None:
        distributed = sys.modules.get("distributed")
        if distributed is None or not isinstance(client, distributed.Client):
            raise InputError(f"client must be a dask.distributed.Client, not {client!r}.")
        if client.asynchronous or not is_open(client):
            raise InputError("This Dask client is closed or asynchronous. Make a new, plain one.")
        self._client, self._address = client, client.scheduler.address
        self._threads, self._counted_at = 0, -1.0
        self._empty_since: float | None = None
        self._timeout = FIRST_WORKER_SECONDS

    def threads(self) -> int:
        """How many chunks can be played at once. Workers come and go, so it asks now and then."""
        now = time.monotonic()
        if now > self._counted_at + 1:
            with self._clear_errors():
                counts = self._client.sync(self._client.scheduler.ncores, callback_timeout=30)
            self._threads, self._counted_at = sum(counts.values()), now
        if self._threads:
            self._empty_since, self._timeout = None, LOST_WORKERS_SECONDS
        elif self._empty_since is None:
            self._empty_since = now
        elif now > self._empty_since + self._timeout and not self._is_adaptive():
            raise InputError(
                f"The Dask scheduler at {self._address} has had no workers for {self._timeout} "
                f"seconds. Start one with `dask worker {self._address}`."
            )
        return max(self._threads, 1)

    def play(
        self, task: "Task[T]", chunker: "Chunker", matches: "Sequence[Match]"
    ) -> "Generator[Timed[T], None, None]":
        """Each chunk's result, in order. Dask retries the chunks of a worker that dies."""
        from gameworks.runs.cluster.packing import pack
        from gameworks.runs.cluster.worker import play_chunk

        packed = pack(task, matches)
        pending: deque[Any] = deque()
        try:
            for chunk in chunker:
                key = f"gameworks-{uuid.uuid4().hex}"
                with self._clear_errors():
                    ends = chunk.start, chunk.stop, chunk.step
                    pending.append(self._client.submit(play_chunk, packed, *ends, key=key))
                chunker.workers = self.threads()
                while len(pending) > 2 * chunker.workers:
                    yield self._next_result(pending)
            while pending:
                yield self._next_result(pending)
        finally:
            for future in pending:
                future.release()

    def _next_result(self, pending: deque[Any]) -> Any:
        while True:
            self.threads()
            if not pending[0].done():
                time.sleep(0.002)
                continue
            # It times out if the last worker dies while it holds the result.
            with self._clear_errors(), suppress(TimeoutError):
                result = pending[0].result(timeout=LOST_WORKERS_SECONDS)
                break
        pending.popleft().release()
        if isinstance(result, GameworksError):
            raise result
        return result

    def _is_adaptive(self) -> bool:
        return getattr(self._client.cluster, "_adaptive", None) is not None

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except GameworksError:
            raise
        except KilledWorker:
            raise GameworksError(
                "Several workers died while playing the same games. See the workers' logs: "
                "they may be short of memory, or a policy may crash them."
            ) from None
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or not is_open(self._client):
                problem = f"The connection to the Dask scheduler at {self._address} was lost."
            else:
                problem = (
                    f"The cluster failed with {type(error).__name__}: {error}\nThe scheduler and "
                    "every worker need the same versions of Python and Gameworks as this machine."
                )
            raise GameworksError(problem) from error
