"""mazebot watch, play, race and edit: the window, in one mode or another."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .agent_options import GivenSettings, agent_options, entrants, settings_option
from .decorators import gathering, stacked
from .output import check_replaceable
from .report import print_report
from .sessions import open_session

if TYPE_CHECKING:
    from simulator.lab.session import Session
    from simulator.ui.window import Window

FIRST_MAZE = "welcome"
SMALLEST_WINDOW, LARGEST_WINDOW = (1024, 640), 8192


def parse_window(text: str) -> tuple[int, int]:
    width, height = (
        int(side) if side.isdigit() else 0 for side in text.lower().partition("x")[::2]
    )
    if (
        width < SMALLEST_WINDOW[0]
        or height < SMALLEST_WINDOW[1]
        or max(width, height) > LARGEST_WINDOW
    ):
        raise ValueError(f"{text!r} is not a size from 1024x640 to {LARGEST_WINDOW} a side")
    return width, height


@dataclass(frozen=True)
class View:
    steps: int | None
    episodes: int | None
    record: Path | None
    force: bool
    window: tuple[int, int] | None
    scale: float | None
    theme: str | None

    def show(self, session: "Session", arrange: Callable[["Window"], object]) -> None:
        """`arrange` picks the mode. Returns when the window is closed, or the recording is made."""
        from simulator.ui import recording
        from simulator.ui.display import DisplayError, open_display
        from simulator.ui.preferences import Preferences

        length = shared.run_length(self.steps, self.episodes)
        if self.record:
            if self.record.suffix.lower() not in (".png", ".gif") or not length:
                raise click.UsageError(
                    "--record needs a .png or .gif file, and --steps or --episodes"
                )
            check_replaceable(self.record, recording.is_recording, self.force)
        kept = Preferences(size=(1440, 900)) if self.record else Preferences.load()
        kept.scale, kept.theme = self.scale or kept.scale, self.theme or kept.theme
        try:
            display = open_display(
                self.window or kept.size, hidden=bool(self.record), fit=not self.window
            )
        except DisplayError as error:
            raise click.ClickException(str(error)) from None
        from simulator.ui.headless import record
        from simulator.ui.window import Window

        window = Window(display, session, kept)
        arrange(window)
        if self.record:
            record(window, self.record, **length)
            return
        if length:
            window.desk.playback.play_for(**length)
        window.run()


view_options = stacked(
    shared.length_options,
    click.option(
        "--record",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Draw a .png or .gif with no display, and exit.",
    ),
    shared.force_option,
    click.option("--window", type=parse_window, metavar="WxH", help="Its size in pixels."),
    click.option(
        "--scale", type=click.FloatRange(1, 3), help="2 suits a dense screen. Remembered."
    ),
    click.option("--theme", type=click.Choice(["dark", "light"]), help="Remembered."),
    gathering(View, "view"),
)
window_options = stacked(
    click.argument("maze", default=FIRST_MAZE),
    shared.world_options,
    shared.seed_option,
    view_options,
)


@click.command()
@window_options
@agent_options
@shared.json_option
def watch(view: View, as_json: bool, **what: Any) -> None:
    """Watch an agent learn. MAZE can also be a saved run."""
    windows: list[Window] = []

    def arrange(window: "Window") -> None:
        windows.append(window)
        window.desk.playback.play()

    view.show(open_session(**what), arrange)
    if as_json:
        run = windows[0].desk.session.run
        print_report(run, run.seconds, as_json)


@click.command()
@window_options
@agent_options
def play(view: View, **what: Any) -> None:
    """Drive the robot with the keyboard."""
    view.show(open_session(**what), lambda window: window.modes.enter("Play"))


@click.command()
@window_options
@agent_options
def edit(view: View, **what: Any) -> None:
    """Draw or change a maze."""
    view.show(open_session(**what, solvable=False), lambda window: window.modes.enter("Edit"))


@click.command()
@window_options
@click.option(
    "--agent", "agents", metavar="NAME[:KEY=VALUE,...]", multiple=True, help="Two to four."
)
@settings_option
def race(view: View, agents: tuple[str, ...], settings: GivenSettings, **what: Any) -> None:
    """Race agents side by side: unless told otherwise, Q-learning and RMax with slip 0.2."""
    from simulator.lab.race import MOST, USUAL_FIELD, Entrant, with_faults

    field = [Entrant(*entry) for entry in entrants(agents or ("q-learning", "rmax"), settings)]
    if len(field) > MOST:
        raise click.UsageError(f"at most {MOST} agents can race")
    field += [
        rival for rival in USUAL_FIELD if len(field) == 1 and rival.kind is not field[0].kind
    ][:1]
    session = open_session(**what)
    options = what["options"]
    given_faults = {options.slip, options.reverse, options.stall} != {None}
    world = session.world if given_faults else with_faults(session.world)
    view.show(session, lambda window: window.modes.race(field, world))


WINDOW_COMMANDS = [watch, play, race, edit]
