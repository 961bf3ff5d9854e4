import os
import signal
import subprocess
import sys
import time

import pytest

from simulator.lab.files.loading import load_session
from simulator.lab.robot.journal import read_journal
from tests.hardware.boards import ENDLESS, emulated_uno
from tests.support import ROOT, drawn

VIRTUAL = ("robot", "--headless", "--port", "virtual")


@pytest.mark.parametrize("extra", [(), ("--dialect", "plain"), ("--sensors",)])
def test_an_unknown_maze_is_learned(mazebot, extra):
    ended = mazebot(*VIRTUAL, "welcome", "--unknown", "--episodes", 12, "--json", *extra)
    assert (ended.json["episodes"], ended.json["position"]) == (12, [6, 6])
    assert "Episode 12: 14 moves" in ended.err


def test_a_run_goes_on_from_its_save_or_from_its_journal(mazebot, tmp_path):
    saved, journal = tmp_path / "run.mazebot", tmp_path / "moves.csv"
    maze = ("--size", "6x5", "--goal", "5,2")
    first = mazebot(
        *VIRTUAL, *maze, "--episodes", 12, "--save", saved, "--journal", journal, "--json"
    )
    assert first.json["moves_sent"] == sum(entry.sent for entry in read_journal(journal).entries)
    best = first.err.splitlines()[11].split(": ")[1]
    assert f"Episode 1: {best}" in mazebot(*VIRTUAL, *maze, "--teach", journal, "--episodes", 1).err
    assert f"Episode 13: {best}" in mazebot(*VIRTUAL, saved, "--episodes", 1).err


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("--headless", "welcome"), 2, "--port"),
        (("--headless", "--port", "virtual", "--size", "4x4"), 2, "--goal"),
        (("--headless", "--port", "virtual", "welcome", "--plain", "letters=NN"), 2, "letters"),
        (("--headless", "--port", "nonsense://", "welcome"), 2, "nonsense"),
        (("--headless", "--port", "no-such-port", "welcome"), 3, "no-such-port"),
    ],
)
def test_failures_name_their_cause(mazebot, arguments, status, cause):
    ended = mazebot("robot", *arguments)
    assert ended.status == status
    assert cause in ended.err


def test_a_journal_never_overwrites_another_file(mazebot, tmp_path):
    (notes := tmp_path / "notes.csv").write_text("mine")
    assert mazebot(*VIRTUAL, "welcome", "--journal", notes).status == 2
    assert notes.read_text() == "mine"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("mishap", "status"), [("interrupt", 130), ("reboot", 3)])
def test_however_it_ends_the_robot_stops_and_the_run_is_saved(tmp_path, mishap, status):
    text, saved = "o---o---o\n| S   G |\no---o---o\n", tmp_path / "run.mazebot"
    (maze := tmp_path / "maze.txt").write_text(text)
    with emulated_uno(drawn(text).maze.walls, pace=ENDLESS) as board:
        command = [sys.executable, ROOT / "main.py", "robot", maze, "--headless", "--save", saved]
        with subprocess.Popen([*command, "--port", board.port, "--agent", "q-learning"]) as program:
            while not board.motors_on:
                assert program.poll() is None
                time.sleep(0.01)
            program.send_signal(signal.SIGINT) if mishap == "interrupt" else board.reboot()
            assert program.wait(60) == status
        assert not board.motors_on
    assert load_session(saved).kind.name == "q-learning"


def test_any_teachable_agent_trains_from_a_journal(mazebot, tmp_path):
    journal = tmp_path / "moves.csv"
    mazebot(*VIRTUAL, "welcome", "--episodes", 30, "--journal", journal)
    taught = ("train", "welcome", "--teach", journal, "--steps", 0, "--json")
    assert (
        mazebot(*taught, "--set", "alpha=1", "--set", "initial_value=-99").json["policy_value"]
        == -14
    )
    assert "cannot learn" in mazebot(*taught, "--agent", "sarsa").err


def test_the_help_offers_nothing_that_a_robot_refuses(mazebot):
    offered = mazebot("robot", "--help").out
    assert ("--journal" in offered, "--record" in offered, "--noise" in offered) == (
        True,
        False,
        False,
    )


def test_a_home_with_no_room_for_a_journal_is_named(mazebot, home):
    home.write_text("a file, not a folder")
    done = mazebot("robot", "welcome", "--port", "virtual", "--headless")
    assert (done.status, "give --journal FILE" in done.err) == (2, True)
