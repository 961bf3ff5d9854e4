"""The simulated body that a world gives to a kind of agent."""

from typing import NamedTuple

import numpy as np

from agents.compiled import compilable
from simulator.world.dynamics import Outcome
from simulator.world.maze import Direction
from simulator.world.world import World

from ..loop import Body
from .roaming import roaming

SIDES = len(Direction)


@compilable
class Misreading(NamedTuple):
    """Each wall sensor is wrong now and then, on its own."""

    body: Body
    error: float

    def move(self, state: int, action: int, rng: np.random.Generator) -> Outcome:
        motion, arrival, reward, terminal, walls = self.body.move(state, action, rng)
        wrong = 0
        for side in range(SIDES):
            if rng.random() < self.error:
                wrong |= 1 << side | 1 << SIDES + side
        return Outcome(motion, arrival, reward, terminal, walls ^ wrong)


def body_for(world: World, needs_sensors: bool) -> Body:
    table = world.dynamics
    if needs_sensors:
        table = table._replace(readings=world.true_readings)
    body = roaming(world, table, world.continuous.noise) if world.continuous else table
    senses = world.sensors or needs_sensors
    return Misreading(body, float(world.sensor_error)) if senses and world.sensor_error else body
