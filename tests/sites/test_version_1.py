"""A site file of version 1 reads pages as the release that wrote it did, hand edits included."""

import json
from pathlib import Path

import pytest
from record_pages import BOOKS, STYLES, find, styled

from tsurube.errors import InputError
from tsurube.files import save_json
from tsurube.sites.file import load_sites

FORMATS = Path(__file__).parents[1] / "formats"
# The release learned the rules on four books, and read two others by them.
SAVED = FORMATS / "sites-1-styles.json"
ROWS = json.loads((FORMATS / "sites-1-styles-rows.json").read_text())


def read(site):
    listing = find(styled(site.name, [4, 0]), query=("moon",), rule=site.rule)
    assert not listing.reinferred
    return listing.records


def edited(tmp_path, style, change):
    file = json.loads(SAVED.read_text())
    file["sites"] = [site for site in file["sites"] if site["name"] == style]
    change(file["sites"][0]["rule"]["columns"])
    (path := tmp_path / "sites.json").write_text(json.dumps(file))
    return load_sites(path).sites[0]


@pytest.mark.parametrize("style", STYLES)
def test_rule_gives_the_rows_that_it_gave(style):
    (site,) = [site for site in load_sites(SAVED).sites if site.name == style]
    assert [[record.title, record.url, record.fields] for record in read(site)] == ROWS[style]
    assert site.known[0]["title"] == BOOKS[0][0]
    assert (site.edited, site.scope_is_edited) == ([], False)


def test_migrated_file_is_saved_as_version_2_with_nothing_lost(tmp_path):
    save_json(path := tmp_path / "sites.json", file := load_sites(SAVED))
    assert json.loads(path.read_text())["version"] == 2
    assert load_sites(path) == file


def test_renamed_columns_keep_their_names_and_get_their_roles(tmp_path):
    def rename(columns):
        for column in columns:
            column["name"] = {"title": "book", "price": "pay"}.get(column["name"], column["name"])

    site = edited(tmp_path, "shop", rename)
    record = read(site)[0]
    assert (record.title, record.fields["book"]) == (BOOKS[4][0], BOOKS[4][0])
    assert record.fields[record.name_of("price")] == BOOKS[4][3]
    assert site.known[0]["pay"] == BOOKS[0][3]


def test_deleted_column_stays_deleted(tmp_path):
    site = edited(tmp_path, "admin", lambda columns: columns.pop())
    assert list(read(site)[0].fields) == ["title", "author"]


@pytest.mark.parametrize(
    "column", [{"path": "div.meta a"}, {"path": "div.meta > a"}, {"label": "by"}]
)
def test_column_written_by_hand_is_read(tmp_path, column):
    site = edited(tmp_path, "blog", lambda columns: columns.append({"name": "who"} | column))
    assert read(site)[0].fields["who"] == BOOKS[4][1]


def test_unknown_key_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="pth"):
        edited(tmp_path, "blog", lambda columns: columns.append({"name": "who", "pth": "a"}))
