"""mazebot lesson"""

import click

from .view import View, view_options


@click.command()
@click.argument("name", metavar="[NAME|FILE]", required=False)
@view_options
def lesson(name: str | None, view: View) -> None:
    """Open a lesson, or list them."""
    from simulator.lab.lessons import all_lessons, load_lesson
    from simulator.lab.session import Session

    if name is None:
        for each in all_lessons():
            click.echo(f"{each:<20}{load_lesson(each).title}")
        return
    chosen = load_lesson(name)
    view.show(Session.begin(chosen.world), lambda window: window.teaching.begin(chosen))
