"""Finds, reads and writes maze files."""

from pathlib import Path

from ..maze import Maze, WorldError
from ..world import World
from .files import read_limited
from .reading import read_world
from .toml_world import world_from_toml, world_to_toml
from .writing import EXTENSIONS, losses, save_world

__all__ = [
    "EXTENSIONS",
    "built_in_mazes",
    "load_maze",
    "load_world",
    "losses",
    "save_world",
    "world_from_toml",
    "world_to_toml",
]

BUILT_IN = Path(__file__).parents[3] / "assets" / "mazes"


def built_in_mazes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}


def load_world(source: str | Path) -> World:
    """`source` is a file in any format, or the name of a built-in maze."""
    path = Path(source)
    try:
        if not path.is_file():
            path = built_in_mazes().get(str(source), path)
        return read_world(read_limited(path), path.stem.encode(errors="replace").decode())
    except FileNotFoundError:
        raise WorldError(
            f"{source}: no such file, and no such built-in maze (`mazebot mazes` lists them)"
        ) from None
    except OSError as error:
        raise WorldError(f"{source}: {error.strerror}") from None
    except WorldError as error:
        raise WorldError(f"{source}: {error}") from None


def load_maze(source: str | Path) -> Maze:
    return load_world(source).maze
