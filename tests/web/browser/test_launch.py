"""Starting and stopping Chromium, each time in a process of its own."""

import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")


def start(site, *, before="", **environment):
    code = f"{before}\nfrom tsurube.cli import main\nmain()"
    return subprocess.Popen(
        [sys.executable, "-c", code, "search", site, "garden", "--browser", "--delay", "0"],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def processes(folder):
    """Chromium's processes name its profile, which is in the folder for temporary files."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [path] * (folder.name.encode() in path.read_bytes())
    return found


@pytest.fixture
def folder(tmp_path_factory):
    # Chromium puts a socket there, whose path must be short.
    return tmp_path_factory.mktemp(uuid.uuid4().hex[:8])


@pytest.mark.parametrize("interrupted", [False, True])
def test_nothing_is_left_behind(library, folder, interrupted):
    asked, go_on = threading.Event(), threading.Event()
    script = """go.onclick = async () => {
      await fetch('/wait?q=' + q.value); out.innerHTML = list(hits(q.value)) }"""
    site = library.site(script, wait=lambda _: (asked.set(), go_on.wait(60), "")[-1])
    with start(site, TMPDIR=str(folder)) as process:
        assert asked.wait(60)
        assert processes(folder)
        if interrupted:
            os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        else:
            go_on.set()
        out, err = process.communicate(timeout=60)
        go_on.set()
    expected = (130, 0, "interrupted") if interrupted else (0, 12, "")
    assert (process.returncode, len(out.splitlines()), err.strip()) == expected
    for _ in range(50):
        time.sleep(0.1 * bool(processes(folder)))
    assert not processes(folder)
    assert not list(folder.glob("playwright*"))


def test_a_missing_browser_gets_the_command_that_installs_it(library):
    process = start(library.site(""), TSURUBE_CHROMIUM="/nowhere/chromium")
    assert "-m playwright install" in process.communicate()[1]
    assert process.returncode == 1


def test_a_missing_playwright_gets_the_command_that_installs_it(serve):
    process = start(serve({}), before="import sys; sys.modules['playwright'] = None")
    assert 'pip install "tsurube[browser]"' in process.communicate()[1]
    assert process.returncode == 1
