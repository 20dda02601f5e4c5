"""tsurube learn"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from tsurube.cli.bulk import PAGE_HELP, Problems, bulk_options, method_option, pages_argument
from tsurube.cli.options import format_option, pairs
from tsurube.cli.terminal import FAILED, PARTIAL, counted, plain, say

if TYPE_CHECKING:
    from tsurube.rules import Field
    from tsurube.wrappers import AttributeReport, Report, TemplateReport

_SAMPLE_LENGTH = 40
_FAILURES_EXPLAINED = 3
_GUESSES_NAMED = 10


@click.command("learn", epilog=PAGE_HELP)
@pages_argument
@click.option(
    "--dict",
    "dictionaries",
    multiple=True,
    callback=pairs,
    metavar="ATTRIBUTE=WORDS.txt",
    help="Some values of an attribute, one on each line, or a column of a --db database: "
    "books.db or books.db:COLUMN. May be repeated.",
)
@click.option(
    "--type",
    "types",
    multiple=True,
    callback=pairs,
    metavar="ATTRIBUTE=TYPE",
    help="Take candidates from a type: money, date or number. May be repeated.",
)
@click.option(
    "--stated",
    multiple=True,
    metavar="ATTRIBUTE",
    help="Learn it from the pages' own JSON-LD or microdata. May be repeated. "
    "With no --dict, --type or --stated, all that they state is learned.",
)
@click.option("--output", "-o", required=True, metavar="WRAPPERS.json", help="The file to write.")
@method_option
@click.option("--extend", is_flag=True, help="Use values found on one site as words for others.")
@click.option(
    "--save-words",
    multiple=True,
    callback=pairs,
    metavar="ATTRIBUTE=FILE",
    help="Write the word list with the values that were found. May be repeated.",
)
@format_option
@bulk_options
def command(
    pages: tuple[str, ...],
    dictionaries: list[tuple[str, str]],
    types: list[tuple[str, str]],
    save_words: list[tuple[str, str]],
    format: str | None,
    **options: Any,
) -> int:
    """Learn wrappers for many sites from a few known values, and report on each template."""
    from pathlib import Path

    from tsurube.batch.learning import check_inputs_survive, learn, learned_names
    from tsurube.batch.word_lists import words_from

    words: dict[str, list[str]] = {}
    for name, path in dictionaries:
        # The shell doesn't expand a tilde after "name=" in every case.
        found = words_from(Path(path).expanduser(), name, options.get("encoding"))
        words.setdefault(name, []).extend(found)
    saved = {name: Path(path).expanduser() for name, path in save_words}
    lists = [Path(path).expanduser() for _, path in dictionaries]
    check_inputs_survive(lists, options["output"], saved)
    problems = Problems()
    learned = learn(
        pages,
        words,
        types={name: kind.strip().lower() for name, kind in types},
        save_words=saved,
        **options,
        **problems.callbacks,
    )
    _print_report(learned.report, format)
    names, templates = learned.wrappers.attributes, learned.wrappers.templates
    failed = [name for name in names if name not in learned_names(learned)]
    for name in failed:
        say(f'learned no wrapper for "{name}": {_why(name, learned.report)}', "warning")
    guesses = [(t, a) for t in learned.report.templates for a in t.attributes if a.warning]
    for template, attribute in guesses[:_GUESSES_NAMED]:
        say(f'"{attribute.name}" on {template.name} is a guess. {attribute.warning}', "warning")
    if len(guesses) > _GUESSES_NAMED:
        say(f"the report has all {len(guesses):,} guesses.", "warning")
    if failed == names:
        say(f"learned nothing, so {options['output']} was not written.", "error")
        return FAILED
    say(
        f"wrote {options['output']}: wrappers for {sum(bool(t.wrappers) for t in templates):,} of "
        f"{counted(len(templates), 'template')}, from {counted(learned.report.pages, 'page')}."
    )
    return PARTIAL if failed or guesses else problems.status


def _why(name: str, report: "Report") -> str:
    failures = (a.failure for t in report.templates for a in t.attributes if a.name == name)
    return "\n".join(list(dict.fromkeys(filter(None, failures)))[:_FAILURES_EXPLAINED])


def _samples(attribute: "AttributeReport") -> str:
    cut = (f"{s[:_SAMPLE_LENGTH]}…" if len(s) > _SAMPLE_LENGTH else s for s in attribute.samples)
    return " | ".join(cut)


def _print_report(report: "Report", format: str | None) -> None:
    from tsurube.cli.output import Output, write

    with Output(format, _cells) as output:
        if output.format != "table":
            output.add(*report.templates)
            return
    for template in report.templates:
        write("".join(f"{plain(line)}\n" for line in _lines(template)).encode())


def _cells(template: "TemplateReport") -> Iterator[dict[str, str]]:
    for attribute in template.attributes:
        yield {
            "template": template.name,
            "pages": str(template.pages),
            "first page": template.sources[0],
            "attribute": attribute.name,
            "confidence": f"{attribute.confidence:.2f}",
            "wrappers": "\n".join(map(_rule, attribute.wrappers)),
            "samples": "\n".join(attribute.samples),
            "failure": attribute.failure or "",
            "warning": attribute.warning or "",
        }


def _lines(template: "TemplateReport") -> Iterator[str]:
    such_as = ", such as" if template.pages > 1 else ","
    yield f"{template.name}: {counted(template.pages, 'page')}{such_as} {template.sources[0]}"
    for attribute in template.attributes:
        if attribute.failure:
            yield f"  {attribute.name}: not learned: {attribute.failure}"
            continue
        yield f"  {attribute.name}: confidence {attribute.confidence:.2f}"
        yield from (f"    wrapper  {_rule(wrapper)}" for wrapper in attribute.wrappers)
        yield f"    values   {_samples(attribute)}"
        if attribute.warning:
            yield f"    a guess  {attribute.warning}"
    yield ""


def _rule(wrapper: "Field") -> str:
    from msgspec import json, to_builtins

    rest = {
        key: value for key, value in to_builtins(wrapper).items() if key not in ("name", "selector")
    }
    return "  ".join(
        [wrapper.selector, *(f"{k}={json.encode(v).decode()}" for k, v in rest.items())]
    )
