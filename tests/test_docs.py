"""Runs the Python examples. Those on one page run in order, as one program."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Installed, `hardware` and the others are inside `mazebot`.
AS_INSTALLED = (
    "import mazebot, runpy, sys; mazebot.__path__.append(sys.argv[1]); "
    "runpy.run_path(sys.argv[2], run_name='__main__')"
)
PAGES = [
    page
    for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
    if EXAMPLE.search(page.read_text("utf-8"))
]


def program_on(page):
    """With blank lines in place of the prose, so that an error names the page's own line."""
    text, program = page.read_text("utf-8"), ""
    for example in EXAMPLE.finditer(text):
        program += "\n" * (text.count("\n", 0, example.start(1)) - program.count("\n")) + example[1]
    return program


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    (script := tmp_path / f"{page.stem}_page.py").write_text(program_on(page), "utf-8")
    environment = {"PYTHONPATH": str(ROOT), "MPLBACKEND": "agg", "SDL_VIDEODRIVER": "dummy"}
    done = subprocess.run(
        [sys.executable, "-c", AS_INSTALLED, ROOT, script],
        cwd=tmp_path,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr


def test_the_page_on_plugins_shows_the_templates_as_they_are():
    examples = EXAMPLE.findall((ROOT / "docs" / "plugins.md").read_text("utf-8"))
    assert (ROOT / "assets" / "templates" / "my_agent.py").read_text("utf-8") in examples
