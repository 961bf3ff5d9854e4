"""What Ctrl-C and `kill` do, for a while."""

import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any


@contextmanager
def handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    usual = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, usual)


def ignoring_interrupts() -> AbstractContextManager[None]:
    return handling(signal.SIGINT, signal.SIG_IGN)


def kill_as_interrupt() -> AbstractContextManager[None]:
    """So that a robot is stopped, or a solver ended, either way."""
    return handling(signal.SIGTERM, signal.default_int_handler)
