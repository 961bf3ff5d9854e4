"""mazebot info"""

import click

from simulator.world.formats.writing import listed
from simulator.world.maze import Maze, WorldError

from .options import WorldOptions, json_option, seed_option, world_options
from .output import print_json


@click.command()
@click.argument("mazes", metavar="MAZE...", nargs=-1, required=True)
@world_options
@seed_option
@json_option
def info(mazes: tuple[str, ...], options: WorldOptions, seed: int, as_json: bool) -> None:
    """Show each maze's size, start, goals and shortest path."""
    failed = False
    for source in mazes:
        try:
            maze = options.load(source).maze
        except WorldError as error:
            failed = True
            click.echo(f"mazebot: {error}", err=True)
            if as_json:
                print_json({"file": source, "error": str(error)})
            continue
        if as_json:
            facts = ("width", "height", "start", "goals", "shortest_path")
            print_json({"file": source} | {fact: getattr(maze, fact) for fact in facts})
        else:
            click.echo(f"{source}: {summary(maze)}")
    if failed:
        raise click.exceptions.Exit(2)


def summary(maze: Maze) -> str:
    opening = f"{maze.width}x{maze.height}, start {listed((maze.start,))}"
    if not maze.goals:
        return f"{opening}, no goal"
    moves = maze.shortest_path
    route = "the goal is unreachable" if moves is None else f"shortest path {moves:,} moves"
    return f"{opening}, goal {listed(maze.goals)}, {route}"
