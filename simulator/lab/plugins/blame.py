"""Traces an exception to the user's own file and line."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agents.parameters import SettingError

MISHAPS = (Exception, SystemExit)  # sys.exit() would end a worker thread without a word
users_files: set[str] = set()


class PluginError(SettingError):
    """The message names the user's file."""


def describe_error(error: BaseException) -> str:
    """One line, which ends with where it happened: in the user's code, if any was running."""
    if isinstance(error, PluginError):
        return str(error)
    places = [(at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__)]
    cause = str(error).strip().partition("\n")[0]
    if isinstance(error, SyntaxError) and error.filename:
        users_files.add(error.filename)
        places, cause = [(error.filename, error.lineno)], error.msg
    elif type(error).__module__.startswith("numba"):
        places += compiled_places(str(error))
        cause = "numba cannot compile this line; compiled code has only numbers and fixed arrays"
    file, line = ([place for place in places if place[0] in users_files] or places)[-1]
    return f"{type(error).__name__}: {cause} ({Path(file).name}, line {line})"


def compiled_places(message: str) -> list[tuple[str, int]]:
    """numba names lines in its message, the innermost first."""
    found = re.findall(r'File "(.+?)", line (\d+)', message)
    return [(str(Path(file).resolve()), int(line)) for file, line in reversed(found)]


@contextmanager
def blaming(is_users: bool = True) -> Iterator[None]:
    try:
        yield
    except MISHAPS as error:
        if not is_users or isinstance(error, SettingError):
            raise
        raise PluginError(describe_error(error)) from error
