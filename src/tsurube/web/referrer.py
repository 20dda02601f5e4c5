"""The Referer and Origin that a browser sends from a page, by the page's referrer policy."""

from tsurube.request import Request
from tsurube.web.address import origin_of
from tsurube.web.response import Response

# What is sent to the same origin, to another, and from https to http: the URL, its origin or none.
_POLICIES = {
    "strict-origin-when-cross-origin": "uo-",
    "no-referrer": "---",
    "no-referrer-when-downgrade": "uu-",
    "origin": "ooo",
    "origin-when-cross-origin": "uoo",
    "same-origin": "u--",
    "strict-origin": "oo-",
    "unsafe-url": "uuu",
}
# Browsers send only the origin of a longer URL.
_MAX_REFERER = 4096


def referrer_headers(page: Response, request: Request) -> dict[str, str]:
    source, target = origin_of(page.url), origin_of(request.url)
    downgrade = (source.scheme, target.scheme) == ("https", "http")
    sent = _policy(page)[0 if source == target else 2 if downgrade else 1]
    headers = {}
    if sent != "-":
        whole = sent == "u" and len(page.url) <= _MAX_REFERER
        headers["Referer"] = page.url if whole else f"{source}/"
    if request.method == "POST":
        headers["Origin"] = "null" if sent == "-" else str(source)
    return headers


def _policy(page: Response) -> str:
    stated = page.headers.get("Referrer-Policy", "").split(",")
    stated += [m.attr("content") or "" for m in page.tree.document.select("meta[name=referrer i]")]
    known = [_POLICIES[name] for text in stated if (name := text.strip().lower()) in _POLICIES]
    return known[-1] if known else _POLICIES["strict-origin-when-cross-origin"]
