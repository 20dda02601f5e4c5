"""Recorded searches of 25 real public sites.

Each is replayed on loopback, and is right if it exits 0 with exactly the expected records. Those
are model-labelled. The steps and protocols were built with these recordings in view, so expect less
on new sites. The recordings have no script files, so a site that needs its own cannot be right.
"""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import TSURUBE, Row


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "replay"
    command = [sys.executable, corpus / "replay.py", corpus / "cases.jsonl"]
    printed = subprocess.check_output([*command, "--run", f"{TSURUBE} search"])
    *cases, totals = map(json.loads, printed.splitlines())
    wrong = [case for case in cases if case["outcome"] != "right"]
    # The tool calls some of these "not decidable", where a probe went unanswered.
    silent = [case for case in wrong if case["exit"] == 0]
    return [
        Row("searches right", f"{totals['right']} of {totals['cases']}", "", "22"),
        Row("wrong, with exit status 0", str(len(silent)), "", "0"),
    ]
