"""A passive agent's curve: how far its estimates are from its policy's exact values."""

from concurrent.futures import Future
from functools import partial
from weakref import WeakKeyDictionary

from agents.insight import FollowsPolicy
from agents.protocol import Floats

from ..background import result_of
from ..run import Run
from . import oracle
from .gaps import Gaps

_asked: WeakKeyDictionary[Run, tuple[object, Future[Floats]]] = WeakKeyDictionary()


def exact_values(run: Run) -> Floats | None:
    """What the run's agent is trying to estimate; None until that has been worked out."""
    world, agent = run.now, run.agent
    if not isinstance(agent, FollowsPolicy):
        answers = oracle.answers(world)
        return answers.best.values if answers else None
    from .scoring import policy_values

    question = world, run.learner.settings.chosen
    if run not in _asked or _asked[run][0] != question:
        job = partial(policy_values, world, agent.policy_chances().copy())
        _asked[run] = question, oracle.worker.submit(job)
    return result_of(_asked[run][1])


class EstimateErrors(Gaps):
    def probe(self, run: Run) -> None:
        from .scoring import policy_error

        agent = run.agent
        assert isinstance(agent, FollowsPolicy)
        error = partial(
            policy_error, run.now, agent.policy_chances().copy(), agent.estimates().copy()
        )
        self._probes.append((run.progress.moves, oracle.worker.submit(error)))

    def first_near(self, up_to: int) -> None:
        """It has no policy of its own to judge."""
