"""Bytes to text and back, by the Encoding Standard rather than by Python's codecs."""

import codecs
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from unicodedata import normalize

from turbohtml import parse
from turbohtml.detect import detect  # This also registers the `whatwg-*` codecs.

from tsurube.errors import UsageError

_JAPANESE = ("shift_jis", "euc-jp")
# The standard's encoders send these characters as others that its decoders do give.
_STAND_INS = {"¥": "\\", "‾": "~", "−": "－"}
# Python's names for encodings that the standard knows by another.
_ALIASES = {"cp932": "shift_jis", "cp949": "euc-kr", "cp950": "big5", "utf-8-sig": "utf-8"}
_ALIASES |= {"mac-roman": "macintosh", "iso2022_jp": "iso-2022-jp", "cp874": "windows-874"}


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text from the bytes of a file that doesn't state its encoding. The user may have."""
    name = overriding(encoding, data)
    codec = f"whatwg-{name}" if name else detect(data).codec
    return data.decode(codec or "utf-8", "replace").removeprefix("\ufeff")


def guessed_encoding(data: bytes) -> str:
    return (detect(data).encoding or "utf-8").lower()


def stated_charset(content_type: str) -> str | None:
    """The charset in a Content-Type header. Of several, browsers take the last."""
    charsets = re.findall(r"""(?i)charset\s*=\s*["']?([^\s;,"']+)""", content_type)
    return charsets[-1] if charsets else None


def named_encoding(label: str) -> str:
    """The standard's name for an encoding that a user named, as browsers or as Python name it."""
    try:
        python = codecs.lookup(label).name
    except (LookupError, ValueError):
        python = label
    spelled = python.replace("_", "-").replace("16-", "16")
    for known in (label, _ALIASES.get(python, spelled)):
        if output_encoding(known):
            return encoding_name(known).lower()
    raise UsageError(
        f'"{label}" is not an encoding that browsers know. Give one such as utf-8, windows-1252, '
        "shift_jis or euc-jp."
    )


def overriding(given: str | None, data: bytes, declared: str | None = None) -> str | None:
    """The encoding in which to read some bytes: the one that the user has `given`, if any.

    One job may read a list in Shift_JIS and pages in UTF-8, so what plainly is UTF-8 stays so.
    """
    if not given or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return declared
    name = named_encoding(given)
    if name.startswith(("utf-", "iso-2022")):  # The bytes of these can pass for UTF-8.
        return name
    if not data.isascii():
        return "utf-8" if is_utf_8(data) else name
    # The encoding of a page that is all ASCII matters only to its forms.
    in_page = re.search(rb"(?i)charset\W*([\w-]+)", data[:1024])
    stated = declared or (in_page[1].decode() if in_page else None)
    return "utf-8" if stated and output_encoding(stated) == "utf-8" else name


def is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def encoding_name(label: str) -> str:
    """The standard's own spelling of an encoding's name."""
    return parse(b"", encoding=label).encoding or ""


@lru_cache(maxsize=256)
def output_encoding(label: str) -> str | None:
    """The standard's name for the encoding in which a label sends text; None if unknown."""
    try:
        name = encoding_name(label).lower()
    except (LookupError, ValueError):
        return None
    return "utf-8" if name.startswith("utf-16") or name == "replacement" else name


def encode(text: str, encoding: str, unencodable: str = "&#{};") -> bytes:
    """Text as a browser sends it. A character that the encoding lacks fills `unencodable`."""
    name = output_encoding(encoding) or "utf-8"
    if name == "iso-2022-jp":
        return b"".join(_iso_2022_jp(text, unencodable))
    if name == "utf-8" or text.isascii():
        # Lone surrogates become U+FFFD, as in any browser string that leaves the page.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
    if name == "gb18030":
        return text.encode(name, "replace")
    return b"".join(_bytes_of(c, name) or unencodable.format(ord(c)).encode() for c in text)


def missing_characters(text: str, encoding: str) -> str:
    """The characters of a text that an encoding cannot carry."""
    return "".join(c for c in dict.fromkeys(text) if encode(c, encoding, "") == b"")


def _bytes_of(character: str, name: str) -> bytes | None:
    if name in _JAPANESE:
        character = _STAND_INS.get(character, character)
    if character.isascii():
        return character.encode()
    sequences, decoded = _repertoire(name)
    # Big5 alone prefers the last of two codes for a few box and numeral characters.
    find = decoded.rfind if name == "big5" and character in "═╞╡╪十卅" else decoded.find
    at = find(f"\n{character}\n")
    return sequences[decoded.count("\n", 0, at)] if at >= 0 and character != "\ufffd" else None


@cache
def _repertoire(name: str) -> tuple[list[bytes], str]:
    """Every byte sequence of an encoding and, a line each, what it decodes to."""
    leads = {
        # Shift_JIS holds some characters twice: the encoder skips NEC's copies and the user area.
        "shift_jis": [*range(0x81, 0xA0), *range(0xE0, 0xED), *range(0xFA, 0xFD)],
        "euc-jp": [0x8E, *range(0xA1, 0xFF)],
        "big5": range(0xA1, 0xFF),
        "gbk": range(0x81, 0xFF),
        "euc-kr": range(0x81, 0xFF),
    }.get(name, ())
    sequences = [bytes((byte,)) for byte in range(0x80, 0x100)]
    sequences += [bytes((lead, trail)) for lead in leads for trail in range(0x40, 0xFF)]
    return sequences, "\n" + codecs.decode(b"\n".join(sequences), f"whatwg-{name}") + "\n"


def _iso_2022_jp(text: str, unencodable: str) -> Iterator[bytes]:
    ascii_, roman, kanji = b"\x1b(B", b"\x1b(J", b"\x1b$B"
    state = ascii_
    for character in text:
        if "\uff61" <= character <= "\uff9f":  # There is no half-width katakana here.
            character = {"ﾞ": "゛", "ﾟ": "゜"}.get(character) or normalize("NFKC", character)
        if character in "\x0e\x0f\x1b":  # These would switch the reader to another character set.
            character = "\ufffd"
        code = _bytes_of(character, "euc-jp")
        if code is None:
            code = unencodable.format(ord(character)).encode()
        if character in "¥‾":
            wanted = roman
        elif code and code[0] > 0x7F:
            wanted, code = kanji, bytes(byte & 0x7F for byte in code)
        else:
            wanted = roman if state == roman and character not in "\\~" else ascii_
        if wanted != state:
            yield (state := wanted)
        yield code
    if state != ascii_:
        yield ascii_
