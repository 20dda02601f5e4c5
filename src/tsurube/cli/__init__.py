"""The command line, and the start-up savings that only a process of our own may make."""

import gc
import signal
import sys


def main() -> None:
    # Imports make many objects and no garbage, and collecting among them is a tenth of start-up.
    gc.disable()
    from tsurube.cli.group import run

    gc.freeze()
    gc.set_threshold(150_000)  # More objects than any command's own imports make.
    gc.enable()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run(sys.argv[1:])
    gc.freeze()  # Or Python would search everything for garbage as it exits.
    sys.exit(status)
