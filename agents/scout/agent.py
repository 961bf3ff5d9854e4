"""Scout knows only the size of the floor and where the goal is. It learns a map and its motors."""

from typing import NamedTuple

import numpy as np

from ..compiled import compilable
from ..exploration import best_action
from ..insight import BEST_GUESS, UNTRIED, Explanation, figure
from ..kind import MODEL_BASED, Kind
from ..parameters import Number, Settings, decades
from ..protocol import ALL, Counts, Floats, States, Step
from .faults import SIDES, Faults, first_guess
from .outlook import SO_FAR, TRUST_KEPT, Outlook, first_outlook
from .route_plan import SMALL, RoutePlan, first_plan
from .wall_map import SURE, blank_map

OPTIMISM = Number(
    name="optimism",
    label="Optimism",
    help="Plans as if a doubtful edge were this many times as likely to be open, at first.",
    low=1,
    high=500,
    stops=decades(0, 3)[:-1],
    default=100.0,  # less wastes fewer moves, but a run of slips then hides a good route at times
)
PATIENCE = 20  # stays in a row, or moves per cell, after which half its commands are random
WORTH_A_PLAN = 0.1  # moves: the least change in what is at stake
STAYS, EPISODE = range(2)


@compilable
class Scout(NamedTuple):
    faults: Faults
    outlook: Outlook
    route_plan: RoutePlan
    cells_to_doubt: States  # one number
    streaks: Counts  # STAYS in a row, and moves since an EPISODE ended
    q: Floats  # of the state that it last acted in
    noted: Floats  # how likely the last edge that it was sent at was to be open, beforehand

    def act(self, state: int, rng: np.random.Generator) -> int:
        self.route_plan.weigh_actions(self.outlook, state, self.q)
        if self.is_at_a_loss() and rng.random() < 0.5:
            return int(rng.random() * SIDES)
        return best_action(self.q, rng)

    def is_at_a_loss(self) -> bool:
        """Motors that are nothing like its estimate can look like walls, or lead it in circles."""
        too_long = PATIENCE * len(self.route_plan.goals)
        return bool(self.streaks[STAYS] >= PATIENCE or self.streaks[EPISODE] >= too_long)

    def learn(self, step: Step) -> None:
        state, arrival = step.state, step.next_state
        self.noted[0] = self.outlook.wall_map.openness[state, step.action]
        self.streaks[STAYS] = self.streaks[STAYS] + 1 if arrival == state else 0
        self.streaks[EPISODE] = 0 if step.terminal else self.streaks[EPISODE] + 1
        stake = self.at_stake(step)
        self.take_in(step)
        if abs(self.at_stake(step) - stake) > WORTH_A_PLAN:
            self.route_plan.mark_stale()
        self.think_ahead(arrival)

    def at_stake(self, step: Step) -> float:
        outlook, plan = self.outlook, self.route_plan
        return plan.stake_in(outlook, step.state) + plan.stake_in(outlook, step.next_state)

    def take_in(self, step: Step) -> None:
        outlook, plan, walls = self.outlook, self.route_plan, self.outlook.wall_map
        state, action, arrival = step.state, step.action, step.next_state
        side = (action + self.faults.usual_turn()) % SIDES  # the way that it probably went
        if walls.map_move(state, action, arrival, self.faults):
            self.faults.update_shares()
            if arrival != state and arrival == walls.neighbours[state, side]:
                outlook.trust[state, side] = 1.0
        elif plan.moves_left(arrival) >= plan.moves_left(state):
            outlook.distrust(state, side, TRUST_KEPT)
        walls.map_readings(arrival, step.walls, arrival != state)
        if plan.goals[arrival]:
            outlook.successes[SO_FAR] += 1
        elif step.terminal:
            outlook.fence_off(arrival)

    def think_ahead(self, state: int) -> None:
        """One move's share of the planning. A map that shows no way must be wrong, or old."""
        outlook, plan, undoubted = self.outlook, self.route_plan, self.cells_to_doubt[0]
        if undoubted or outlook.is_outdated(self.faults):
            outlook.review(self.faults)
            plan.mark_stale()
        if undoubted:
            self.cells_to_doubt[0] = max(undoubted - SMALL, 0)
            for cell in range(self.cells_to_doubt[0], undoubted):
                outlook.give_another_chance(cell)
        elif plan.draft_more(outlook) and plan.sees_no_way(outlook, state):
            self.cells_to_doubt[0], outlook.successes[SO_FAR] = len(plan.goals), 0

    def action_values(self, states: slice = ALL) -> Floats:
        """Minus the expected moves to a goal, whatever the reward."""
        plan = self.route_plan
        moves = self.outlook.all_moves_after(plan.drafts[plan.in_use[0]], states)
        return np.where(plan.goals[states, None], 0.0, -moves)

    def wall_chances(self, states: slice = ALL) -> Floats:
        return 1 - self.outlook.wall_map.openness[states]

    def explain(self, step: Step) -> Explanation:
        before, after = self.noted[0], self.outlook.wall_map.openness[step.state, step.action]
        return Explanation(
            BEST_GUESS if before > SURE else UNTRIED,
            "P(open) ← P(open) · P(what happened | open) / P(what happened)",
            figure(after),
            f"{figure(before)} · {figure(after / before if before else 1)}",
        )

    def _index_ranges(self) -> dict[str, range]:
        return {"cells_to_doubt": range(len(self.route_plan.goals) + 1)}


def build(settings: Settings, rng: np.random.Generator, earlier: Scout | None) -> Scout:
    layout, optimism = settings.task.layout(), settings[OPTIMISM]
    if earlier is None:
        faults = first_guess()
        return Scout(
            faults=faults,
            outlook=first_outlook(blank_map(layout), faults, optimism),
            route_plan=first_plan(layout),
            cells_to_doubt=np.zeros(1, np.int32),
            streaks=np.zeros(2, np.int64),
            q=np.zeros(SIDES),
            noted=np.zeros(1),
        )
    same_goals = np.array_equal(layout.goals, earlier.route_plan.goals)
    plan = earlier.route_plan if same_goals else first_plan(layout)
    outlook = earlier.outlook._replace(first_optimism=optimism)
    if optimism != earlier.outlook.first_optimism:
        outlook.review(earlier.faults)
        plan.mark_stale()
    return earlier._replace(outlook=outlook, route_plan=plan)


SCOUT = Kind(
    name="scout",
    title="Scout",
    family=MODEL_BASED,
    summary="Maps the walls and its own faults in as few moves as it can: made for real robots.",
    parameters=(OPTIMISM,),
    build=build,
    needs_cells="is for real robots, which go from cell to cell",
)
