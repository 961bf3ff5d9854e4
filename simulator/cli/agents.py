"""mazebot agents"""

import click

from agents.catalogue import KINDS
from agents.parameters import AnyParameter

from .options import json_option
from .output import print_json


@click.command()
@json_option
def agents(as_json: bool) -> None:
    """List the agents and their settings."""
    if as_json:
        print_json(
            [
                {"name": kind.name, "family": kind.family, "summary": kind.summary}
                | {"parameters": [facts(parameter) for parameter in kind.parameters]}
                for kind in KINDS
            ]
        )
        return
    page = click.HelpFormatter(max_width=100)
    for kind in KINDS:
        with page.section(f"{kind.name} ({kind.family})"):
            page.write_text(kind.summary)
            page.write_paragraph()
            page.write_dl(
                (fact["name"], "{help} [{range}; default: {default}]".format_map(fact))
                for fact in map(facts, kind.parameters)
            )
    click.echo(page.getvalue(), nl=False)


def facts(parameter: AnyParameter) -> dict[str, str]:
    default = parameter.default_text or str(parameter.default).removesuffix(".0")
    return {
        "name": parameter.name,
        "help": parameter.help,
        "range": parameter.range_text,
        "default": default,
    }
