"""Agents with weights in place of a table: what they learn in one place spreads to others."""
