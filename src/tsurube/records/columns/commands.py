"""Tell the words of a command, such as "Edit" or "Read more", from a value."""

from functools import lru_cache

from tsurube.patterns import pattern
from tsurube.safety import is_command
from tsurube.words import common_start, fold, vocabulary

_LONGEST = 40
_MOST_WORDS = 4
# "PDF (27 KB)" is as good as "Download".
_FORMATS = ("PDF", "HTML", "XML", "CSV", "EPUB", "DOC", "DOCX", "XLS", "XLSX", "ZIP")
# Where a command's own words end, in "More… (ref. 1035)" or "Details: Oak desk".
_END_OF_A_COMMAND = pattern(r"\.\.\.|[…(（\[:：»›#]| \d| [-–—] ")


@lru_cache(512)
def is_control_text(text: str) -> bool:
    """Whether a link's or a button's words are a command, such as "Edit" or "Read more"."""
    if len(text) > _LONGEST or text.isdecimal():
        return False
    if _is_listed(text):
        return True
    if text.count(" ") < _MOST_WORDS and is_command(text):
        return True
    words = [word for word in text.split() if word not in ("|", "/", "·")]
    return len(words) > 1 and all(map(is_control_text, words))


def open_with_a_command(texts: list[str]) -> bool:
    """Whether some links all begin with one command, and then say which record it is for."""
    opening = _END_OF_A_COMMAND.split(texts[0], 1)[0]
    if opening.strip() in _FORMATS:
        return all(text.startswith(opening) for text in texts)
    if len(texts) > 1 and not _is_listed(opening):
        # "Read more about Oak desk". One word alone, as in "View of Delft", may be the query.
        words = common_start(texts).split(" ")[:-1]
        phrases = (" ".join(words[:count]) for count in range(2, len(words) + 1))
        return any(map(_is_listed, phrases))
    return _is_listed(opening) and all(text.startswith(opening) for text in texts)


def _is_listed(text: str) -> bool:
    said = fold(text).strip(" .…»›>→[]()+▼▽!")
    return said in vocabulary("records")["more"] or said in vocabulary("columns")["command"]
