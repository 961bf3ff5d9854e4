"""The tabs: which mode is showing. Each is made when it is first wanted."""

from collections.abc import Callable, Sequence
from functools import partial

from simulator.lab.race import Entrant
from simulator.world.world import World

from ..desk import Desk
from ..keys import Action
from .edit import Edit
from .mode import Mode
from .play import Play
from .race import RaceMode
from .robot import RobotMode
from .watch import Watch


class Switcher:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.current: Mode = Watch(desk)
        self._made: dict[str, Mode] = {Watch.title: self.current}
        self._makers: dict[str, Callable[[Desk], Mode]] = {
            Watch.title: Watch,
            Play.title: Play,
            RaceMode.title: RaceMode,
            Edit.title: partial(Edit, playback=desk.playback),
            RobotMode.title: RobotMode,
        }

    def enter(self, title: str) -> Mode:
        self.current.leave()
        if title not in self._made:
            self._made[title] = self._makers[title](self.desk)
        self.current = self._made[title]
        self.desk.playback, self.desk.notice = self.current.playback, None
        return self.current

    def add(self, title: str, maker: Callable[[Desk], Mode]) -> Mode:
        """Adds a tab, or changes how its mode is made, and enters it."""
        self._makers[title] = maker
        return self.enter(title)

    def race(self, field: Sequence[Entrant], world: World) -> None:
        mode = self.enter(RaceMode.title)
        assert isinstance(mode, RaceMode)
        mode.line_up(field, world)
        mode.playback.play()

    def tabs(self) -> list[tuple[Action, bool]]:
        return [
            (
                Action(title, partial(self.enter, title), f"ctrl+{number} f{number + 1}"),
                title == self.current.title,
            )
            for number, title in enumerate(self._makers, 1)
        ]

    def close(self) -> None:
        for mode in self._made.values():
            mode.close()
