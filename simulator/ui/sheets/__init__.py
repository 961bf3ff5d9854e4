"""Dialogs and menus. One at a time lies over the window."""
