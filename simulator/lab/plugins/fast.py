"""Makes a compiled agent of a NamedTuple that has `act` and `learn`."""

import inspect
from typing import Any, NamedTuple

import numpy as np

from agents.compiled import compilable
from agents.memory import arrays_of, copy_in
from agents.protocol import ALL, Floats, Step, Task

from .blame import PluginError
from .source import Code
from .tables import read_table


@compilable
class FastAgent(NamedTuple):
    inner: Any
    actions: int

    def act(self, state: int, rng: np.random.Generator) -> int:
        action = int(self.inner.act(state, rng))
        if not 0 <= action < self.actions:  # compiled code checks no index
            raise PluginError("your agent's act returned a number that is not an action")
        return action

    def learn(self, step: Step) -> None:
        self.inner.learn(step)

    def action_values(self, states: slice = ALL) -> Floats:
        return read_table(self.inner, "q", states, self.inner.q.shape)


def make_compilable(agent_class: type[Any], code: Code, file: str) -> None:
    for name in ("act", "learn"):
        ours, theirs = getattr(FastAgent, name), getattr(agent_class, name)
        wanted = list(inspect.signature(ours).parameters)
        if list(inspect.signature(theirs).parameters) != wanted:
            raise PluginError(f"{file}: to be compiled, write {name}({', '.join(wanted)})")
        theirs.__annotations__ = ours.__annotations__  # numba wants every agent's to be the same
    # The class's name picks the cache folder, so an edit never runs the old machine code.
    agent_class.__name__ += f"_{code.digest}"
    for module in (code.module, *code.helpers):
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                compilable(function)


def fast_agent(inner: Any, file: str, task: Task, earlier: FastAgent | None) -> FastAgent:
    shape = task.states, task.actions
    if not (isinstance(inner, tuple) and getattr(getattr(inner, "q", None), "shape", ()) == shape):
        raise PluginError(
            f"{file}: start must return the agent, with a field q of the shape "
            "(task.states, task.actions)"
        )
    if earlier:
        learned = arrays_of(earlier.inner)
        for name, array in arrays_of(inner).items():
            if name not in learned or array.shape != learned[name].shape:
                raise PluginError(f"{file}: that changes the size of {name}: start it with --set")
        copy_in(inner, learned)
    return FastAgent(inner, task.actions)
