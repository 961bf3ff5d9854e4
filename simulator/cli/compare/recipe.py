"""An experiment as a TOML file, whose keys are the command's options."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agents.catalogue import USUAL_RIVALS
from simulator.world.formats import built_in_mazes, world_to_toml
from simulator.world.formats.files import read_limited
from simulator.world.formats.toml_values import assignments, spell

from ..agent_options import split_agent
from .request import Request

if TYPE_CHECKING:
    from simulator.lab.experiments.plan import Experiment

NAME = "experiment.toml"
PLAIN_KEYS = ("seeds", "seed", "steps", "episodes", "slip", "reverse", "stall", "reward", "gamma")
KEYS = ("mazes", "agents", *PLAIN_KEYS, "start", "goals", "sensors", "set", "sweep")


def is_recipe(path: Path) -> bool:
    """A maze's own TOML file has `maze`, and an experiment's has `mazes`."""
    if path.suffix.lower() != ".toml" or not path.is_file():
        return False
    return bool(re.search(rb"(?m)^(\xef\xbb\xbf)?\s*(mazes|agents)\s*=", read_limited(path)))


def arguments_in(path: Path, plugins: Sequence[str]) -> list[str]:
    """The command line that the file stands for. It runs no plug-in that the user has not named."""
    try:
        table = tomllib.loads(read_limited(path).decode("utf-8-sig"))
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    for key in table.keys() - KEYS:
        raise click.UsageError(f"there is no key {key!r}: use {', '.join(KEYS)}")
    for key in ("set", "sweep"):
        if not isinstance(table.get(key, {}), dict):
            raise click.UsageError(f"{key} must be a table, headed [{key}]")
    if not isinstance(table.get("sensors", False), bool):
        raise click.UsageError("sensors must be true or false")
    mazes = [beside(path, str(maze)) for maze in listed(table.get("mazes", []))]
    return [*options_in(table, plugins), "--", *mazes]


def options_in(table: dict[str, Any], plugins: Sequence[str]) -> Iterator[str]:
    for key in (*PLAIN_KEYS, "start"):
        if key in table:
            yield f"--{key}={typed(table[key])}"
    yield from (f"--goal={typed(goal)}" for goal in listed(table.get("goals", [])))
    yield from ["--sensors"] * table.get("sensors", False)
    for agent in listed(table.get("agents", [])):
        yield f"--agent={permitted(str(agent), plugins)}"
    for key in ("set", "sweep"):
        yield from (f"--{key}={name}={typed(value)}" for name, value in table.get(key, {}).items())


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def typed(value: object) -> str:
    """TOML's 1e6 is a float, and is meant as a count."""
    return ",".join(part if isinstance(part, str) else spell(part) for part in listed(value))


def beside(recipe: Path, maze: str) -> str:
    path = recipe.parent / maze
    return str(path if path.is_file() else built_in_mazes().get(maze, path))


def permitted(agent: str, plugins: Sequence[str]) -> str:
    """The agent, with the path that the user gave for its file."""
    from simulator.lab.plugins import is_plugin

    name, own = split_agent(agent)
    if not is_plugin(name):
        return agent
    matching = [plugin for plugin in plugins if Path(plugin).name == Path(name).name]
    ending = [each for each in matching if Path(each).resolve().as_posix().endswith(f"/{name}")]
    if not matching:
        raise click.UsageError(
            f"it names {name}, and opening a file never runs code. If you trust it, "
            f"add --plugin with the path of {Path(name).name}"
        )
    return (ending or matching)[0] + f":{own}" * bool(own)


def record_of(request: Request, experiment: "Experiment") -> dict[str, bytes]:
    """The files that repeat the experiment, by their paths in the output folder."""
    from simulator.lab.experiments.plan import code_digest
    from simulator.lab.plugins import Plugin

    mazes = {
        f"mazes/{number}.toml": world_to_toml(world).encode()
        for number, world in enumerate(request.worlds().values(), 1)
    }
    kinds = {entry.agent: entry.kind for entry in experiment.entries}.values()
    agents, sources = [], dict[str, bytes]()
    for number, (agent, kind) in enumerate(zip(request.agents or USUAL_RIVALS, kinds, strict=True)):
        name, own = kind.name, split_agent(agent)[1]
        if isinstance(kind, Plugin):
            is_taken = sources.get(f"agents/{name}", kind.source) != kind.source
            name = f"agents/{number + 1}/{name}" if is_taken else f"agents/{name}"
            sources[name] = kind.source
        agents.append(name + f":{own}" * bool(own))
    heading = {
        "mazes": list(mazes),
        "agents": agents,
        "seeds": request.seeds,
        "seed": request.seed,
        "steps": experiment.length.get("moves"),
        "episodes": request.episodes,
    }
    lines = [
        f"# To repeat this: mazebot compare {NAME} --out FOLDER",
        *(f"# with --plugin {spell(name)}" for name in sources),
        f"# It was run by code with the digest {code_digest()}.",
        *assignments(heading),
    ]
    for header, table in (("set", dict(request.settings)), ("sweep", experiment.sweeps)):
        lines += ["", f"[{header}]", *assignments(table)] if table else []
    return {NAME: "\n".join([*lines, ""]).encode(), **mazes, **sources}
