"""How a table of action values starts, and how fast it learns."""

import numpy as np

from ..parameters import Choice, Number, Settings, decades
from ..protocol import Floats


def default_decay(settings: Settings) -> float:
    """A rate that the user gives is used as given. Larger worlds need longer before α fades."""
    if ALPHA.name in settings.chosen:
        return 0.0
    return min(float(f"{0.5 / settings.task.states:.1g}"), 0.01)


ALPHA = Number(
    name="alpha",
    label="Learning rate α",
    help="How far each move pulls Q towards what it just saw.",
    low=0,
    high=1,
    default=0.5,
)
ALPHA_DECAY = Number(
    name="alpha_decay",
    label="Decay of α",
    help="After n tries of a move, its α is divided by 1 + decay × n, so that noise averages out.",
    low=0,
    high=1,
    stops=(0, *decades(-5, 0)),
    default=default_decay,
    default_text="0.5 / cells, at most 0.01; 0 if you set alpha",
)
INIT = Choice(
    name="init",
    label="Table after a reset",
    help="Q starts all equal, a little random, or as it would be with no walls in the way.",
    options={"equal": "Equal", "random": "Random", "prior": "Prior"},
    default="equal",
    advanced=True,
)
INITIAL_VALUE = Number(
    name="initial_value",
    label="Q after a reset",
    help="Where an equal or random table starts. A high value makes untried moves attractive.",
    low=-1e9,
    high=1e9,
    stops=(*(-stop for stop in reversed(decades(0, 3))), 0, *decades(-1, 3)),
    # Any lower, and a move that merely pays would look better than one that was never tried.
    default=lambda settings: settings.task.for_ever(settings.task.best_reward),
    default_text="0, or more if ordinary moves pay",
    advanced=True,
)


def initial_table(settings: Settings, rng: np.random.Generator) -> Floats:
    task = settings.task
    if settings[INIT] == "prior":
        return task.prior()
    table = np.full((task.states, task.actions), settings[INITIAL_VALUE])
    if settings[INIT] == "random":
        table += task.move_worth * rng.random(table.shape)
    return table
