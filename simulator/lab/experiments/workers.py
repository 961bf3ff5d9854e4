"""Where runs are made: in processes here, or on a Dask cluster. Both are plain executors."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from queue import Empty, Queue
from typing import NamedTuple

from simulator.world.maze import WorldError

from .plan import ROOT, Job

Work = Callable[[str, str, int], tuple[bool, str]]
UNDER_WAY = 512  # jobs handed over at a time
CONNECTING = 10  # seconds
MOST_ON_WINDOWS = 61  # its pools refuse more processes


class Workers(NamedTuple):
    executor: Executor
    work: Work

    def outcomes(self, jobs: Mapping[str, Job]) -> Iterator[tuple[str, str]]:
        """Each job's key and its outcome as JSON, as they finish."""
        finished: Queue[Future[tuple[bool, str]]] = Queue()
        waiting, keys = iter(jobs.items()), dict[Future[tuple[bool, str]], str]()
        while True:
            for key, job in islice(waiting, UNDER_WAY - len(keys)):
                keys[future := self.executor.submit(self.work, *job)] = key
                future.add_done_callback(finished.put)
            if not keys:
                return
            try:
                future = finished.get(timeout=0.2)  # Windows hears no Ctrl-C in an endless wait
            except Empty:
                continue
            went_well, text = future.result()
            if not went_well:
                raise WorldError(text)
            yield keys.pop(future), text


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def work_here(world: str, orders: str, seed: int) -> tuple[bool, str]:
    from .measure import work  # only workers need scipy and numba

    return work(world, orders, seed)


def serve_parent() -> None:
    """A worker leaves Ctrl-C to its parent, prints no results, and does not outlive it."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def processes(count: int) -> Iterator[Workers]:
    """Leaving ends them at once, however long their runs are."""
    if sys.platform == "win32":
        count = min(count, MOST_ON_WINDOWS)
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), serve_parent)
    try:
        for _ in range(count):
            pool.submit(int)  # starts one
        yield Workers(pool, work_here)
    except BrokenExecutor:
        raise WorldError(
            "a worker died: it ran out of memory (try fewer --jobs), or a plug-in crashed it"
        ) from None
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        pool.shutdown()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    from distributed import Client, KilledWorker

    # It would add tracebacks to what we report in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    checkout = str(ROOT) if (ROOT / "mazebot").is_dir() else str(ROOT.parent)

    # Nested, so that it travels whole: the scheduler needs no mazebot, and a worker may have its
    # own installed, or share our files.
    def work(world: str, orders: str, seed: int) -> tuple[bool, str]:
        import importlib
        import sys

        if checkout not in sys.path:
            sys.path.append(checkout)
        try:
            worker = importlib.import_module("mazebot.worker")
        except ImportError as error:
            return False, f"a worker cannot import mazebot ({error}): install it there"
        return worker.work(world, orders, seed)  # type: ignore[no-any-return]

    try:
        client = Client(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorldError(
            f"no Dask scheduler answers at {address} ({error}). `dask scheduler` starts one"
        ) from None
    try:
        if not client.nthreads():
            client.wait_for_workers(1, CONNECTING)
        yield Workers(client.get_executor(pure=False), work)
    except TimeoutError:
        raise WorldError(
            f"the cluster has no workers: `dask worker {address}` starts one"
        ) from None
    except KilledWorker:
        raise WorldError("a run ended every worker that took it: is there enough memory?") from None
    except CancelledError:
        raise WorldError(f"the scheduler at {address} has gone") from None
    finally:
        client.close(timeout=CONNECTING)
