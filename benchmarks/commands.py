"""Times commands as a user runs them, start-up included, on small and large mazes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agents.catalogue import KINDS

MAIN = Path(__file__).parents[1] / "main.py"
SIDES = (8, 32, 320, 1000)
JOBS = {
    "generate": "generate --size {side}x{side} --seed 11 --out {maze} --force",
    "info": "info {maze}",
    "convert to text": "convert {maze} {maze}.txt --force",
    "solve": "solve {maze} --slip 0.2",
    "solve --json": "solve {maze} --slip 0.2 --json",
    "train, a million moves": "train {maze} --slip 0.2 --steps 1000000",
    "train and save": "train {maze} --slip 0.2 --steps 1000000 --save {maze}.mazebot",
    "resume": "train --resume {maze}.mazebot --steps 1",
    "watch --record": "watch {maze} --slip 0.2 --steps 1000000 --record {maze}.png",
}
FIRST_FRAME = """
import os, sys, runpy
from simulator.ui.window import Window
Window.run = lambda window: (window.frame(0, []), os._exit(0))
runpy.run_path(sys.argv.pop(), run_name="__main__")
"""


def seconds(*arguments: str, folder: str | Path, **environment: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, *arguments]
    subprocess.run(
        command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
    )
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def mazebot(line: str, **environment: str) -> float:
            return seconds(str(MAIN), *line.split(), folder=folder, **environment)

        def first_frame() -> float:
            screen = {} if "DISPLAY" in os.environ else {"SDL_VIDEODRIVER": "dummy"}
            return seconds(
                "-c", FIRST_FRAME, str(MAIN), folder=MAIN.parent, MAZEBOT_HOME=folder, **screen
            )

        print("| Best of three | Seconds |\n|---|---|")
        for line in ("--help", "train welcome --steps 10000"):
            print(f"| `{line}` | {min(mazebot(line) for _ in range(3)):.2f} |")
        print(f"| The window's first frame | {min(first_frame() for _ in range(3)):.2f} |")

        print(
            f"\n| Seconds | {' | '.join(f'{n}×{n}' for n in SIDES)} |\n|---{'|---' * len(SIDES)}|"
        )
        for name, line in JOBS.items():
            times = [mazebot(line.format(side=side, maze=f"{side}.toml")) for side in SIDES]
            print(f"| {name} | {' | '.join(f'{each:.2f}' for each in times)} |", flush=True)

        print("\n| First `train`, with nothing compiled | Seconds |\n|---|---|")
        for kind in KINDS:
            line, cache = f"train welcome --steps 1 --agent {kind.name}", f"{folder}/{kind.name}"
            print(f"| `{kind.name}` | {mazebot(line, MAZEBOT_CACHE=cache):.1f} |", flush=True)


if __name__ == "__main__":
    main()
