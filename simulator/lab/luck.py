"""A run's random numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def new_luck(seed: int | Sequence[int] | None = None) -> np.random.Generator:
    """numpy's quickest generator: with its default one, Q-learning is a tenth slower."""
    return np.random.Generator(np.random.SFC64(seed))


def state_of(rng: np.random.Generator) -> dict[str, Any]:
    """In plain numbers, which JSON can hold and `bit_generator.state` takes back."""
    state = dict(rng.bit_generator.state)
    words = {name: np.asarray(word).tolist() for name, word in state["state"].items()}
    return state | {"state": words}
