"""Work off the caller's thread. The threads are daemons, so that quitting never waits."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import Queue
from threading import Event, Thread
from typing import Any, TypeVar

T = TypeVar("T")
_way_is_clear = Event()
_way_is_clear.set()


@contextmanager
def right_of_way() -> Iterator[None]:
    """While a frame is drawn, patient workers start no job that would take turns with it."""
    _way_is_clear.clear()
    try:
        yield
    finally:
        _way_is_clear.set()


def _fulfil(future: Future[T], job: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)


def in_background(job: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    Thread(target=_fulfil, args=(future, job), daemon=True).start()
    return future


class Worker:
    """One thread that does its jobs in turn."""

    def __init__(self, patient: bool = False) -> None:
        self._patient = patient
        self._jobs: Queue[tuple[Future[Any], Callable[[], Any]]] = Queue()
        self._thread: Thread | None = None

    def submit(self, job: Callable[[], T]) -> Future[T]:
        if self._thread is None:
            self._thread = Thread(target=self._work, daemon=True)
            self._thread.start()
        future: Future[T] = Future()
        self._jobs.put((future, job))
        return future

    def _work(self) -> None:
        while True:
            future, job = self._jobs.get()
            if self._patient:
                _way_is_clear.wait()
            _fulfil(future, job)
            self._jobs.task_done()

    @property
    def is_busy(self) -> bool:
        return self._jobs.unfinished_tasks > 0


def result_of(future: Future[T] | None) -> T | None:
    """None until it is done, and if it failed."""
    succeeded = future and future.done() and not future.cancelled() and not future.exception()
    return future.result() if future and succeeded else None
