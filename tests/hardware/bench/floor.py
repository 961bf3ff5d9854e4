"""A two-wheeled robot in a maze, known only through its pins. Runs on CPython and MicroPython."""

import json
import select

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
CLEARANCE = 0.25  # from the bumper to a wall ahead, in cells, when the robot is centred


class Floor:
    """Moves the robot as its wheels turn. The test process directs it over a pair of pipes."""

    def __init__(self, setup):
        self.setup = setup
        self.state = setup["state"]
        self.wheels = (0, 0)
        self.ahead = 0.0  # cells past the centre of the current one
        self.turned = 0.0  # quarters clockwise since the wheels last stood
        self.requests = open(setup["requests"], "rb")  # noqa: SIM115, PTH123
        self.answers = open(setup["answers"], "wb", 0)  # noqa: SIM115, PTH123
        self.poller = select.poll()
        self.poller.register(self.requests, select.POLLIN)

    def roll(self, left, right, ms):
        """Let time pass with each wheel going forward (1), backward (-1) or not at all."""
        wheels = (left, right) if left and right else (0, 0)  # one comes on just before the other
        if wheels != self.wheels:
            self.settle()
            self.state["motor_starts"] += int(wheels == (1, 1))
        self.wheels = wheels
        self.state["motors_on"] = bool(left or right)
        if left == -right:
            self.turned += left * ms / self.setup["turn_ms"]
        elif left == right:
            self.ahead += left * ms / self.setup["cell_ms"]
            if self.wall(0):
                self.ahead = min(self.ahead, CLEARANCE)
            elif self.ahead > 0.5:
                dx, dy = STEPS[self.state["heading"]]
                x, y = self.state["cell"]
                self.state["cell"] = [x + dx, y + dy]
                self.ahead -= 1

    def settle(self):
        """Square the robot up, as a maze's walls do, and note how far off it was."""
        quarters = round(self.turned)
        error = abs(self.turned - quarters)
        self.state["heading"] = (self.state["heading"] + quarters) % 4
        self.turned = 0.0
        if not self.bumped():
            error, self.ahead = max(error, abs(self.ahead)), 0.0
        self.state["worst_error"] = max(self.state["worst_error"], error)

    def wall(self, quarters):
        x, y = self.state["cell"]
        return bool(self.setup["walls"][y][x] >> (self.state["heading"] + quarters) % 4 & 1)

    def bumped(self):
        return self.ahead >= CLEARANCE and self.wall(0)

    def inputs(self):
        """Levels of the bumper and of the front, right and left sensors. All are active low."""
        sensed = [self.setup["sensors"] and self.wall(quarters) for quarters in (0, 1, 3)]
        return [not active for active in [self.setup["bumper"] and self.bumped()] + sensed]

    def serve(self):
        """Apply a change of state from the test, if one is waiting, and answer with the state."""
        if not self.poller.poll(0):
            return
        request = self.requests.readline()
        if not request:
            raise SystemExit  # the test has gone
        change = json.loads(request)
        if change:
            self.state.update(change)
            self.ahead = self.turned = 0.0
        self.answers.write((json.dumps(self.state) + "\n").encode())
