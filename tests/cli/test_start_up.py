"""Start-up is most of a small job, so each command imports only what it needs."""

import shlex
import subprocess
import sys

import pytest

from tsurube.demo.server import serving
from tsurube.demo.shops import SHOPS

# Each of these takes a millisecond or more to import, and many take ten.
_NOT_FOR_A_SEARCH = """
    calendar csv difflib email hashlib html http.client importlib.metadata multiprocessing
    random shutil sqlite3 statistics tempfile urllib.request
    fastwarc filelock loky mcp playwright rich starlette tree_sitter turbohtml.clean xlsxwriter
    tsurube.batch tsurube.crawling tsurube.forms.paper tsurube.forms.scripts tsurube.serve
    tsurube.sites.version_1 tsurube.store tsurube.unify.fields tsurube.web.browser tsurube.wrappers
"""
_NOT_FOR_A_FILE = "asyncio pycurl socket ssl tsurube.searching"


def _imported(*arguments):
    script = "import sys, tsurube.cli.group as c; print(c.run(sys.argv[1:]), *sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    *rows, last = printed.splitlines()
    status, *modules = last.split()
    assert (status, bool(rows)) == ("0", True)
    return set(modules)


def test_a_plain_search_imports_nothing_heavy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with serving(SHOPS[0]()) as url:
        imported = _imported("search", url, "Soseki", "--all", "--delay", "0")
    unwanted = set(_NOT_FOR_A_SEARCH.split())
    if sys.platform != "linux":  # Elsewhere urllib is asked for the system's proxy.
        unwanted = {
            name for name in unwanted if name.partition(".")[0] not in sys.stdlib_module_names
        }
    assert imported & unwanted == set()


@pytest.mark.parametrize("command", ["forms", "records"])
def test_reading_one_file_imports_no_network(tmp_path, command):
    books = "".join(f"<li><a href='/{n}'>Book number {n}</a> by Soseki</li>" for n in range(9))
    (page := tmp_path / "page.html").write_text(f"<form><input name=q></form><ul>{books}</ul>")
    unwanted = {*_NOT_FOR_A_SEARCH.split(), *_NOT_FOR_A_FILE.split()}
    unwanted -= {"tsurube.batch", "tsurube.forms.paper"}
    assert _imported(command, str(page)) & unwanted == set()


def test_help_imports_no_inference():
    assert _imported("--help") & {"asyncio", "msgspec", "tsurube.html"} == set()


@pytest.mark.skipif(sys.platform != "linux", reason="It needs a POSIX shell and /dev/full.")
@pytest.mark.parametrize(("redirect", "status"), [("2>&-", 0), ("2>/dev/full", 0), (">&-", 1)])
def test_a_closed_or_full_stream_ends_in_no_traceback(redirect, status):
    with serving(SHOPS[0]()) as url:
        search = [sys.executable, "-m", "tsurube", "search", url, "Soseki", "--all", "-v"]
        command = f"{shlex.join(search)} --delay 0 {redirect}"
        ran = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert ran.returncode == status
    if status:
        assert ran.stderr.startswith("error: standard output is closed.")
    else:
        assert len(ran.stdout.splitlines()) == 7
