"""kill -9 at random moments of saving and journalling."""

import multiprocessing
import random
import time

import pytest

from simulator.lab.files.loading import load_session
from simulator.lab.files.saving import save_session
from simulator.lab.robot.journal import Entry, Journal, read_journal
from simulator.lab.session import Session
from simulator.world.formats import load_world

KILLS = 100  # of each
pytestmark = pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="needs fork"
)


def killed(work, luck):
    """Runs `work` over and over until it is killed. Returns the last number that it reported."""
    context = multiprocessing.get_context("fork")
    listener, speaker = context.Pipe(duplex=False)

    def for_ever():
        while True:
            speaker.send(work())

    (process := context.Process(target=for_ever)).start()
    assert listener.poll(60)
    time.sleep(luck.uniform(0, 0.01))
    process.kill()
    process.join()
    while listener.poll():
        reported = listener.recv()
    return reported


def test_a_saved_run_is_always_whole_and_no_older_than_reported(tmp_path):
    luck, path = random.Random(0), tmp_path / "run.mazebot"
    session = Session.begin(load_world("contest"), rewindable=False)
    session.run.plain = True

    def save():
        session.run.advance(1)
        save_session(session, path)
        return session.run.progress.moves

    for _ in range(KILLS):
        reported = killed(save, luck)
        assert load_session(path, rewindable=False).run.progress.moves in (reported, reported + 1)


def test_a_journal_keeps_every_move_that_was_reported(tmp_path):
    luck, journal = random.Random(0), Journal(tmp_path / "moves.csv", load_world("welcome").maze)
    count = [0]

    def add():
        journal.add(Entry((0, 0), 0, (0, 1), 0, True))
        count[0] += 1
        return count[0]

    for _ in range(KILLS):
        reported = killed(add, luck)
        count[0] = len(read_journal(journal.path).entries)
        assert count[0] in (reported, reported + 1)
