"""Reading and writing whole files safely."""

import os
import secrets
import shutil
from pathlib import Path

from ..maze import WorldError

LARGEST_FILE = 100_000_000


def read_limited(path: Path) -> bytes:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # A pipe has no size until it has been read.
        data = b"" if size > LARGEST_FILE else file.read(size or LARGEST_FILE + 1)
    if max(size, len(data)) > LARGEST_FILE:
        raise WorldError(f"the file is over the limit of {LARGEST_FILE // 10**6} MB")
    return data


def write_atomically(path: str | Path, data: bytes) -> None:
    """Whatever goes wrong, the file holds either all its old contents or all the new."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".mazebot-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
            return
        with temporary.open("xb") as file:
            if target.exists():
                target.open("ab").close()  # fails for a read-only file, which replacing would not
                shutil.copymode(target, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if temporary.exists():
            temporary.unlink()
