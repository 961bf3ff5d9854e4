"""Things that the user can do. Buttons, shortcuts and the help sheet all come from these."""

from collections.abc import Callable
from string import ascii_lowercase
from typing import NamedTuple

import pygame

SHOWN_AS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "return": "Enter"}
SHOWN_AS |= {",": "Comma", ".": "Period", "-": "−"}


class Action(NamedTuple):
    label: str
    do: Callable[[], object]
    keys: str = ""  # such as "ctrl+s f2"
    help: str = ""
    repeats: bool = False  # while its key is held
    enabled: bool = True

    @property
    def first_key(self) -> str:
        return key_name(self.keys.split()[0])

    @property
    def tip(self) -> str:
        keys = f"({self.first_key})" if self.keys else ""
        return f"{self.help or self.label} {keys}".strip() if self.help or keys else ""


def key_name(key: str) -> str:
    parts = key.split("+") if key[-1] != "+" else [*key[:-1].split("+")[:-1], "+"]
    return "+".join(SHOWN_AS.get(part, part.capitalize()) for part in parts)


def pressed_keys(event: pygame.Event) -> set[str]:
    """Both the key's own name and what it types, which differ from one layout to another."""
    name = pygame.key.name(event.key).replace(" ", "").replace("enter", "return")
    name = name.strip("[]") or name  # the keypad's keys are named like [1]
    if not name and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z:  # as in Cyrillic or Greek
        name = ascii_lowercase[event.scancode - pygame.KSCAN_A]
    typed = getattr(event, "unicode", "").lower()
    if event.mod & (pygame.KMOD_LALT | pygame.KMOD_RALT) and not typed:
        return set()
    control = "ctrl+" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) else ""
    # Some layouts put signs on the digits' keys: AltGr+8 is a German [, and 6 is a French −.
    is_sign = event.mod & (pygame.KMOD_ALT | pygame.KMOD_MODE) or (typed in "+-" and not control)
    if is_sign and typed.strip() and typed.isprintable():
        return {typed}
    shift = "shift+" if event.mod & pygame.KMOD_SHIFT else ""
    return {control + shift + name} | ({typed} if typed.strip() and not control else set())
