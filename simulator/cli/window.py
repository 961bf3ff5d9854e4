import click


@click.command()
def watch() -> None: ...
@click.command()
def play() -> None: ...


WINDOW_COMMANDS = [watch, play]
