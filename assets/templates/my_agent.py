import numpy as np


class MyAgent:
    """Q-learning in plain Python. Change it, then press Ctrl+R in the window."""

    def __init__(self, task, alpha=0.5, epsilon=0.2):  # each number becomes a slider
        self.q = np.zeros((task.states, task.actions))  # the window draws this
        self.alpha, self.epsilon, self.gamma = alpha, epsilon, task.gamma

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
