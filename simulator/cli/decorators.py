"""Groups of options."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

Command = Callable[..., None]


def stacked(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def gathering(group: type[Any], name: str) -> Callable[[Command], Command]:
    """Hands a command the options that are a dataclass's fields as one argument."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**arguments: Any) -> None:
            taken = {field.name: arguments.pop(field.name) for field in fields(group)}
            command(**{name: group(**taken)}, **arguments)

        return gathered

    return decorate


def hiding(*names: str) -> Callable[[click.Command], click.Command]:
    """Leaves options of a shared group out of the help. The command says why it refuses them."""

    def decorate(command: click.Command) -> click.Command:
        for option in command.params:
            if isinstance(option, click.Option) and option.name in names:
                option.hidden = True
        return command

    return decorate
