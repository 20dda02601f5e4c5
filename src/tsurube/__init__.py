"""Turn any site's search form into a typed API, with no per-site code and no LLM."""

from importlib import import_module

__version__ = "0.1.0.dev0"

# A name's module is imported on first use, so that `parse` doesn't pay for the network stack.
# Type checkers read the same list in __init__.pyi.
_MODULES = {
    "crawling": ("crawl",),
    "crawling.run": ("Crawled",),
    "batch.extraction": ("extract",),
    "batch.forms": ("read_forms",),
    "batch.learning": ("learn",),
    "batch.records": ("NextPage", "PageRecord", "read_next_pages", "read_records"),
    "batch.shards": ("Problem",),
    "client": ("Client", "add", "check", "harvest", "search"),
    "errors": (
        "BlockedError",
        "ChangedError",
        "InputError",
        "LimitError",
        "NoFormError",
        "QueryError",
        "ScriptError",
        "SiteError",
        "SiteTimeoutError",
        "TooManyError",
        "TsurubeError",
        "UsageError",
    ),
    "forms": ("Field", "Form"),
    "harvesting.results": ("Harvest",),
    "page": ("Page", "parse"),
    "records": ("Record",),
    "request": ("Request",),
    "serve.app": ("create_app",),
    "serve.tools": ("mcp_server",),
    "sites.discover": ("Found", "discover"),
    "searching.events": ("Result", "SiteStatus", "Source"),
    "searching.site": ("Site",),
    "searching.results": ("Results",),
    "sites.unify_forms": ("unify_forms",),
    "sites.outcomes": ("Outcome",),
    "store": ("Extracted", "find"),
    "unify": ("Unified",),
    "values": ("Money", "Value"),
    "wrappers": ("Learned",),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"tsurube.{module}"), name)
    raise AttributeError(f"module 'tsurube' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
