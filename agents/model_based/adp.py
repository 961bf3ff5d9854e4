"""Active adaptive dynamic programming (Russell and Norvig).

U(s) = maxₐ f(R + γ Σ T·U, N(s,a)), where f(u, n) is R⁺ if n < Nₑ, and u otherwise.
"""

from dataclasses import replace

import numpy as np

from ..kind import MODEL_BASED, Kind
from ..parameters import Choice, Number, Settings, decades
from .optimist import RECHECK, Optimist, build_optimist, curiosity
from .rmax import K

N_E = replace(K, name="n_e", label="Tries until trusted Nₑ")
R_PLUS = Number(
    name="r_plus",
    label="Optimism R⁺",
    help="The value that it gives a move tried fewer than Nₑ times. Too low, and it settles early.",
    low=-1e9,
    high=1e9,
    stops=(*(-stop for stop in reversed(decades(0, 3))), 0, *decades(-1, 3)),
    default=lambda settings: settings.task.best_value + curiosity(settings.task),
    default_text="enough to draw it to every cell",
)
REPLAN = Choice(
    name="replan",
    label="Replans by iterating",
    help="How it solves its model after a change: value iteration or policy iteration.",
    options={"value-iteration": "Values", "policy-iteration": "Policies"},
    default="value-iteration",
)


def build(settings: Settings, rng: np.random.Generator, earlier: Optimist | None) -> Optimist:
    return build_optimist(
        settings,
        earlier,
        k=int(settings[N_E]),
        optimism=settings[R_PLUS],
        policy_iteration=settings[REPLAN] == "policy-iteration",
    )


ADP = Kind(
    name="adp",
    title="ADP",
    family=MODEL_BASED,
    summary="Counts what each move does and solves that model, with an optimism that you set.",
    parameters=(N_E, R_PLUS, REPLAN, RECHECK),
    build=build,
)
