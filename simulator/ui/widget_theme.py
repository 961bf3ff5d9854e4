"""Our theme in the form that the widget library reads."""

from typing import Any

from .canvas import Canvas
from .theme import BODY, SMALL, Colour, Type, blend


def widget_theme(canvas: Canvas) -> dict[str, Any]:
    theme = canvas.theme

    def shape(radius: int, border: int = 0) -> dict[str, str]:
        return {
            "shape": "rounded_rectangle",
            "shape_corner_radius": str(canvas.px(radius)),
            "border_width": str(border),
            "shadow_width": "0",
        }

    def font(style: Type) -> dict[str, str]:
        return {
            "name": "inter",
            "size": str(canvas.px(style.size)),
            "regular_path": str(style.file),
        }

    def button(normal: Colour, hovered: Colour, radius: int) -> dict[str, Any]:
        states = {"normal_bg": normal, "hovered_bg": hovered, "active_bg": hovered}
        return {"colours": states, "misc": shape(radius)}

    def lit(colour: Colour, radius: int = 6) -> dict[str, Any]:
        return button(colour, blend(colour, theme.text, 0.14), radius)

    def written(style: Type, paper: Colour, padding: str) -> dict[str, Any]:
        colours = {"dark_bg": paper, "normal_border": theme.solid, "selected_bg": theme.chosen}
        colours |= dict.fromkeys(("normal_text", "selected_text", "text_cursor"), theme.text)
        return {"colours": colours, "font": font(style), "misc": shape(6, 1) | {"padding": padding}}

    return {
        "#plain": button(theme.control, theme.control_hover, 6),
        "#row": button(theme.card, theme.control, 6),
        "#chosen_row": lit(theme.chosen),
        "#chip": button(theme.control, theme.control_hover, 13),
        "#chosen": lit(theme.chosen, 13),
        "#primary": lit(theme.accent),
        "#danger": lit("#d32f2f", 8),
        "text_entry_line": written(BODY, theme.page, f"{canvas.px(8)},{canvas.px(2)}"),
        "tool_tip.text_box": written(SMALL, theme.control, f"{canvas.px(6)},{canvas.px(3)}"),
    }
