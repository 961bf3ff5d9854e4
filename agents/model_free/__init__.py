"""Agents that learn values straight from experience."""
