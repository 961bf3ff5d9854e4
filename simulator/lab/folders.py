"""Where the user's drafts, journals, lessons and window settings are kept."""

import os
from pathlib import Path

import platformdirs


def user_folder() -> Path:
    return Path(os.environ.get("MAZEBOT_HOME") or platformdirs.user_data_dir("mazebot"))
