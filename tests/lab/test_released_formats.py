"""Files as each format version wrote them. Never regenerate one: add a migration instead."""

import json
from pathlib import Path

import pytest

from simulator.lab.files.loading import load_session
from simulator.lab.robot.journal import Entry, read_journal

FIXTURES = Path(__file__).parent / "fixtures"
SUMS = json.loads((FIXTURES / "sums-of-q.json").read_text())


@pytest.mark.parametrize("name", SUMS)
def test_a_saved_run_opens_whole_and_goes_on(name):
    runs = {
        agent: trial.run
        for agent, trial in load_session(FIXTURES / f"{name}.mazebot").trials.items()
    }
    sums = {agent: run.agent.action_values().sum() for agent, run in runs.items()}
    assert sums == pytest.approx(SUMS[name], abs=1e-5)
    assert runs["q-learning"].learner.settings.chosen == {"epsilon": 0.3}
    for run in runs.values():
        run.plain = True
        run.advance(5)
        assert run.progress.moves == 65


def test_a_journal_opens_whole():
    floor, entries = read_journal(FIXTURES / "v1-journal.csv")
    assert (floor.width, floor.goals, len(entries)) == (5, ((4, 4),), 10)
    assert entries[0] == Entry((0, 0), 1, (1, 0), 0, True)
