"""Makes one run and scores it. This is all that a worker does."""

import base64
import json
import math
import threading
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any

from agents.catalogue import AnyKind, find_kind
from agents.insight import FollowsPolicy
from agents.parameters import SettingError
from simulator.world.formats import world_from_toml
from simulator.world.maze import WorldError
from simulator.world.world import World

from ..plugins import Plugin, PluginError, blaming, check_values, plugin_from
from ..run import ENDLESS, Run
from ..scores import scoring
from ..scores.gaps import NEAR_ENOUGH, Gaps
from .judge import Judge
from .outcome import Outcome
from .plan import code_digest

_fast_plugins: dict[str, Plugin] = {}
_plain_plugins = threading.Lock()  # they share `random`, and a Dask worker may have many threads


def work(world: str, orders: str, seed: int) -> tuple[bool, str]:
    """Whether it went well, then the outcome or what went wrong. A `Job` is its arguments."""
    told = json.loads(orders)
    if told["code"] != code_digest():
        return False, "a worker has another version of mazebot: install the same one everywhere"
    try:
        is_plain = told["plugin"] and told["plugin"] not in _fast_plugins
        with _plain_plugins if is_plain else nullcontext(), blaming(bool(told["plugin"])):
            run = Run.begin(world_in(world), kind_in(told), seed, told["settings"])
            return True, measure(run, **told["length"]).to_json()
    except (WorldError, SettingError, OSError) as error:
        return False, f"{told['agent']}, seed {seed}: {error}"


@lru_cache(2)
def world_in(text: str) -> World:
    return world_from_toml(text)


def kind_in(told: Any) -> AnyKind:
    """A plain plug-in is run afresh, so that its globals carry nothing from run to run."""
    if not told["plugin"]:
        return find_kind(told["agent"])
    plugin = _fast_plugins.get(told["plugin"]) or plugin_from(
        Path(told["path"]), base64.b64decode(told["source"])
    )
    if plugin.digest != told["plugin"]:
        raise PluginError("a file that it imports has changed since the experiment began")
    if plugin.is_fast:
        _fast_plugins[plugin.digest] = plugin
    return plugin


@lru_cache(4)
def judge_of(world: World, until: int | None) -> Judge:
    """For the stage of a changing world that lasts until that move."""
    return Judge(world.at(ENDLESS if until is None else until - 1))


def measure(run: Run, moves: int = ENDLESS, episodes: int = ENDLESS) -> Outcome:
    world, near = run.world, math.nan
    is_passive = isinstance(run.agent, FollowsPolicy)

    def advance_to(move: int) -> Judge:
        run.advance(min(move, moves) - run.progress.moves, episodes - run.progress.episodes)
        return judge_of(world, world.next_change(run.progress.moves))

    due, dismissed = 0, None
    while math.isnan(near):
        judge = advance_to(due)
        if run.progress.moves < due:
            break
        if is_passive:
            policy = scoring.greedy_plan(judge.world, run.agent).policy
        else:
            policy = run.agent.action_values().argmax(axis=1)
        if dismissed != (judge, policy.tobytes()) and judge.is_near(policy):
            near = due
        due, dismissed = Gaps([(due, 0.0)]).next_due(world), (judge, policy.tobytes())

    judge = advance_to(moves)
    check_values(run.agent)
    value = scoring.policy_value(judge.world, scoring.greedy_plan(judge.world, run.agent).policy)
    progress, fewest = run.progress, judge.fewest_moves
    gap = scoring.shortfall(value, judge.optimal)
    if math.isnan(near) and gap <= NEAR_ENOUGH:
        near = progress.moves
    wasted = run.curve.wasted_moves(fewest) if progress.episodes else math.nan
    scores = value, judge.optimal, gap, near, wasted, fewest
    return Outcome(progress.moves, progress.episodes, *scores, run.curve)
