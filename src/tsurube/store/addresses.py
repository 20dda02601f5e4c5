"""Tell the parts of a record's address that name the record from those that name the visit."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from tsurube.patterns import pattern
from tsurube.visitor_marks import without_marks

# Beside a session's id: what signs an address, defeats a cache, or repeats the search.
_OF_THE_VISIT = pattern(
    r"(?i).*(?:token|csrf|xsrf|nonce|signature)|x-amz-.*"
    r"|sig|expires|_|ts|timestamp|rnd|rand|qid|search_?id|query_?id"
    r"|q|query|keywords?|search|hl|highlight|back|referr?er|return_?(?:to|url)?"
)
_TOKEN = pattern(r"(?=\D*\d)(?=[^A-Za-z]*[A-Za-z])[A-Za-z\d+/=]{16,}|[\da-f-]{36}|1\d{9}(?:\d{3})?")
PATH = "/"


@lru_cache(4096)
def parts_of(url: str) -> dict[str, str]:
    """The path as `/`, its steps from the last as `/1`, `/2`…, and each parameter by its name.

    Parameters that are named like a session's, a signature's or the query's are left out.
    """
    split = urlsplit(without_marks(url))
    steps = [step for step in split.path.split("/") if step]
    parts = {PATH: split.netloc + split.path}
    parts |= {f"/{at}": step for at, step in enumerate(reversed(steps), 1)}
    if split.fragment:
        parts["#"] = split.fragment
    pairs = parse_qsl(split.query, keep_blank_values=True, errors="surrogateescape")
    return parts | {f"?{name}": value for name, value in pairs if not _is_of_visit(name, value)}


def _is_of_visit(name: str, value: str) -> bool:
    # A site that cannot rewrite its addresses gives the page's path as `?q=node/12`.
    is_path = name == "q" and re.fullmatch(r"[\w-]+(?:/[\w.-]+)+", value)
    return bool(_OF_THE_VISIT.fullmatch(name)) and not is_path


def is_token(value: str) -> bool:
    """Whether a text looks made by a machine: a long jumble of letters and digits, or a clock."""
    return len(value) >= 10 and _TOKEN.fullmatch(value) is not None


def lasting(url: str, tokens: set[str] | None = None) -> str:
    """An address less what changes from visit to visit: these tokens, or else all of them."""
    parts = parts_of(url)

    def lasts(value: str) -> bool:
        return not is_token(value) if tokens is None else value not in tokens

    path = "/".join(filter(lasts, parts[PATH].split("/")))
    asked = sorted(f"{n}={v}" for n, v in parts.items() if n[0] in "?#" and lasts(v))
    return path + "".join(asked)
