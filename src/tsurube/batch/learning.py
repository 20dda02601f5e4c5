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
from tsurube.batch.workers import map_tasks
from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, load_json, read_bytes, read_text, save_json, write_bytes
from tsurube.html import decode
from tsurube.wrappers import FORMAT, VERSION, Attribute, Learned, Wrappers, read_words
from tsurube.wrappers.grouping import see

Finder = Callable[[str], Iterable[str]]

# About twenty words. Up to ten in Shift_JIS are now and then taken for another encoding.
_BYTES_TO_TELL = 100
_SAVE_AS = "Save it as UTF-8 text or CSV, a word on each line."


def learn(
    pages: Pages,
    dictionaries: Mapping[str, StrPath | Iterable[str]] | None = None,
    *,
    types: Mapping[str, str] | None = None,
    finders: Mapping[str, Finder] | None = None,
    output: StrPath | None = None,
    method: Literal["default", "paper"] = "default",
    extend: bool = False,
    save_words: Mapping[str, StrPath] | None = None,
    **options: Unpack[Bulk],
) -> Learned:
    """Learn each attribute's wrappers on each template, and write them to `output`.

    A dictionary is a word list's path, or the words. A finder gives the candidates in a text.
    Nothing is written if nothing was learned; the report then says why.
    """
    words = {name: word_list(name, given) for name, given in (dictionaries or {}).items()}
    types, finders, save_words = types or {}, finders or {}, save_words or {}
    attributes = {
        name: Attribute(name, words.get(name, ()), types.get(name), finders.get(name))
        for name in (*words, *types, *finders)
    }
    if not attributes:
        raise UsageError("say what to learn: --dict ATTRIBUTE=WORDS.txt or --type ATTRIBUTE=TYPE.")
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


def word_list(name: str, given: StrPath | Iterable[str]) -> list[str]:
    """An attribute's words, from a file as people save one, or as they are."""
    if not isinstance(given, str | os.PathLike):
        return list(given)
    data = read_bytes(given)
    text = decode(data)
    if "\0" in text:
        raise InputError(f"{given} is not text, or is UTF-16 with no byte-order mark. {_SAVE_AS}")
    if _may_be_misread(data, text):
        raise InputError(f"{given} is not UTF-8, and too short to tell its encoding. {_SAVE_AS}")
    if not (words := read_words(text, name)):
        raise InputError(f'{given} has no words. Put a value of "{name}" on each line.')
    return words


def _may_be_misread(data: bytes, text: str) -> bool:
    """Whether a few bytes were read as an alphabet. 卵 in Shift_JIS is as good a Russian word."""
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    return len(text) == len(data) and len("".join(text.split())) / 3 < foreign < _BYTES_TO_TELL


def check_inputs_survive(
    inputs: Iterable[object], output: StrPath | None, save_words: Mapping[str, StrPath]
) -> None:
    """Refuse to write over an input, unless it is a plain list that only gains words."""
    paths = [Path(given) for given in inputs if isinstance(given, str | os.PathLike)]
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
        return load_json(path, Wrappers, name=FORMAT, version=VERSION)
    except InputError as error:
        raise InputError(f"{error} Or name a new file, so that this one is not lost.") from error


def _earlier_words(name: str, path: StrPath) -> list[str]:
    """The words that a list has now, and keeps. Any other file is refused."""
    if not _has_content(path):
        return []
    if not _is_plain_list(name, path):
        raise InputError(f"{path} holds more than a list of words. Name a new file.")
    return word_list(name, path)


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
    return lines <= {"", name, *word_list(name, path)}


def _lost(task: object) -> NoReturn:
    raise InputError("each worker that tried to learn a site died. Give the workers more memory.")


def _check_writable(path: StrPath) -> None:
    """Better now than after an hour's learning."""
    target = Path(path).resolve()
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {path}. Name a file in a folder that you can write in.")
