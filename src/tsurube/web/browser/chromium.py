"""Find the Chromium or Chrome that is already on this machine."""

import os
import shutil

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"$ProgramFiles\Google\Chrome\Application\chrome.exe",
    r"$LocalAppData\Google\Chrome\Application\chrome.exe",
)


def find_chromium() -> str | None:
    """The path in TSURUBE_CHROMIUM, or else that of the system's Chromium or Chrome."""
    found = (shutil.which(os.path.expandvars(command)) for command in _COMMANDS)
    return os.environ.get("TSURUBE_CHROMIUM") or next(filter(None, found), None)
