"""Libraries that are installed only on request."""

from importlib.util import find_spec

import click


def need_extra(module: str, package: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise click.ClickException(f'{purpose} needs {module}. Run: pip install "{package}"')
