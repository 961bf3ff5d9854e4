"""Runs the MicroPython firmware under the desktop interpreter, wired to a floor.

This module stands in for the board's `machine` and `time`. Each look at the clock is one
millisecond later, so a busy computer cannot make the robot overshoot.
"""

import json
import os
import sys
import time

from floor import Floor

setup = json.loads(os.getenv("BENCH_SETUP"))
floor = Floor(setup)
levels = {}
INPUTS = (10, 11, 12, 13)


class Pin:
    IN, OUT, PULL_UP = range(3)

    def __init__(self, number, mode=IN, pull=None, *, value=0):
        self.number = number
        levels[number] = value

    def value(self, level=None):
        if level is not None:
            levels[self.number] = int(level)
        if self.number in INPUTS:
            return int(floor.inputs()[INPUTS.index(self.number)])
        return levels[self.number]


class PWM:
    def __init__(self, pin):
        self.pin = pin

    def freq(self, hertz):
        assert hertz > 0

    def duty_u16(self, duty):
        assert 0 <= duty <= 0xFFFF
        self.pin.value(duty > 0)


class machine:
    Pin, PWM = Pin, PWM


def wheel(speed, forward, backward):
    return levels[speed] * (levels[forward] - levels[backward])


class clock:
    now = time.ticks_add(0, -100)  # about to wrap around
    ticks_diff = time.ticks_diff

    @staticmethod
    def ticks_ms():
        floor.roll(wheel(2, 3, 4), wheel(8, 6, 7), 1)
        floor.serve()
        clock.now = time.ticks_add(clock.now, 1)
        return clock.now


sys.modules["machine"] = machine
sys.path.insert(0, setup["firmware"])
drive, main = __import__("drive"), __import__("main")
drive.CELL_MS, drive.TURN_MS, drive.REST_MS = setup["cell_ms"], setup["turn_ms"], setup["rest_ms"]
drive.WALL_SENSORS = setup["sensors"]
main.time = clock
main.main()
