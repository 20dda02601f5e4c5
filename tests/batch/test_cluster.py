import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from pages import listing, page

from tsurube.batch import cluster, map_pages, shards
from tsurube.batch.learning import learn
from tsurube.batch.workers import map_tasks
from tsurube.demo.recipes import WORDS, write_sample
from tsurube.errors import InputError

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The address of a real scheduler, and its two workers by id, and the scheduler's process."""
    folder, bare = tmp_path_factory.mktemp("dask"), tmp_path_factory.mktemp("bare")
    (bare / "tsurube.py").write_text("raise ImportError('a scheduler needs no tsurube')")

    def start(*arguments, cwd=folder):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        shared = ["--scheduler-file", folder / "scheduler.json"]
        command = [sys.executable, "-m", "dask", *arguments, *local, *shared]
        process = subprocess.Popen(command, cwd=cwd, stderr=subprocess.DEVNULL)
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        scheduler = start("scheduler", "--port", "0", cwd=bare)
        options = ("--nthreads", "1", "--no-nanny", "--local-directory", folder)
        workers = [start("worker", *options) for _ in range(2)]
        with distributed.Client(scheduler_file=str(folder / "scheduler.json")) as client:
            client.wait_for_workers(2, timeout=120)
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        yield address, {worker.pid: worker for worker in workers}, scheduler


@pytest.fixture(autouse=True)
def _small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_PAGES", 2)


def test_commands_give_the_same_rows_as_a_local_run(dask, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sample(".")
    (tmp_path / "pages/99.html").write_text("<form><input name=q></form>")
    (tmp_path / "pages/98.html").write_text(page(listing(range(5))))
    learn("pages", {"ingredients": WORDS}, output="w.json")
    learning = ["learn", "--dict", "ingredients=words.txt", "-o", "again.json"]
    for command in (learning, ["extract", "w.json"], ["records"], ["forms"]):
        local = cli(*command, "pages")
        assert local.rows
        assert cli(*command, "pages", "--cluster", dask[0]) == local


def test_worker_with_another_version_is_refused(dask, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "99.0")
    with pytest.raises(InputError, match=r"it has tsurube .* with tsurube 99\.0"):
        list(map_tasks(abs, [1], print, cluster=dask[0]))


@pytest.mark.parametrize("error", [TimeoutError, OSError])
def test_error_of_a_task_is_not_taken_for_the_connection_s(dask, error):
    def fail(task):
        raise error("the task's own")

    with pytest.raises(error, match="the task's own"):
        list(map_tasks(fail, [1], print, cluster=dask[0]))


def test_killed_worker_loses_no_row_and_doubles_none(dask, tmp_path):
    address, workers, _ = dask
    for number in range(80):
        (tmp_path / f"{number:02}.html").write_text(f"<p>{number}")

    def work(source, tree):
        time.sleep(0.02)
        return [(int(tree.body.text), os.getpid())]

    rows = []
    for number, process in map_pages(tmp_path, work, cluster=address):
        rows.append((number, process))
        if number == 30:
            workers[process].kill()
    assert [number for number, _ in rows] == list(range(80))
    assert {process for _, process in rows} == set(workers)
    assert rows[-1][1] != rows[30][1]


def test_lost_scheduler_is_one_clear_error(dask, tmp_path):
    address, _, scheduler = dask
    for number in range(2000):
        (tmp_path / f"{number}.html").write_text("<form><input name=q></form>")
    command = [sys.executable, "-m", "tsurube", "forms", tmp_path, "--cluster", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        job.stdout.readline()
        scheduler.kill()
        (line,) = job.communicate()[1].splitlines()
    assert job.returncode == 1
    assert line.startswith(b"error: lost the Dask scheduler")


@pytest.mark.parametrize("scheme", ["", "tls://", "http://"])
def test_no_scheduler_is_a_clear_error(tmp_path, monkeypatch, scheme):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"{scheme}127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match="dask scheduler"):
            list(map_pages(tmp_path, print, cluster=address))


def test_missing_extra_names_the_install_command(tmp_path, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "tsurube[cluster]" in cli("forms", tmp_path, "--cluster", "127.0.0.1:9").err
