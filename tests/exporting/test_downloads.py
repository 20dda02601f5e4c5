from itertools import count
from pathlib import Path

import pytest
from pages import page

import tsurube
from tsurube.demo.server import Reply
from tsurube.web import documents

PDF = b"%PDF-1.4 a notice"


def register(link, document):
    visits = count()

    def site(call):
        if call.path == "/find":
            token = f"{next(visits):04}a1b2c3d4e5f6a7b8"
            rows = "".join(
                f'<tr><td><a href="/notice/{n}">Garden notice {n}</a><td>Ward {n}'
                f'<td><a href="{link.format(n=n, token=token)}">PDF</a>'
                for n in (11, 25, 37, 48)
            )
            return page(f"<table><tr><th>Title<th>Ward<th>File{rows}</table>")
        return document if "file" in call.path else page("<p>About it.")

    return site


def download(site, folder):
    results = tsurube.search(site, "garden", download=folder, delay=0)
    return [record.files for record in results], results.sites[0]


@pytest.mark.parametrize("link", ["/files/{n}.pdf", "/file?doc={n}&amp;v={token}"])
def test_each_document_is_saved_once(serve, tmp_path, link):
    site = serve(register(link, Reply(PDF, 200, {"Content-Type": "application/pdf"})))
    files, ending = download(site, tmp_path)
    assert [Path(path).read_bytes() for (path,) in files] == [PDF] * 4
    assert (download(site, tmp_path)[0], ending.complete) == (files, True)
    assert sum("file" in path for path in site.paths) == len(list(tmp_path.iterdir())) == 4


def test_a_name_from_the_site_stays_in_the_folder_and_cannot_be_run(serve, tmp_path):
    named = {"Content-Disposition": 'attachment; filename="../../.profile.sh"'}
    files, _ = download(
        serve(register("/file?doc={n}", Reply(b"text", 200, named))), tmp_path / "in"
    )
    for (path,) in files:
        assert (Path(path).parent, Path(path).suffix) == (tmp_path / "in", ".bin")
        assert Path(path).name.startswith("profile-")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Reply("", 404), "404"), (page("Log in"), "--cookies"), (Reply(PDF * 9), "limit")],
)
def test_a_missing_document_is_reported(cli, serve, tmp_path, monkeypatch, reply, cause):
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 10 if cause == "limit" else 9999)
    site = serve(register("/files/{n}.pdf", reply))
    ran = cli("search", site, "garden", "--download", tmp_path, "--delay", "0")
    assert (ran.status, len(ran.rows), list(tmp_path.iterdir())) == (3, 4, [])
    assert "4 of its documents" in ran.err
    assert cause in ran.err


@pytest.mark.parametrize(
    "link", ["/file?token=t{n}", "/v2/file.pdf?sig=s{n}", "/file?q=node/{n}", "/file?session={n}"]
)
def test_documents_that_only_a_token_names_are_not_taken_for_one(serve, tmp_path, link):
    listing = register(link, None)

    def site(call):
        own = PDF + str(call.query).encode()
        return listing(call) or Reply(own, 200, {"Content-Type": "application/pdf"})

    files, _ = download(serve(site), tmp_path)
    assert len({Path(path).read_bytes() for (path,) in files}) == 4
