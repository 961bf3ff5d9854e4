"""Agents that learn how the world works, and plan on that."""
