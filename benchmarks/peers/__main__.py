"""Prints a Markdown table of our times beside the peers'. Exits with 1 if an answer differs."""

from collections.abc import Iterator
from itertools import groupby

import click

from . import frames, planning, q_learning, rmax
from .job import Entry, Job
from .timing import Timing, measure

JOBS = [*q_learning.JOBS, *rmax.JOBS, *planning.JOBS, *frames.JOBS]
COLUMNS = ("Work", "Ours", "Peer", "Peer's time", "Ratio", "Target", "Answers")
OUR_LIMIT = 120.0  # the first round may have to compile


def best_of_each_peer(job: Job, ours: Timing, limit: float) -> Iterator[tuple[Entry, Timing]]:
    """Settings that are quick but give another answer count only if none gives ours."""
    for _, entries in groupby(job.peers, lambda entry: entry.program):
        tried, patience = [], limit
        for entry in entries:
            timing = measure(entry, job.world, patience)
            tried.append((entry, timing))
            if timing.answer is not None and not differs(job, ours, timing):
                patience = min(patience, 1.2 * timing.seconds * entry.repeats)
        yield min(tried, key=lambda one: (differs(job, ours, one[1]), one[1].seconds))


def differs(job: Job, ours: Timing, theirs: Timing) -> bool:
    if job.difference is None or theirs.answer is None:
        return False
    return not job.difference(ours.answer, theirs.answer) <= job.tolerance


def cells(job: Job, ours: Timing, peer: Entry, theirs: Timing) -> list[str]:
    ratio, stopped = theirs.seconds / ours.seconds, theirs.answer is None
    over, target, answers = "over " if stopped else "", "", "stopped" if stopped else ""
    if peer.target:
        verdict = "met" if ratio >= peer.target else "unknown" if stopped else "**missed**"
        target = f"{peer.target:g}×: {verdict}"
    elif job.budget:
        target = f"{duration(job.budget)}: {'met' if ours.seconds <= job.budget else '**missed**'}"
    if job.difference and not stopped:
        verdict = "**differ** by" if differs(job, ours, theirs) else "agree to"
        answers = f"{verdict} {job.difference(ours.answer, theirs.answer):.1g}"
    name = f"{peer.program} ({peer.settings})" if peer.settings else peer.program
    times = [duration(ours.seconds), name, over + duration(theirs.seconds)]
    return [job.title, *times, f"{over}{ratio:,.1f}×", target, answers]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def print_row(*row: str) -> None:
    print("|", " | ".join(row), "|", flush=True)


@click.command(epilog=f"Jobs: {', '.join(job.name for job in JOBS)}")
@click.argument("names", nargs=-1)
@click.option(
    "--limit",
    type=click.FloatRange(0, min_open=True),
    default=20.0,
    show_default=True,
    help="CPU seconds until a peer is stopped.",
)
def main(names: tuple[str, ...], limit: float) -> None:
    """Runs the jobs whose names start with any of NAMES, or all of them."""
    for name in names:
        if not any(job.name.startswith(name) for job in JOBS):
            raise click.UsageError(f"there is no job {name!r}: --help lists them")
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    disagreed = False
    for job in JOBS:
        if job.name.startswith(names or ""):
            ours = measure(job.ours, job.world, OUR_LIMIT)
            if ours.answer is None:
                raise SystemExit(f"mazebot did not finish {job.name} in {OUR_LIMIT:g} s")
            for peer, theirs in best_of_each_peer(job, ours, limit):
                print_row(*cells(job, ours, peer, theirs))
                disagreed |= differs(job, ours, theirs)
    raise SystemExit(int(disagreed))


if __name__ == "__main__":
    main()
