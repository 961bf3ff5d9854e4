"""Exact answers for a model that is known."""
