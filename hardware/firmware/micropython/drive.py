"""Two DC motors on an L298N or TB6612 driver, steered by timing. Pins are a Raspberry Pi Pico's."""

from machine import PWM, Pin  # type: ignore[import-not-found]

# Wiring
LEFT_PINS = (2, 3, 4)  # speed (PWM), forward, backward
RIGHT_PINS = (8, 6, 7)
BUMPER_PIN = 10  # a switch to ground; left unwired, it is never pressed
SENSOR_PINS = (11, 12, 13)  # front, right, left; low when they see a wall
WALL_SENSORS = False

# Calibration
LEFT_SPEED = 150  # of 255; lower the faster wheel's until the robot drives straight
RIGHT_SPEED = 150
CELL_MS = 900  # to drive one cell
TURN_MS = 400  # to turn a quarter on the spot
REST_MS = 150  # to come to rest

RESTING, TURNING, AIMING, DRIVING, RECOILING, REVERSING, ARRIVING = range(7)


class Wheel:
    def __init__(self, pins: tuple[int, int, int], speed: int) -> None:
        self._forward = Pin(pins[1], Pin.OUT, value=0)
        self._backward = Pin(pins[2], Pin.OUT, value=0)
        self._power = PWM(Pin(pins[0]))
        self._power.freq(1000)
        self._duty = speed * 257
        self.spin(0)

    def spin(self, way: int) -> None:
        """1 is forward, -1 backward, 0 off."""
        self._forward.value(way > 0)
        self._backward.value(way < 0)
        self._power.duty_u16(self._duty if way else 0)


class TwoWheels:
    """Turns to face the way, drives one cell, and backs out again if it meets a wall."""

    def __init__(self) -> None:
        self._left = Wheel(LEFT_PINS, LEFT_SPEED)
        self._right = Wheel(RIGHT_PINS, RIGHT_SPEED)
        self._bumper = Pin(BUMPER_PIN, Pin.IN, Pin.PULL_UP)
        self._sensors = [Pin(pin, Pin.IN, Pin.PULL_UP) for pin in SENSOR_PINS]
        self.has_sensors = WALL_SENSORS
        self.cell = (0, 0)
        self._heading = self._wanted = 0  # quarter turns clockwise from north
        self._driven_ms = 0.0
        self.halt()

    def place(self, cell: tuple[int, int]) -> None:
        self.cell = cell
        self._heading = 0

    def start(self, direction: str) -> None:
        self._wanted = "NESW".index(direction)
        self._enter(RESTING, 0)

    def halt(self) -> None:
        self._enter(RESTING, 0)

    def advance(self, elapsed_ms: float) -> bool:
        self._phase_ms += elapsed_ms
        bumped = self._phase == DRIVING and not self._bumper.value()
        if self._phase_ms < self._phase_length_ms and not bumped:
            return False
        if self._phase == ARRIVING:
            return True
        self._next_phase()
        return False

    def walls(self) -> str:
        seen = ["?"] * 4
        if self.has_sensors:
            for index, quarters in enumerate((0, 1, 3)):
                seen[(self._heading + quarters) % 4] = "0" if self._sensors[index].value() else "1"
        return "".join(seen)

    def _next_phase(self) -> None:
        if self._phase == RESTING and self._wanted != self._heading:
            quarters = (self._wanted - self._heading) % 4
            way = -1 if quarters == 3 else 1
            self._enter(TURNING, TURN_MS * (2 if quarters == 2 else 1), way, -way)
        elif self._phase == TURNING:
            self._heading = self._wanted
            self._enter(AIMING, REST_MS)
        elif self._phase in (RESTING, AIMING) and self.walls()[self._heading] != "1":
            self._enter(DRIVING, CELL_MS, 1, 1)
        elif self._phase == DRIVING and self._phase_ms < CELL_MS * 2 / 3:
            self._driven_ms = self._phase_ms
            self._enter(RECOILING, REST_MS)
        elif self._phase == DRIVING:  # a bump this late is the far wall of the new cell
            dx, dy = ((0, 1), (1, 0), (0, -1), (-1, 0))[self._heading]
            self.cell = (self.cell[0] + dx, self.cell[1] + dy)
            self._enter(ARRIVING, REST_MS)
        elif self._phase == RECOILING:
            self._enter(REVERSING, self._driven_ms, -1, -1)
        else:
            self._enter(ARRIVING, REST_MS)

    def _enter(self, phase: int, length_ms: float, left: int = 0, right: int = 0) -> None:
        self._phase = phase
        self._phase_length_ms = length_ms
        self._phase_ms = 0.0
        self._left.spin(left)
        self._right.spin(right)
