"""Print the command reference, docs/commands.md, from the commands' own help."""

import click

from tsurube.cli.group import commands


def reference() -> str:
    root = click.Context(
        commands, info_name="tsurube", terminal_width=96, **commands.context_settings
    )
    parts = ["# Commands\n\nGenerated from `tsurube COMMAND --help` by `make docs`."]
    for name in commands.list_commands(root):
        context = click.Context(commands.get_command(root, name), root, name, terminal_width=96)
        parts.append(f"## {name}\n\n```text\n{context.get_help()}\n```")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
