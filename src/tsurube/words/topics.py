"""Load the word lists of a topic, in all languages together."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import msgspec

from tsurube.words.matching import Words

_LANGUAGE = msgspec.json.Decoder(dict[str, list[str]])


@cache
def written_words(topic: str) -> dict[str, list[str]]:
    """The words for each meaning of a topic, as the files spell them."""
    merged: defaultdict[str, list[str]] = defaultdict(list)
    for path in sorted(Path(__file__).with_name(topic).glob("*.json"), key=str):
        for meaning, words in _LANGUAGE.decode(path.read_bytes()).items():
            merged[meaning] += words
    return dict(merged)


@cache
def vocabulary(topic: str) -> dict[str, Words]:
    """The words for each meaning of a topic, ready to be found in a text."""
    return {meaning: Words(words) for meaning, words in written_words(topic).items()}
