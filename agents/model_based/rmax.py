"""RMax (Brafman and Tennenholtz, 2002).

A pair tried fewer than k times leads to an imaginary state that pays the highest reward for ever.
"""

from dataclasses import replace

import numpy as np

from ..kind import MODEL_BASED, Kind
from ..parameters import Choice, Number, Settings
from .optimist import RECHECK, Optimist, build_optimist, curiosity

K = Number(
    name="k",
    label="Tries until known k",
    help="It seeks out each move until it has tried it this often. Failing actuators need more.",
    low=1,
    high=10_000,
    whole=True,
    stops=(*range(1, 21), 25, 30, 40, 50, 75, 100),
    default=12.0,  # at 8, a run of slips sometimes hides the best route for good
)
HORIZON = Number(
    name="horizon",
    label="Moves planned ahead",
    help="Plans only this many moves ahead; 0 plans all the way.",
    low=0,
    high=200,
    whole=True,
    stops=(*range(21), 25, 30, 40, 50, 75, 100),
    default=0.0,
)
FREEZE = Choice(
    name="freeze",
    label="Once a move is known",
    help="Freezing a pair after k tries is the original rule; counting on corrects bad luck.",
    options={"no": "Count on", "yes": "Freeze"},
    default="no",
)
REWARD_MODEL = Choice(
    name="reward_model",
    label="Reward kept",
    help="A move's first reward, its mean, or each outcome's own reward and chance.",
    options={"first": "First", "mean": "Mean", "distribution": "Distribution"},
    default="distribution",
    advanced=True,
)


def build(settings: Settings, rng: np.random.Generator, earlier: Optimist | None) -> Optimist:
    task = settings.task
    return build_optimist(
        settings,
        earlier,
        k=int(settings[K]),
        optimism=task.for_ever(max(task.best_reward, task.best_final_reward)) + curiosity(task),
        freeze=settings[FREEZE] == "yes",
        keep_reward=list(REWARD_MODEL.options).index(settings[REWARD_MODEL]),
        horizon=int(settings[HORIZON]),
    )


RMAX = Kind(
    name="rmax",
    title="RMax",
    family=MODEL_BASED,
    summary="Counts what each move does, and assumes the best of any that it has not tried enough.",
    parameters=(K, HORIZON, FREEZE, REWARD_MODEL, replace(RECHECK, needs=(FREEZE, "no"))),
    build=build,
)
