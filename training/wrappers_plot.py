"""Plot accuracy against the dictionary's size: python -m training.wrappers_plot CORPUS OUT.svg

Both methods run on every fourth site of recipes-en, the default one with held-out models.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.wrappers import counts, learn_task
from training.wrappers_cases import Corpus

SIZES = (1, 2, 3, 5, 10, 20, 30, 40)
COLOURS = {"default": "#0b62a4", "paper": "#c2571a"}
MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
PANEL, WIDTH, HEIGHT, LEFT, TOP = 280, 220, 200, 44, 34

Curves = dict[tuple[str, str], list[float]]


def measure(corpus: Corpus) -> tuple[Curves, int]:
    tasks = [task for task in corpus.tasks if task["set"] == "recipes-en"][::4]
    curves: Curves = {}
    for method in COLOURS:
        for size in SIZES:
            found = [counts(corpus, t, learn_task(corpus, t, size, method)) for t in tasks]
            for name in MEASURES:
                mean = fmean(getattr(one, name) for one in found)
                curves.setdefault((method, name), []).append(mean)
    return curves, len(tasks)


def draw(curves: Curves, sites: int) -> Iterator[str]:
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {3 * PANEL} 310"'
    yield ' font-family="sans-serif" font-size="12" text-anchor="middle">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    for at, (name, title) in enumerate(MEASURES.items()):
        yield f'<g transform="translate({LEFT + at * PANEL} {TOP})">'
        yield f'<text x="{WIDTH / 2}" y="-14" font-weight="bold">{title}</text>'
        for level in (0, 0.25, 0.5, 0.75, 1):
            yield f'<path d="M0 {_y(level)}H{WIDTH}" stroke="#ddd"/>'
            yield f'<text x="-20" y="{_y(level) + 4}">{level:.2f}</text>'
        for size in (1, 10, 20, 30, 40):
            yield f'<text x="{_x(size)}" y="{HEIGHT + 18}">{size}</text>'
        for method, colour in COLOURS.items():
            points = list(zip(map(_x, SIZES), map(_y, curves[method, name]), strict=True))
            line = " ".join(f"{x},{y}" for x, y in points)
            yield f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>'
            yield from (f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points)
            x, y = points[-2]
            yield f'<text x="{x}" y="{y + (20 if y < 30 else -10)}" fill="{colour}">{method}</text>'
        yield "</g>"
    yield f'<text x="{1.5 * PANEL}" y="285">Words in the dictionary (means over {sites} English'
    yield " recipe sites with two or three pages each; no answer counts as 0)</text></svg>"


def _x(size: int) -> float:
    return round(WIDTH * size / SIZES[-1], 1)


def _y(level: float) -> float:
    return round(HEIGHT * (1 - level), 1)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    Path(sys.argv[2]).write_text("\n".join(draw(*measure(Corpus(Path(sys.argv[1]))))) + "\n")
