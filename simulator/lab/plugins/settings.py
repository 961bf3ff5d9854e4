"""The keyword arguments that make an agent are its settings."""

import inspect
from collections.abc import Callable
from typing import Any

from agents.parameters import Choice, Number, Settings, decades

WIDEST = 1e12
SHARES = tuple(percent / 100 for percent in range(101))
YES_OR_NO = {"no": "No", "yes": "Yes"}


def parameters_of(maker: Callable[..., Any], file: str) -> tuple[Number | Choice, ...]:
    """Gamma is left out: it belongs to the world."""
    return tuple(
        parameter_for(name, argument.default, f"A setting of {file}.")
        for name, argument in inspect.signature(maker).parameters.items()
        if isinstance(argument.default, int | float) and name != "gamma"
    )


def parameter_for(label: str, default: float, help: str) -> Number | Choice:
    name = label.lower()  # as --set has it
    if isinstance(default, bool):
        answer = "yes" if default else "no"
        return Choice(name=name, label=label, help=help, options=YES_OR_NO, default=answer)
    whole = isinstance(default, int)
    stops = (0, *decades(0 if whole else -3, 4))
    if default < 0:
        stops = (*(-stop for stop in stops), *stops)
    elif not whole and default <= 1:
        stops = SHARES
    return Number(
        name=name,
        label=label,
        help=help,
        low=-WIDEST,
        high=WIDEST,
        whole=whole,
        stops=tuple(sorted({*stops, default})),
        default=float(default),
    )


def arguments_for(
    maker: Callable[..., Any], parameters: tuple[Number | Choice, ...], settings: Settings
) -> dict[str, Any]:
    """Whichever of `task` and `gamma` it asks for, and its settings."""
    asked = inspect.signature(maker).parameters
    world = {"task": settings.task, "gamma": settings.task.gamma}
    arguments: dict[str, Any] = {name: value for name, value in world.items() if name in asked}
    for each in parameters:
        if isinstance(each, Choice):
            arguments[each.label] = settings[each] == "yes"
        else:
            arguments[each.label] = int(settings[each]) if each.whole else settings[each]
    return arguments
