import gzip
import io
import random
import sys
import zipfile
import zlib

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tsurube.batch import map_pages, shards
from tsurube.batch.warc import Span, warc_shards
from tsurube.html import text


def record(name, body, status="200 OK", **headers):
    """One uncompressed record, as another program writes it."""
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=False)
    fields = {"Content-Type": "text/html"} | {k.replace("_", "-"): v for k, v in headers.items()}
    http = StatusAndHeaders(status, list(fields.items()), protocol="HTTP/1.1")
    writer.write_record(
        writer.create_warc_record(
            f"http://a.test/{name}", "response", io.BytesIO(body), len(body), http_headers=http
        )
    )
    return buffer.getvalue()


def by_record(records):
    return b"".join(map(gzip.compress, records))


PACKINGS = [by_record, b"".join, lambda records: gzip.compress(b"".join(records))]
NUMBERED = [record(n, b"<p>%d" % n) for n in range(60)]


@pytest.fixture
def read(tmp_path):
    def pages(data):
        (tmp_path / "archive").write_bytes(data)
        problems = []
        rows = map_pages(
            tmp_path / "archive", lambda _, t: [text(t.body)], on_problem=problems.append
        )
        return list(rows), [str(problem) for problem in problems]

    return pages


@pytest.mark.parametrize("pack", PACKINGS)
@pytest.mark.parametrize("size", [1, 700, 10**6])
def test_every_page_comes_once_however_the_file_is_cut(read, monkeypatch, pack, size):
    monkeypatch.setattr(shards, "SHARD_BYTES", size)
    assert read(pack(NUMBERED)) == ([str(n) for n in range(60)], [])


@pytest.mark.parametrize("pack", PACKINGS[:2])
def test_workers_are_given_spans_and_not_pages(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(shards, "SHARD_BYTES", 2000)
    (tmp_path / "a.warc").write_bytes(pack(NUMBERED))
    made = list(warc_shards(str(tmp_path / "a.warc")))
    assert len(made) > 5
    assert all(isinstance(shard, Span) for shard in made)


def test_archive_inside_a_record_is_not_taken_for_records(read, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 100)
    noise = random.Random(0).randbytes
    inner = by_record(record(n, b"<p>inner" + noise(3000)) for n in range(60))
    outer = [NUMBERED[0], record("x", inner, Content_Type="application/gzip"), NUMBERED[1]]
    assert read(b"".join(gzip.compress(one, 0) for one in outer)) == (["0", "1"], [])


def test_only_html_that_was_served_with_success(read):
    records = [
        record("gone", b"<p>gone", "404 Not Found"),
        record("moved", b"<p>moved", "301 Moved"),
        record("css", b"p {}", Content_Type="text/css"),
        record("page", "<p>本".encode("euc-jp"), Content_Type='text/html; charset="EUC-JP"'),
    ]
    assert read(by_record(records)) == (["本"], [])


@pytest.mark.parametrize("stated", ["charset = koi8-r", "charset=koi8-r, text/html"])
def test_a_charset_is_read_as_it_is_from_a_site(read, stated):
    page = record("page", "<p>я".encode("koi8-r"), Content_Type=f"text/html; {stated}")
    assert read(page) == (["я"], [])


def test_codings_are_undone_unless_they_were_already(read):
    packed = gzip.compress(b"<p>a")
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    both = {"Content_Encoding": "gzip", "Transfer_Encoding": "chunked"}
    records = [record(1, chunked, **both), record(2, b"<p>b", **both)]
    assert read(by_record(records)) == (["a", "b"], [])


@pytest.mark.parametrize("pack", PACKINGS[:2])
def test_file_that_was_cut_short_gives_no_half_page(read, pack):
    long = record("long", random.Random(0).randbytes(3000).hex().encode())
    rows, (problem,) = read(pack([NUMBERED[0], long])[:-500])
    assert rows == ["0"]
    assert "damaged" in problem


@pytest.mark.parametrize("pack", PACKINGS)
def test_no_cut_loses_a_page_in_silence(read, pack):
    first, whole = len(pack(NUMBERED[:1])), pack(NUMBERED[:2])
    for size in range(first + 20, len(whole), 3):
        rows, problems = read(whole[:size])
        assert rows == ["0", "1"] or (rows == ["0"] and "damaged" in problems[0]), size


def test_archive_on_stdin(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(by_record(NUMBERED))))
    rows = list(map_pages("-", lambda source, tree: [(source, tree.url)]))
    assert rows == [(f"http://a.test/{n}",) * 2 for n in range(60)]


@pytest.mark.parametrize("field", [b"WARC-Truncated: length", b"WARC-Segment-Number: 1"])
def test_a_part_of_a_page_is_reported_and_not_read(read, field):
    part = NUMBERED[0].replace(b"\r\n", b"\r\n" + field + b"\r\n", 1)
    rows, (problem,) = read(part + NUMBERED[1])
    assert rows == ["1"]
    assert "only a part" in problem


@pytest.mark.parametrize("pack", PACKINGS)
@pytest.mark.parametrize(
    ("odd", "rows"),
    [
        (record("x", b"<p>x", X_Trace="x" * 40_000), ["0", "x", "1"]),
        (record("x", zlib.compress(b"<p>x")[2:-4], Content_Encoding="deflate"), ["0", "x", "1"]),
        (record("x", b"<p>x", X_Trace="x" * 2**21), ["0", "1"]),
        (record("x", gzip.compress(b"<p>x" * 99)[:20], Content_Encoding="gzip"), ["0", "1"]),
    ],
    ids=range(4),
)
def test_an_odd_record_loses_itself_at_most(read, pack, odd, rows):
    got, problems = read(pack([NUMBERED[0], odd, NUMBERED[1]]))
    assert (got, len(problems)) == (rows, 3 - len(rows))


def test_revisits_are_mentioned(read, caplog):
    revisit = NUMBERED[1].replace(b"WARC-Type: response", b"WARC-Type: revisit")
    assert read(NUMBERED[0] + revisit) == (["0"], [])
    assert "revisits" in caplog.text


def test_the_archives_in_a_wacz_are_read(read):
    with zipfile.ZipFile(bundle := io.BytesIO(), "w") as wacz:
        wacz.writestr("archive/a.warc.gz", by_record(NUMBERED[:2]))
        wacz.writestr("archive/b.warc", NUMBERED[2])
    assert read(bundle.getvalue()) == (["0", "1", "2"], [])
