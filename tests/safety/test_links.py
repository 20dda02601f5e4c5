import pytest

import tsurube
from tsurube.html import Tree
from tsurube.safety import address_changes, passing_names, readable_links, refusal

TREES = ["Alder", "Birch", "Cedar", "Maple"]
SITE = "https://a.example"


def urls(cell, titles=TREES):
    """The links of a table whose rows have a plain title and then this cell."""
    rows = "".join(
        f"<tr><td>{title} lamp<td>2024-03-1{n}<td>{cell.format(n=n, title=title)}"
        for n, title in enumerate(titles)
    )
    records = tsurube.parse(f"<table><tr><th>Title<th>Due<th>{rows}</table>", url=SITE).records
    assert len(records) == len(titles)
    return [record.url for record in records]


def followed(html):
    tree = Tree(html, SITE)
    links = [(a, tree.link(a.attr("href"))) for a in tree.body.select("a")]
    return [url.removeprefix(SITE) for _, url in readable_links(links)]


@pytest.mark.parametrize(
    "url",
    [
        "/logout",
        "/index.php?action=row_delete&id=1",
        "/?action=table_create",
        "/cart/add?book=1",
        "/books/1/edit",
        "/deleteCustomer?id=3",
        "/admin/delete-invoice/3",
        "/del_loan.php?id=3",
        "/deletepatron.asp?id=3",
        "/post.php?post=1&action=trash",
        "/row?id=1&default_action=insert",
        "/list?remove_item=3",
        "/shop?add-to-cart=3",
        "/konto/wyloguj",
    ],
)
def test_an_address_that_commands(url):
    assert address_changes(url)


@pytest.mark.parametrize(
    "url",
    [
        "/find?q=delete",
        "/shop/drop-earrings",
        "/blog/remove-rust",
        "/casa-del-libro/3",
        "/deleted-scenes/3",
        "/cancellation.php",
        "https://edit.example/books/2",
        "/item/3?utm_campaign=checkout&ref=add_to_cart&save=20",
        "/out?add2cart=https%3A%2F%2Ftracker.example%2F",
    ],
)
def test_an_address_that_only_has_such_a_word(url):
    assert not address_changes(url)


@pytest.mark.parametrize(
    "cell",
    [
        '<a href="/deleteCustomer?id={n}">Details</a>',
        '<a href="/r/{n}">Cancel reservation</a>',
        '<a href="/item/{n}">Remove {title} lamp</a>',
        '<a href="/r/{n}">Reservierung stornieren</a>',
        '<a href="/r/{n}">予約を取り消す</a>',
        '<a href="/r/{n}">Poista</a>',
        '<a href="/r/{n}">非表示</a>',
        '<a href="/r/{n}">Nicht mehr anzeigen</a>',
        '<a href="/r/{n}">Email PDF</a>',
        '<a href="/list.php?d={n}">Dzēst</a>',
        '<a href="/view.php?id={n}&return=1">Return</a>',
        '<a href="/r/{n}"><i class="fa fa-eye-slash"></i></a>',
        '<a href="/r/{n}"><img src="/img/btn01.jpg"></a>',
        '<a href="/books/{n}" data-action="delete"><svg></svg></a>',
        '<a href="/r/{n}">Expunge from list</a>',
        '<a href="/r/{n}"><img src="/b2.jpg" height="16"></a>',
        '<a href="/r/{n}">Eyða</a>',
        '<a href="/eyda/{n}">Eyða {n}</a>',
        '<a href="/r/{n}">Eyða {title} lamp</a>',
        '<a href="/r/{n}">Taktu þessa bók af listanum mínum</a>',
        '<a href="/item.php?id={n}&z=1">Eyða</a>',
        '<a href="/item.php?op=3&id={n}"><img src="/t.gif"></a>',
        '<a href="/r/{n}"><img src="/t.gif"></a>',
        '<a href="/item/{n}"><img src="/t.gif" alt="Delete"></a>',
        '<a href="/item/{n}"><img src="/img/btn_delete.gif"></a>',
        '<a href="/item/{n}"><i class="fa fa-trash-alt"></i></a>',
        '<a href="/item/{n}"><i class="bi bi-x-circle"></i></a>',
        '<a href="/item/{n}"><i class="material-icons">delete_forever</i></a>',
        '<a href="/item/{n}"><svg><use href="/i.svg#trash"></use></svg></a>',
        '<a href="/item/{n}"><svg><title>Remove</title></svg></a>',
        '<a href="/item/{n}">×</a>',
        '<a href="/item/{n}" title="Remove from list">View</a>',
        '<a href="/item/{n}" class="js-remove">{title}</a>',
        '<a href="/item/{n}" onclick="return confirm(\'Ertu viss?\')">View</a>',
        '<a href="/item/{n}" onclick="return confirmLink(this)">View</a>',
        '<a href="/item/{n}" data-method="delete">View</a>',
        '<a href="/item/{n}" data-turbo-method="patch">View</a>',
        '<a href="/item/{n}" data-confirm="Sure?">View</a>',
        '<a href="/item/{n}" hx-delete="/item/{n}">View</a>',
        '<a href="/item/{n}?_wpnonce=ab"><img src="/t.gif"></a>',
    ],
)
def test_a_rows_link_that_is_not_surely_a_read_is_not_its_url(cell):
    assert urls(cell) == [None] * 4


@pytest.mark.parametrize(
    "cell",
    [
        '<a href="/r/{n}">View</a>',
        '<a href="/r/{n}" class="btn btn-danger">Details</a>',
        '<a href="/r/{n}">詳細を見る</a>',
        '<a href="/r/{n}">Select</a>',
        '<a href="/r/{n}">Case {n}00</a>',
        '<a href="/r/{n}?free_cancel=1">View</a>',
        '<a href="/r/{n}"><img src="/photos/{n}.jpg"></a>',
        '<a href="/view/{n}">Skoða</a>',
        '<a href="/view/{n}"><img src="/v.gif"></a>',
        '<a href="/r/{n}"><img src="/v.gif" alt="View"></a>',
        '<a href="/r/{n}"><i class="fa fa-eye"></i></a>',
        '<a href="/files/{n}.pdf?17">Agenda</a>',
        '<a href="/r/{n}" data-method="get">Open</a>',
        '<a href="/r/{n}/delete">Delete</a> <a href="/r/{n}">Show</a>',
    ],
)
def test_a_rows_link_with_a_sign_of_a_read_is_its_url(cell):
    found = urls(cell)
    assert all(found)
    assert not any("delete" in url for url in found)


@pytest.mark.parametrize(
    ("title", "href"),
    [
        ("How to Delete a Branch", "/docs/how-to-delete-a-branch"),
        ("Delete a branch", "/docs/delete-a-branch"),
        ("Remove rust", "/remove-rust/7"),
        ("Delete", "/wiki/Delete"),
        ("Cancel", "/r/9"),
        ("ファイルの削除", "/r/9"),
        ("Oak lamp", "/r/9?utm_source=cart&utm_medium=remove&action=click"),
    ],
)
def test_a_word_in_a_title_does_not_cost_a_record_its_link(title, href):
    links = [(title, href), *((f"{name} lamp", f"/r/{n}") for n, name in enumerate(TREES))]
    item = '<li><h3><a class="truncate" href="{1}" title="{0}">{0}</a></h3><b>$4.00</b> in stock'
    page = tsurube.parse(f"<ul>{''.join(item.format(*link) for link in links)}</ul>", url=SITE)
    assert page.records[0].url == SITE + href


def test_a_title_does_not_excuse_a_command_on_its_record():
    links = "".join(f'<li><a href="/r/{n}/delete">Delete {t}</a> $4' for n, t in enumerate(TREES))
    assert not any(record.url for record in tsurube.parse(f"<ul>{links}</ul>", url=SITE).records)


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/admin/delete-invoice/3">Delete invoice</a>',
        '<a href="/visit/end">Log out (alice)</a>',
        '<a href="/bye">alice さん ログアウト</a>',
        '<a href="/x/1">カートから削除</a>',
        '<a href="/x/1">Delete permanently</a>',
        '<a href="/x/1">Click here to delete your account for good</a>',
        '<a href="/x/1">Archive</a>',
        '<a href="/x/1">Eyða</a>',
        '<a href="/eyda-bok/1">Eyða bók</a>',
        '<a href="/bok/1/eyda">Eyða</a>',
        '<a href="/x/1"><img src="/t.gif"></a>',
        '<a href="/bye"><i class="fa fa-power-off"></i></a>',
        '<nav><a href="/x?id=1">Empty the cart</a></nav>',
        '<nav><a href="/x/1">Eyða</a><a href="/x/2">Eyða</a><a href="/x/3">Eyða</a></nav>',
        '<a href="/x/1" data-confirm="Sure?">Details</a><a href="/x/1">More</a>',
    ],
)
def test_a_walk_does_not_follow(link):
    assert followed(link) == []


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/stock">Stock</a>',
        '<a href="/um-okkur">Um okkur</a>',
        '<a href="/archive">Archive</a>',
        '<a href="/venues/17-old-mill">Old Mill</a>',
        '<a href="/privacy?hl=en">Privacy</a>',
        '<a href="/talk/15/where-to-stay-in-kyoto">March 10</a>',
        '<a href="/policies/refund-policy">Refund policy</a>',
        '<a href="/"><img src="/logo.png"></a>',
        '<a href="/shop/9">Drop earrings</a>',
        '<a href="/x/7">How to remove a wine stain from linen</a>',
        '<a href="/docs/delete-a-branch">Delete a branch</a>',
        '<h2><a href="/x/7">Kokoro</a></h2>',
        '<a href="/x/1">Kokoro</a><a href="/x/2">Botchan</a><a href="/x/3">Sanshiro</a>',
        '<ul class="menu"><li><a href="/x?id=4">Starfsfólk</a></ul>',
        "".join(f'<a href="/x/{len(name)}">{name} Ltd</a>' for name in ("Ash", "Pine", "Alder")),
        '<a href="/x?s=10">2</a><a href="/x?s=20">»</a>',
    ],
)
def test_a_walk_follows(html):
    assert len(followed(html)) == html.count("<a ")


def test_a_walk_does_not_follow_a_name_with_an_unknown_verb_behind_it():
    row = '<p><a href="/x/{0}">{1}</a> <a href="/y/{0}">{1} eyða</a>'
    names = ("Kokoro", "Botchan", "Sanshiro")
    found = followed("".join(row.format(n, name) for n, name in enumerate(names)))
    assert len(found) == 3
    assert not any("/y/" in str(link) for link in found)


@pytest.mark.parametrize(
    ("link", "passes"),
    [
        ("<a href=/books/3>Emma</a>", True),
        ("<a href=/docs/delete-a-branch>Delete a branch</a>", True),
        ("<a href=/books/3 title='Emma, by Jane Austen' data-id=3>Emma</a>", True),
        ("<a href=/books/3/delete>Emma</a>", False),
        ("<a href=/books/3/%64elete>Emma</a>", False),
        ("<a href=/deleteBook.do?id=3>Emma</a>", False),
        ("<a href=/deletebook.asp?id=3>Emma</a>", False),
        ("<a href=/本/3/削除>Emma</a>", False),
        ("<a href=/books/3 data-method=delete>Emma</a>", False),
        ("<a href=/books/3 hx-delete=/books/3>Emma</a>", False),
        ("<a href=/books/3 data-confirm=Sure>Emma</a>", False),
        ("<a href=/books/3 onclick='return confirm(1)'>Emma</a>", False),
        ("<a href=/books/3 class=btn-delete>Emma</a>", False),
        ("<a href=/books/3><img alt=Delete src=x.gif>Emma</a>", False),
    ],
)
def test_a_column_of_names_gets_the_verdicts_that_each_link_would(link, passes):
    tree = Tree(f"<a href=/books/1>Kokoro</a>{link}<a href=/books/2>Botchan</a>", "https://s.test/")
    links = tree.document.select("a")
    urls = [tree.link(one.attr("href")) for one in links]
    assert passing_names(links, urls) == [True, passes, True]
    assert (refusal(links[1], urls[1], is_name=True) is None) == passes
