"""Every agent, by name. The window's number keys follow this order."""

from typing import Any

from .kind import Kind
from .model_based.adp import ADP
from .model_based.rmax import RMAX
from .model_free.q_learning import Q_LEARNING
from .parameters import SettingError
from .scout.agent import SCOUT

AnyKind = Kind[Any]
KINDS: tuple[AnyKind, ...] = (Q_LEARNING, RMAX, ADP, SCOUT)


def find_kind(name: str) -> AnyKind:
    for kind in KINDS:
        if kind.name == name.lower():
            return kind
    raise SettingError(f"there is no agent {name!r}: use {', '.join(kind.name for kind in KINDS)}")
