"""The parts of an address that tell one visitor from another, and not one page from another."""

import re
from collections.abc import Collection

# Java's and ASP.NET's sessions without cookies: `;jsessionid=…` and `/(S(…))/`.
_IN_PATH = r"(?i);(?:\w*sess\w*|sid)=[^/;#]*|/\((?:[a-z]\([\w-]+\))+\)(?=/)"
# The documented parameters of web frameworks and of advertisers' tracking.
_SURE_KEY = (
    r"(?i)phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|eccube|cfid|cftoken"
    r"|utm_\w+|gclid|fbclid|msclkid|yclid"
)
# `sid=12` is as likely a story or a shop, and `session=2024` a parliament's. The value decides.
_POSSIBLE_KEY = r"(?i)sid|\w*sess(?:ion)?_?(?:id|key|token)?"
_RANDOM_VALUE = r"(?=\D*\d)(?=[^A-Za-z]*[A-Za-z])[\w%-]{8,}|\d{12,}"


def without_marks(url: str, learned: Collection[str] = ()) -> str:
    """A URL without session ids and tracking. `learned` are a site's own keys for them."""
    address, hash_sign, fragment = url.partition("#")
    place, _, query = address.partition("?")
    place = re.sub(_IN_PATH, "", place)
    kept = [pair for pair in query.split("&") if pair and not _is_mark(pair, learned)]
    if kept:
        place += "?" + "&".join(kept)
    return place + hash_sign + fragment


def _is_mark(pair: str, learned: Collection[str]) -> bool:
    key, _, value = pair.partition("=")
    if key in learned or re.fullmatch(_SURE_KEY, key):
        return True
    return bool(re.fullmatch(_POSSIBLE_KEY, key) and re.fullmatch(_RANDOM_VALUE, value))
