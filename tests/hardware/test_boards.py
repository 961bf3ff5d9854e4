"""The firmware as people flash it, on emulated boards, through pyserial."""

import binascii
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import serial

from hardware import LinkError, PlainSettings, PositionLost, Stopped, Timing, connect
from tests.hardware.boards import AS_SHIPPED, ENDLESS, emulated_pico, emulated_uno
from tests.hardware.parts import WALLS, Damage, Wire, step, walls_at

# Resends come soon and go on for long, so that neither a loss nor a busy computer matters.
EAGER = Timing(patience=0.05, resend_interval=0.03, resends=2000, deadline=120)
TOUR = "NNESENESS" + "WNNWSWNWSS" + "EEEN"

both_boards = pytest.mark.parametrize(
    "emulated", [emulated_uno, emulated_pico], ids=["uno", "pico"]
)


@contextmanager
def placed(emulated, **options):
    with emulated(WALLS, **options) as board, connect(board.port, timing=EAGER) as robot:
        robot.place((0, 0))
        yield board, robot


@contextmanager
def in_mid_move(emulated):
    with ThreadPoolExecutor(1) as pool, placed(emulated, pace=ENDLESS) as (board, robot):
        move = pool.submit(robot.move, "N")
        board.wait_until_moving()
        yield board, robot, move


def follow(board, robot, directions):
    for direction in directions:
        expected = step(robot.position, direction)
        assert robot.move(direction) == expected == board.cell


@both_boards
def test_a_bumper_finds_the_walls_of_a_maze_that_the_host_was_not_shown(emulated):
    with placed(emulated) as (board, robot):
        assert not robot.has_sensors
        follow(board, robot, TOUR)
        assert board.motor_starts == len(TOUR)
        assert board.worst_error < 0.2
        assert not board.motors_on


@both_boards
def test_sensors_see_three_sides_and_keep_the_robot_off_the_walls(emulated):
    with placed(emulated, sensors=True, bumper=False) as (board, robot):
        assert robot.has_sensors
        cells_driven = 0
        for direction in TOUR:
            cells_driven += step(robot.position, direction) != robot.position
            follow(board, robot, direction)
            expected = list(walls_at(board.cell))
            expected["SWNE".index(direction)] = None  # nothing looks backward
            assert robot.sense() == tuple(expected)
        assert board.motor_starts == cells_driven < len(TOUR)


@both_boards
def test_with_neither_bumper_nor_sensors_a_wall_goes_unnoticed(emulated):
    with placed(emulated, bumper=False) as (board, robot):
        assert robot.move("W") == (-1, 0)
        assert board.cell == (0, 0)


def test_the_sketch_drives_true_with_no_flags_at_all():
    with placed(emulated_uno, pace=AS_SHIPPED) as (board, robot):
        follow(board, robot, "EN")
        assert board.worst_error < 0.01


@pytest.mark.parametrize(
    ("emulated", "moves"), [(emulated_uno, 300), (emulated_pico, 150)], ids=["uno", "pico"]
)
def test_each_move_is_made_once_when_three_lines_in_ten_are_damaged(emulated, moves):
    outward, inward = Damage(0.3, seed=1), Damage(0.3, seed=2)

    def spare_the_interpreter(data):  # to MicroPython, byte 3 is Ctrl-C
        return outward(data).replace(b"\x03", b"?") if emulated is emulated_pico else outward(data)

    with emulated(WALLS) as board:
        wire = Wire(serial.Serial(board.port, timeout=0.01), spare_the_interpreter, inward)
        with connect(wire, timing=EAGER) as robot:
            robot.place((0, 0))
            follow(board, robot, random.Random(3).choices("NESW", k=moves))
        assert board.motor_starts == moves
    assert min(outward.damaged, inward.damaged) > moves / 5


@both_boards
def test_a_stop_cuts_the_motors_in_mid_move(emulated):
    with in_mid_move(emulated) as (board, robot, move):
        robot.request_stop()
        with pytest.raises(Stopped):
            move.result()
        assert not board.motors_on
        assert robot.position is None
        robot.place((0, 0))
        assert (board.motor_starts, board.motors_on) == (1, False)


@both_boards
def test_closing_cuts_the_motors_in_mid_move(emulated):
    with in_mid_move(emulated) as (board, robot, move):
        robot.close()
        assert not board.motors_on
        assert isinstance(move.exception(), Stopped)


@both_boards
def test_a_reboot_in_mid_move_does_not_repeat_the_move(emulated):
    with in_mid_move(emulated) as (board, robot, move):
        board.reboot()
        with pytest.raises(PositionLost, match="restarted"):
            move.result()
        robot.place((1, 0))
        assert robot.position == (1, 0)
        assert (board.motor_starts, board.motors_on) == (1, False)


@both_boards
def test_an_unplug_in_mid_move_closes_the_port(emulated):
    with in_mid_move(emulated) as (board, robot, move):
        board.unplug()
        with pytest.raises(LinkError, match="plug it in"):
            move.result()
        assert (robot.position, robot.is_open, board.motor_starts) == (None, False, 1)


def test_the_plain_sketch_drives_and_survives_being_carried():
    settings = PlainSettings(boot_wait=0.1, move_timeout=60)
    with (
        emulated_uno(WALLS, sketch="plain", sensors=True) as board,
        connect(board.port, "plain", plain=settings) as robot,
    ):
        robot.place((0, 0))
        follow(board, robot, "NN")
        board.carry((0, 0))
        robot.place((0, 0))
        follow(board, robot, "ES")
        assert board.motor_starts == 3


def test_the_greeting_does_not_move_the_plain_sketch():
    with emulated_uno(WALLS, sketch="plain") as board:
        with pytest.raises(LinkError, match="plain dialect"):
            connect(board.port, timing=Timing(patience=0.1, resend_interval=0.1, resends=3))
        assert (board.motor_starts, board.motors_on) == (0, False)


def frame(text):
    return f"@{text}*{binascii.crc_hqx(f'@{text}'.encode(), 0xFFFF)}"


# A line for the robot and its answer, if any. One that wrongly gets an answer upsets the next pair.
CONVERSATION = [
    (frame("7 1 MOVE N"), frame("7 1 ERR NOSESSION")),
    ("N", None),
    (frame("0 1 WHERE"), None),
    (frame("65543 0 HI"), None),
    (frame("7 0 HI") + "\r", frame("7 0 HI 1")),
    (frame("7 0 HI"), frame("7 0 HI 1")),
    (frame("7 1 MOVE N"), frame("7 1 ERR LOST")),
    (frame("7 2 PLACE -12 345"), frame("7 2 OK -12 345")),
    (frame("7 3 MOVE N")[:-1], None),
    (frame("7 3 MOVE N") + "0", None),
    ("x" * 64 + frame("7 3 MOVE N"), None),
    ("\xff\x00" + frame("7 3 MOVE N"), None),
    (frame("7 4 MOVE N"), frame("7 4 ERR SEQ")),
    (frame("8 3 MOVE N"), frame("8 3 ERR NOSESSION")),
    (frame("7 3 MOVE N"), frame("7 3 OK -12 346")),
    (frame("7 3 MOVE N"), frame("7 3 OK -12 346")),
    (frame("7 2 PLACE -12 345"), frame("7 2 ERR SEQ")),
    (frame("7 4 MOVE NE"), frame("7 4 ERR BAD")),
    (frame("7 5 MOVE "), frame("7 5 ERR BAD")),
    (frame("7 6 PLACE 1"), frame("7 6 ERR BAD")),
    (frame("7 7 PLACE 1 2 3"), frame("7 7 ERR BAD")),
    (frame("7 8 SENSE"), frame("7 8 WALLS ????")),
    ("! !", None),
    (frame("7 9 WHERE"), frame("7 9 OK -12 346")),
    ("@7 10 MO!!", "STOPPED"),
    (frame("7 10 WHERE"), frame("7 10 ERR LOST")),
    ("MANUAL\x00", None),
    ("MANUAL", "0,0"),
    ("N\r", "0,1"),
    ("NE", None),
    (frame("7 11 WHERE"), frame("7 11 ERR NOSESSION")),
    ("!!", "STOPPED"),
    ("N", "ERR LOST"),
    (frame("9 0 HI"), frame("9 0 HI 1")),
    (frame("9 1 PLACE 0 0"), frame("9 1 OK 0 0")),
    ("S", None),
    (frame("9 2 WHERE"), frame("9 2 OK 0 0")),
]


class Terminal(serial.Serial):
    def say(self, line):
        self.write(line.encode("latin-1") + b"\n")

    def hear(self):
        while (line := self.readline()) == b"\n":
            pass
        return line.decode().removesuffix("\n")


@both_boards
def test_the_wire_format(emulated):
    with emulated(WALLS) as board, Terminal(board.port, timeout=60) as terminal:
        for line, answer in CONVERSATION:
            terminal.say(line)
            assert answer is None or terminal.hear() == answer, line
        assert board.motor_starts == 2


@both_boards
def test_a_slow_move_says_busy_and_takes_no_other_command(emulated):
    with emulated(WALLS, pace=ENDLESS) as board, Terminal(board.port, timeout=60) as terminal:

        def ask(line):
            terminal.say(line)
            while (answer := terminal.hear()) == frame("7 2 BUSY"):
                pass
            return answer

        ask(frame("7 0 HI"))
        ask(frame("7 1 PLACE 0 0"))
        terminal.say(frame("7 2 MOVE N"))
        assert [terminal.hear(), terminal.hear()] == [frame("7 2 BUSY")] * 2
        assert ask(frame("7 3 MOVE E")) == frame("7 3 ERR SEQ")
        assert ask("!!") == "STOPPED"
        assert ask(frame("7 2 MOVE N")) == frame("7 2 ERR LOST")
        assert (board.motor_starts, board.motors_on) == (1, False)
