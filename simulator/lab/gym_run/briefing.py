"""What an agent may know of an environment: from its P table, or else from a short random walk."""

from typing import NamedTuple, NoReturn

import numpy as np

from agents.parameters import SettingError
from agents.planning.model import Model
from agents.protocol import Floats, Task
from simulator.world.maze import WorldError

from .body import GymBody

USUAL_GAMMA = 0.99
TRIAL_MOVES = 3000
MOST_SLOTS = 4_000_000  # in a learned model, when nothing says how far a state can lead


class Truth(NamedTuple):
    model: Model  # its last state stands for every ending
    starts: Floats
    payments: set[tuple[float, bool]]  # each reward, and whether it comes with an ending


def truth_of(body: GymBody) -> Truth | None:
    """The toy-text environments publish their rules as P and initial_state_distrib."""
    inner, ending = body.env.unwrapped, body.states
    table, starts = getattr(inner, "P", None), getattr(inner, "initial_state_distrib", None)
    if table is None or starts is None or not len(table) == len(starts) == body.states:
        return None
    slots: list[dict[int, int]] = [{} for _ in range(ending)]
    entries, payments = [], set()
    rewards = np.zeros((ending + 1, body.actions))
    for state, action in np.ndindex(ending, body.actions):
        for chance, arrival, reward, ended in table[state][action]:
            slot = slots[state].setdefault(ending if ended else int(arrival), len(slots[state]))
            entries.append((state, action, slot, chance))
            rewards[state, action] += chance * reward
            payments.add((float(reward), bool(ended)))
    successors = np.full((ending + 1, max(map(len, slots))), ending, np.int32)
    for state, own in enumerate(slots):
        successors[state, : len(own)] = list(own)
    chances = np.zeros((*rewards.shape, successors.shape[1]))
    chances[ending, :, 0] = 1
    for state, action, slot, chance in entries:
        chances[state, action, slot] += chance
    states = np.arange(ending + 1, dtype=np.int32)
    model = Model(successors, chances, states, rewards, states == ending)
    return Truth(model, np.append(starts, 0.0), payments)


def sampled_payments(body: GymBody) -> set[tuple[float, bool]]:
    rng, state, payments = np.random.default_rng(0), body.reset(), set()
    for action in rng.integers(body.actions, size=TRIAL_MOVES).tolist():
        _, state, reward, ended, _ = body.move(state, action, rng)
        payments.add((reward, ended))
        if ended or body.truncated:
            state = body.reset()
    return payments


def task_for(body: GymBody, truth: Truth | None, gamma: float | None) -> Task:
    def lacks(*_: object) -> NoReturn:
        raise SettingError(f"this agent or setting needs a maze, and gym:{body.name} is not one")

    payments = truth.payments if truth else sampled_payments(GymBody(body.name, 0))
    going_on = max((reward for reward, ended in payments if not ended), default=0.0)
    final = max([0.0, *(reward for reward, ended in payments if ended)])
    episodic = any(ended for _, ended in payments)
    if gamma is None:  # undiscounted, an agent dawdles unless every move costs something
        gamma = 1.0 if going_on < 0 and episodic else USUAL_GAMMA
    if not 0 <= gamma <= 1:
        raise WorldError(f"gamma is a number from 0 to 1, not {gamma:g}")
    if gamma == 1 and going_on > 0:
        raise WorldError(f"gym:{body.name} pays for moves that end nothing: use a --gamma below 1")
    affordable = max(MOST_SLOTS // (body.states * body.actions), body.actions + 1)
    return Task(
        states=body.states,
        actions=body.actions,
        branching=truth.model.successors.shape[1] if truth else min(body.states + 1, affordable),
        gamma=gamma,
        best_reward=max(going_on, 0.0),
        best_final_reward=final,
        move_worth=max(-going_on, 0.0) + (1 - gamma) * max(going_on, final),
        prior=lacks,
        layout=lacks,
        model=lacks,
        saved_table=lacks,
        episodic=episodic,
    )
