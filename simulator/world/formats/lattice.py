"""Finds thin walls on a regular lattice in a picture, as maze websites draw them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.bool_]  # [row, column], top row first
Places = NDArray[np.int64]
SMALLEST_PITCH = 4


class Lattice(NamedTuple):
    rows: Places  # the middle of each line of walls
    columns: Places
    across: Pixels  # [line of walls, cell]
    upright: Pixels  # [cell, line of walls]
    solid: Pixels


def find_lattice(dark: Pixels) -> Lattice | None:
    """None unless the lattice accounts for the whole picture."""
    thickness = wall_thickness(dark)
    if thickness is None:
        return None
    lattice = fit_lattice(dark, thickness, dark, dark.T)
    if lattice is None and thickness > 1:  # frayed edges can pass for the ends of walls
        return fit_lattice(dark, thickness, *(uprights(side, thickness) for side in (dark, dark.T)))
    return lattice


def fit_lattice(dark: Pixels, thickness: int, *views: Pixels) -> Lattice | None:
    """The views show the lines between columns, and then those between rows, upright."""
    seen = [wall_lines(view, thickness) for view in views]
    pitch = min(np.diff(lines).min() for lines in seen)
    if pitch < max(SMALLEST_PITCH, 2.5 * thickness):
        return None
    columns, rows = (evenly(lines, pitch) for lines in seen)
    if not (len(columns) and len(rows)) or len(columns) + len(rows) == 4:
        return None
    # Each wall and each cell is probed from end to end, and has to be all dark or all light.
    ys, xs = probes(rows, thickness), probes(columns, thickness)
    across = dark[rows][:, xs].mean(axis=2)
    upright = dark[:, columns][ys].mean(axis=1)
    cells = dark[ys.ravel()][:, xs.ravel()].reshape(*ys.shape, *xs.shape).mean(axis=(1, 3))
    if any(((walls > 0) & (walls < 1)).any() for walls in (across, upright)):
        return None
    # Thicker lines cannot be a pixel per cell, so their cells may hold a letter or an arrow.
    if thickness == 1 and ((cells > 0) & (cells < 1)).any():
        return None
    return Lattice(rows, columns, across == 1, upright == 1, cells > 0.9)


def uprights(dark: Pixels, thickness: int) -> Pixels:
    """The pixels that stay dark downwards for longer than a level wall is thick."""
    return dark & np.roll(dark, thickness // 2 + 1, axis=0) & np.roll(dark, thickness + 2, axis=0)


def dark_runs(dark: Pixels) -> tuple[Places, Places]:
    """The first column and the length of each run, in a few hundred rows from top to bottom."""
    sample = dark[np.unique(np.linspace(0, len(dark) - 1, 401).astype(int))]
    edges = np.nonzero(np.diff(sample, axis=1, prepend=False, append=False))[1]
    return edges[::2], edges[1::2] - edges[::2]


def wall_thickness(dark: Pixels) -> int | None:
    """The least of the common lengths of a run, since most runs cut across a wall."""
    counts = np.bincount(np.concatenate([dark_runs(dark)[1], dark_runs(dark.T)[1]]))
    if not len(counts):
        return None
    common = np.append(counts >= counts.max() / 5, False)
    least = int(common.argmax())
    return least + int(common[least + 1])  # in a rescaled picture, it varies by a pixel


def wall_lines(dark: Pixels, thickness: int) -> NDArray[np.float64]:
    """The columns where upright walls, or the ends of level ones, are seen."""
    firsts, lengths = dark_runs(dark)
    whole = lengths >= thickness - 1
    firsts, lengths = firsts[whole], lengths[whole]
    ends = np.concatenate([firsts + thickness / 2, firsts + lengths - thickness / 2])
    places, counts = np.unique(ends if len(ends) else np.zeros(1), return_counts=True)
    # Smoothed or rescaled lines wander by a pixel, and a wall may stop short of its post.
    group = np.cumsum(np.diff(places, prepend=places[0]) > (thickness if thickness > 1 else 0.5))
    lines = np.bincount(group, places * counts) / np.bincount(group, counts)
    return np.asarray(lines if len(lines) > 1 else np.repeat(lines, 2), float)


def evenly(lines: NDArray[np.float64], pitch: float) -> Places:
    """All the lines, those with no wall on them too; none if they are not evenly spaced."""
    gaps = np.diff(lines)
    pitch = float(gaps[gaps < 1.5 * pitch].mean()) if gaps.min() < 1.5 * pitch else pitch
    numbers = np.concatenate([[0], np.cumsum(np.round(gaps / pitch))]).astype(int)
    even = np.linspace(lines[0], lines[-1], numbers[-1] + 1)
    if np.abs(even[numbers] - lines).max() > pitch / 6:
        return np.zeros(0, np.int64)
    return np.interp(np.arange(len(even)), numbers, lines).astype(np.int64)


def probes(lines: Places, thickness: int) -> Places:
    """[cell, probe]: pixels between each two lines, clear of both."""
    margin = 1 if thickness == 1 else thickness // 2 + 2
    pitch = int(np.diff(lines).min())
    margin = min(margin, pitch // 2)
    count = max(pitch - 2 * margin + 1, 1)
    return np.linspace(lines[:-1] + margin, lines[1:] - margin, count, axis=1).astype(np.int64)
