"""A saved run: a zip file of JSON, TOML and plain arrays, so that opening one never runs code."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.approximate.floor import CELL, POSITIONS
from agents.catalogue import AnyKind, find_kind
from agents.memory import arrays_of, check_sound
from agents.protocol import Floats
from simulator.world.formats import world_from_toml, world_to_toml
from simulator.world.formats.files import LARGEST_FILE, write_atomically
from simulator.world.maze import WorldError
from simulator.world.world import World

from .briefing import task_for
from .curve import EDGES, Curve
from .footprint import check_fits
from .gaps import Gaps
from .learner import Learner
from .loop import Progress
from .luck import new_luck
from .plugins import Plugin, PluginError, is_plugin
from .plugins.keeping import keep, restore
from .plugins.plain import PlainAgent
from .run import ENDLESS, Run, check_moves
from .session import Session
from .snapshot import Snapshot, memory_of
from .trial import Trial

VERSION = 1
SUFFIX = ".mazebot"
CONTENTS = "mazebot.json"
LARGEST_ATTRIBUTES = 500_000_000  # bytes of JSON, for one plain plug-in


class Kept(NamedTuple):
    agent: str
    world: World
    snapshot: Snapshot
    gaps: Gaps
    attributes: bytes | None  # of a plug-in that is a plain class


class Copy(NamedTuple):
    """A session at one moment, which can be written while the session goes on."""

    seed: int
    runs: list[Kept]  # the current agent's first

    @classmethod
    def of(cls, session: Session) -> "Copy":
        trials = sorted(session.trials.items(), key=lambda named: named[1] is not session.trial)
        runs = [
            Kept(name, t.run.world, Snapshot.of(t.run), t.gaps.copy(), attributes_of(t.run))
            for name, t in trials
        ]
        return cls(session.seed, runs)

    def write(self, path: Path) -> None:
        worlds = list(dict.fromkeys(run.world for run in self.runs))
        entries = [
            {
                "agent": agent,
                "world": f"world-{worlds.index(world)}.toml",
                "settings": dict(snapshot.chosen),
                "progress": snapshot.progress._asdict(),
                "seconds": snapshot.seconds,
                "random": snapshot.luck,
                "curve": snapshot.curve.totals.tolist(),
                "recent_returns": snapshot.curve.recent_returns,
                "gaps": gaps.all_scored(snapshot.progress.moves),
            }
            for agent, world, snapshot, gaps, _ in self.runs
        ]
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(
                CONTENTS, json.dumps({"version": VERSION, "seed": self.seed, "runs": entries})
            )
            for number, world in enumerate(worlds):
                archive.writestr(f"world-{number}.toml", world_to_toml(world))
            for number, run in enumerate(self.runs):
                if run.attributes:
                    archive.writestr(f"run-{number}/attributes.json", run.attributes)
                for name, array in run.snapshot.arrays.items():
                    with archive.open(f"run-{number}/{name}.npy", "w", force_zip64=True) as file:
                        np.save(file, array, allow_pickle=False)
        write_atomically(path, packed.getvalue())


def attributes_of(run: Run) -> bytes | None:
    if not isinstance(run.learner.agent, PlainAgent):
        return None
    attributes = json.dumps(keep(run.learner.agent)).encode()
    if len(attributes) > LARGEST_ATTRIBUTES:
        raise PluginError(
            f"cannot save {run.learner.agent.file}: over {LARGEST_ATTRIBUTES // 10**6} MB"
        )
    return attributes


def save_session(session: Session, path: Path) -> None:
    Copy.of(session).write(path)


def is_saved_run(path: Path) -> bool:
    """By its first bytes, so that a damaged one is still reported as what it is."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(30 + len(CONTENTS))
    return start.startswith(b"PK") and start.endswith(CONTENTS.encode())


def load_session(path: Path, rewindable: bool = True, plugins: Sequence[Plugin] = ()) -> Session:
    """`plugins` are those that the user has named. The file itself never chooses code to run."""
    with opened(path) as (archive, contents):
        worlds = {
            name: read_world(archive, name) for name in {run["world"] for run in contents["runs"]}
        }
        trials = [
            Trial(
                read_run(archive, f"run-{number}", entry, worlds[entry["world"]], plugins),
                Gaps([(int(move), float(gap)) for move, gap in entry["gaps"]]),
                rewindable,
            )
            for number, entry in enumerate(contents["runs"])
        ]
        new_luck(contents["seed"])  # refuses what is not a seed
        session = Session(trials, int(contents["seed"]))
    session.offer(plugins)
    return session


def saved_table(path: str, world: World) -> Floats:
    """The action values of a saved run's current agent, for another agent to start from."""
    run = load_session(Path(path), rewindable=False).run
    theirs, ours = run.world.maze, world.maze
    if theirs.walls.shape != ours.walls.shape:
        raise WorldError(
            f"{path} was learned on {theirs.width}x{theirs.height} cells, "
            f"and this maze has {ours.width}x{ours.height}"
        )
    return run.agent.action_values().copy()


def is_superseded(path: Path, session: Session) -> bool:
    """True if the file holds only agents that the session has, in the same maze."""
    try:
        with opened(path) as (archive, contents):
            maze = read_world(archive, contents["runs"][0]["world"]).maze
            agents = {run["agent"] for run in contents["runs"]}
    except WorldError:
        return False
    return agents <= session.trials.keys() and np.array_equal(maze.walls, session.world.maze.walls)


@contextmanager
def opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    with path.open("rb") as file:
        try:
            if not zipfile.is_zipfile(file) and not is_saved_run(path):
                raise WorldError("this is not a saved run; `train --save` writes one")
            with zipfile.ZipFile(file) as archive:
                contents = json.loads(read_member(archive, CONTENTS, LARGEST_FILE))
                if contents["version"] > VERSION:
                    raise WorldError(
                        f"it was saved by a newer mazebot, in format {contents['version']}; "
                        f"this one reads up to {VERSION}. Upgrade to open it"
                    )
                yield archive, contents
        except WorldError as error:
            raise WorldError(f"{path}: {error}") from None
        except Exception as error:  # zip, JSON and numpy each fail in many ways
            raise WorldError(
                f"{path}: the saved run is damaged ({error}). Use another copy"
            ) from None


def read_member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).file_size > limit:
        raise ValueError(f"{name} is too large")
    return archive.read(name)


def read_world(archive: zipfile.ZipFile, name: str) -> World:
    return world_from_toml(read_member(archive, name, LARGEST_FILE).decode())


def read_array(archive: zipfile.ZipFile, name: str, like: NDArray[Any]) -> NDArray[Any]:
    array = np.load(io.BytesIO(read_member(archive, name, like.nbytes + 1024)), allow_pickle=False)
    if (array.shape, array.dtype) != (like.shape, like.dtype):
        raise ValueError(f"{name} does not fit the maze")
    return np.asarray(array)


def saved_kind(name: str, plugins: Sequence[Plugin]) -> AnyKind:
    if not is_plugin(name):
        return find_kind(name)
    for plugin in plugins:
        if plugin.name == name:
            return plugin
    raise WorldError(
        f"it was learned by {name}, and opening a file never runs code. "
        f"Name that file on the command line: --plugin {name}"
    )


def read_run(
    archive: zipfile.ZipFile, folder: str, entry: Any, world: World, plugins: Sequence[Plugin]
) -> Run:
    kind = saved_kind(entry["agent"], plugins)
    try:
        return restored_run(archive, folder, entry, world, kind)
    except (KeyError, ValueError) as error:
        if not isinstance(kind, Plugin):
            raise
        raise WorldError(f"what it holds does not fit {kind.name} as it is now ({error})") from None


def restored_run(
    archive: zipfile.ZipFile, folder: str, entry: Any, world: World, kind: AnyKind
) -> Run:
    rng, chosen = new_luck(), kind.parse(entry["settings"])
    check_fits(world, kind, kind.without_sources(chosen))
    run = Run(world, Learner(kind, task_for(world), kind.without_sources(chosen), rng), rng)
    progress = read_progress(entry["progress"], world)
    curve = read_curve(entry, progress.episodes)
    expected = arrays_of(memory_of(run))
    arrays = {
        name: read_array(archive, f"{folder}/{name}.npy", like) for name, like in expected.items()
    }
    Snapshot(chosen, progress, curve, float(entry["seconds"]), entry["random"], arrays).restore(
        run, world
    )
    if isinstance(run.learner.agent, PlainAgent):
        attributes = read_member(archive, f"{folder}/attributes.json", LARGEST_ATTRIBUTES)
        restore(run.learner.agent, json.loads(attributes))
    # Only its author knows what ranges a plug-in's arrays have.
    check_sound(run.notes if isinstance(kind, Plugin) else memory_of(run))
    check_moves(run.recent, world)
    return run


def read_progress(entry: Any, world: World) -> Progress:
    counts = {name: int(entry[name]) for name in Progress._fields[:-1]}
    progress = Progress(**counts, episode_return=float(entry["episode_return"]))
    on_floor = progress.state < world.maze.states and not progress.within & CELL
    on_floor &= progress.within < (POSITIONS if world.continuous else 1)
    if not (on_floor and all(0 <= count < ENDLESS // 2 for count in counts.values())):
        raise ValueError("its progress is out of range")
    return progress


def read_curve(entry: Any, episodes: int) -> Curve:
    totals, returns = (np.array(entry[key], float).ravel() for key in ("curve", "recent_returns"))
    is_finite = np.isfinite(totals).all() and np.isfinite(returns).all()
    if not (is_finite and (totals > 0).all() and len(totals) == np.searchsorted(EDGES, episodes)):
        raise ValueError("its curve is out of range")
    return Curve(totals, episodes, tuple(returns.tolist()))
