"""Finds and reads maze files."""

from pathlib import Path

from ..maze import Maze, WorldError
from .contest_text import read_contest_text

BUILT_IN = Path(__file__).parents[3] / "assets" / "mazes"
LARGEST_FILE = 100_000_000


def built_in_mazes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUILT_IN.iterdir())}


def load_maze(source: str | Path) -> Maze:
    """`source` is a file, or the name of a built-in maze."""
    path = Path(source)
    try:
        if not path.is_file():
            path = built_in_mazes().get(str(source), path)
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > LARGEST_FILE else file.read(LARGEST_FILE + 1)
        if max(path.stat().st_size, len(data)) > LARGEST_FILE:
            raise WorldError(f"the file is over the limit of {LARGEST_FILE // 10**6} MB")
        return read_contest_text(data.decode("utf-8-sig"), path.stem)
    except FileNotFoundError:
        names = ", ".join(built_in_mazes())
        raise WorldError(f"{source}: no such file. The built-in mazes are {names}") from None
    except OSError as error:
        raise WorldError(f"{source}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise WorldError(f"{source}: not UTF-8 text. Save the maze as UTF-8") from None
    except WorldError as error:
        raise WorldError(f"{source}: {error}") from None
