"""mazebot from Python: `load` a maze, `solve` it, `train` an agent."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simulator.lab.api import Solution, Training, load, solve, train

__all__ = ["Solution", "Training", "load", "solve", "train"]


def __getattr__(name: str) -> Any:
    """On first use, since the installed command starts by importing this package."""
    if name not in __all__:
        raise AttributeError(f"module 'mazebot' has no attribute {name!r}")
    from simulator.lab import api

    return getattr(api, name)
