"""The command line. It has no logic of its own: a command calls the library and prints.

- `group` finds the command and turns errors into exit statuses.
- Each command is the module with its name. `options` are those that several share.
- `results`, `bulk` and `form_table` print a search, a job on many pages, and a form.
- `cells` makes a row's cells, `output` and `table` write rows, and `terminal` writes messages.

Here are the savings at the start and the end that only a process of our own may make.
"""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    # Python gives None for a stream that the shell has closed, as with `2>&-`.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    if sys.stdout is None:
        sys.exit(f"error: standard output is closed. To discard it, send it to {os.devnull}.")
    ended_with: list[int] = []
    atexit.register(_skip_teardown, ended_with)  # The first to be registered is the last to run.
    # Imports make many objects and no garbage, and collecting among them is a tenth of start-up.
    gc.disable()
    from tsurube.cli.group import run

    gc.freeze()
    gc.set_threshold(150_000)  # More objects than any command's own imports make.
    gc.enable()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    ended_with.append(run(sys.argv[1:]))
    sys.exit(ended_with[0])


def _skip_teardown(ended_with: list[int]) -> None:
    """Python would go on to free every module and object one by one, a twentieth of a search.

    By now the command has closed its files, and the other exit handlers have run.
    """
    if ended_with:
        with suppress(OSError):  # The command has flushed its data, and reported a failure of that.
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(ended_with[0])
