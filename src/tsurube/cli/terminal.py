"""Notes, errors and progress on stderr, and the exit statuses."""

import os
import re
import sys
import time
from contextlib import suppress

import click

FAILED, USAGE, PARTIAL, INTERRUPTED = 1, 2, 3, 130

_COLOURS = {"error": "red", "warning": "yellow"}
# Escape codes, other controls, and the marks that reverse the direction of the rest of a line.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
# A run that ends sooner needs no progress line, and one that changes faster can't be read.
_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1

_next_draw = time.monotonic() + _QUIET_SECONDS
_drawn = False


def plain(text: str) -> str:
    """A site's text with nothing in it that a terminal would act on."""
    return text if text.isprintable() else re.sub(_CONTROLS, "\ufffd", text.replace("\r\n", "\n"))


def say(message: str, kind: str = "") -> None:
    """Write a line to stderr. `kind` is "error", "warning", "note" or nothing."""
    clear_progress()
    prefix = f"{kind}: " if kind else ""
    first, *rest = plain(message).split("\n")
    lines = [first, *(" " * len(prefix) + line.lstrip() if kind else line for line in rest)]
    coloured = prefix and not os.environ.get("NO_COLOR")
    styled = click.style(prefix, fg=_COLOURS.get(kind), bold=True) if coloured else prefix
    with suppress(OSError):  # A log on a full disk must not stop the job, or change its status.
        click.echo(styled + "\n".join(lines), err=True)


def progress(message: str) -> None:
    """Show how far a long run has come, on one line of a terminal."""
    global _next_draw, _drawn
    if time.monotonic() >= _next_draw and sys.stderr.isatty():
        from rich.cells import set_cell_size

        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        sys.stderr.write(f"\r{set_cell_size(plain(message), width - 1).rstrip()}\x1b[K")
        sys.stderr.flush()
        _next_draw, _drawn = time.monotonic() + _REDRAW_SECONDS, True


def clear_progress() -> None:
    global _drawn
    if _drawn:
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()
        _drawn = False


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def exit_status(succeeded: list[bool]) -> int:
    """The status of a job whose parts each succeeded or not."""
    if all(succeeded):
        return 0
    return PARTIAL if any(succeeded) else FAILED
