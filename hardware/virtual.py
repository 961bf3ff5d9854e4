"""A robot in memory, behind the MicroPython firmware's own protocol code."""

import time
from collections.abc import Callable, Sequence

from .cells import Cell, neighbour
from .firmware.micropython.protocol import Responder
from .settings import Dialect, check_amount, check_dialect

Mover = Callable[[Cell, str], Cell]
Sensor = Callable[[Cell], Sequence[bool | None]]

IDLE_READ = 0.005


class Body:
    """The firmware's drive layer, made of plain functions."""

    def __init__(self, drive: Mover, sense: Sensor | None, seconds_per_move: float) -> None:
        self.has_sensors = sense is not None
        self.cell: Cell = (0, 0)
        self._drive = drive
        self._sense = sense
        self._move_ms = seconds_per_move * 1000
        self._direction = "N"
        self._remaining_ms = 0.0

    def place(self, cell: Cell) -> None:
        self.cell = cell

    def start(self, direction: str) -> None:
        self._direction, self._remaining_ms = direction, self._move_ms

    def advance(self, elapsed_ms: float) -> bool:
        self._remaining_ms -= elapsed_ms
        if self._remaining_ms > 0:
            return False
        self.cell = self._drive(self.cell, self._direction)
        return True

    def halt(self) -> None:
        self._remaining_ms = 0.0

    def walls(self) -> str:
        seen = self._sense(self.cell) if self._sense else [None] * 4
        return "".join("?" if wall is None else str(int(wall)) for wall in seen)


class VirtualPort:
    """A port for `connect`, with a simulated robot at its other end.

    `drive(cell, direction)` gives the cell where a move ends. It is called once as each move
    finishes, and not at all for a move that is stopped. `sense(cell)` gives the walls to the north,
    east, south and west. The plain dialect is the firmware's MANUAL mode, which has no sensors.
    """

    def __init__(
        self,
        drive: Mover = neighbour,
        sense: Sensor | None = None,
        seconds_per_move: float = 0.0,
        dialect: Dialect = "framed",
        *,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        check_dialect(dialect)
        check_amount("time for a move", seconds_per_move, zero_allowed=True)
        self._dialect = dialect
        self._clock = clock
        self._sleep = sleep
        self._last_tick = clock()
        self._output = bytearray()
        self._responder = Responder(Body(drive, sense, seconds_per_move), self._output.extend)
        self.carry((0, 0))

    def carry(self, cell: Cell) -> None:
        """Put a plain robot on a cell, as a hand would. A framed one follows PLACE instead."""
        if self._dialect == "plain":
            self._responder.go_manual(cell)

    @property
    def in_waiting(self) -> int:
        self._tick()
        return len(self._output)

    def read(self, size: int = 1) -> bytes:
        if not self.in_waiting:
            self._sleep(IDLE_READ)
        data = bytes(self._output[:size])
        del self._output[:size]
        return data

    def write(self, data: bytes) -> int:
        self._tick()
        self._responder.receive(data)
        return len(data)

    def close(self) -> None:
        self._output.clear()

    def _tick(self) -> None:
        before, self._last_tick = self._last_tick, self._clock()
        self._responder.tick((self._last_tick - before) * 1000)
