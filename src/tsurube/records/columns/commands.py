"""Tell the words of a command, such as "Edit" or "Read more", from a value."""

from functools import lru_cache

from tsurube.safety import is_command
from tsurube.words import fold, vocabulary

_LONGEST = 40
_MOST_WORDS = 4


@lru_cache(512)
def is_control_text(text: str) -> bool:
    """Whether a link's or a button's words are a command, such as "Edit" or "Read more"."""
    if len(text) > _LONGEST or text.isdecimal():
        return False
    said = fold(text).strip(" .…»›>→[]()+▼▽!")
    if said in vocabulary("records")["more"] or said in vocabulary("columns")["command"]:
        return True
    if text.count(" ") < _MOST_WORDS and is_command(text):
        return True
    words = [word for word in text.split() if word not in ("|", "/", "·")]
    return len(words) > 1 and all(map(is_control_text, words))
