import gzip

import pytest

from tsurube.errors import InputError, LimitError, UsageError
from tsurube.html import MAX_PAGE_BYTES, Tree, select, text

WORDS = "吾輩は猫である。名前はまだ無い。"
URL = "http://shop.test/dir/page?a=1"


@pytest.mark.parametrize(
    ("head", "saved_in", "header", "sent_in"),
    [
        ("<meta charset=sjis>", "cp932", None, "shift_jis"),
        ("<meta charset=utf-8>", "euc-jp", "EUC-JP", "euc-jp"),
        ("<meta charset=euc-jp>", "euc-jp", "no-such-charset", "euc-jp"),
        ("<meta charset=euc-jp>", "utf-8-sig", "shift_jis", "utf-8"),
        ("", "utf-16", None, "utf-8"),
        ("", "cp932", None, "shift_jis"),
        ("", "iso-2022-jp", "iso-2022-jp", "iso-2022-jp"),
    ],
)
def test_the_encoding_is_the_bom_s_the_header_s_the_tag_s_or_a_guess(
    head, saved_in, header, sent_in
):
    tree = Tree(f"{head}<p>{WORDS}".encode(saved_in), encoding=header)
    assert (text(tree.body), tree.encoding) == (WORDS, sent_in)


def test_a_page_given_as_text_still_sends_in_its_own_encoding():
    page = "<meta http-equiv=Content-Type content='text/html; charset=EUC-JP'>"
    assert Tree(page).encoding == "euc-jp"


@pytest.mark.parametrize(
    ("head", "href", "url"),
    [
        ("", " ../a b\n", "http://shop.test/a%20b"),
        ("", "?b=2#end", "http://shop.test/dir/page?b=2#end"),
        ("", "//Other.test\\x", "http://other.test/x"),
        ("<base href=/base/>", "a", "http://shop.test/base/a"),
        ("<base href=javascript:1>", "a", "http://shop.test/dir/a"),
        ("<meta charset=sjis>", "/本?q=本é", "http://shop.test/%E6%9C%AC?q=%96{%26%23233%3B"),
        ("", "#top", None),
        ("", " JavaScript:go()", None),
        ("", "mailto:a@shop.test", None),
        ("", "http://[bad", None),
    ],
)
def test_where_a_link_leads(head, href, url):
    assert Tree(head, URL).link(href) == url


@pytest.mark.parametrize(("href", "url"), [("../a?b=c:d", "../a?b=c:d"), ("data:,x", None)])
def test_with_no_address_a_link_stays_relative(href, url):
    assert Tree("").link(href) == url


@pytest.mark.parametrize(
    ("data", "name"),
    [(b"%PDF-1.7\n", "a PDF"), (b"\x89PNG\r\n", "a PNG"), (gzip.compress(b"", mtime=0), "a gzip")],
)
def test_what_is_no_page_is_refused_by_name(data, name):
    with pytest.raises(InputError, match=name):
        Tree(data)


def test_an_oversized_page_is_refused():
    with pytest.raises(LimitError, match="32 MB"):
        Tree(bytes(MAX_PAGE_BYTES + 1))


def test_deep_nesting_can_be_read():
    assert text(Tree("<div>" * 20_000 + "deep").body) == "deep"


def test_a_bad_selector_is_wrong_usage():
    with pytest.raises(UsageError, match="not a valid CSS selector"):
        select(Tree("").body, "li[")


def test_a_page_of_too_many_possible_records_is_refused_before_it_is_parsed():
    with pytest.raises(LimitError, match="500,000 elements other than cells and links"):
        Tree("a<br>" * 500_001)
    assert Tree("<table>" + ("<tr>" + "<td>" * 99) * 5_100).body
