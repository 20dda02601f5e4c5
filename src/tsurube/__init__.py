"""Turn any site's search form into a typed API, with no per-site code and no LLM."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0.dev0"

# A name's module is imported on first use, so that `parse` doesn't pay for the network stack.
_MODULES = {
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
        "TsurubeError",
        "UsageError",
    ),
    "forms": ("Field", "Form"),
    "page": ("Page", "parse"),
    "records": ("Record",),
    "request": ("Request",),
    "sites.discovery": ("discover",),
    "sites.result": ("Result", "SiteStatus"),
    "sites.unifying": ("unify_forms",),
    "sites.upkeep": ("add", "check"),
    "sites.search": ("Results", "search"),
    "values": ("Money",),
}
__all__ = [name for names in _MODULES.values() for name in names]

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"tsurube.{module}"), name)
        raise AttributeError(f"module 'tsurube' has no attribute '{name}'")

    def __dir__():
        return __all__
