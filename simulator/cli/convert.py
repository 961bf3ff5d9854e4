"""mazebot convert"""

from dataclasses import replace
from pathlib import Path

import click

from .options import FILE, WorldOptions, force_option, format_option, seed_option, world_options
from .output import write_world


@click.command()
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT", type=FILE)
@world_options
@seed_option
@format_option
@force_option
def convert(
    source: str, target: Path, options: WorldOptions, seed: int, form: str | None, force: bool
) -> None:
    """Write a maze in another format, and say what that cannot hold."""
    world = options.load(source)
    if world.maze.name == Path(source).stem:  # it has no name of its own to keep or lose
        world = replace(world, maze=replace(world.maze, name=target.stem))
    write_world(world, target, form, force)
