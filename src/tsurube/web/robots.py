"""robots.txt, as RFC 9309 says, with Crawl-delay."""

import re
import threading
import time
from urllib.parse import quote_from_bytes, unquote_to_bytes

import msgspec

from tsurube.errors import BlockedError
from tsurube.web.address import Origin
from tsurube.web.pace import MAX_WAIT

AGENT = "tsurube"
# The RFC asks that at least 500 KiB be read, and that a copy be kept at most a day.
MAX_ROBOTS_BYTES = 512 * 1024
_KEEP_SECONDS = 600
_MAX_KEPT = 1000

_WAY_OUT = "If you have the site's permission, pass --ignore-robots."
# A site that misspells a key or forgets the colon still means it.
_LINE = (
    r"(?i)(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>di[as]+ll?[oa]w)"
    r"|(?P<delay>crawl[- ]?delay)|(?P<sitemap>site[- ]?maps?))(?=[\s:])\s*:?"
)
# Escaping one of these changes an address's meaning, so `%2F` and `/` stay apart.
_SEPARATORS = r"([/?&=+;])"


class _Rule(msgspec.Struct, frozen=True):
    """`pieces` are the texts between a pattern's stars. It is `anchored` if it ends in `$`."""

    pieces: list[str]
    anchored: bool
    allows: bool
    line: str

    @property
    def rank(self) -> tuple[int, bool]:
        """The longest pattern wins, and of two as long the one that allows."""
        return len("*".join(self.pieces)) + self.anchored, self.allows

    def covers(self, target: str) -> bool:
        # No regular expression: one with many stars could take hours.
        first, *others = self.pieces
        if not target.startswith(first):
            return False
        at = len(first)
        for piece in others:
            if (found := target.find(piece, at)) < 0:
                return False
            at = found + len(piece)
        return not self.anchored or (target.endswith(others[-1]) if others else at == len(target))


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
        lines = _lines(body) if 200 <= status < 300 else []
        self.sitemaps = [value for key, value, _ in lines if key == "sitemap"]
        ours = _group_for_us(lines)
        rules = (_rule(*line) for line in ours if line[0] in ("allow", "disallow") and line[1])
        self._rules = sorted(rules, key=lambda rule: rule.rank, reverse=True)
        delays = (re.match(r"[0-9]*\.?[0-9]+", value) for key, value, _ in ours if key == "delay")
        self._delay = max((float(delay[0]) for delay in delays if delay), default=0)

    def allows(self, url: str) -> bool:
        return self._rule_against(url) is None

    def check(self, url: str) -> float | None:
        """The Crawl-delay to keep before fetching a URL. Raises if the URL is disallowed."""
        if rule := self._rule_against(url):
            raise BlockedError(
                f'{self.origin}/robots.txt disallows {url} by the rule "{rule.line}". {_WAY_OUT}'
            )
        if self._delay > MAX_WAIT:
            raise BlockedError(
                f'{self.origin}/robots.txt says "Crawl-delay: {self._delay:g}", which is over the '
                f"limit of {MAX_WAIT:g} seconds. {_WAY_OUT}"
            )
        return self._delay or None

    def _rule_against(self, url: str) -> _Rule | None:
        if not self._rules:
            return None
        target = _escaped_alike(_without_origin(url.partition("#")[0]))
        rule = next((rule for rule in self._rules if rule.covers(target)), None)
        return rule if rule and not rule.allows and target != "/robots.txt" else None


class RobotsCopies:
    """The robots.txt of the origins visited lately. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._copies: dict[Origin, Robots] = {}

    def get(self, origin: Origin) -> Robots | None:
        robots = self._copies.get(origin)
        return robots if robots and robots.expires > time.monotonic() else None

    def keep(self, robots: Robots) -> Robots:
        with self._lock:
            if len(self._copies) >= _MAX_KEPT:
                del self._copies[next(iter(self._copies))]
            self._copies[robots.origin] = robots
        return robots


_Line = tuple[str, str, str]


def _lines(body: bytes) -> list[_Line]:
    """The key, the value and the whole text of each line that says something."""
    texts = (line.partition(b"#")[0].decode("utf-8-sig", "replace") for line in body.splitlines())
    keyed = (re.match(_LINE, text.strip()) for text in texts)
    return [
        (key.lastgroup or "", key.string[key.end() :].strip(), key.string) for key in keyed if key
    ]


def _group_for_us(lines: list[_Line]) -> list[_Line]:
    """The lines of the groups that name us or, if none does, of those for every agent."""
    groups: dict[str, list[_Line]] = {}
    agents: set[str] = set()
    naming = False
    for line in lines:
        key, value, _ = line
        if key == "agent":
            if not naming:
                agents = set()
            name = re.split(r"[^\w*-]", value.lower())[0]
            if name in (AGENT, "*"):
                agents.add(name)
                groups.setdefault(name, [])
            naming = True
        elif key != "sitemap":
            naming = False
            for name in agents:
                groups[name].append(line)
    return groups.get(AGENT, groups.get("*", []))


def _rule(key: str, pattern: str, line: str) -> _Rule:
    pieces = _without_origin(pattern).removesuffix("$").split("*")
    return _Rule(list(map(_escaped_alike, pieces)), pattern.endswith("$"), key == "allow", line)


def _without_origin(url: str) -> str:
    return re.sub(r"^https?://[^/?]*/?", "/", url)


def _escaped_alike(text: str) -> str:
    """One spelling for the texts that mean the same in a URL, such as `é` and `%c3%a9`."""
    parts = re.split(_SEPARATORS, text)
    parts[::2] = [quote_from_bytes(unquote_to_bytes(part), "") for part in parts[::2]]
    return "".join(parts)
