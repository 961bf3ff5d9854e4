import json
import sys
from pathlib import Path

import psutil
import pytest

from simulator.lab.mms.mouse import Mouse, SolverError
from simulator.world.maze import Direction
from tests.support import drawn

SOLVERS = Path(__file__).parent / "solvers"
HOOK = """
o---o---o
|     G |
o   o---o
|   |   |
o   o   o
| S     |
o---o---o
"""


def talk(script, mouse=None):
    """Each line is a command, then after `=` the reply that it must get."""
    mouse = mouse or Mouse(drawn(HOOK))
    for line in script.strip().splitlines():
        command, _, reply = line.partition(" = ")
        assert mouse.obey(command.strip()) == (reply or None), line
    return mouse


def test_sensors_turn_with_the_mouse_and_reach_in_half_cells():
    talk("""
        mazeWidth = 2
        mazeHeight = 3
        wallFront = false
        wallLeft = true
        wallBack = true
        wallRight = false
        wallFront 4 = false
        wallFront 5 = true
        wallRight 3 = true
        turnLeft90 = ack
        wallFront = true
        wallBack = false
    """)


def test_a_crash_stops_in_the_last_cell():
    mouse = talk("moveForward 999999999999 = crash\nmoveForward = crash")
    assert (mouse.cell, mouse.moves, mouse.crashes) == ((0, 2), 2, 2)


def test_it_stays_at_the_goal_and_keeps_score():
    mouse = talk("""
        getStat score = 2000
        getStat best-run-turns = -1
        moveForward 2 = ack
        turnRight = ack
        moveForward = ack
        getStat best-run-distance = 3
        getStat score = 4.4
        getStat nonsense = -1
        wasReset = false
    """)
    assert (mouse.cell, mouse.moves_to_goal) == ((1, 2), 3)
    talk("turnLeft = ack\nturnLeft = ack\nmoveForward = ack", mouse)
    assert mouse.cell == (0, 2)
    mouse.was_reset = True
    talk("wasReset = true\nackReset = ack\nwasReset = false\nmoveForward = ack", mouse)
    talk("getStat current-run-effective-distance = 16", mouse)
    assert mouse.cell == (0, 1)


def test_drawing_gets_no_reply_and_is_ignored_off_the_grid():
    markings = talk("""
        setWall 0 0 e
        setWall 0 1 s
        clearWall 1 0 w
        setWall 9 9 n
        setColor 1 1 V
        setColor 0 0 r
        clearColor 0 0
        setColor -1 0 r
        setText 0 0 x
        clearAllText
        setText 0 2 a  b 4567890
    """).markings
    assert markings.walls == {(0, 0, Direction.NORTH)}
    assert markings.colours == {(1, 1): "V"}
    assert markings.texts == {(0, 2): "a  b 45678"}


@pytest.mark.parametrize("line", ["moveForward 0", "moveForward x", "setWall 0 0", "turnLeft45"])
def test_a_bad_command_is_named(line):
    with pytest.raises(SolverError, match=line):
        Mouse(drawn(HOOK)).obey(line)


def test_a_wall_follower_solves_a_tree_but_not_a_contest_maze(mazebot, tmp_path):
    (maze := tmp_path / "hook.txt").write_text(HOOK)
    solver = ("--headless", "--json", "--", sys.executable, SOLVERS / "wall_follower.py")
    result = mazebot("mms", maze, *solver).json
    assert (result["reached_goal"], result["moves"], result["crashes"]) == (True, 3, 0)
    result = mazebot("mms", "contest", "--steps", 700, *solver).json
    assert (result["reached_goal"], result["moves"]) == (False, 700)


def test_a_flood_fill_solves_a_contest_maze(mazebot):
    solver = (sys.executable, SOLVERS / "flood_fill.py")
    result = mazebot("mms", "contest", "--headless", "--json", "--", *solver).json
    assert (result["reached_goal"], result["crashes"]) == (True, 0)
    assert set(result["position"]) <= {7, 8}


def test_a_python_solver_writes_any_text_whatever_the_systems_encoding(mazebot, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # what a pipe gets on Windows
    solver = (sys.executable, "-c", "import sys; print('café →', file=sys.stderr)")
    assert "café →" in mazebot("mms", "cliff", "--headless", "--show-log", "--", *solver).err


START = """
import os, subprocess, sys, time
helper = subprocess.Popen(
    [sys.executable, "-c", "import time; time.sleep(60)"],
    stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
)
with open(sys.argv[1], "w") as file:
    print(os.getpid(), helper.pid, file=file)
"""


@pytest.mark.parametrize(
    ("misdeed", "timeout", "message"),
    [
        ("print('mazeWidth'); time.sleep(60)", 2, "hangs: it sent nothing after 'mazeWidth'"),
        ("while True: print('x' * 999, file=sys.stderr)", 2, "hangs"),
        ("while True: print('turnLeft'); input(); time.sleep(0.01)", 2, "not moved for 2 s"),
        ("while True: print('setColor 0 0 r')", 60, "flood"),
        ("while True: print('wallFront')", 60, "flood"),
        ("while True: print('x' * 999, end='')", 60, "a line of over"),
        ("print('fly north'); time.sleep(60)", 60, "unknown command, 'fly north'"),
        ("os.write(1, b'\\xff\\x1b\\n'); time.sleep(60)", 60, "unknown command"),
        ("1 / 0", 60, "crashed (exit status 1): ZeroDivisionError"),
        ("os.close(1); time.sleep(60)", 60, "closed its output"),
    ],
)
def test_a_faulty_solver_is_explained_and_ended(mazebot, tmp_path, misdeed, timeout, message):
    solver = (sys.executable, "-c", START + misdeed, tmp_path / "pids")
    result = mazebot("mms", "cliff", "--headless", "--json", "--timeout", timeout, "--", *solver)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err
    assert json.loads(result.out)["reached_goal"] is False
    assert not any(map(lives_on, (tmp_path / "pids").read_text().split()))


def lives_on(pid):
    try:
        process = psutil.Process(int(pid))
        for _ in range(50):
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            psutil.wait_procs([process], 0.1)
    except psutil.NoSuchProcess:
        return False
    return True


def test_a_missing_program_is_named(mazebot, tmp_path):
    result = mazebot("mms", "cliff", "--headless", "--", tmp_path / "absent")
    assert (result.status, "cannot start" in result.err) == (2, True)
