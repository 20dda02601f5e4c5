"""Words of human languages: splitting text into them, finding them, and what they mean.

- `tokens` folds a text and splits it into words.
- `matching` finds known `Words` in a text, and `meanings` says what those of a label mean.
- `topics` loads the lists. They live in `TOPIC/LANGUAGE.json`, each a map from a meaning to words.
  The words are written folded, in lower case and with `ss` for `ß`, so that they are ready as read.
- `fields` is the one table of what a field, column or attribute may be called.
"""

from tsurube.words.fields import field_meaning, field_table, field_words
from tsurube.words.matching import Words
from tsurube.words.meanings import NOTHING, Meanings
from tsurube.words.tokens import (
    bare,
    common_start,
    fold,
    has_a_hump,
    name_parts,
    name_words,
    squeeze,
    stems,
    text_words,
    unaccented,
)
from tsurube.words.topics import vocabulary, written_words

__all__ = [
    "NOTHING",
    "Meanings",
    "Words",
    "bare",
    "common_start",
    "field_meaning",
    "field_table",
    "field_words",
    "fold",
    "has_a_hump",
    "name_parts",
    "name_words",
    "squeeze",
    "stems",
    "text_words",
    "unaccented",
    "vocabulary",
    "written_words",
]
