"""The one way in which texts are tidied and compared."""

from unicodedata import normalize


def squeeze(raw: str) -> str:
    """Collapse white space."""
    return " ".join(raw.split())


def fold(raw: str) -> str:
    """The form in which texts are compared: case, width and spacing make no difference."""
    return squeeze(raw.lower() if raw.isascii() else normalize("NFKC", raw).casefold())
