"""Which states can reach an ending, and by which actions.

With γ = 1 a state that never ends has no finite value, so planners find those states first.
"""

import numpy as np
from scipy.sparse import csgraph, csr_array

from ..protocol import Counts, Flags, Floats
from .model import Model


def transitions(model: Model, by_slot: Floats) -> csr_array[np.float64]:
    """The sparse matrix [state, successor] of the positive entries. Terminals lead nowhere."""
    kept = (by_slot > 0) & ~model.terminal[:, None]
    rows = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
    return csr_array((by_slot[kept], model.successors[kept], rows), shape=(len(kept), len(kept)))


def moves_to(targets: Flags, graph: csr_array[np.float64]) -> Floats:
    """The fewest moves from each state to a target, with luck; infinite if there is no way."""
    if not targets.any():
        return np.full(len(targets), np.inf)
    indices = np.flatnonzero(targets)
    return csgraph.dijkstra(graph.T, indices=indices, unweighted=True, min_only=True)


def moves_to_end(model: Model, allowed: Flags) -> Floats:
    if len(model.chances) == 1:
        by_slot = allowed @ model.chances[0]
    else:
        by_slot = np.einsum("sa,sak->sk", allowed, model.chances[model.row])
    return moves_to(model.terminal, transitions(model, by_slot))


def sure_routes(model: Model) -> tuple[Flags, Floats]:
    """The actions that never risk a state with no way to end, and the distances by them."""
    allowed = np.ones(model.rewards.shape, bool)
    while True:
        distances = moves_to_end(model, allowed)
        lost = np.isinf(distances)
        risky = allowed & (model.expect(lost[model.successors]) > 0) & ~lost[:, None]
        if not risky.any():
            return allowed, distances
        allowed &= ~risky


def homing_policy(model: Model, allowed: Flags, distances: Floats) -> Counts:
    """Of the allowed actions that can bring the end nearer, the one that does so most."""
    ahead = distances[model.successors]
    can_gain = model.expect(ahead < distances[:, None]) > 0
    expected = model.expect(np.minimum(ahead, len(distances)))
    ranking = np.where(allowed, np.where(can_gain, expected, 2.0 * len(distances)), np.inf)
    return np.asarray(ranking.argmin(axis=1))
