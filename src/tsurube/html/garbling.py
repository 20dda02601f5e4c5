"""Notice text that may have been read in the wrong encoding, so that the user can be told."""

import re
from typing import TYPE_CHECKING

from tsurube.html.encoding import guessed_encoding, is_utf_8
from tsurube.html.layout import text

if TYPE_CHECKING:
    from tsurube.html.tree import Tree

# About twenty Japanese words. With fewer bytes beyond ASCII, a guess is now and then wrong.
BYTES_TO_TELL = 100
# No language of western Europe has words like this, but Russian or Japanese read as Latin-1 does.
_FOREIGN_RUN = r"(?:[^\x00-\x7f\xa0]\S?){5}"
_DECLARATION = "meta[charset], meta[http-equiv][content*=charset i]"
_MISDECLARED = "but looks like"
# A site that cuts its snippets in the middle of a character loses up to this share of those
# beyond ASCII.
_CUT_SHORT = 0.05


def garbling(tree: "Tree") -> str | None:
    """Why a page's text may be garbled, and the remedy. What no reader sees doesn't count."""
    data, used = tree.data, (tree.document.encoding or "").lower()
    if isinstance(data, str) or data.isascii() or used.startswith("utf-16"):
        return None
    really_utf_8 = is_utf_8(data)
    if tree.is_json:  # It has no text of its own to look at, and should be UTF-8.
        is_sound = really_utf_8 or tree.declared not in (None, "utf-8", "UTF-8") or b"\0" in data
        return None if is_sound else _warning("it is JSON that is not in UTF-8")
    if really_utf_8 and used == "utf-8":
        return None
    is_trusted = tree.declared and not really_utf_8 and used != "windows-1252"
    if is_trusted and "\ufffd" not in tree.body.text:
        return None  # This spares most pages in an older encoding the walk for their visible text.
    shown = text(tree.body)
    if shown.isascii():
        return None
    if really_utf_8:
        cause = f"it declares the encoding {used}, {_MISDECLARED} UTF-8"
    elif "\ufffd" in shown:
        cause = f"some of it is not in the encoding {used}, and shows as \ufffd"
    elif not (tree.declared or tree.document.select_one(_DECLARATION)):
        if count_foreign(data) >= BYTES_TO_TELL:
            return None
        cause = f"it declares no encoding, and is too short to be sure that it is {used}"
    elif used == "windows-1252" and re.search(_FOREIGN_RUN, shown):
        # The guess would heed the page's own declaration, so it is shown no tags.
        likelier = guessed_encoding(data.replace(b"<", b" "))
        if likelier == used:
            return None
        cause = f"it declares the encoding {used}, {_MISDECLARED} {likelier}"
    else:
        return None
    return _warning(cause)


def is_garbled(shown: str, tree: "Tree") -> bool:
    """Whether some text from a page is surely garbled, and not only perhaps or in one place."""
    if shown.isascii() or isinstance(tree.data, str):
        return False
    if lost := shown.count("\ufffd"):
        foreign = len(shown) - len(shown.encode("ascii", "ignore"))
        return lost > _CUT_SHORT * foreign and bool(tree.garbled)
    if (tree.document.encoding or "").lower() == "utf-8":
        return False
    return _MISDECLARED in (tree.garbled or "")


def _warning(cause: str) -> str:
    return f"its text may be garbled: {cause}. Name the right one with --encoding NAME."


def count_foreign(data: bytes) -> int:
    """How many bytes are beyond ASCII."""
    return len(data.translate(None, bytes(range(0x80))))
