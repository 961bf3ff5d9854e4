"""Mazes and their rules. Imports here are relative, so that the package works under any name."""
