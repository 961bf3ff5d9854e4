"""Agents × settings × mazes × seeds: running them, and what is made of the results."""
