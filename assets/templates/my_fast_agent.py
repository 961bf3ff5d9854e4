from typing import NamedTuple

import numpy as np


class MyAgent(NamedTuple):
    """Q-learning as machine code. All that it learns is in arrays, which `start` makes."""

    q: np.ndarray
    alpha: float
    epsilon: float
    gamma: float

    def act(self, state, rng):
        values = self.q[state]
        action = int(rng.random() * len(values))  # it explores, and it breaks ties
        if rng.random() < self.epsilon or values[action] == max(values):
            return action
        return values.argmax()

    def learn(self, step):
        future = 0.0 if step.terminal else max(self.q[step.next_state])
        error = step.reward + self.gamma * future - self.q[step.state, step.action]
        self.q[step.state, step.action] += self.alpha * error


def start(task, alpha=0.5, epsilon=0.2):
    return MyAgent(np.zeros((task.states, task.actions)), alpha, epsilon, task.gamma)
