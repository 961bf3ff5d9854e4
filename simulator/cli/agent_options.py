"""Options that choose agents and their settings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from agents.catalogue import AnyKind
from agents.parameters import SettingError, Value

from .decorators import gathering, stacked

if TYPE_CHECKING:
    from simulator.lab.plugins import Plugin

GivenSettings = tuple[tuple[str, str], ...]


def parse_setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SettingError(f"{text!r} is not KEY=VALUE, such as alpha=0.3")
    key = key.strip().lower().replace("-", "_")
    if key == "gamma":
        raise SettingError("gamma belongs to the world, not the agent: use --gamma")
    return key, value


settings_option = click.option(
    "--set",
    "settings",
    type=parse_setting,
    metavar="KEY=VALUE",
    multiple=True,
    help="A setting of the agent. Repeat for more.",
)
plugins_option = click.option(
    "--plugin",
    "plugins",
    metavar="FILE.py",
    multiple=True,
    help="Load an agent of your own, which a saved run or an experiment names.",
)


@dataclass(frozen=True)
class AgentOptions:
    agent: str | None = None
    settings: GivenSettings = ()
    plugins: tuple[str, ...] = ()

    def kinds(self) -> tuple[AnyKind | None, list["Plugin"]]:
        """The agent, if one was named, and every file of the user's. This runs those files."""
        from simulator.lab.plugins import Plugin, kind_named, load_plugin

        if self.agent and split_agent(self.agent)[1]:
            raise click.UsageError(f"{self.agent}: here, give each setting with --set KEY=VALUE")
        loaded = [*map(load_plugin, self.plugins)]
        kind = kind_named(self.agent, loaded) if self.agent else None
        return kind, [kind, *loaded] if isinstance(kind, Plugin) else loaded


agent_options = stacked(
    click.option(
        "--agent",
        metavar="NAME",
        help="See `mazebot agents`; or FILE.py, your own. [default: q-learning; robot: scout]",
    ),
    settings_option,
    plugins_option,
    gathering(AgentOptions, "who"),
)


def split_agent(agent: str) -> tuple[str, str]:
    """Its name, and its own settings. A file's name may have a colon or an equals sign too."""
    whole = re.fullmatch(r"(.+?):([\w -]+=.*)", agent)
    return (whole[1], whole[2]) if whole else (agent, "")


def entrants(
    agents: Sequence[str], shared: GivenSettings
) -> list[tuple[AnyKind, dict[str, Value]]]:
    """Each agent is NAME or NAME:KEY=VALUE,...; a shared setting goes to all that have it."""
    from simulator.lab.plugins import kind_named

    found: list[tuple[AnyKind, dict[str, Value]]] = []
    unused = dict(shared)
    for agent in agents:
        name, own = split_agent(agent)
        kind = kind_named(name, [earlier for earlier, _ in found])
        names = {parameter.name for parameter in kind.parameters}
        chosen = {key: value for key, value in shared if key in names}
        chosen.update(map(parse_setting, own.split(",") if own else ()))
        found.append((kind, kind.parse(chosen)))
        unused = {key: value for key, value in unused.items() if key not in names}
    if unused:
        raise SettingError(f"none of these agents has a setting {next(iter(unused))!r}")
    return found
