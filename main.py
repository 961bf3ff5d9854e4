"""Starts mazebot, from a checkout or as the installed command."""

import sys
from pathlib import Path


def main() -> None:
    # Installed, the packages sit inside one folder, which Python does not search by itself.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from simulator.cli import run

    run()


if __name__ == "__main__":
    main()
