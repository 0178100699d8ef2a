"""Stops a rule that would run for ever."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from gameworks.engine.user_code.loading import is_users_file
from gameworks.kit.state import count_step, seed_turn

MAX_LINES = 500_000


class EndlessRuleError(Exception):
    pass


@contextmanager
def watchdog() -> Iterator[None]:
    """Count the lines that a game runs from one turn or decision to the next."""
    lines = 0
    is_users: dict[str, bool] = {}

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > MAX_LINES:
            raise EndlessRuleError
        return on_line

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        code = frame.f_code
        if code is seed_turn.__code__ or code is count_step.__code__:
            lines = 0
        if code.co_filename not in is_users:
            is_users[code.co_filename] = is_users_file(code.co_filename)
        return on_line if is_users[code.co_filename] else None

    previous_trace = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous_trace)
