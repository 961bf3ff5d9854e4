"""The grid as a robot sees it: (0, 0) is the bottom-left cell, x grows east and y north."""

Cell = tuple[int, int]
Walls = tuple[bool | None, ...]  # north, east, south, west; True is a wall, None is unknown

STEPS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}


def neighbour(cell: Cell, direction: str) -> Cell:
    dx, dy = STEPS[direction]
    return cell[0] + dx, cell[1] + dy


def within_one_move(a: Cell, b: Cell) -> bool:
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) <= 1
