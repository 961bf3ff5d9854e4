import pygame
import pytest

from simulator.ui.keys import pressed_keys

ALT_GR_ON_WINDOWS = pygame.KMOD_LCTRL | pygame.KMOD_RALT


@pytest.mark.parametrize(
    ("key", "scancode", "mod", "typed", "meant"),
    [
        pytest.param("8", pygame.KSCAN_8, pygame.KMOD_RALT, "[", {"["}, id="German AltGr"),
        pytest.param("9", pygame.KSCAN_9, ALT_GR_ON_WINDOWS, "]", {"]"}, id="AltGr with Ctrl"),
        pytest.param("5", pygame.KSCAN_5, pygame.KMOD_LALT, "[", {"["}, id="German Option"),
        pytest.param("6", pygame.KSCAN_6, 0, "-", {"-"}, id="French minus"),
        pytest.param("6", pygame.KSCAN_6, pygame.KMOD_LSHIFT, "6", {"shift+6", "6"}, id="French 6"),
        pytest.param("ы", pygame.KSCAN_S, pygame.KMOD_LCTRL, "", {"ctrl+s"}, id="Russian"),
        pytest.param("-", pygame.KSCAN_MINUS, pygame.KMOD_LGUI, "-", {"ctrl+-"}, id="Command"),
        pytest.param(" ", pygame.KSCAN_SPACE, pygame.KMOD_LALT, " ", {"space"}, id="Alt+Space"),
    ],
)
def test_shortcuts_on_other_keyboards(monkeypatch, key, scancode, mod, typed, meant):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    event = pygame.Event(pygame.KEYDOWN, key=ord(key), scancode=scancode, mod=mod, unicode=typed)
    assert pressed_keys(event) == meant
