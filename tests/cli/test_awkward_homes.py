"""The program where it is really run: odd paths, no cache, and two copies at once."""

import json
import os
import shutil
import subprocess
import sys

from tests.support import ROOT


def start(program, folder, **environment):
    command = [sys.executable, "-B", program, "train", "welcome", "--steps", "20000", "--json"]
    return subprocess.Popen(
        command, cwd=folder, env=os.environ | environment, stdout=subprocess.PIPE
    )


def policy_value(process):
    output = process.communicate(timeout=200)[0]
    assert process.returncode == 0
    return json.loads(output)["policy_value"]


def test_two_copies_share_an_empty_cache_and_write_nothing_where_they_are_installed(tmp_path):
    home = tmp_path / "mes programmes à moi"
    for name in ("agents", "hardware", "simulator", "assets"):
        shutil.copytree(ROOT / name, home / name, ignore=shutil.ignore_patterns("__pycache__"))
    program, installed = shutil.copy(ROOT / "main.py", home), sorted(home.rglob("*"))
    cache = str(tmp_path / "caché vide")
    both = [start(program, tmp_path, MAZEBOT_CACHE=cache) for _ in range(2)]
    assert [policy_value(process) for process in both] == [-14, -14]
    assert policy_value(start(program, tmp_path, MAZEBOT_CACHE=cache)) == -14
    assert policy_value(start(program, tmp_path, MAZEBOT_CACHE=program)) == -14  # not writable
    assert sorted(home.rglob("*")) == installed
