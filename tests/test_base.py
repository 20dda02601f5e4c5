import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tsurube
from tsurube import files
from tsurube.words import Words


@pytest.mark.parametrize("name", tsurube.__all__)
def test_every_export_exists(name):
    # Importing a subpackage would put it in the place of a function of the same name.
    assert not isinstance(getattr(tsurube, name), type(tsurube))


def test_type_checkers_and_the_docs_know_every_export():
    stub = Path(tsurube.__file__).with_suffix(".pyi").read_text()
    manual = (Path(__file__).parents[1] / "docs/python.md").read_text()
    assert sorted(re.findall(r" as (\w+)", stub)) == sorted(tsurube.__all__)
    assert [name for name in tsurube.__all__ if f"`{name}" not in manual] == []


def test_words_match_whole_and_longest_first():
    words = Words(["Egg", "味噌", "辛味噌", "olive oil", "oil"])
    text = "eggplant, egg, olive oil と辛味噌少々"
    assert [text[start:end] for start, end in words.spans(text)] == ["egg", "olive oil", "辛味噌"]


def test_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "sites.json").write_text("old")
    monkeypatch.setattr(files.os, "fsync", full)
    with pytest.raises(tsurube.InputError, match="No space left"):
        files.write_bytes(path, b"new")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("sites.json", "old")]


def test_rewritten_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "sites.json").touch(0o600)
    files.write_bytes(path, b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_writers_take_turns_and_leave_no_lock_behind(tmp_path):
    (path := tmp_path / "count").write_text("0")

    def count(_):
        with files.locked(path):
            files.write_bytes(path, b"%d" % (int(path.read_text()) + 1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(count, range(30)))
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("count", "30")]


def test_lock_holds_for_every_name_of_a_file_and_can_refuse_at_once(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    second = files.locked(tmp_path / "link", wait=False)
    with files.locked(tmp_path / "file"), ThreadPoolExecutor() as pool:
        assert "another run" in str(pool.submit(second.__enter__).exception())


def test_lock_in_a_missing_folder_is_an_error_and_makes_none(tmp_path):
    with pytest.raises(tsurube.InputError, match="cannot write"), files.locked(tmp_path / "no/s"):
        pass
    assert list(tmp_path.iterdir()) == []


def test_an_empty_site_file_is_called_empty(tmp_path):
    (path := tmp_path / "sites.json").write_text("\n")
    with pytest.raises(tsurube.InputError, match="is empty"):
        tsurube.search(path, "Soseki")


def test_a_cookie_with_a_control_character_is_refused_by_its_line(tmp_path):
    (path := tmp_path / "cookies.txt").write_text(
        "127.0.0.1\tFALSE\t/\tFALSE\t0\t\x1b[1msid\tabc\n"
    )
    with pytest.raises(tsurube.InputError, match="line 1 of"):
        tsurube.search("http://127.0.0.1/", "Soseki", cookies=path)
