"""An agent's passage through an environment, by the same loop as through a maze."""

import threading
from collections.abc import Callable, Mapping

import numpy as np

from agents.catalogue import AnyKind
from agents.parameters import Value
from agents.protocol import ALL, Agent, Floats, Step
from simulator.world.maze import WorldError

from .. import loop
from ..loop import AGENT_PICKS, MOVE_COLUMNS, Notes, Orders, Progress
from ..luck import new_luck
from ..rigging.learner import Learner
from ..rigging.proxy import CompiledAgent
from ..run import ENDLESS
from .body import GymBody
from .briefing import task_for, truth_of

USUAL_CAP = 10_000  # moves in an episode, where the environment sets no limit


class Relay:
    """Tells the agent, and the loop, when it is the environment that cuts an episode off."""

    def __init__(self, agent: Agent, body: GymBody, halted: threading.Event) -> None:
        self.agent = CompiledAgent(agent) if isinstance(agent, tuple) else agent
        self.body, self.halted = body, halted
        self.interrupt = np.zeros(1, bool)

    def act(self, state: int, rng: np.random.Generator) -> int:
        return self.agent.act(state, rng)

    def learn(self, step: Step) -> None:
        cut_off = self.body.truncated and not step.terminal
        self.agent.learn(step._replace(cut_off=True) if cut_off else step)
        self.interrupt[0] = cut_off or self.halted.is_set()

    def action_values(self, states: slice = ALL) -> Floats:
        return self.agent.action_values(states)


class GymRun:
    def __init__(
        self,
        name: str,
        kind: AnyKind,
        seed: int = 0,
        settings: Mapping[str, Value] | None = None,
        gamma: float | None = None,
    ) -> None:
        self.rng, self.body = new_luck(seed), GymBody(name, seed)
        self.seed, self.truth = seed, truth_of(self.body)
        task = task_for(self.body, self.truth, gamma)
        self.learner = Learner(kind, task, settings or {}, self.rng)
        self.cap = getattr(self.body.env.spec, "max_episode_steps", None) or USUAL_CAP
        self.progress = Progress(self.body.reset())
        self.on_episodes: Callable[[int, Floats], None] | None = None
        self._halted = threading.Event()
        visits = np.zeros(task.states, np.int64)
        self._notes = Notes(visits, np.zeros((1, MOVE_COLUMNS)), np.zeros((1, 2)))

    def prepare(self) -> Relay:
        """Compiles the agent, the first time."""
        return Relay(self.learner.agent, self.body, self._halted)

    def advance(self, moves: int = ENDLESS, episodes: int = ENDLESS) -> None:
        """An episode at a time, since the environment chooses where each starts."""
        last_move, last_episode = self.progress.moves + moves, self.progress.episodes + episodes
        relay = self.prepare()
        while self.progress.moves < last_move and self.progress.episodes < last_episode:
            if self._halted.is_set():
                return
            before = self.progress
            orders = Orders(
                0, self.cap, last_move, before.episodes + 1, AGENT_PICKS, relay.interrupt
            )
            try:
                after = loop.advance(relay, self.body, self._notes, before, orders, self.rng)
            except RuntimeError as error:  # a learned model has only so many slots
                raise WorldError(f"gym:{self.body.name}: {error}. Try q-learning") from error
            if after.episodes == before.episodes:
                if not self.body.truncated:
                    self.progress = after
                    continue
                self._notes.finished[0] = after.episode_moves, after.episode_return
            if self.on_episodes:
                self.on_episodes(before.episodes, self._notes.finished)
            self.progress = Progress(self.body.reset(), after.moves, before.episodes + 1)

    def glance(self) -> None:
        """Its progress is up to date after every episode."""

    def halt(self) -> None:
        self._halted.set()
