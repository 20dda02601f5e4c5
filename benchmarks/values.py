"""Prices and dates.

Each text is typed alone, with no page or column to help it. The prices are the examples in the
tests of price-parser 0.4.0, by its authors. The dates are those of dateparser 1.5.1's
`test_dates_parsing` that show their year. Both come in those packages' source archives, which `pip
download --no-binary` fetches. A value counts as wrong wherever it differs from the peer's tests,
even where that reads `1 ¢` as 1. The peers were developed on these examples, and so was tsurube on
two thirds of them.
"""

import ast
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from benchmarks.harness import Row, cpu_ms, scratch
from tsurube.values import Money, parse_value, type_column


def tests_of(name: str, version: str, file: str) -> ast.AST:
    folder = scratch(name)
    fetching = "download", f"{name}=={version}", "--no-deps", "--no-binary", name, "-qd", folder
    subprocess.run([sys.executable, "-m", "pip", *fetching], check=True)
    with tarfile.open(next(folder.iterdir())) as archive:
        member = next(one for one in archive if one.name.endswith(f"/tests/{file}"))
        return ast.parse(archive.extractfile(member).read())


def calls(tree: ast.AST, name: str) -> Iterator[list[ast.expr]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
            yield node.args


def prices() -> Iterator[tuple[str, float | None]]:
    for given in calls(tests_of("price-parser", "0.4.0", "test_price_parsing.py"), "Example"):
        if all(isinstance(one, ast.Constant) for one in given) and given[1].value:
            yield given[1].value, given[4].value


def dates() -> Iterator[tuple[str, date]]:
    tree = tests_of("dateparser", "1.5.1", "test_date_parser.py")
    test = next(n for n in ast.walk(tree) if getattr(n, "name", "") == "test_dates_parsing")
    for text, moment, *_ in calls(test, "param"):
        day = date(*(part.value for part in moment.args[:3]))
        if str(day.year) in text.value:
            yield text.value, day


def run(shared: Path) -> Iterator[Row]:
    for name, examples in (("price", list(prices())), ("date", list(dates()))):
        typed = (parse_value(" ".join(text.split()), name) for text, _ in examples)
        values = [float(value.amount) if isinstance(value, Money) else value for value in typed]
        pairs = [(value, right) for value, (_, right) in zip(values, examples, strict=True)]
        right = sum(value == wanted for value, wanted in pairs if wanted is not None)
        wrong = sum(value != wanted for value, wanted in pairs if value is not None)
        count = sum(wanted is not None for _, wanted in pairs)
        yield Row(f"{count:,} {name}s: right; wrong", f"{right / count:.0%}; {wrong / count:.1%}")
    pages = [[f"${page + row}.99" for row in range(20)] for page in range(200)]
    settled = type_column(pages[0], "price")[0]
    each = cpu_ms(lambda texts: type_column(texts, "price", settled), pages) * 1000 / 20
    yield Row("CPU for a price, in a column whose type is settled", f"{each:.1f} µs")
