"""The options, and the order of the work."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from simulator.world.formats.files import write_atomically

from .. import options as shared
from ..agent_options import plugins_option, settings_option
from ..decorators import gathering, hiding, stacked
from ..extras import need_extra
from ..progress import progress_bar
from ..signals import ignoring_interrupts
from .recipe import NAME, arguments_in, is_recipe, record_of
from .request import Request, parse_sweep

if TYPE_CHECKING:
    from simulator.lab.experiments.ledger import Ledger
    from simulator.lab.experiments.plan import Experiment, Job

FORMATS = ("png", "svg", "pdf")
RESULTS = (
    "results.csv",
    "curves.csv",
    *(f"{figure}.{form}" for figure in ("curves", "heatmap") for form in FORMATS),
)

request_options = stacked(
    click.argument("mazes", nargs=-1, required=True, metavar="MAZE..."),
    click.option(
        "--agent",
        "agents",
        metavar="NAME[:KEY=VALUE,...]",
        multiple=True,
        help="Repeat for more. [default: q-learning and rmax]",
    ),
    settings_option,
    click.option(
        "--sweep",
        "sweeps",
        type=parse_sweep,
        metavar="KEY=V1,V2",
        multiple=True,
        help="Try each value of a setting, or of slip, reverse, stall, gamma or reward.",
    ),
    click.option(
        "--seeds",
        type=click.IntRange(1),
        metavar="N",
        default=10,
        help="From --seed. [default: 10]",
    ),
    shared.seed_option,
    shared.length_options,
    shared.world_options,
    gathering(Request, "request"),
)


def request_in(path: Path, plugins: Sequence[str]) -> Request:
    """The file is read as a command line, so the same checks apply."""

    def as_given(request: Request) -> None:
        found.append(request)

    found: list[Request] = []
    try:
        reader = click.command()(request_options(as_given))
        reader.invoke(reader.make_context(path.name, arguments_in(path, plugins)))
    except click.ClickException as error:
        raise click.UsageError(f"{path}: {error.format_message()}") from None
    return found[0]


@hiding(*shared.CONTINUOUS)
@click.command()
@request_options
@plugins_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="The folder for the results. [default: results]",
)
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="[default: every core]")
@click.option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option("--figures", type=click.Choice(FORMATS), default="png", help="Besides PNG.")
@shared.force_option
def compare(
    request: Request,
    plugins: tuple[str, ...],
    out: Path,
    jobs: int | None,
    cluster: str | None,
    figures: str,
    force: bool,
) -> None:
    """Run agents over many seeds, a million moves each unless told otherwise.

    In place of the mazes, give an experiment's TOML file. Interrupted, the same command goes on.
    """
    from simulator.lab.experiments.ledger import Ledger

    if cluster and jobs:
        raise click.UsageError("give --jobs or --cluster, not both")
    if cluster:
        need_extra("distributed", "dask[distributed]", "--cluster")
    if any(is_recipe(Path(maze)) for maze in request.mazes):
        if len(request.mazes) > 1:
            raise click.UsageError("give an experiment's file or mazes, not both")
        request = request_in(Path(request.mazes[0]), plugins).overlaid(request, typed_options())
    with redirect_stdout(sys.stderr):  # what a plug-in prints is not a result
        experiment = request.experiment()
    ledger, wanted, record = Ledger(out), experiment.jobs(), record_of(request, experiment)
    if not force:
        check_folder(out, ledger, wanted, record)
    for name in RESULTS if ledger.is_ours else ():
        (out / name).unlink(missing_ok=True)  # they would not be this experiment's
    out.mkdir(parents=True, exist_ok=True)
    ledger.keep_only(wanted)
    for name, data in record.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out / name, data)
    make_runs(wanted, ledger, jobs, cluster)
    report(experiment, ledger, out, {"png", figures})


def typed_options() -> set[str]:
    context = click.get_current_context()
    source = context.get_parameter_source
    return {name for name in context.params if source(name) is ParameterSource.COMMANDLINE}


def check_folder(
    out: Path, ledger: "Ledger", wanted: Mapping[str, "Job"], record: Mapping[str, bytes]
) -> None:
    if others := len(ledger.outcomes.keys() - wanted.keys()):
        raise click.UsageError(
            f"{out} holds {others:,} runs with other settings, or by other code (see its {NAME}). "
            "Choose another --out, or add --force to discard them"
        )
    for name in () if ledger.is_ours else (ledger.path.name, *RESULTS, *record):
        if (out / name).exists():
            raise click.UsageError(
                f"{out / name} holds something else: choose another --out, or add --force"
            )


def make_runs(
    wanted: Mapping[str, "Job"], ledger: "Ledger", jobs: int | None, cluster: str | None
) -> None:
    from simulator.lab.background import in_background
    from simulator.lab.experiments import workers

    missing = {key: job for key, job in wanted.items() if key not in ledger.outcomes}
    if ledger.outcomes:
        click.echo(f"{len(ledger.outcomes):,} of {len(wanted):,} runs are done already.", err=True)
    if not missing:
        return
    with ExitStack() as stack:
        if cluster:
            crew = stack.enter_context(workers.cluster(cluster))
        else:
            with ignoring_interrupts():  # which they inherit, while they start
                count = min(jobs or workers.cores(), len(missing))
                crew = stack.enter_context(workers.processes(count))
        in_background(lambda: import_module("matplotlib.figure"))  # while the workers start
        bar = stack.enter_context(progress_bar("runs"))
        task = bar.add_task("Learning", total=len(wanted), completed=len(ledger.outcomes))
        try:
            for _ in ledger.recording(crew.outcomes(missing)):
                bar.advance(task)
        except KeyboardInterrupt:
            kept = f"{len(ledger.outcomes):,} of {len(wanted):,} runs"
            click.echo(f"{kept} are kept. The same command goes on from them.", err=True)
            raise


def report(experiment: "Experiment", ledger: "Ledger", out: Path, formats: set[str]) -> None:
    from simulator.lab.experiments.figures import curves_figure, heat_figure
    from simulator.lab.experiments.results import grouped, write_tables
    from simulator.lab.files.exports import write_figure

    from .table import print_table

    groups = grouped(experiment, ledger.outcomes)
    write_tables(out, experiment, groups)
    print_table(groups)
    for name, draw in (("curves", curves_figure), ("heatmap", heat_figure)):
        if figure := draw(experiment, groups):
            for form in formats:
                write_figure(out / f"{name}.{form}", figure)
    written = [name for name in RESULTS if (out / name).exists()]
    click.echo(f"Wrote {', '.join(written)} and {NAME} in {out}.", err=True)
