"""Load the word lists of a topic, in all languages together."""

import os
from collections import defaultdict
from functools import cache
from io import FileIO
from pathlib import Path

import msgspec

from tsurube.words.matching import Words

_LANGUAGE = msgspec.json.Decoder(dict[str, list[str]])


@cache
def written_words(topic: str) -> dict[str, list[str]]:
    """The words for each meaning of a topic, which the files spell as `fold` gives them."""
    merged: defaultdict[str, list[str]] = defaultdict(list)
    # A cold search reads some 300 of these small files, so a `Path` and a buffer for each add up.
    for entry in sorted(os.scandir(Path(__file__).with_name(topic)), key=lambda entry: entry.name):
        if entry.name.endswith(".json"):
            with FileIO(entry) as file:
                for meaning, words in _LANGUAGE.decode(file.readall()).items():
                    merged[meaning] += words
    return dict(merged)


@cache
def vocabulary(topic: str) -> dict[str, Words]:
    """The words for each meaning of a topic, ready to be found in a text."""
    lists = written_words(topic)
    return {meaning: Words(words, are_folded=True) for meaning, words in lists.items()}
