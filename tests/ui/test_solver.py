import json
import os
import subprocess
import sys

from PIL import Image

from simulator.lab.mms.attempt import Attempt
from simulator.lab.mms.pacing import Pacing
from simulator.ui.maze_view.markings import COLOURS
from simulator.world.formats import load_world
from tests.support import ROOT

FLOOD_FILL = [sys.executable, str(ROOT / "tests" / "lab" / "solvers" / "flood_fill.py")]


def test_the_window_draws_the_solvers_colours(tmp_path):
    picture = tmp_path / "solver.png"
    options = ["--steps", "40", "--record", picture, "--window", "1024x640", "--json"]
    done = subprocess.run(
        [sys.executable, ROOT / "main.py", "mms", "contest", *options, "--", *FLOOD_FILL],
        capture_output=True,
        timeout=120,
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path)},
    )
    assert json.loads(done.stdout)["moves"] == 40
    counts = {colour: n for n, colour in Image.open(picture).convert("RGB").getcolors(10**6)}
    assert counts[tuple(bytes.fromhex(COLOURS["B"][1:]))] > 20 * 20**2


def test_the_pace_is_kept_and_a_step_is_one_move():
    attempt = Attempt(load_world("contest"), FLOOD_FILL, patience=60)
    pacing = Pacing(list, attempt)
    try:
        pacing.step()
        while pacing.running:
            pacing.tick(1)
        assert attempt.mouse.moves == 1
        pacing.speed = 2
        pacing.play()
        for _ in range(40):
            pacing.tick(0.1)
        assert 1 < attempt.mouse.efforts <= 1 + 2 * 4
    finally:
        attempt.end()
