"""The one path of a move. It runs as plain Python or compiled, with identical results."""

from typing import NamedTuple, Protocol

import numpy as np

from agents.approximate.floor import CELL
from agents.compiled import compilable
from agents.protocol import Agent, Counts, Flags, Floats, Step
from simulator.world.dynamics import Dynamics, Outcome, motion_for

compilable(Dynamics)
compilable(motion_for)

AGENT_PICKS = -1
# A mask that changes no state, but spares compiled code from allowing for a negative index.
NOT_NEGATIVE = 2**63 - 1
# A move is kept as a row of numbers: its Step, then what the actuators did and who chose.
MOVE_COLUMNS = len(Step._fields) + 2


class Body(Protocol):
    def move(self, state: int, action: int, rng: np.random.Generator) -> Outcome: ...


class Progress(NamedTuple):
    state: int  # the cell that the robot is really in
    moves: int = 0
    episodes: int = 0
    episode_moves: int = 0
    within: int = 0  # in a continuous world, where in that cell: the rest of its position
    episode_return: float = 0.0

    @property
    def position(self) -> int:
        return self.state | self.within


class Orders(NamedTuple):
    start: int
    episode_cap: int
    last_move: int  # the loop stops at either total
    last_episode: int
    command: int  # an action, or AGENT_PICKS
    interrupt: Flags  # one flag, which another thread may raise to end the loop early


@compilable
class Notes(NamedTuple):
    """What the loop writes down as it goes."""

    visits: Counts  # [state]
    recent: Floats  # a ring of the last moves; its length is a power of two
    finished: Floats  # the episodes of this call: moves, return

    def note(self, number: int, step: Step, motion: int, command: int) -> None:
        self.visits[step.state & CELL] += 1
        row = self.recent[np.uintp(number & (len(self.recent) - 1))]
        row[0], row[1], row[2], row[3], row[4], row[5], row[6] = step
        row[7], row[8] = motion, command


@compilable
def step_of(row: Floats) -> Step:
    terminal, cut_off = bool(row[4]), bool(row[5])
    return Step(
        int(row[0]), int(row[1]), float(row[2]), int(row[3]), terminal, cut_off, int(row[6])
    )


def advance(
    agent: Agent,
    body: Body,
    notes: Notes,
    progress: Progress,
    orders: Orders,
    rng: np.random.Generator,
) -> Progress:
    cell, moves, episodes, length, within, total = progress
    state = cell | within
    while moves < orders.last_move and episodes < orders.last_episode:
        state &= NOT_NEGATIVE
        action = agent.act(state, rng) if orders.command == AGENT_PICKS else orders.command
        motion, arrival, reward, terminal, walls = body.move(state, action, rng)
        length, total = length + 1, total + reward
        cut_off = length >= orders.episode_cap and not terminal
        step = Step(state, action, reward, int(arrival) & NOT_NEGATIVE, terminal, cut_off, walls)
        agent.learn(step)
        notes.note(moves, step, motion, orders.command)
        state, moves = step.next_state, moves + 1
        if terminal or cut_off:
            row = notes.finished[episodes - progress.episodes]
            row[0], row[1] = length, total
            state, episodes, length, total = orders.start, episodes + 1, 0, 0.0
        if orders.interrupt[0]:
            break
    return Progress(state & CELL, moves, episodes, length, state & ~CELL, total)


def teach(agent: Agent, moves: Floats) -> None:
    """Shows an agent moves that were made without it."""
    for number in range(len(moves)):
        agent.learn(step_of(moves[number]))
