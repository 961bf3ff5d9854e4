"""Where the user's drafts, journals, lessons and window settings are kept."""

import os
import time
from pathlib import Path
from secrets import token_hex

import platformdirs


def user_folder() -> Path:
    return Path(os.environ.get("MAZEBOT_HOME") or platformdirs.user_data_dir("mazebot"))


def dated_name() -> str:
    """It sorts by age, and two windows never pick the same one."""
    return f"{time.strftime('%Y-%m-%d %H.%M.%S')} {token_hex(2)}"
