"""What is kept of one run."""

import json
from typing import NamedTuple

import numpy as np

from ..scores.curve import Curve


class Outcome(NamedTuple):
    """A score that does not exist is NaN."""

    steps: int
    episodes: int
    policy_value: float
    optimal_value: float
    gap: float
    moves_until_near: float
    wasted_moves: float
    fewest_moves: float
    curve: Curve

    def to_json(self) -> str:
        totals = self.curve.totals.astype(int).tolist()
        return json.dumps([*self[:-1], totals], separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Outcome":
        steps, episodes, *scores, totals = json.loads(text)
        curve = Curve(np.array(totals, float), int(episodes))
        return cls._make([int(steps), int(episodes), *map(float, scores), curve])
