"""What a Dask worker calls. It has this name in a checkout and installed."""

from simulator.lab.experiments.measure import work

__all__ = ["work"]
