"""What a plain agent has learned, as JSON. Reading it back runs no code from the file."""

import base64
import io
from collections import defaultdict, deque
from typing import Any

import numpy as np

from agents.protocol import Step, Task

from ..luck import new_luck, state_of
from .blame import PluginError
from .plain import PlainAgent

COLLECTIONS: dict[str, Any] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "deque": deque,
    "Step": Step._make,
}
GENERATORS: dict[str, Any] = {"PCG64": np.random.default_rng, "SFC64": new_luck}


def keep(agent: PlainAgent) -> dict[str, Any]:
    """Refuses an agent that it cannot keep whole."""
    if not hasattr(agent.inner, "__dict__"):
        raise PluginError(f"cannot save {agent.file}: its class has __slots__")
    attributes = {}
    for name, value in vars(agent.inner).items():
        if isinstance(value, Task) or (callable(value) and hasattr(value, "__name__")):
            continue  # __init__ sets these up again
        try:
            attributes[name] = encode(value)
        except (TypeError, ValueError, RecursionError) as error:
            raise PluginError(
                f"cannot save {agent.file}: self.{name} cannot be kept ({error}). A saved run "
                "holds numbers, text, arrays, and lists, tuples, sets and dicts of them"
            ) from None
    return {"attributes": attributes, "habits": agent.habits[:], "firmness": agent.firmness[:]}


def restore(agent: PlainAgent, kept: dict[str, Any]) -> None:
    """Into a new agent, whose own defaultdicts and deques say how those behave."""
    own = vars(agent.inner)
    for name, data in kept["attributes"].items():
        own[name] = decode(data, own.get(name))
    habits = np.array([kept["habits"], kept["firmness"]], int).reshape(2, agent.states)
    agent.habits, agent.firmness = habits.tolist()
    agent.table()


def encode(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        file = io.BytesIO()
        if np.ndim(value) == 0 and value.dtype in (np.float64, np.int64, np.bool_):
            return value.item()
        np.save(file, value, allow_pickle=False)
        return ["array", base64.b64encode(file.getvalue()).decode()]
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.random.Generator) and type(value.bit_generator).__name__ in GENERATORS:
        return ["generator", state_of(value)]
    if isinstance(value, dict):
        return ["dict", [[encode(key), encode(item)] for key, item in value.items()]]
    if type(value).__name__ in COLLECTIONS:
        return [type(value).__name__, [encode(item) for item in value]]
    raise TypeError(f"it has an object of the class {type(value).__name__}")


def decode(data: Any, like: Any = None) -> Any:
    match data:
        case ["array", text]:
            return np.load(io.BytesIO(base64.b64decode(text)), allow_pickle=False)[()]
        case ["generator", state]:
            rng = GENERATORS[state["bit_generator"]]()
            rng.bit_generator.state = state
            return rng
        case ["dict", pairs]:
            return decode_dict(pairs, like if isinstance(like, dict) else {})
        case ["deque", items] if isinstance(like, deque):
            return deque(map(decode, items), like.maxlen)
        case [kind, items]:
            likes = like if isinstance(like, list | tuple) and len(like) == len(items) else ()
            return COLLECTIONS[kind](map(decode, items, likes or [None] * len(items)))
    return data


def decode_dict(pairs: list[Any], like: dict[Any, Any]) -> dict[Any, Any]:
    found = like.copy()
    found.clear()
    for coded, item in pairs:
        key = decode(coded)
        found[key] = decode(item, like[key] if isinstance(like, defaultdict) else like.get(key))
    return found
