"""Listing and opening serial ports, with failures put into words."""

import errno
import sys
from contextlib import suppress
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit

import serial
from serial.tools.list_ports import comports

from .errors import LinkError

READ_TIMEOUT = 0.02  # the longest that a request to stop goes unnoticed
WRITE_TIMEOUT = 1.0

# SerialException is an OSError; termios.error is not.
if sys.platform == "win32":
    PORT_ERRORS = (OSError,)
else:
    import termios

    PORT_ERRORS = (OSError, termios.error)


class Port(Protocol):
    """The part of an open pyserial port that is used. `read` must have a short timeout."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int, /) -> bytes: ...
    def write(self, data: bytes, /) -> int | None: ...
    def close(self) -> None: ...


class PortInfo(NamedTuple):
    device: str
    description: str


def list_ports() -> list[PortInfo]:
    """The system's serial ports, USB ones first. None is opened."""
    ports = sorted(comports(), key=lambda port: (port.vid is None, port))
    return [
        PortInfo(port.device, "" if port.description == "n/a" else port.description)
        for port in ports
    ]


def open_port(name: str, baud: int) -> Port:
    """Open a device or a pyserial URL, for this program alone."""
    scheme = _scheme_of(name)
    try:
        return serial.serial_for_url(
            name,
            baudrate=baud,
            timeout=READ_TIMEOUT,
            write_timeout=None if scheme == "rfc2217" else WRITE_TIMEOUT,  # which refuses one
            exclusive=True,
        )
    except PORT_ERRORS as error:
        raise LinkError(_explain(name, error)) from error
    except (ValueError, OverflowError, KeyError) as error:  # KeyError: a URL's unknown option
        raise ValueError(f"Cannot open {name} at {baud} baud: {error}. Check both.") from error


def close_port(port: Port) -> None:
    with suppress(*PORT_ERRORS):  # an unplugged port may object, but is closed all the same
        port.close()


def _scheme_of(name: str) -> str:
    if not name.strip():
        raise ValueError("No port was given. Name one, such as /dev/ttyACM0, COM3 or virtual.")
    url = urlsplit(name)
    if url.scheme in ("socket", "rfc2217") and not (url.hostname and url.port):
        raise ValueError(f"{name} needs a host and a port number: {url.scheme}://HOST:PORT.")
    return url.scheme


def _explain(name: str, error: Exception) -> str:
    # On Windows pyserial gives no errno, only the text of the system's error.
    number, text = getattr(error, "errno", None), str(error)
    in_use_on_windows = "Access is denied" in text or "PermissionError(13" in text
    if number in (errno.EAGAIN, errno.EBUSY) or in_use_on_windows:
        return f"Another program is using {name}. Close it (a serial monitor?) and connect again."
    if number == errno.EACCES:
        return (
            f"No permission to open {name}. Join the dialout group "
            "(sudo usermod -aG dialout $USER), then log out and in again."
        )
    if number == errno.ENOENT or "FileNotFoundError" in text:
        return f"There is no port {name}. Plug the robot in, and pick its port from the list."
    return f"Cannot open {name}. Check the name, and that the robot is switched on.\n{text}"
