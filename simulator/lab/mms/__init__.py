"""Runs a micromouse solver that was written for the mms simulator."""
