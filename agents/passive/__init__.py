"""Agents that follow a fixed policy, and learn what it is worth (Russell and Norvig)."""
