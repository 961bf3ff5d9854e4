"""The robot's end of the framed dialect. It does no I/O, and runs on MicroPython and CPython.

Invariants:
- The wheels start only for the next command of the current session, or for a letter typed after
  MANUAL, and only while the robot knows where it is.
- A repeat of the last command gets the last reply again and does nothing else.
- "!!" halts the wheels, whatever came before it.
- No input makes it raise, block or use more memory.
"""

TYPE_CHECKING = False  # MicroPython has no typing module
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    class Drive(Protocol):
        """What a robot must be able to do. No method may block."""

        has_sensors: bool
        cell: tuple[int, int]

        def place(self, cell: tuple[int, int]) -> None:
            """Believe that the robot is on this cell, facing north."""

        def start(self, direction: str) -> None:
            """Begin a move of one cell."""

        def advance(self, elapsed_ms: float) -> bool:
            """Carry the move on. True once it is over and `cell` is up to date."""

        def halt(self) -> None:
            """Cut the motors."""

        def walls(self) -> str:
            """North, east, south, west: 1 for a wall, 0 for open, ? for unknown."""


DIRECTIONS = ("N", "E", "S", "W")
SEQUENCES = 65536
BUSY_EVERY_MS = 500
LONGEST_LINE = 63


def checksum(text: str) -> int:
    """binascii.crc_hqx(text, 0xFFFF), which MicroPython lacks."""
    crc = 0xFFFF
    for byte in text.encode():
        top = (crc >> 8) ^ byte
        top ^= top >> 4
        crc = ((crc << 8) ^ (top << 12) ^ (top << 5) ^ top) & 0xFFFF
    return crc


def encode(session: int, sequence: int, body: str) -> str:
    text = f"@{session} {sequence} {body}"
    return f"{text}*{checksum(text)}"


def decode(line: str) -> tuple[int, int, str] | None:
    """The session, sequence and body of a valid frame."""
    parts = line.split("*")
    if len(parts) != 2 or not line.startswith("@"):
        return None
    text, check = parts
    fields = text[1:].split(" ", 2)
    if len(fields) != 3 or not (_is_number(fields[0]) and _is_number(fields[1])):
        return None
    session, sequence = int(fields[0]), int(fields[1])
    if not (0 < session < SEQUENCES and sequence < SEQUENCES):
        return None
    return (
        (session, sequence, fields[2])
        if _is_number(check) and int(check) == checksum(text)
        else None
    )


def _is_number(word: str) -> bool:
    return len(word) <= 5 and word.isdigit()


def _is_coordinate(word: str) -> bool:
    return _is_number(word[1:] if word.startswith("-") else word)


class Responder:
    """Give it the bytes that arrive and the time that passes; it answers through `write`."""

    def __init__(self, drive: "Drive", write: "Callable[[bytes], object]") -> None:
        self._drive = drive
        self._write = write
        self._line: str | None = ""  # None while skipping the rest of a spoilt line
        self._half_a_stop = False
        self._session = 0  # none: real ones start at 1
        self._sequence = 0
        self._reply = ""
        self._manual = False
        self._placed = False
        self._moving = False
        self._since_busy_ms = 0.0

    def receive(self, data: bytes) -> None:
        for byte in data:
            character = chr(byte)
            if character == "!" and self._half_a_stop:
                self._half_a_stop = False
                self._line = ""
                self._halt()
                self._say("STOPPED")
                continue
            self._half_a_stop = character == "!"
            line = self._line
            if character in "\r\n":
                self._line = ""
                if line:
                    self._read(line)
            elif line is not None:
                fits = " " <= character <= "~" and len(line) < LONGEST_LINE
                self._line = line + character if fits else None

    def tick(self, elapsed_ms: float) -> None:
        if not self._moving:
            return
        self._since_busy_ms += elapsed_ms
        if self._drive.advance(elapsed_ms):
            self._moving = False
            self._report()
        elif self._since_busy_ms >= BUSY_EVERY_MS and not self._manual:
            self._since_busy_ms = 0
            self._answer("BUSY")

    def go_manual(self, cell: tuple[int, int]) -> None:
        """End the session and take bare letters, starting from this cell."""
        self._halt()
        self._session = 0
        self._manual = True
        self._place(cell)
        self._report()

    def _read(self, line: str) -> None:
        frame = decode(line)
        if frame:
            self._read_frame(*frame)
        elif line == "MANUAL":
            self.go_manual((0, 0))
        elif self._manual and line in DIRECTIONS and not self._moving:
            if self._placed:
                self._start(line)
            else:
                self._say("ERR LOST")

    def _read_frame(self, session: int, sequence: int, body: str) -> None:
        if body == "HI" and sequence == 0:
            self._halt()
            self._session, self._sequence, self._manual = session, 0, False
            self._answer("HI 1 SENSE" if self._drive.has_sensors else "HI 1")
        elif session != self._session:
            self._say(encode(session, sequence, "ERR NOSESSION"))
        elif sequence == self._sequence:
            self._answer(self._reply)
        elif sequence != (self._sequence + 1) % SEQUENCES or self._moving:
            self._say(encode(session, sequence, "ERR SEQ"))
        else:
            self._sequence = sequence
            self._execute(body)

    def _execute(self, body: str) -> None:
        words = body.split(" ")
        is_move = len(words) == 2 and words[0] == "MOVE" and words[1] in DIRECTIONS
        if len(words) == 3 and words[0] == "PLACE" and all(map(_is_coordinate, words[1:])):
            self._place((int(words[1]), int(words[2])))
            self._report()
        elif not is_move and body not in ("WHERE", "SENSE"):
            self._answer("ERR BAD")
        elif not self._placed:
            self._answer("ERR LOST")
        elif is_move:
            self._start(words[1])
        elif body == "SENSE":
            self._answer("WALLS " + self._drive.walls())
        else:
            self._report()

    def _place(self, cell: tuple[int, int]) -> None:
        self._drive.place(cell)
        self._placed = True

    def _start(self, direction: str) -> None:
        self._moving = True
        self._reply = "BUSY"
        self._since_busy_ms = 0
        self._drive.start(direction)

    def _halt(self) -> None:
        self._drive.halt()
        if self._moving:
            self._reply = "ERR LOST"  # what a repeat of the broken move will be told
        self._moving = self._placed = False

    def _report(self) -> None:
        x, y = self._drive.cell
        if self._manual:
            self._say(f"{x},{y}")
        else:
            self._answer(f"OK {x} {y}")

    def _answer(self, body: str) -> None:
        self._reply = body
        self._say(encode(self._session, self._sequence, body))

    def _say(self, line: str) -> None:
        # The first line end closes any fragment that the host is holding.
        self._write(("\n" + line + "\n").encode())
