"""The window: the only package that knows pygame."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would land in --json output

SMALLEST = (1024, 640)  # points
