"""The hopeful view of the map and the motors that plans are made on."""

from typing import NamedTuple, TypeVar

import numpy as np

from ..compiled import compilable
from ..protocol import Counts, Floats
from .faults import SIDES, Faults, opposite, turn
from .wall_map import NOTICEABLE, WallMap

Amount = TypeVar("Amount", float, Floats)
DETOUR_STEPS = 3
SETTLING_EPISODES = 20
SETTLED_CAUTION = 4
TRUST_KEPT = 0.1  # after each setback
DOUBTED_HOPE = 0.5


@compilable
def hoped(chance: Amount, optimism: float, ceiling: float) -> Amount:
    hope: Amount = np.maximum(chance, np.minimum(optimism * chance, ceiling))
    return hope


@compilable
def change_in_moves(rise: Amount, hope: Amount, chance: Amount, detour: float) -> Amount:
    """What heading for a cell that is `rise` moves further from the goal does to the moves left.

    A gain counts as hoped and a loss as believed. No loss is more than the `detour` of stepping
    back, since an edge that the robot slips through is open.
    """
    gain, loss = np.minimum(rise, 0.0), np.minimum(np.maximum(rise, 0.0), detour)
    change: Amount = hope * gain + chance * loss
    return change


@compilable
class Outlook(NamedTuple):
    wall_map: WallMap
    optimism: float
    trust: Floats  # [state, side]: below 1 if leaving that way has led to a pit or a jump back
    headings: Floats  # [action, side]: the chance of going that way
    detour: Floats  # one number: the most that a step the wrong way costs
    hope_ceiling: Floats  # one number: the most to hope of an edge that it has not crossed
    successes: Counts  # one number: goals reached since the map was last in doubt

    def hope_for(self, state: int, side: int) -> float:
        """The chance of getting through that a plan may count on."""
        hope = hoped(self.wall_map.openness[state, side], self.optimism, self.hope_ceiling[0])
        return float(hope * self.trust[state, side])

    def moves_after(self, moves: Floats, state: int, action: int) -> float:
        """The expected moves to a goal, starting with this one."""
        total = 1 + moves[state]
        for side in range(SIDES):
            rise = moves[self.wall_map.neighbours[state, side]] - moves[state]
            hope, chance = self.hope_for(state, side), self.wall_map.openness[state, side]
            change = change_in_moves(rise, hope, chance, self.detour[0])
            total += self.headings[action, side] * change
        return float(total)

    def all_moves_after(self, moves: Floats, states: slice) -> Floats:
        here, chances = moves[states, None], self.wall_map.openness[states]
        rises = moves[self.wall_map.neighbours[states]] - here
        hopes = hoped(chances, self.optimism, self.hope_ceiling[0]) * self.trust[states]
        changes = change_in_moves(rises, hopes, chances, self.detour[0])
        return np.asarray(1 + here + changes @ self.headings.T)

    def catch_up(self, faults: Faults) -> bool:
        """True if the map or the motors have changed enough to call for a new plan."""
        redrawn, self.wall_map.redrawn[0] = self.wall_map.redrawn[0], False
        shares, usual, shift = faults.shares, 0, 0.0
        for outcome in range(SIDES):
            shift += abs(shares[outcome] - self.headings[0, outcome])
            usual = outcome if shares[outcome] > shares[usual] else usual
        # Exploring costs more with poor motors, and pays for fewer episodes the later it comes.
        settled = min(self.successes[0] / SETTLING_EPISODES, 1.0)
        ceiling = shares[usual] ** (1 + (SETTLED_CAUTION - 1) * settled)
        if max(shift / shares[usual], abs(1 - self.hope_ceiling[0] / ceiling)) < NOTICEABLE / 2:
            return bool(redrawn)
        for action in range(SIDES):
            for side in range(SIDES):
                self.headings[action, side] = shares[turn(action, side)]
        progress = max(shares[usual] - shares[opposite(usual)], shares[usual] / 10)
        self.detour[0], self.hope_ceiling[0] = DETOUR_STEPS / progress, ceiling
        return True

    def distrust(self, state: int, side: int, kept: float) -> None:
        self.trust[state, side] = max(self.trust[state, side] * kept, self.wall_map.least_openness)
        self.wall_map.redrawn[0] = True

    def trust_again(self, state: int, side: int) -> None:
        self.wall_map.redrawn[0] |= self.trust[state, side] < 1
        self.trust[state, side] = 1.0

    def fence_off(self, pit: int) -> None:
        for side in range(SIDES):
            self.distrust(self.wall_map.neighbours[pit, side], opposite(side), 0.0)

    def give_another_chance(self, state: int) -> None:
        for side in range(SIDES):
            chance = max(self.wall_map.openness[state, side], DOUBTED_HOPE / self.optimism)
            self.wall_map.set_edge(state, side, chance)
            self.trust[state, side] = max(self.trust[state, side], TRUST_KEPT)


def first_outlook(walls: WallMap, faults: Faults, optimism: float) -> Outlook:
    outlook = Outlook(
        wall_map=walls,
        optimism=optimism,
        trust=np.ones(walls.openness.shape),
        headings=np.zeros((SIDES, SIDES)),
        detour=np.zeros(1),
        hope_ceiling=np.zeros(1),
        successes=np.zeros(1, np.int64),
    )
    outlook.catch_up(faults)
    return outlook
