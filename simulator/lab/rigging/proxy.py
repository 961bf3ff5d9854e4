"""Machine code one move at a time, for a loop that has to be plain because its body is."""

from pathlib import Path

import numpy as np

from agents.compiled import compiled
from agents.protocol import ALL, Agent, Floats, Step


def act(agent: Agent, state: int, rng: np.random.Generator) -> int:
    return agent.act(state, rng)


def learn(agent: Agent, step: Step) -> None:
    agent.learn(step)


class CompiledAgent:
    """Making one compiles the agent, the first time."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        sources = [Path(__file__).parents[1]]
        self._act = compiled(act, (agent, 0, np.random.default_rng(0)), sources)
        self._learn = compiled(learn, (agent, Step(0, 0, 0.0, 0, False, False)), sources)

    def act(self, state: int, rng: np.random.Generator) -> int:
        return self._act(self.agent, state, rng)

    def learn(self, step: Step) -> None:
        self._learn(self.agent, step)

    def action_values(self, states: slice = ALL) -> Floats:
        return self.agent.action_values(states)
