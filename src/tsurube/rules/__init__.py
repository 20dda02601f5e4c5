"""One rule for a site's records and for a wrapper alike, and what applying it means."""

from tsurube.rules.rule import Field, Rule

__all__ = ["Field", "Rule"]
