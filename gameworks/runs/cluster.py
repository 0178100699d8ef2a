"""Playing on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at this address, or None if there is no address."""
    if address is None:
        yield None
        return
    from distributed import Client

    with Client(address) as client:
        yield client
