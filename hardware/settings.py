"""What a user can adjust about the link. Times are in seconds."""

import math
from dataclasses import dataclass
from typing import Literal

Dialect = Literal["framed", "plain"]
BAUD_RATES: dict[Dialect, int] = {"framed": 115200, "plain": 9600}


def check_dialect(dialect: str) -> None:
    if dialect not in BAUD_RATES:
        raise ValueError(f"The dialect must be framed or plain, not {dialect!r}.")


def check_amount(name: str, value: float, *, zero_allowed: bool = False) -> None:
    if not math.isfinite(value) or value < 0 or (value == 0 and not zero_allowed):
        least = "0 or more" if zero_allowed else "more than 0"
        raise ValueError(f"The {name} must be {least}, not {value}.")


@dataclass(frozen=True)
class Timing:
    """How long the framed dialect waits."""

    patience: float = 0.75  # silence before the first resend; longer than the gap between BUSYs
    resend_interval: float = 0.25  # a repeat is answered at once, so later resends come sooner
    resends: int = 24  # in a row, before the link counts as dead
    deadline: float = 60.0  # for one command, however busy the robot says it is

    def __post_init__(self) -> None:
        check_amount("patience", self.patience)
        check_amount("resend interval", self.resend_interval)
        check_amount("number of resends", self.resends, zero_allowed=True)
        check_amount("deadline", self.deadline)


@dataclass(frozen=True)
class PlainSettings:
    """How a plain-dialect robot spells things."""

    letters: str = "NESW"  # what it takes for north, east, south and west
    line_ending: str = "\n"
    origin: tuple[float, float] = (0, 0)  # its bottom-left cell; with a cell size, that corner
    y_down: bool = False  # its y grows to the south
    cell_size: float | None = None  # set if it reports distances, in the same unit
    boot_wait: float = 2.0
    move_timeout: float = 10.0
    pause: float = 0.05  # between a reply and the next move, so that a doubled reply is not taken
    stop_text: str = "!!"  # empty for a robot that might take it for a move

    def __post_init__(self) -> None:
        letters = self.letters
        if not len(letters) == len(set(letters)) == 4 or not all("!" <= c <= "~" for c in letters):
            raise ValueError(
                "The letters must be four different ASCII characters, for north, east, south and "
                f"west, not {letters!r}."
            )
        if self.line_ending not in ("\n", "\r\n", "\r", ""):
            raise ValueError(
                f"The line ending must be LF, CR LF, CR or empty, not {self.line_ending!r}."
            )
        if not self.stop_text.isascii() or set(self.stop_text) & set(letters):
            raise ValueError(
                f"The stop text must be ASCII without any of {letters!r}, not {self.stop_text!r}."
            )
        if len(self.origin) != 2 or not all(map(math.isfinite, self.origin)):
            raise ValueError(f"The origin must be two numbers, not {self.origin}.")
        if self.cell_size is not None:
            check_amount("cell size", self.cell_size)
        elif any(part % 1 for part in self.origin):
            raise ValueError(
                f"Without a cell size the origin must be whole numbers, not {self.origin}."
            )
        check_amount("boot wait", self.boot_wait, zero_allowed=True)
        check_amount("move timeout", self.move_timeout)
        check_amount("pause", self.pause, zero_allowed=True)
