"""Learn wrappers from PAGEs and word lists, and save them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal, NoReturn, Unpack

import msgspec

from tsurube import wrappers
from tsurube.batch.pages import Bulk, log_problem, map_pages
from tsurube.batch.shards import Problem
from tsurube.batch.sources import Pages
from tsurube.batch.word_lists import file_and_column, words_from
from tsurube.batch.workers import map_tasks
from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, read_text, save_json, write_bytes
from tsurube.tabular import word_list
from tsurube.wrappers import Attribute, Learned, Wrappers
from tsurube.wrappers.migration import load_wrappers
from tsurube.wrappers.templates import see

Finder = Callable[[str], Iterable[str]]


def learn(
    pages: Pages,
    dictionaries: Mapping[str, StrPath | Iterable[str]] | None = None,
    *,
    types: Mapping[str, str] | None = None,
    finders: Mapping[str, Finder] | None = None,
    stated: Iterable[str] = (),
    output: StrPath | None = None,
    method: Literal["default", "paper"] = "default",
    extend: bool = False,
    save_words: Mapping[str, StrPath] | None = None,
    **options: Unpack[Bulk],
) -> Learned:
    """Learn each attribute's wrappers on each template, and write them to `output`.

    A dictionary is the words, or the path of a word list or of a database (`books.db:COLUMN`).
    A finder gives the candidates in a text.
    `stated` names attributes that the pages give in JSON-LD or microdata, which need neither.
    With no attribute at all, every one that they give is learned.
    Nothing is written if nothing was learned; the report then says why.
    """
    encoding = options.get("encoding")
    words = {
        name: words_from(given, name, encoding) for name, given in (dictionaries or {}).items()
    }
    stated = [stated] if isinstance(stated, str) else list(stated)
    types, finders, save_words = types or {}, finders or {}, save_words or {}
    attributes = {
        name: Attribute(
            name, words.get(name, ()), types.get(name), finders.get(name), name in stated
        )
        for name in (*words, *types, *finders, *stated)
    }
    if unknown := save_words.keys() - attributes.keys():
        raise UsageError(
            f'"{min(unknown)}" has no words to save. Name one of: {", ".join(attributes)}'
        )
    for path in filter(None, (output, *save_words.values())):
        _check_writable(path)
    pages = [pages] if isinstance(pages, str | os.PathLike) else list(pages)
    check_inputs_survive([*pages, *(dictionaries or {}).values()], output, save_words)
    earlier = _earlier_wrappers(output)
    earlier_words = {name: _earlier_words(name, path) for name, path in save_words.items()}
    left_out: list[Problem] = []
    report = options.get("on_problem") or log_problem

    def leave_out(problem: Problem) -> None:
        left_out.append(problem)
        report(problem)

    options["on_problem"] = leave_out
    workers, cluster = options.get("workers"), options.get("cluster")
    learned = wrappers.learn(
        map_pages(pages, lambda source, tree: [(source, see(tree))], **options),
        list(attributes.values()),
        method=method,
        extend=extend,
        progress=options.get("progress"),
        spread=lambda function, tasks: map_tasks(function, tasks, _lost, workers, cluster),
    )
    # msgspec knows a default by identity, which a worker's strings have lost on the way.
    learned = msgspec.convert(msgspec.to_builtins(learned), Learned)
    if learned_names(learned):
        if output:
            if lost := _lost_wrappers(earlier, learned.wrappers, bool(left_out)):
                raise InputError(
                    f"{output} is unchanged, since it has wrappers that this run did not learn: "
                    f"{lost}. Run again when all pages can be read, or name a new file."
                )
            save_json(output, learned.wrappers)
        for name, path in save_words.items():
            every = dict.fromkeys(
                (*earlier_words[name], *attributes[name].words, *learned.words[name])
            )
            write_bytes(path, "".join(f"{word}\n" for word in every).encode())
    return learned


def learned_names(learned: Learned) -> set[str]:
    """The attributes for which some template gives values."""
    return {
        a.name for template in learned.report.templates for a in template.attributes if a.samples
    }


def check_inputs_survive(
    inputs: Iterable[object], output: StrPath | None, save_words: Mapping[str, StrPath]
) -> None:
    """Refuse to write over an input, unless it is a plain list that only gains words."""
    paths = [file_and_column(given)[0] for given in inputs if isinstance(given, str | os.PathLike)]
    for name, target in [(None, output), *save_words.items()]:
        if not target or not Path(target).is_file():
            continue
        is_input = any(os.path.exists(path) and path.samefile(target) for path in paths)  # noqa: PTH110 (A long URL makes Path.exists raise.)
        if is_input and not (name and _is_plain_list(name, target)):
            raise UsageError(f"{target} is an input, and would be written over. Name a new file.")


def _earlier_wrappers(path: StrPath | None) -> Wrappers:
    """What the output holds now. Only a wrapper file may be written over."""
    if not (path and _has_content(path)):
        return Wrappers()
    try:
        return load_wrappers(path)
    except InputError as error:
        raise InputError(f"{error} Or name a new file, so that this one is not lost.") from error


def _earlier_words(name: str, path: StrPath) -> list[str]:
    """The words that a list has now, and keeps. Any other file is refused."""
    if not _has_content(path):
        return []
    if not _is_plain_list(name, path):
        raise InputError(f"{path} holds more than a list of words. Name a new file.")
    return word_list(path, name)


def _has_content(path: StrPath) -> bool:
    return Path(path).is_file() and Path(path).stat().st_size > 0


def _lost_wrappers(old: Wrappers, new: Wrappers, pages_left_out: bool) -> str:
    """What was learned before and not now, though it was asked for: a site was down, perhaps.

    If every page was read, a site that is not among them was left out on purpose.
    """

    def covered(file: Wrappers) -> Counter[tuple[str, str]]:
        return Counter(
            (name, host)
            for template in file.templates
            for host in {signature.host for signature in template.signatures}
            for name in new.attributes
            if template.wrappers.get(name)
        )

    before, now = covered(old), covered(new)
    if pages_left_out:
        lost = list(before - now)
    else:
        hosts = {signature.host for t in new.templates for signature in t.signatures}
        lost = [(name, host) for name, host in before.keys() - now.keys() if host in hosts]
    return ", ".join(f'"{name}" on {host or "saved pages"}' for name, host in sorted(lost))


def _is_plain_list(name: str, path: StrPath) -> bool:
    lines = {line.strip() for line in read_text(path).splitlines()}
    return lines <= {"", name, *word_list(path, name)}


def _lost(task: object) -> NoReturn:
    raise InputError("each worker that tried to learn a site died. Give the workers more memory.")


def _check_writable(path: StrPath) -> None:
    """Better now than after an hour's learning."""
    target = Path(path).resolve()
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {path}. Name a file in a folder that you can write in.")
