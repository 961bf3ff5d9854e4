"""The one path of a move. It runs as plain Python or compiled, with identical results."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from agents.compiled import compilable
from agents.protocol import Agent, Counts, Flags, Floats, Step
from simulator.world.dynamics import Dynamics, Outcome

compilable(Dynamics)

AGENT_PICKS = -1
RECENT = 64  # a power of two


class Body(Protocol):
    def move(self, state: int, action: int, rng: np.random.Generator) -> Outcome: ...


class Progress(NamedTuple):
    state: int
    moves: int = 0
    episodes: int = 0
    episode_moves: int = 0
    episode_return: float = 0.0


class Orders(NamedTuple):
    start: int
    episode_cap: int
    last_move: int  # the loop stops at either total
    last_episode: int
    command: int  # an action, or AGENT_PICKS
    learning: bool
    interrupt: Flags  # one flag, which another thread may raise to end the loop early


@compilable
class Notes(NamedTuple):
    """What the loop writes down as it goes."""

    visits: Counts  # [state]
    recent: NDArray[np.int32]  # a ring of the last moves: state, action, motion, next state
    recent_rewards: Floats
    finished: Floats  # the episodes of this call: moves, return

    def note(self, number: int, step: Step, motion: int) -> None:
        self.visits[step.next_state] += 1
        place = number & (RECENT - 1)
        row = self.recent[place]
        row[0], row[1], row[2], row[3] = step.state, step.action, motion, step.next_state
        self.recent_rewards[place] = step.reward


def advance(
    agent: Agent,
    body: Body,
    notes: Notes,
    progress: Progress,
    orders: Orders,
    rng: np.random.Generator,
) -> Progress:
    state, moves, episodes, length, total = progress
    while moves < orders.last_move and episodes < orders.last_episode:
        action = agent.act(state, rng) if orders.command == AGENT_PICKS else orders.command
        motion, arrival, reward, terminal, walls = body.move(state, action, rng)
        length, total = length + 1, total + reward
        cut_off = length >= orders.episode_cap and not terminal
        step = Step(state, action, reward, int(arrival), terminal, cut_off, walls)
        if orders.learning:
            agent.learn(step)
        notes.note(moves, step, motion)
        state, moves = step.next_state, moves + 1
        if terminal or cut_off:
            row = notes.finished[episodes - progress.episodes]
            row[0], row[1] = length, total
            state, episodes, length, total = orders.start, episodes + 1, 0, 0.0
        if orders.interrupt[0]:
            break
    return Progress(state, moves, episodes, length, total)
