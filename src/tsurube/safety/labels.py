"""What the words on a link or a button tell it to do.

The lists in `words/safety/` grade verbs by how often they mean something else:

    leave     "Log out": ends the session, whatever stands around it
    destroy   "Delete", 削除: a command at either end of a short text ("Rechnung löschen")
    command   "Drop", 予約: a command alone or with a plain object, but not in "Drop earrings"
    change    "Archive", "Report": as often the name of a page as a command
"""

import re
from collections.abc import Sequence
from enum import Enum
from functools import cache, lru_cache
from itertools import filterfalse, islice

from tsurube.words import Words, fold, name_words, vocabulary

# "Cancel my reservation now" has four words. Japanese has about three characters for each.
_MAX_COMMAND_WORDS = 4
_CHARACTERS_IN_A_WORD = 3
# "You are signed in as alice. Log out" still logs out.
_MAX_LEAVING_WORDS = 8
# Past this many characters a text is prose, and only its start is read.
_MAX_LABEL = 120
# Names differ from record to record. "Enable" and "Disable" in turn do not differ this much.
_DISTINCT_SHARE = 0.6
# So wide a range takes long to compile, and ASCII texts never need it.
_UNSPACED = r"[\u0e00-\u0e7f\u2e80-\u9fff]"
_VERBS = ("destroy", "command")
_CROSSES = frozenset("x×✕✖✗✘❌⨯🗑✎✏🛒🚫⛔")


class Says(Enum):
    COMMAND = "a command: Delete invoice"
    PERHAPS_COMMAND = "a command or a name: Drop earrings"
    READ = "an invitation to read: View details"
    TITLE = "too long for a command: A history of the well bucket"
    UNKNOWN = "a few words that we don't know: Kokoro, Eyða"
    NUMBER = "a page's or a record's number"
    NOTHING = "no words"


@lru_cache(4096)
def read_label(label: str) -> Says:
    """What a text says, taken by itself."""
    text = letters(label)
    if label.strip(" \ufe0f[]()").lower() in _CROSSES:
        return Says.COMMAND
    if label.strip() in ("»", "›", "→", ">>"):
        return Says.READ
    if not text:
        return Says.NUMBER if any(map(str.isdigit, label)) else Says.NOTHING
    words = vocabulary("safety")
    if text in words["starts a search"] or text in words["read alone"]:
        return Says.READ
    if verdict := _as_command(text):
        return verdict
    if _length(text) > _MAX_COMMAND_WORDS:
        return Says.TITLE
    plain = _without_ending(text)
    # "More" invites to read, but in "Expunge more rows" it is not the verb.
    reads = _starts_with("read", text) or (not text.isascii() and _ends_with("read", plain))
    if not (reads or _ends_with("read noun", text)):
        return Says.UNKNOWN
    return Says.PERHAPS_COMMAND if words["not"].find(text) else Says.READ


def is_command(label: str) -> bool:
    """Whether a text is plainly a command, such as "Edit" or "Add to cart", and so no value."""
    return read_label(label) is Says.COMMAND


def is_perhaps_command(label: str) -> bool:
    """Whether a text is a command or may be one, as "Accept" and "Archive" may."""
    return read_label(label) in (Says.COMMAND, Says.PERHAPS_COMMAND)


@lru_cache(1024)
def button_changes(caption: str) -> bool:
    """Whether a button that speaks of searching does something else: "Search and replace".

    In "Search orders" and 予約を検索 the other verb is only what is searched for.
    """
    words, text = vocabulary("safety"), letters(caption.replace("&", " and ").replace("/", " and "))
    if text in words["starts a search"]:
        return False
    starts = [0, *(end for _, end in words["and"].spans(text))]
    clauses = [text[start:].lstrip() for start in starts]
    if not text.isascii() and re.search(_UNSPACED, text):
        return any(_ends_with(verb, _without_ending(text)) for verb in _VERBS)
    leads = any(_starts_with(verb, c) for c in clauses for verb in _VERBS)
    # "Archive search" may be the archive's search. "Find and archive" isn't, and nor are
    # "Watch this search" and "Order a search".
    goes_on = any(_starts_with("change", clause) for clause in clauses[1:])
    has_object = words["pointing"].find(text) or " from " in text or " a " in text
    acts_on_search = has_object and _starts_with("change", text)
    sets_alert = _ends_with("alert", text) and not _starts_with("read", text)
    return bool(leads or goes_on or acts_on_search or sets_alert or _ends_with("destroy", text))


def button_reads(caption: str) -> bool:
    """Whether a button starts by saying that it shows something: "Show this week's titles"."""
    text = letters(caption)
    if vocabulary("safety")["pointing"].find(text):
        return False  # "Show on my profile"
    return read_label(caption) is Says.READ or bool(_starts_with("read", text))


def are_names(labels: Sequence[str]) -> bool:
    """Whether the texts of one kind of link, one from each record, are the records' own names."""
    # More than half must be no command. Reading stops once that many are found.
    plain = filterfalse(is_perhaps_command, labels)
    if next(islice(plain, len(labels) // 2, None), None) is None:
        return False
    if all(map(_is_a_number, labels)):
        if len(labels) == 1:
            return " " in labels[0]  # The noun of "Case 17" says what a lone "17" doesn't.
        return len(set(labels)) > max(1, _DISTINCT_SHARE * len(labels))
    # "Eyða Kokoro" and "Eyða Botchan" are one verb with each record's name behind it.
    worded = {label: letters(label) for label in set(labels)}
    first_words = {words.partition(" ")[0] for words in worded.values()}
    if len(first_words) == 1 and "" not in first_words:
        return False
    # "Eyða 1" and "Eyða 2" are one command.
    distinct = {words or label for label, words in worded.items() if label}
    return len(distinct) > max(1, _DISTINCT_SHARE * len(labels))


def _is_a_number(label: str) -> bool:
    """A record's number, such as "R-100" or "Case 17", has no word that could be a verb."""
    words = [fold(word).strip(".:#") for word in label.split() if not any(map(str.isdigit, word))]
    is_plain = all(word in vocabulary("safety")["numbered"] for word in words)
    return is_plain and label.isascii() and len(words) < len(label.split())


def letters(label: str) -> str:
    """A text's words, folded, without digits or punctuation."""
    return " ".join(name_words(fold(label[:_MAX_LABEL])))


def _as_command(text: str) -> Says | None:
    if text.isascii() and not _all_verbs().spans(text):
        return None  # Most texts are names, which one search shows.
    words, length = vocabulary("safety"), _length(text)
    if length <= _MAX_LEAVING_WORDS and words["leave"].find(text):
        at_an_end = _starts_with("leave", text) or _ends_with("leave", text)
        return Says.COMMAND if at_an_end else Says.PERHAPS_COMMAND
    text = _without_ending(text)
    is_short = length <= _MAX_COMMAND_WORDS
    if _starts_with("destroy", text) or _ends_with("destroy", text):
        return Says.COMMAND if is_short else Says.PERHAPS_COMMAND
    verb = _starts_with("command", text) or _starts_with("change", text)
    if verb:
        rest = text.removeprefix(verb).split()
        # "Add to …" and "Mark as …" command whatever follows.
        is_plain = " " in verb or all(word in words["object"] for word in rest)
        is_sure = is_short and is_plain and (bool(rest) or verb in words["command"])
        points = bool(rest) and rest[0] in words["pointing"]  # "Archive these and go on"
        return Says.COMMAND if is_sure or points else Says.PERHAPS_COMMAND
    if not text.isascii() and _ends_with("command", text):
        return Says.COMMAND if is_short else Says.PERHAPS_COMMAND
    # "Click here to delete it" is a command, and "How to delete a branch" a title.
    if words["destroy"].find(text) and words["pointing"].find(text):
        return Says.PERHAPS_COMMAND
    return None


@cache
def _all_verbs() -> Words:
    words = vocabulary("safety")
    verbs = (word for key in ("leave", *_VERBS, "change") for word in words[key].words)
    return Words(verbs, are_folded=True)


def _starts_with(meaning: str, text: str) -> str | None:
    spans = vocabulary("safety")[meaning].spans(text)
    return text[: spans[0][1]] if spans and spans[0][0] == 0 else None


def _ends_with(meaning: str, text: str) -> bool:
    spans = vocabulary("safety")[meaning].spans(text)
    return bool(spans) and spans[-1][1] == len(text)


def _without_ending(text: str) -> str:
    """削除する is 削除."""
    spans = [] if text.isascii() else vocabulary("safety")["ending"].spans(text)
    return text[: spans[-1][0]] if spans and spans[-1][1] == len(text) else text


def _length(text: str) -> float:
    """About how many words a text has, in scripts with and without spaces."""
    spaced, unspaced = (text, 0) if text.isascii() else re.subn(_UNSPACED, " ", text)
    return len(spaced.split()) + unspaced / _CHARACTERS_IN_A_WORD
