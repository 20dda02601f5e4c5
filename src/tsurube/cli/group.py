"""The `tsurube` group. Each command is the `command` of the module with its name."""

import os
import sys
from importlib import import_module

import click

from tsurube import __version__
from tsurube.cli.terminal import FAILED, INTERRUPTED, USAGE, say
from tsurube.errors import TsurubeError, UsageError
from tsurube.option_names import on_command_line

COMMANDS = (
    "demo",
    "search",
    "harvest",
    "forms",
    "records",
    "discover",
    "unify",
    "add",
    "check",
    "crawl",
    "learn",
    "extract",
    "find",
    "serve",
    "mcp",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"tsurube.cli.{cmd_name}").command
        return command


@click.group(
    "tsurube",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="tsurube")
def commands() -> None:
    """Turn any site's search form into a typed API. Start with: tsurube demo"""


@on_command_line()
def run(arguments: list[str]) -> int:
    """Run a command and return its exit status. A command returns its own, or None for 0."""
    try:
        for argument in arguments:
            argument.encode()
    except UnicodeEncodeError:
        say("an argument is not in this terminal's encoding. Use a UTF-8 terminal.", "error")
        return USAGE
    try:
        with commands.make_context("tsurube", arguments) as context:
            status: int | None = commands.invoke(context)
        sys.stdout.flush()
        return status or 0
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except TsurubeError as error:
        say(str(error), "error")
        return USAGE if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()  # The reader, such as `head`, has what it wanted.
        return 0
    except OSError as error:
        _drop_output()
        say(f"{error.filename or 'cannot go on'}: {error.strerror or error}.", "error")
        return FAILED


def _drop_output() -> None:
    """Python flushes stdout once more as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
