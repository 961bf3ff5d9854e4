"""Runs a compiled sketch under simavr, wired to a floor as docs/firmware.md describes."""

import ctypes
import json
import os
import select
import sys

from floor import Floor

STEP_US = 250
IDLE_AFTER_STEPS = 800
DDRB, PORTB, DDRD, PORTD, TCCR0A, OCR0A, OCR0B = 0x24, 0x25, 0x2A, 0x2B, 0x44, 0x47, 0x48
PWM = {5: (0x20, OCR0B), 6: (0x80, OCR0A)}  # the bit that joins timer 0 to the pin, and its duty

setup = json.loads(os.getenv("BENCH_SETUP"))
floor = Floor(setup)
chip = ctypes.CDLL(setup["simavr"])


def high(pin):
    if pin in PWM and chip.peek(TCCR0A) & PWM[pin][0]:
        return chip.peek(PWM[pin][1]) > 0
    outputs = chip.peek(PORTD) & chip.peek(DDRD) | (chip.peek(PORTB) & chip.peek(DDRB)) << 8
    return outputs >> pin & 1


def wheel(speed, forward, backward):
    return high(speed) * (high(forward) - high(backward))


if chip.power_on(setup["sketch"].encode()):
    sys.exit("The sketch did not load.")
quiet_steps = 0
while True:
    levels = sum(level << pin for pin, level in enumerate(floor.inputs()))
    traffic = chip.run(STEP_US, levels)
    if traffic < 0:
        sys.exit("The sketch crashed.")
    floor.roll(wheel(5, 4, 7), wheel(6, 8, 9), STEP_US / 1000)
    floor.serve()
    # Flat out while something happens; otherwise leave the processor to others.
    quiet_steps = 0 if traffic or floor.state["motors_on"] else quiet_steps + 1
    if quiet_steps > IDLE_AFTER_STEPS:
        select.select([sys.stdin, floor.requests], [], [], 0.01)
