"""Times commands as a user runs them, start-up included, on small and large mazes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agents.catalogue import KINDS
from agents.kind import Sight

from . import SIDES, print_heading, print_row

MAIN = Path(__file__).parents[1] / "main.py"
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
    "race --record": "race {maze} --steps 100000 --record {maze}.png",
    "compare, two seeds": "compare {maze} --slip 0.2 --steps 100000 --seeds 2 --out {side}",
    "robot, 100 virtual moves": "robot {maze} --unknown --headless --port virtual --steps 100",
    "mms, 100 moves": "mms {maze} --headless --steps 100 -- {python} solver.py",
}
SOLVER = """
while True:
    left, ahead = (input(f"wall{side}\\n") == "false" for side in ("Left", "Front"))
    if left or not ahead:
        input("turnLeft\\n" if left else "turnRight\\n")
    if left or ahead:
        input("moveForward\\n")
"""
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

        def mazebot(line: str, side: int = 0, cache: str = "") -> float:
            blanks = {"side": side, "maze": f"{side}.toml", "python": sys.executable}
            words = [word.format_map(blanks) for word in line.split()]
            own_cache = {"MAZEBOT_CACHE": f"{folder}/{cache}"} if cache else {}
            return seconds(str(MAIN), *words, folder=folder, MAZEBOT_HOME=folder, **own_cache)

        def first_frame() -> float:
            screen = {} if "DISPLAY" in os.environ else {"SDL_VIDEODRIVER": "dummy"}
            return seconds(
                "-c", FIRST_FRAME, str(MAIN), folder=MAIN.parent, MAZEBOT_HOME=folder, **screen
            )

        print("| Best of three | Seconds |\n|---|---|")
        for line in ("--help", "train welcome --steps 10000"):
            print(f"| `{line}` | {min(mazebot(line) for _ in range(3)):.2f} |")
        print(f"| The window's first frame | {min(first_frame() for _ in range(3)):.2f} |")

        Path(folder, "solver.py").write_text(SOLVER)
        print_heading("Seconds")
        for name, line in JOBS.items():
            print_row(name, [f"{mazebot(line, side):.2f}" for side in SIDES])

        print("\n| `train`, seconds | First ever |", " | ".join(f"{n}×{n}" for n in SIDES), "|")
        print_row("---", ["---"] * (1 + len(SIDES)))
        for kind in KINDS:
            moves = 100 if kind.sees is Sight.WALLS else 100_000
            line = f"train {{maze}} --slip 0.2 --steps {moves} --agent {kind.name}"
            first = mazebot(line, SIDES[0], cache=kind.name)
            mazebot(line, SIDES[0])
            times = first, *(mazebot(line, side) for side in SIDES)
            print_row(f"`{kind.name}`", [f"{each:.1f}" for each in times])


if __name__ == "__main__":
    main()
