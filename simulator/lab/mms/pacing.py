"""Lets a solver go at the pace that the window's controls ask for."""

from collections.abc import Callable, Sequence

from ..history.playback import Playback
from ..history.trial import Trial
from .attempt import Attempt

SECONDS_PER_FRAME = 0.008
FIRST_SPEED = 8.0


class Pacing(Playback):
    """A turn takes as long as a move."""

    def __init__(self, trials: Callable[[], Sequence[Trial]], attempt: Attempt) -> None:
        super().__init__(trials, FIRST_SPEED)
        self.attempt = attempt
        self.credit = 0.0  # efforts

    @property
    def moves(self) -> int:
        return self.attempt.mouse.moves

    def pause(self) -> None:
        self.stop()

    def tick(self, seconds: float) -> None:
        if not self.running:
            return
        attempt, mouse, efforts = self.attempt, self.attempt.mouse, self.attempt.mouse.efforts
        self.credit = min(self.credit + self.speed * max(seconds, 1e-9), 1 + self.speed / 10)

        def is_enough() -> bool:
            is_ahead = self.is_playing and mouse.efforts - efforts + 1 > self.credit
            return is_ahead or mouse.moves >= self.last_move

        attempt.serve(SECONDS_PER_FRAME, is_enough, may_idle=self.is_playing)
        self.credit = self.credit - (mouse.efforts - efforts) if self.is_playing else 0.0
        self.running = not attempt.is_over and mouse.moves < self.last_move
