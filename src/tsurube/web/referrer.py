"""The Referer and Origin that a browser sends from a page, by the page's referrer policy."""

from tsurube.request import Request
from tsurube.web.address import origin_of
from tsurube.web.response import Response

# What is sent to the same origin, to another, and from https to http: the URL, its origin or none.
_POLICIES = {
    "strict-origin-when-cross-origin": ("url", "origin", ""),
    "no-referrer": ("", "", ""),
    "no-referrer-when-downgrade": ("url", "url", ""),
    "origin": ("origin", "origin", "origin"),
    "origin-when-cross-origin": ("url", "origin", "origin"),
    "same-origin": ("url", "", ""),
    "strict-origin": ("origin", "origin", ""),
    "unsafe-url": ("url", "url", "url"),
}
# Browsers send only the origin of a longer URL.
_MAX_REFERER = 4096


def referrer_headers(page: Response, request: Request) -> dict[str, str]:
    source, target = origin_of(page.url), origin_of(request.url)
    downgrade = (source.scheme, target.scheme) == ("https", "http")
    to_itself, to_another, to_plain_http = _policy(page)
    if source == target:
        sent = to_itself
    elif downgrade:
        sent = to_plain_http
    else:
        sent = to_another
    headers = {}
    if sent:
        whole = sent == "url" and len(page.url) <= _MAX_REFERER
        headers["Referer"] = page.url if whole else f"{source}/"
    if request.method == "POST":
        headers["Origin"] = str(source) if sent else "null"
    return headers


def _policy(page: Response) -> tuple[str, str, str]:
    stated = page.headers.get("Referrer-Policy", "").split(",")
    stated += [m.attr("content") or "" for m in page.tree.document.select("meta[name=referrer i]")]
    known = [_POLICIES[name] for text in stated if (name := text.strip().lower()) in _POLICIES]
    return known[-1] if known else _POLICIES["strict-origin-when-cross-origin"]
