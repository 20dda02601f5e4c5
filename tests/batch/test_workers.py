import os
import subprocess
import sys
import threading
from itertools import count, islice

import loky
import pytest

from tsurube.batch import map_pages, shards, workers
from tsurube.batch.workers import map_tasks
from tsurube.errors import UsageError


@pytest.fixture
def pages(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_PAGES", 3)
    for number in range(30):
        (tmp_path / f"{number:02}.html").write_text(f"<p>{number}")
    return tmp_path


def processes(pages, **options):
    rows = list(map_pages(pages, lambda _, t: [(int(t.body.text), os.getpid())], **options))
    assert [number for number, _ in rows] == list(range(30))
    return {process for _, process in rows}


def test_workers_keep_the_order(pages):
    assert os.getpid() not in processes(pages, workers=2)


def test_workers_follow_a_change_of_directory(pages, monkeypatch):
    processes(pages, workers=2)
    monkeypatch.chdir(pages)
    processes(".", workers=2)


def test_short_job_stays_here_and_a_long_one_spreads(pages, monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "WORTH_WORKERS_SECONDS", float("inf"))
    assert processes(pages) == {os.getpid()}
    monkeypatch.setattr(workers, "WORTH_WORKERS_SECONDS", -1)
    assert processes(pages) > {os.getpid()}


def test_endless_input_is_read_only_a_little_ahead():
    tasks = count()
    assert list(islice(map_tasks(abs, tasks, abs, workers=2), 5)) == [0, 1, 2, 3, 4]
    assert next(tasks) <= 5 + 2 * workers.TASKS_A_WORKER


def test_lost_worker_loses_and_doubles_nothing(tmp_path):
    def die_once(number):
        if number == 7 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return number

    assert list(map_tasks(die_once, range(12), str, workers=2)) == list(range(12))
    assert (tmp_path / "died").exists()


def test_task_that_always_kills_its_worker_is_given_up():
    results = map_tasks(lambda n: os._exit(1) if n == 1 else n, range(3), str, workers=2)
    assert list(results) == [0, "1", 2]


def test_function_that_cannot_be_sent_runs_here_unless_workers_were_asked_for(monkeypatch):
    monkeypatch.setattr(workers, "WORTH_WORKERS_SECONDS", -1)
    lock = threading.Lock()
    assert list(map_tasks(lambda n: lock and n, range(5), str)) == [0, 1, 2, 3, 4]
    with pytest.raises(UsageError, match="one worker"):
        list(map_tasks(lambda n: lock and n, range(5), str, workers=2))


def test_script_needs_no_main_guard(pages):
    script = pages / "script.py"
    script.write_text(
        "from tsurube.batch import map_pages, shards\n"
        "shards.SHARD_PAGES = 3\n"
        "print('ran')\n"
        "def work(source, tree): return [int(tree.body.text)]\n"
        f"print(sum(map_pages({str(pages)!r}, work, workers=2)))\n"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (ran.stdout, ran.stderr) == ("ran\n435\n", "")


@pytest.mark.parametrize("options", [{"workers": 0}, {"workers": 2, "cluster": "127.0.0.1:9"}])
def test_wrong_options(pages, options):
    with pytest.raises(UsageError):
        processes(pages, **options)
