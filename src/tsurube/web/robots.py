"""robots.txt, as RFC 9309 says, with Crawl-delay."""

import re
import time
from typing import TYPE_CHECKING

from tsurube.errors import BlockedError
from tsurube.web.address import Origin
from tsurube.web.pace import MAX_WAIT

if TYPE_CHECKING:
    from protego import Protego

AGENT = "tsurube"
# The RFC asks that at least 500 KiB be read, and that a copy be kept at most a day.
MAX_ROBOTS_BYTES = 512 * 1024
_KEEP_SECONDS = 600
_MAX_KEPT = 1000

_WAY_OUT = "If you have the site's permission, pass --ignore-robots."


class Robots:
    """What one origin allows, from the status and body of its robots.txt."""

    def __init__(self, origin: Origin, status: int, body: bytes) -> None:
        if status >= 500 or status == 429:
            raise BlockedError(
                f"{origin}/robots.txt answers HTTP {status}, which forbids all fetching until it "
                f"answers properly. Try again later. {_WAY_OUT}"
            )
        self.origin, self.expires = origin, time.monotonic() + _KEEP_SECONDS
        if len(body) > MAX_ROBOTS_BYTES:  # Half a rule would cover more than the whole.
            body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        self._text = _strict(body.decode("utf-8-sig", "replace")) if 200 <= status < 300 else ""
        self._rules = _parse(self._text) if self._text else None

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps) if self._rules else []

    def allows(self, url: str) -> bool:
        return not self._rules or self._rules.can_fetch(url, AGENT)

    def check(self, url: str) -> float | None:
        """The Crawl-delay to keep before fetching a URL. Raises if the URL is disallowed."""
        if not self.allows(url):
            rule = self._rule_against(url)
            raise BlockedError(
                f'{self.origin}/robots.txt disallows {url} by the rule "{rule}". {_WAY_OUT}'
            )
        delay = self._rules.crawl_delay(AGENT) if self._rules else None
        if delay and delay > MAX_WAIT:
            raise BlockedError(
                f'{self.origin}/robots.txt says "Crawl-delay: {delay:g}", which is over the limit '
                f"of {MAX_WAIT:g} seconds. {_WAY_OUT}"
            )
        return delay if delay and delay > 0 else None

    def _rule_against(self, url: str) -> str:
        """The longest Disallow line that forbids the URL when it is the only rule in its group."""
        lines = self._text.splitlines()
        rules = {line for line in lines if line.lower().startswith("dis")}
        matching = [r for r in rules if not _parse(f"User-agent: *\n{r}").can_fetch(url, AGENT)]
        for rule in sorted(matching, key=len, reverse=True):
            alone = (line if line == rule or line not in rules else "Disallow:" for line in lines)
            if not _parse("\n".join(alone)).can_fetch(url, AGENT):
                return rule
        return "Disallow"


def _strict(text: str) -> str:
    """Unlike the RFC, Protego lets `tsu` speak for us, and `Allow: /index.html` open `/`."""

    def exact(line: re.Match[str]) -> str:
        return line[1] + (AGENT if line[2].lower() == AGENT else "other")

    text = "\n".join(line.partition("#")[0].strip() for line in text.splitlines())
    text = re.sub(r"(?im)^(user[- ]?agent[ \t:]+)([\w-]+)\S*", exact, text)
    return re.sub(r"(?im)^allow\b.*/index\.html$", r"\g<0>*", text)


_kept: dict[Origin, Robots] = {}


def remembered(origin: Origin) -> Robots | None:
    robots = _kept.get(origin)
    return robots if robots and robots.expires > time.monotonic() else None


def remember(robots: Robots) -> Robots:
    if len(_kept) >= _MAX_KEPT:
        _kept.clear()
    _kept[robots.origin] = robots
    return robots


def _parse(text: str) -> "Protego":
    from protego import Protego  # Many sites have no robots.txt, and the import costs 20 ms.

    return Protego.parse(text)
