"""Times an entry in a process of its own, so that it can be stopped and disturbs no other."""

import multiprocessing
import os
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import psutil

from simulator.world.world import World

from .job import Entry

MOST_ROUNDS, ENOUGH_SECONDS = 5, 4.0


class Timing(NamedTuple):
    seconds: float  # of CPU time, over all threads
    answer: Any = None  # None if it was stopped


def measure(entry: Entry, world: Callable[[], World], limit: float) -> Timing:
    """The best of a few rounds. A round is stopped after `limit` CPU seconds."""
    context = multiprocessing.get_context("spawn")
    results, sender = context.Pipe(duplex=False)
    child = context.Process(target=_rounds, args=(entry, world, sender))
    child.start()
    sender.close()
    usage, rounds = psutil.Process(child.pid), list[Timing]()
    try:
        while len(rounds) < MOST_ROUNDS and sum(one.seconds for one in rounds) < ENOUGH_SECONDS:
            started = results.recv()
            while not results.poll(0.1):
                if sum(usage.cpu_times()[:2]) - started > limit:
                    return _best(rounds or [Timing(limit)], entry)
            rounds.append(results.recv())
    except EOFError:
        raise SystemExit(f"{entry.program} failed: see the error above") from None
    finally:
        child.kill()
        child.join()
    return _best(rounds, entry)


def _best(rounds: list[Timing], entry: Entry) -> Timing:
    best = min(rounds, key=lambda one: one.seconds)
    return best._replace(seconds=best.seconds / entry.repeats)


def _rounds(entry: Entry, make_world: Callable[[], World], results: Connection) -> None:
    os.dup2(2, 1)  # what a peer prints stays out of the table
    world = make_world()
    while True:
        work = entry.prepare(world)  # afresh, so that no round starts from the last one's answer
        results.send(started := time.process_time())
        answer = work()
        results.send(Timing(time.process_time() - started, answer))
