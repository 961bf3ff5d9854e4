"""What can go wrong with a robot. Each message says what to do about it."""


class RobotError(Exception):
    """The base of every failure of a robot or its link."""


class LinkError(RobotError):
    """The port is unusable and has been closed: connect again."""


class PositionLost(RobotError):
    """The link may be fine, but the robot's cell is unknown: place it again."""


class Stopped(PositionLost):
    """The position was lost because someone asked for a stop."""

    def __init__(self, message: str = "The robot was stopped. Place it again.") -> None:
        super().__init__(message)


class NoAnswer(LinkError):
    """Every resend of a line went unanswered."""
