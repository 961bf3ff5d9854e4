"""Runs when the board starts: joins the USB serial port, the protocol and the wheels."""

# The board has its own `time`, and keeps these three files side by side.
# mypy: disable-error-code="attr-defined, import-not-found"

import select
import sys
import time

from drive import TwoWheels
from protocol import Responder


def main() -> None:
    wheels = TwoWheels()
    responder = Responder(wheels, sys.stdout.buffer.write)
    serial = select.poll()
    serial.register(sys.stdin, select.POLLIN)
    before = time.ticks_ms()
    try:
        while True:
            now = time.ticks_ms()
            responder.tick(time.ticks_diff(now, before))
            before = now
            if serial.poll(1):  # a byte at a time, so that a flood cannot starve the wheels
                responder.receive(sys.stdin.buffer.read(1))
    finally:
        wheels.halt()  # PWM would keep running after Ctrl-C or an error


if __name__ == "__main__":
    main()
