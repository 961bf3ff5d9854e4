"""What the rest of the program knows about a kind of agent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from .parameters import Choice, Number, SettingError, Settings, Value
from .protocol import Agent

A = TypeVar("A", bound=Agent)
MODEL_FREE, MODEL_BASED = "model-free", "model-based"


@dataclass(frozen=True)
class Kind(Generic[A]):
    name: str
    title: str
    family: str
    summary: str
    parameters: tuple[Number | Choice, ...]
    # Given an earlier agent, the new one goes on from what that has learned.
    build: Callable[[Settings, np.random.Generator, A | None], A]
    teachable: bool = True  # False if learning from moves that someone else picked would be wrong

    def parse(self, given: Mapping[str, Value]) -> dict[str, Value]:
        by_name = {parameter.name: parameter for parameter in self.parameters}
        for name in given.keys() - by_name:
            raise SettingError(f"{self.name} has no setting {name!r}: it has {', '.join(by_name)}")
        return {name: by_name[name].parse(value) for name, value in given.items()}
