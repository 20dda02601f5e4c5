"""Score everything once, and compare with the figures from before a change.

    python -m benchmarks.yardstick DATA --save before.json
    python -m benchmarks.yardstick DATA --against before.json [AREA]...

It uses only documented calls and commands, so the same file measures an older release: run it with
that release's Python. The models are the shipped ones, which were trained on these pages. So its
figures tell whether a change did harm, and not how well tsurube does on a new site; for that, see
the cross-validated figures of `python -m benchmarks`.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tsurube
from benchmarks.harness import TSURUBE, read_jsonl, score, scratch, unpacked
from benchmarks.submit import predicted_request

# A share may move this far before it counts. A count may not fall at all.
TOLERANCE = 0.01
RECIPE_WORDS = 40

Figures = Iterator[tuple[str, float]]
"""Each figure's name and value. More is always better."""


def submit(data: Path) -> Figures:
    corpus = data / "corpus/submit"
    cases = read_jsonl(corpus / "cases.jsonl")
    pages = (case | {"data": (corpus / case["page"]).read_bytes()} for case in cases)
    yield "right", score(corpus, map(predicted_request, pages))["right"]


def forms(data: Path) -> Figures:
    for name, corpus in _parts(data / "corpus/forms"):
        scores = score(corpus, _rows("forms", unpacked(corpus) / "pages"))
        for path, value in _leaves(scores):
            if path.endswith(("accuracy", "f1")):
                yield f"{name}{path}", value


def records(data: Path) -> Figures:
    for name, corpus in _parts(data / "corpus/records"):
        predictions = [_records_on(corpus, gold) for gold in read_jsonl(corpus / "gold.jsonl")]
        for path, value in _leaves(score(corpus, predictions)):
            if path.endswith(("accuracy", "f1", "exact", "alignment")) and " " not in path:
                yield f"{name}{path}", value


def matching(data: Path) -> Figures:
    corpus, folder = data / "corpus/matching", scratch("unified")
    folder.mkdir(exist_ok=True)
    for group in (corpus / "groups").iterdir():
        (folder / group.name).write_text("\n".join(map(json.dumps, _rows("unify", group))))
    yield "macro_f1", _totals(sys.executable, corpus / "score.py", corpus, folder)["macro_f1"]


def values(data: Path) -> Figures:
    for _, corpus in _parts(data / "corpus/values"):
        found: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for task in read_jsonl(corpus / "tasks.jsonl"):
            for source, texts in _extracted(corpus, task):
                found[source][task["attribute"]] = texts
        scores = score(corpus, ({"source": page, "values": own} for page, own in found.items()))
        yield from ((path, value) for path, value in _leaves(scores) if path.endswith(" f1"))


def replay(data: Path) -> Figures:
    corpus = data / "corpus/replay"
    command = (corpus / "replay.py", corpus / "cases.jsonl", "--run", f"{TSURUBE} search")
    totals = _totals(sys.executable, *command)
    yield "right", totals["right"]
    yield "not silently wrong", totals["cases"] - totals["silently wrong"]


def faults(data: Path) -> Figures:
    for area, (right, _) in _totals(sys.executable, data / "faults/run.py")["by_area"].items():
        yield area, right


def sites(data: Path) -> Figures:
    """The applications must be running."""
    check = (data / "sites/check.py", data / "sites/queries.jsonl", "--run", TSURUBE)
    totals = _totals(*check, "--timeout", "120", "--", "--delay", "0")
    yield "exact", totals["exact"]
    yield "fields_exact", totals["fields_exact"]
    verified = subprocess.run([data / "sites/sites", "verify"], stdout=subprocess.DEVNULL)
    yield "data unchanged", int(verified.returncode == 0)


AREAS: dict[str, Callable[[Path], Figures]] = {
    area.__name__: area
    for area in (submit, forms, records, matching, values, replay, faults, sites)
}


def _parts(corpus: Path) -> list[tuple[str, Path]]:
    return [("", corpus), ("more ", corpus / "more")]


def _records_on(corpus: Path, gold: Any) -> dict[str, Any]:
    page = tsurube.parse((unpacked(corpus) / gold["source"]).read_bytes(), gold["url"])
    keys, following = ("text", "title", "url", "fields"), page.next_page
    return {
        "source": gold["source"],
        "records": [{key: getattr(record, key) for key in keys} for record in page.records],
        "next": following.url if following and following.method == "GET" else None,
    }


def _extracted(corpus: Path, task: Any) -> Iterator[tuple[str, list[str]]]:
    """Each page's values, by wrappers learned from the task's own pages."""
    words = (corpus / task["dictionary"]).read_text().splitlines()
    words = words[:RECIPE_WORDS] if task["vertical"] == "recipe" else words
    name, pages = task["attribute"], [str(unpacked(corpus) / page) for page in task["pages"]]
    try:
        learned = tsurube.learn(pages, {name: words}, workers=1)
        rows = list(tsurube.extract(learned.wrappers, pages, workers=1))
    except tsurube.TsurubeError:
        return  # A refusal scores nothing.
    for row in rows:
        yield os.path.relpath(row.source, unpacked(corpus)), row.values.get(name, [])


def _run(*command: object) -> str:
    """What a command prints. A scorer exits with 1 when it has found something wrong."""
    env = os.environ | {"PATH": f"{Path(TSURUBE).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env).stdout


def _rows(*arguments: object) -> list[Any]:
    return [json.loads(line) for line in _run(TSURUBE, *arguments).split("\n") if line]


def _totals(*command: object) -> Any:
    """The JSON object with which a scorer ends."""
    printed = "\n" + _run(*command)
    return json.loads(printed[printed.rindex("\n{") :])


def _leaves(scores: Any, path: str = "") -> Figures:
    if isinstance(scores, dict):
        for key, value in scores.items():
            yield from _leaves(value, f"{path} {key}".strip())
    elif isinstance(scores, int | float):
        yield path, scores


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder with corpus/, faults/ and sites/")
    parser.add_argument("areas", nargs="*", help=f"any of: {', '.join(AREAS)}. Default: all")
    parser.add_argument("--save", type=Path, help="write the figures to this file")
    parser.add_argument("--against", type=Path, help="exit with 1 if a figure there has fallen")
    options = parser.parse_intermixed_args()
    if unknown := set(options.areas) - AREAS.keys():
        parser.error(f"there is no area {min(unknown)}. The areas: {', '.join(AREAS)}")
    before = json.loads(options.against.read_text()) if options.against else {}
    now, fallen = {}, []
    for area in options.areas or AREAS:
        for figure, value in AREAS[area](options.data.resolve()):
            now[name := f"{area}: {figure}"] = value
            change = value - before.get(name, value)
            if change < -TOLERANCE:
                fallen.append(name)
            moved = f"{change:+.3g}" if abs(change) >= TOLERANCE / 10 else ""
            print(f"{name:64} {value:8.3g} {moved}", flush=True)
    # A figure that is no longer measured must not pass for one that held.
    asked = tuple(f"{area}: " for area in options.areas or AREAS)
    fallen += [name for name in before if name.startswith(asked) and name not in now]
    if options.save:
        options.save.write_text(json.dumps(now, indent=1) + "\n")
    if fallen:
        print("Worse than before:", "; ".join(fallen))
    return bool(fallen)


if __name__ == "__main__":
    sys.exit(main())
