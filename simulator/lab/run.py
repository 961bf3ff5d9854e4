"""One robot's passage through a world: where it is, its luck and its history."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.catalogue import find_kind
from agents.compiled import compiled, is_compiled
from agents.parameters import Value
from agents.protocol import Agent, Floats
from simulator.world.dynamics import Dynamics
from simulator.world.world import World

from . import loop
from .briefing import task_for
from .curve import Curve
from .learner import Learner
from .loop import AGENT_PICKS, RECENT, Notes, Orders, Progress

SOURCES = (Path(__file__).parent, Path(__file__).parents[1] / "world")
ENDLESS = 2**62
EPISODES_PER_CALL = 2**15
MOVES_PER_CALL = 2**21  # Ctrl-C is heard between calls


class Move(NamedTuple):
    """A step as an onlooker sees it, with what the actuators really did."""

    state: int
    action: int
    motion: int
    next_state: int
    reward: float


class Run:
    def __init__(self, world: World, learner: Learner, rng: np.random.Generator) -> None:
        self.world, self.learner, self.rng = world, learner, rng
        self.progress = Progress(world.start)
        self.plain = False  # as Python rather than machine code, for a debugger
        self.curve = Curve()
        self.notes = Notes(
            visits=np.zeros(world.maze.states, np.int64),
            recent=np.zeros((RECENT, 4), np.int32),
            recent_rewards=np.zeros(RECENT),
            finished=np.zeros((EPISODES_PER_CALL, 2)),
        )
        self.recent = self.notes.recent[:0], self.notes.recent_rewards[:0]
        self._interrupt = np.zeros(1, bool)
        self._halted = False
        # Hears of finished episodes: how many came before them, and their moves and returns.
        self.on_episodes: Callable[[int, Floats], None] | None = None

    @classmethod
    def begin(
        cls, world: World, agent: str, seed: int = 0, settings: Mapping[str, Value] | None = None
    ) -> "Run":
        world.check_learnable()
        rng = np.random.default_rng(seed)
        return cls(world, Learner(find_kind(agent), task_for(world), settings or {}, rng), rng)

    def advance(self, moves: int = ENDLESS, episodes: int = ENDLESS) -> None:
        """Lets the agent drive until either count is done, or another thread calls `halt`."""
        last_move, last_episode = self.progress.moves + moves, self.progress.episodes + episodes
        while self.progress.moves < last_move and self.progress.episodes < last_episode:
            orders = self._orders(
                min(last_move, self.progress.moves + MOVES_PER_CALL),
                min(last_episode, self.progress.episodes + EPISODES_PER_CALL),
            )
            self._interrupt[0] = False
            if self._halted:
                return
            self._carry_out(orders, self.plain)

    def glance(self) -> None:
        """From another thread: has `advance` bring the progress and history up to date."""
        self._interrupt[0] = True

    def halt(self) -> None:
        """From another thread: ends `advance` after the current move, and until `release`."""
        self._halted = True
        self.glance()

    def release(self) -> None:
        self._halted = False

    def drive(self, action: int, learning: bool) -> None:
        """One move that somebody else picked. It does not wait for the compiler."""
        orders = self._orders(self.progress.moves + 1, ENDLESS)
        self._carry_out(orders._replace(command=int(action), learning=learning), not self.is_ready)

    @property
    def is_ready(self) -> bool:
        return is_compiled(loop.advance, self._arguments(self._orders(0, 0)))

    def prepare(self) -> None:
        """Compiles the loop for this agent, or loads it from the cache."""
        compiled(loop.advance, self._arguments(self._orders(0, 0)), SOURCES)

    def recent_moves(self) -> list[Move]:
        """Oldest first. Safe to call while another thread advances the run."""
        rows, rewards = self.recent
        return list(map(Move, *rows.T.tolist(), rewards.tolist()))

    def _orders(self, last_move: int, last_episode: int) -> Orders:
        start, cap = self.world.start, self.world.episode_cap
        return Orders(start, cap, last_move, last_episode, AGENT_PICKS, True, self._interrupt)

    def _arguments(
        self, orders: Orders
    ) -> tuple[Agent, Dynamics, Notes, Progress, Orders, np.random.Generator]:
        return self.learner.agent, self.world.dynamics, self.notes, self.progress, orders, self.rng

    def _carry_out(self, orders: Orders, plain: bool) -> None:
        arguments = self._arguments(orders)
        advance = loop.advance if plain else compiled(loop.advance, arguments, SOURCES)
        before, after = self.progress, advance(*arguments)
        if finished := after.episodes - before.episodes:
            self.curve = self.curve.extended(self.notes.finished[:finished, 0])
            if self.on_episodes:
                self.on_episodes(before.episodes, self.notes.finished[:finished])
        latest = np.arange(max(after.moves - RECENT, 0), after.moves) % RECENT
        self.recent = self.notes.recent[latest], self.notes.recent_rewards[latest]
        self.progress = after._replace(episode_return=float(after.episode_return))
