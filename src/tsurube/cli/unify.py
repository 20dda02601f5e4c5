"""tsurube unify"""

import click

from tsurube.cli.options import format_option


@click.command("unify")
@click.argument("path", metavar="FORMS.jsonl")
@format_option
def command(path: str, format: str | None) -> None:
    """Group the fields that mean the same, in what `forms` printed."""
    from tsurube.cli.output import Output
    from tsurube.sites.unify_forms import unify_forms
    from tsurube.unify import Unified

    def cells(field: Unified) -> list[dict[str, str]]:
        return [
            {"name": field.name, "source": m.source, "index": str(m.index), "control": m.name}
            for m in field.members
        ]

    with Output(format, cells) as output:
        output.add(*unify_forms(path))
