"""The real firmware on emulated boards, each in a maze and behind a pseudo-terminal.

    with emulated_uno(walls) as board, connect(board.port) as robot:
        ...

walls[y][x] is a bit mask: north 1, east 2, south 4, west 8. Row 0 is the southernmost.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BENCH = Path(__file__).parent / "bench"
FIRMWARE = ROOT / "hardware" / "firmware"
BUILDS = ROOT / "build" / "boards"
SIMAVR_HEADERS = Path("/usr/include/simavr")
ARDUINO_CORE = Path("/usr/share/arduino/hardware")

QUICK = {"cell_ms": 12, "turn_ms": 6, "rest_ms": 1}
ENDLESS = QUICK | {"cell_ms": 1_000_000}  # for catching the robot in mid-move
AS_SHIPPED = {"cell_ms": 900, "turn_ms": 400, "rest_ms": 150}


def emulated_uno(walls, *, sensors=False, bumper=True, start=(0, 0), pace=QUICK, sketch="framed"):
    """A context manager for a Board that runs an Arduino sketch under simavr."""
    tools = [shutil.which(name) for name in ("arduino-builder", "avr-g++", "cc")]
    require(
        all(tools) and SIMAVR_HEADERS.is_dir() and ARDUINO_CORE.is_dir(), "AVR tools and simavr"
    )
    if sketch == "plain":
        pace = AS_SHIPPED
    flags = [] if pace == AS_SHIPPED else [f"-D{name.upper()}={ms}" for name, ms in pace.items()]
    if sensors and sketch == "framed":
        flags.append("-DWALL_SENSORS=true")
    files = {"simavr": str(compile_bridge()), "sketch": str(compile_sketch(sketch, flags))}
    command = [sys.executable, BENCH / "uno.py"]
    return closing(Board(command, walls, start, sensors=sensors, bumper=bumper, **pace, **files))


def emulated_pico(walls, *, sensors=False, bumper=True, start=(0, 0), pace=QUICK):
    """A context manager for a Board that runs the MicroPython firmware."""
    require(shutil.which("micropython"), "micropython")
    command = ["micropython", BENCH / "pico.py"]
    setup = {"firmware": str(FIRMWARE / "micropython"), **pace}
    return closing(Board(command, walls, start, sensors=sensors, bumper=bumper, **setup))


class Board:
    """A running board. What it tells is read off the pins, not asked of the firmware."""

    def __init__(self, command, walls, start, **setup):
        import tty  # not on Windows

        self._command = command
        self._asking = threading.Lock()
        self._setup = {"walls": [[int(mask) for mask in row] for row in walls], **setup}
        self._board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        cell = [int(part) for part in start]
        self._power_on({"cell": cell, "heading": 0, "motor_starts": 0, "worst_error": 0})

    @property
    def cell(self):
        return tuple(self._ask()["cell"])

    @property
    def motor_starts(self):
        """Times that both wheels began to go forward: once a move, unless a sensor saw a wall."""
        return self._ask()["motor_starts"]

    @property
    def motors_on(self):
        return self._ask()["motors_on"]

    @property
    def worst_error(self):
        """The farthest off centre, in cells, or off square, in quarter turns, that it has stood."""
        return self._ask()["worst_error"]

    def carry(self, cell):
        """Put the robot on a cell, facing north."""
        self._ask(cell=[int(part) for part in cell], heading=0)

    def wait_until_moving(self):
        deadline = time.monotonic() + 60
        while not self.motors_on:
            assert time.monotonic() < deadline, "the motors never started"
            time.sleep(0.005)

    def reboot(self):
        state = self._ask()
        self._power_off()
        self._power_on(state)

    def unplug(self):
        """Pull the USB cable, which also cuts the power. The board then tells its last state."""
        if self._board_end is not None:
            self._ask()
            self._power_off()
            os.close(self._board_end)
            self._board_end = None

    def close(self):
        self._power_off()
        for end in (self._board_end, self._host_end):
            if end is not None:
                os.close(end)

    def _power_on(self, state):
        (requests, to_board), (from_board, answers) = os.pipe(), os.pipe()
        setup = self._setup | {"state": state, "requests": requests, "answers": answers}
        self._process = subprocess.Popen(
            self._command,
            env=os.environ | {"BENCH_SETUP": json.dumps(setup)},  # too long for MicroPython's argv
            stdin=self._board_end,
            stdout=self._board_end,
            pass_fds=(requests, answers),
        )
        os.close(requests)
        os.close(answers)
        self._requests, self._answers = os.fdopen(to_board, "wb", 0), os.fdopen(from_board, "rb")
        self._ask()

    def _power_off(self):
        self._process.kill()
        self._process.wait()
        self._requests.close()
        self._answers.close()

    def _ask(self, **change):
        with self._asking:
            if self._board_end is not None:
                self._requests.write(json.dumps(change).encode() + b"\n")
                answer = self._answers.readline()
                assert answer, "the emulator has died; see its error output"
                self._state = json.loads(answer)
            return self._state


def require(present, what):
    if not present:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{what} not found: run .ci/boards as root to install")


def compile_bridge():
    source = BENCH / "uno.c"
    command = ["cc", "-O2", "-shared", "-fPIC", f"-I{SIMAVR_HEADERS}", source, "-lsimavr", "-lelf"]
    return build("uno.so", [source], [], lambda folder: [*command, "-o", folder / "uno.so"])


def compile_sketch(name, flags):
    sketch = FIRMWARE / "arduino" / name
    # Debian's avr-gcc lacks DECIMAL_DIG in C++, which Arduino's String needs.
    extra = " ".join(["-DDECIMAL_DIG=__DECIMAL_DIG__", *flags])

    def command(folder):
        return [
            *("arduino-builder", "-compile", "-fqbn", "arduino:avr:uno", "-tools", "/usr/bin"),
            *("-hardware", ARDUINO_CORE, "-hardware", "/usr/share/arduino-builder"),
            *("-prefs", f"compiler.cpp.extra_flags={extra}", "-build-path", folder),
            sketch / f"{name}.ino",
        ]

    return build(f"{name}.ino.elf", sorted(sketch.iterdir()), flags, command)


def build(product, sources, flags, command):
    """Build once for each version of the sources and flags, whichever test process gets there."""
    recipe = repr([flags, [source.read_bytes() for source in sources]])
    kept = BUILDS / f"{hashlib.sha256(recipe.encode()).hexdigest()[:16]}-{product}"
    if not kept.exists():
        BUILDS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=BUILDS) as folder:
            result = subprocess.run(command(Path(folder)), capture_output=True, text=True)
            assert result.returncode == 0, result.stdout + result.stderr
            (Path(folder) / product).replace(kept)
    return kept
