from tsurube.html import Tree, text


def test_page_saved_again_as_utf8_is_read_so_and_keeps_the_sites_encoding():
    tree = Tree('<meta charset="euc-jp"><p>図書館'.encode())
    assert (text(tree.body), tree.encoding) == ("図書館", "euc-jp")


def test_charset_of_the_http_header_is_still_believed():
    assert text(Tree("<p>é".encode(), encoding="windows-1252").body) == "Ã©"
