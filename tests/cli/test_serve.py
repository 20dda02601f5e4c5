import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_demo_serves_until_it_is_stopped(stop):
    command = [sys.executable, "-m", "tsurube", "demo", "--serve"]
    environment = os.environ | {"BROWSER": "true"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            answer = httpx.get(f"{url}/api/search?q=Soseki", timeout=30).json()
        finally:
            server.send_signal(stop)
        rest = server.stderr.read()
    assert [site["status"] for site in answer["sites"]] == ["ok"] * 3
    assert (server.returncode, rest) == (0, "Ctrl-C stops the server.\n")


def test_an_address_that_others_can_reach_needs_a_token(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("TSURUBE_TOKEN", raising=False)
    ran = cli("serve", tmp_path / "sites.json", "--host", "0.0.0.0")
    assert ran.status == 2
    assert "TSURUBE_TOKEN" in ran.err


def test_a_port_in_use_is_a_clear_error(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("serve", tmp_path / "sites.json", "--port", taken.getsockname()[1])
    assert ran.status == 1
    assert "--port" in ran.err


def test_a_broken_site_file_stops_the_start(cli, tmp_path):
    (tmp_path / "sites.json").write_text("{")
    ran = cli("serve", tmp_path / "sites.json", "--port", 0)
    assert ran.status == 1
    assert "not a valid" in ran.err
